//! Builds an answer's JSON Schema, and turns it into the plain form that providers enforce.

use serde_json::{Map, Value, json};

/// Deeper than any answer, so only a schema that refers to itself gets here.
const MAX_DEPTH: usize = 16;

/// The schema of an object whose properties are required, except those in `optional`.
pub fn object(properties: Value, optional: &[&str]) -> Value {
    let keys = properties.as_object().into_iter().flat_map(Map::keys);
    let required: Vec<_> = keys.filter(|key| !optional.contains(&key.as_str())).collect();
    json!({"type": "object", "properties": properties, "required": required})
}

/// The schema with its references inlined, every object closed, and every property required. One
/// that was optional may be `null` instead. Limits such as `minimum` are left to the reader.
///
/// `None` if the shape cannot be said in this form, as a map cannot. A provider refuses the whole
/// request over such a schema.
pub(crate) fn strict(schema: &Value) -> Option<Value> {
    convert(schema, schema, 0).filter(|strict| strict["type"] == "object")
}

fn convert(schema: &Value, root: &Value, depth: usize) -> Option<Value> {
    let inner = |schema| (depth < MAX_DEPTH).then(|| convert(schema, root, depth + 1))?;
    if let Some(reference) = schema["$ref"].as_str() {
        return inner(root.pointer(reference.strip_prefix('#')?)?);
    }
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        let choices: Option<Vec<_>> = choices.iter().map(inner).collect();
        return schema.get("properties").is_none().then_some(json!({ "anyOf": choices? }));
    }
    let values = schema.get("enum").cloned().or(schema.get("const").map(|value| json!([value])));
    let is_words = values.as_ref().and_then(Value::as_array);
    let is_words = is_words.is_some_and(|values| values.iter().all(Value::is_string));
    let kind = schema.get("type").cloned().or(is_words.then(|| json!("string")))?;
    let is = |name| kind == name || kind.as_array().is_some_and(|all| all.contains(&json!(name)));

    let mut strict = json!({ "type": kind });
    for (key, value) in [("enum", values), ("description", schema.get("description").cloned())] {
        value.into_iter().for_each(|value| strict[key] = value);
    }
    if is("array") {
        strict["items"] = inner(schema.get("items")?)?;
    }
    if is("object") {
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let mut properties = Map::new();
        for (name, property) in schema["properties"].as_object()? {
            let property = match inner(property)? {
                property if required.contains(&json!(name)) => property,
                property => json!({ "anyOf": [property, { "type": "null" }] }),
            };
            properties.insert(name.clone(), property);
        }
        strict["required"] = properties.keys().cloned().collect();
        strict["properties"] = properties.into();
        strict["additionalProperties"] = false.into();
    }
    Some(strict)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_are_inlined_and_what_was_optional_may_be_null() {
        let schema = json!({
            "$defs": {"Level": {"oneOf": [{"const": "major"}]}},
            "type": "object",
            "required": ["levels"],
            "properties": {
                "levels": {"type": "array", "items": {"$ref": "#/$defs/Level"}},
                "line": {"type": "integer", "format": "uint", "minimum": 0},
            },
        });
        let expected = json!({
            "type": "object",
            "additionalProperties": false,
            "required": ["levels", "line"],
            "properties": {
                "levels": {"type": "array", "items": {"anyOf": [{"type": "string", "enum": ["major"]}]}},
                "line": {"anyOf": [{"type": "integer"}, {"type": "null"}]},
            },
        });
        assert_eq!(strict(&schema), Some(expected));
    }

    #[test]
    fn what_a_provider_would_refuse_is_not_sent() {
        let holding = |property| json!({"type": "object", "properties": {"a": property}});
        for schema in [
            json!(null),
            json!({"type": "string"}),
            holding(json!({"type": "object", "additionalProperties": {"type": "string"}})),
            holding(json!(true)),
            holding(json!({"$ref": "#"})),
        ] {
            assert_eq!(strict(&schema), None, "{schema}");
        }
    }
}
