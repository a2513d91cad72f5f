//! Go struct tags: `json:"port,omitempty" env:"PORT" default:"80"`.

use super::Walker;
use super::bindings::Source;
use crate::Kind;
use crate::evaluate::literal;
use crate::names::{self, is_key};
use crate::setting::Named;
use crate::syntax::Node;

impl<'t> Walker<'t> {
    /// Adds the names that the tag gives to `field`, and returns its default.
    pub(super) fn struct_tag(
        &mut self,
        tag: Node<'t>,
        field: Node<'t>,
        found: &mut Vec<Named<'t>>,
    ) -> Option<Source<'t>> {
        let text = tag.string()?;
        let is_positional =
            ["arg:\"\"", "cmd:", "positional", "subcommand"].iter().any(|it| text.contains(it));
        let is_flag = text.contains("help:") && !is_positional;
        let parts: Vec<_> = text.split('"').collect();
        let mut default = None;
        for [key, value] in parts.as_chunks().0 {
            let first = value.split(',').next().filter(|name| is_key(name));
            let mut add = |name, kind| found.push(Named { name, kind, node: tag });
            match (key.trim().trim_end_matches(':'), first) {
                ("default" | "envDefault" | "env-default", _) => default = Some(*value),
                ("envPrefix" | "env-prefix", Some(prefix)) => self.add_prefix(prefix, tag.span()),
                ("env" | "envconfig", Some(name)) => add(name.to_owned(), Kind::Env),
                ("long" | "short" | "flag", Some(name)) => add(names::flag(name), Kind::Flag),
                ("arg", _) => {
                    names::flags(value).into_iter().for_each(|flag| add(flag, Kind::Flag));
                    option(value, "env").into_iter().for_each(|it| add(it.to_owned(), Kind::Env));
                }
                // kong and go-arg spell a flag from the field, unless the tag names it.
                ("name", Some(name)) if is_flag => add(names::flag(name), Kind::Flag),
                ("help", _) if is_flag && !["name:", "--"].iter().any(|it| text.contains(it)) => {
                    found.push(Named::long_flag(field));
                }
                ("cmd", None) if !text.contains("name:") => {
                    found.push(Named::restyled(field, "kebab-case", Kind::Command));
                }
                ("split_words", _) => found.push(Named::restyled(field, "UPPER_CASE", Kind::Env)),
                (
                    "json" | "yaml" | "toml" | "xml" | "hcl" | "ini" | "mapstructure" | "koanf"
                    | "config" | "form" | "query" | "name",
                    Some(name),
                ) => add(name.to_owned(), Kind::ConfigKey),
                _ => {}
            }
            default = default.or_else(|| option(value, "default"));
        }
        default.map(|text| Source::Known(literal::text(text), tag.span()))
    }
}

/// The value in `name=80`, `name:80` or `name='80'`, among others that commas part.
fn option<'t>(options: &'t str, name: &str) -> Option<&'t str> {
    let value = |it: &'t str| it.trim().strip_prefix(name)?.strip_prefix(['=', ':']);
    options.split(',').find_map(value).map(|it| it.trim_matches('\''))
}
