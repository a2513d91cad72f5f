//! The block of settings at the top of a doc.

use std::collections::BTreeMap;
use std::ops::Range;

use serde_json::Value;
use truthmark_repo::yaml::{self, Spanned, YamlError};

type Fields = BTreeMap<String, Spanned<Value>>;

/// The marks of a placeholder, each with a stand-in of the same length that means nothing in YAML.
const PLACEHOLDER_MARKS: [(&str, &str); 2] = [("{{", "\u{2c2}"), ("}}", "\u{2c3}")];

#[derive(Debug, Clone, Default)]
pub struct Frontmatter {
    fields: Fields,
    /// The YAML between the two `---` lines.
    pub range: Range<usize>,
}

impl Frontmatter {
    pub(super) fn parse(text: &str, range: Range<usize>) -> Result<Self, YamlError> {
        if range.is_empty() {
            return Ok(Self::default());
        }
        let shifted = |error: YamlError| YamlError {
            range: error.range.start + range.start..error.range.end + range.start,
            ..error
        };
        let yaml = &text[range.clone()];
        let fields =
            yaml::parse(yaml).or_else(|error| with_placeholders(yaml).map(Some).ok_or(error));
        let fields = fields.map_err(shifted)?;
        Ok(Self { fields: fields.unwrap_or_default(), range })
    }

    /// `None` also for a key with no value.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.get(key).map(|field| &field.value).filter(|value| !value.is_null())
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_str()
    }

    /// Where a key's value starts in the file.
    pub fn range_of(&self, key: &str) -> Range<usize> {
        let within = self.fields.get(key).map(yaml::range_of).unwrap_or_default();
        within.start + self.range.start..within.end + self.range.start
    }
}

/// Reads an unquoted `{{title}}` as text. To YAML it is a mapping whose key is a mapping.
fn with_placeholders(yaml: &str) -> Option<Fields> {
    fn restore(value: &mut Value) {
        match value {
            Value::String(text) => {
                for (mark, stand_in) in PLACEHOLDER_MARKS {
                    *text = text.replace(stand_in, mark);
                }
            }
            Value::Array(items) => items.iter_mut().for_each(restore),
            Value::Object(fields) => fields.values_mut().for_each(restore),
            _ => {}
        }
    }
    let mask = |yaml: String, (mark, stand_in)| yaml.replace::<&str>(mark, stand_in);
    let masked = PLACEHOLDER_MARKS.into_iter().fold(yaml.to_owned(), mask);
    let mut fields: Fields = yaml::parse(&masked).ok()?;
    fields.values_mut().for_each(|field| restore(&mut field.value));
    Some(fields)
}
