use truthmark_facts::{Role, read};

#[test]
fn a_word_has_its_strongest_role() {
    let table = [
        ("a.js", "// port\nlisten(port)", "port", Role::Code),
        ("a.js", "f({ port })", "port", Role::Code),
        ("a.js", "f(`failed on ${port}`)", "port", Role::Code),
        ("a.js", "f($port)", "$port", Role::Code),
        ("a.js", "f('--log.max-size=3')", "max-size", Role::Name),
        ("a.js", "f('--max-size=3')", "--max-size", Role::Name),
        ("a.js", "throw Error('bad:\\nport is gone')", "port", Role::Message),
        ("a.js", "/* größe */", "größe", Role::Comment),
        ("a.py", "def f():\n  '''Uses port.'''\n", "port", Role::Comment),
        ("a.php", "<?php f($port);", "port", Role::Code),
        ("a.rb", "f(@port)", "port", Role::Code),
        ("a.c", "#define A port // host\n", "host", Role::Comment),
        ("a.rs", "#[cfg(test)]\nmod t { fn port() {} }", "port", Role::Test),
        ("a.rs", "#[cfg(not(test))]\nfn port() {}", "port", Role::Code),
        ("a.rs", "#[test]\nfn t() {}\nfn port() {}", "port", Role::Code),
        ("a.json", "{\"max-size\": 1}", "max-size", Role::Code),
        ("a.yml", "run: tool build --port 1\n", "--port", Role::Name),
        ("package.json", "{\"scripts\": {\"a\": \"tool --port 1\"}}", "--port", Role::Name),
        ("a.lua", "a = 1 -- port", "port", Role::Comment),
        ("a.unknown", "# port", "port", Role::Code),
    ];
    for (path, source, word, role) in table {
        assert_eq!(read(path, source).words.get(word).map(|it| it.role), Some(role), "{source}");
    }
}

#[test]
fn a_word_knows_its_place_and_counts() {
    let source = "// port\nconst é = port + port";
    for words in [read("a.js", source).words, read("a.scala", source).words] {
        let word = words.get("port").unwrap();
        assert_eq!((word.span.line, word.span.start, word.span.end), (2, 19, 23));
        assert_eq!((word.count(Role::Code), word.count(Role::Comment)), (2, 1));
    }
}

#[test]
fn an_affix_excuses_only_names_it_could_build() {
    let affixes =
        read("a.js", "f('APP_' + a, `${a}_URL`, `--${a}`, 'it is ' + a, 'on' + a, `${a}ms`)")
            .affixes;
    let names = ["APP_PORT", "DB_URL", "onClose", "APP_", "PORT", "--port", "once", "items"];
    let built = names.map(|name| affixes.iter().any(|affix| affix.may_build(name)));
    assert_eq!(built, [true, true, true, false, false, false, false, false]);
}
