use proptest::prelude::*;
use proptest::sample::{Index, select};
use truthmark_facts::{Depth, MAX_DEPTH, MAX_PARSED_BYTES, Reason, read};

use crate::fixtures;

#[test]
fn a_file_that_is_not_parsed_says_why_and_keeps_its_words() {
    let nested = format!("port = {}{}", "[\n".repeat(MAX_DEPTH * 20), "]\n".repeat(MAX_DEPTH * 20));
    let table = [
        ("a.unheard-of", "port = 1".to_owned(), Reason::UnknownLanguage),
        ("a.js", format!("port = 1{}", "\n".repeat(MAX_PARSED_BYTES)), Reason::TooLarge),
        ("a.js", "port=1;".repeat(2000), Reason::Minified),
        ("nginx.conf", "listen port;\n".to_owned(), Reason::Unparsable),
        ("a.js", nested, Reason::TooDeep),
        ("a.py", "def port(:\n  ))) = =\n".to_owned(), Reason::Unparsable),
    ];
    for (path, text, reason) in table {
        let facts = read(path, &text);
        assert_eq!(facts.depth, Depth::Words(reason));
        assert!(facts.words.get("port").is_some() && facts.declarations.is_empty(), "{reason}");
    }
}

#[test]
fn one_bad_line_does_not_cost_the_file() {
    let text = format!("{}const = = ;\nconst PORT = 80;\n", "f();\n".repeat(10));
    let facts = read("a.js", &text);
    assert_eq!((facts.depth, facts.bindings.last().unwrap().key.as_str()), (Depth::Syntax, "PORT"));
}

#[test]
fn any_start_of_a_file_is_read_to_its_end() {
    for (name, text) in fixtures() {
        for (end, _) in text.match_indices([' ', '(', '\n']).step_by(3) {
            assert!(read(&name, &text[..end]).language.is_some(), "{name}");
        }
    }
    assert!(read("a.kt", "class A\n@Serializable").words.get("Serializable").is_some());
    assert_eq!(read("a.py", "").depth, Depth::Syntax);
}

#[test]
fn the_language_comes_from_the_name_or_the_first_line() {
    let table = [
        ("src/A.PY", "", Some("Python")),
        ("Gemfile", "", Some("Ruby")),
        ("a.d/Makefile", "", Some("Make")),
        ("bin/run", "#!/usr/bin/env python3.12\n", Some("Python")),
        ("bin/run", "#!/bin/bash -e\r\n", Some("Shell")),
        ("bin/go", "", None),
    ];
    for (path, text, language) in table {
        assert_eq!(read(path, text).language, language, "{path}");
    }
}

proptest! {
    #![proptest_config(truthmark_testkit::seeded(300))]

    #[test]
    fn damaged_source_gives_spans_that_fit_the_text(
        (name, mut text) in select(fixtures()),
        edits in prop::collection::vec((any::<Index>(), 0..12_usize, "[é\"'`#\\\\(){}$@:=\r\n-]{0,3}"), 1..4),
    ) {
        for (place, length, inserted) in edits {
            let start = text.floor_char_boundary(place.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), &inserted);
        }
        let facts = read(&name, &text);
        let spans = (facts.declarations.iter().flat_map(|it| [it.span, it.extent]))
            .chain(facts.bindings.iter().map(|it| it.span))
            .chain(facts.words.iter().map(|(_, word)| word.span));
        for span in spans {
            prop_assert!(text.get(span.start..span.end).is_some());
            prop_assert_eq!(span.line, text[..span.start].matches('\n').count() + 1);
        }
    }
}
