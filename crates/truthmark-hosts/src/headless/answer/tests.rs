use proptest::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};
use truthmark_testkit::seeded;

use super::*;

fn outcome(text: &str) -> String {
    object(text, &["k", "part"]).map_or_else(|no| no.0, |found| Value::Object(found).to_string())
}

#[test]
fn one_answer_is_found_whatever_surrounds_it() {
    for text in [
        r#"{"k": 1}"#,
        "\u{feff}Here:\r\n```json\r\n{\"k\": 1}\r\n```\r\nThat is all {really}.",
        r#"In `fn f() {` and {"other": "}"} I found {"k": 1}"#,
        r#"The code has {"a": x} and {}. [{"k": 1}]"#,
        "{\"k\": 1}\nOnce more: {\n  \"k\": 1\n}",
        r#"`if x {` is fine. My k: {"k": 1}"#,
    ] {
        assert_eq!(outcome(text), r#"{"k":1}"#, "{text}");
    }
    assert_eq!(outcome(r#"First {"part": 2}. So {"k": [{"part": 2}]}"#), r#"{"k":[{"part":2}]}"#);
    assert_eq!(outcome(r#"{"error": null, "k": "a: b"}"#), r#"{"error":null,"k":"a: b"}"#);
}

#[test]
fn a_text_that_says_two_things_or_none_is_no_answer() {
    let deep = format!(r#"{{"k": {}1{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    for (text, reason) in [
        (r#"{"k": [1]} Once mended: {"k": []}"#, "gave two answers that differ"),
        (r#"{"k": []} But see {"review": {"k": [1]}}"#, "gave two answers that differ"),
        (r#"{"K": [1]} {"k": []}"#, "gave two answers that differ"),
        (r#"[{"part": 1}] {"k": []}"#, "gave two answers that differ"),
        (r#"{"k": [{"k": 1}]} {"k": 1}"#, "gave two answers that differ"),
        (r#"{"k": [1], "k": []}"#, "gave the same key twice"),
        (r#"{"k": [{"a": 1, "a": 2}]}"#, "gave the same key twice"),
        (r#"{"k": [1,]} {"k": []}"#, "gave JSON that is not valid"),
        (r#"{'k': [1]} {"k": []}"#, "gave JSON that is not valid"),
        (r#"{"k": []} {a: 1, k: [1]}"#, "gave JSON that is not valid"),
        (r#"{"k": [{"k": 1}, {"cut"#, "gave JSON that is not valid"),
        (&deep, "gave JSON that is not valid"),
        (r#"{"wrapped": {"k": 1}}"#, "gave no JSON object with `k`"),
        ("No findings.", "gave no JSON object with `k`"),
        (r#"{"k": [], "error": "429"}"#, "answered with an error"),
        (r#"{"is_error": true}"#, "answered with an error"),
        ("\u{feff} \n", "gave an empty answer"),
    ] {
        assert!(outcome(text).starts_with(reason), "{text:.80}: {}", outcome(text));
    }
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Weight {
    #[serde(alias = "high")]
    Major,
    NotSure,
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Fields {
    #[serde(deserialize_with = "lenient::optional_word")]
    weight: Option<Weight>,
    #[serde(deserialize_with = "lenient::line")]
    line: Option<u32>,
    #[serde(deserialize_with = "lenient::list")]
    list: Vec<String>,
    #[serde(deserialize_with = "lenient::text")]
    text: String,
    #[serde(deserialize_with = "lenient::flag")]
    flag: bool,
}

#[test]
fn fields_forgive_a_spelling_but_not_a_meaning() {
    let field = |key: &str, value: Value| read::<Fields>(&json!({key: value}).to_string(), &[key]);
    for said in ["Major", " HIGH ", "**major**"] {
        assert_eq!(field("weight", said.into()).unwrap().weight, Some(Weight::Major));
    }
    assert_eq!(field("weight", "Not_Sure".into()).unwrap().weight, Some(Weight::NotSure));
    assert!(field("weight", "not major".into()).unwrap_err().0.contains("unknown variant"));
    for said in [json!(3.0), json!("3-5"), json!("L3"), json!([3, 5]), json!({"a": 5, "b": 3})] {
        assert_eq!(field("line", said).unwrap().line, Some(3));
    }
    for key in ["weight", "line", "list", "text", "flag"] {
        assert_eq!(field(key, Value::Null).unwrap(), Fields::default());
    }
    assert_eq!(field("list", "one".into()).unwrap().list, ["one"]);
    assert_eq!(field("text", json!(["a", 2])).unwrap().text, "a\n2");
    assert!(field("flag", "Yes".into()).unwrap().flag);
    assert!(field("flag", "perhaps".into()).is_err());
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn no_prose_makes_the_later_of_two_answers_win(
        prose in prop::array::uniform3(r#"[{}\[\]"'\\:, ké\n]{0,20}"#),
    ) {
        let [before, between, after] = prose;
        let text = format!("{before}\n{{\"key\": 1}}\n{between}\n{{\"key\": 2}}\n{after}");
        prop_assert!(object(&text, &["key"]).is_err());
    }
}
