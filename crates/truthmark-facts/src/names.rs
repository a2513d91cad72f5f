//! The shapes and spellings of names.

use crate::name_parts::parts;

/// The words for the current object or class.
pub const SELF: &[&str] = &["self", "Self", "this", "cls", "static"];

/// Whether `word` is in a list whose items are separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == word)
}

/// Lower case without separators, so that `unwrap_or` and `UnwrapOr` are one name.
pub fn folded(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, '_' | '-')).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether `name` holds `part`, which is not empty, in any case.
pub fn mentions(name: &str, part: &str) -> bool {
    name.as_bytes().windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()))
}

pub fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn is_key_char(c: char) -> bool {
    is_word_char(c) || matches!(c, '-' | '.')
}

/// `port`, `max-size` or `server.port`.
pub fn is_key(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(is_key_char)
}

/// `MAX_SIZE`.
pub fn is_upper(text: &str) -> bool {
    text.len() > 1
        && text.bytes().any(|byte| byte.is_ascii_uppercase())
        && text.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'))
}

/// `server.port`, but not a file, a host or a Java package.
pub fn is_dotted_key(text: &str) -> bool {
    const ENDINGS: &str = "c cfg com conf cpp cs css csv dll exe go gz h html ini io java js json \
        jsx kt lock md mjs net org php png properties py rb rs sh so sql svg swift toml ts tsx txt \
        xml yaml yml zip";
    let is_package = text.split('.').next().is_some_and(|first| among(first, "com org java javax"));
    !is_package
        && text.rsplit_once('.').is_some_and(|(_, last)| !among(last, ENDINGS))
        && text.split('.').all(is_key)
}

/// `Port` for a function such as `setPort` or `WithPort`.
pub fn set_by(function: &str) -> Option<&str> {
    let rest =
        ["With", "with", "Set", "set"].iter().find_map(|verb| function.strip_prefix(verb))?;
    rest.strip_prefix('_').or(Some(rest).filter(|it| it.starts_with(char::is_uppercase)))
}

/// The flags in a spec such as `-p, --port <n>`; `--[no-]color` gives both of its spellings.
pub fn flags(spec: &str) -> Vec<String> {
    let mut flags = Vec::new();
    for part in spec.split([' ', ',', '|', '/']) {
        let (dashes, rest) = part.split_at(part.len() - part.trim_start_matches('-').len());
        let negatable = rest.strip_prefix("[no-]");
        let name = negatable.unwrap_or(rest).split(|c| !is_key_char(c)).next().unwrap_or_default();
        if matches!(dashes.len(), 1 | 2) && is_key(name) {
            flags.push(format!("{dashes}{name}"));
            flags.extend(negatable.map(|_| format!("{dashes}no-{name}")));
        }
    }
    flags
}

/// The flag for a name that a library takes without dashes.
pub fn flag(name: &str) -> String {
    format!("{}{name}", if name.chars().count() == 1 { "-" } else { "--" })
}

/// `name` in the style of an example such as `kebab-case` or `SCREAMING_SNAKE_CASE`.
pub fn restyled(name: &str, style: &str) -> String {
    let mut words: Vec<_> = parts(name).into_iter().map(str::to_lowercase).collect();
    let capitalised_from = match style {
        "camelCase" => 1,
        "PascalCase" => 0,
        _ => words.len(),
    };
    for word in words.iter_mut().skip(capitalised_from) {
        if let Some(initial) = word.get_mut(..1) {
            initial.make_ascii_uppercase();
        }
    }
    let separator = ["-", "_"].into_iter().find(|separator| style.contains(separator));
    let joined = words.join(separator.unwrap_or_default());
    if style.contains(char::is_lowercase) { joined } else { joined.to_uppercase() }
}
