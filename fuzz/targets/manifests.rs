//! Any text, as each manifest and settings file that is read without a grammar.

#![no_main]

const NAMES: &str = "Makefile justfile Dockerfile Gemfile go.mod build.gradle Package.swift \
    pom.xml setup.cfg .nvmrc .env a.ini a.properties a.conf a.txt";

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in NAMES.split(' ') {
        truthmark_facts::manifest::read(name, text);
        truthmark_facts::read(name, text);
        for comment in truthmark_facts::comments(name, text) {
            assert!(text.get(comment).is_some(), "{name}");
        }
    }
});
