//! Where things lie in the site. Each address counts from its top, and is safe in a link.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, PercentEncode, utf8_percent_encode};
use truthmark_repo::digest::sha256;

pub const PAGES: &str = "pages";
pub const IMAGES: &str = "images";
pub const ASSETS: &str = "assets";

/// From a file in [`PAGES`] to the top.
pub const UP: &str = "../";

/// Leaves room for a deep output folder under the 260 characters that Windows allows.
const MAX_NAME_BYTES: usize = 60;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'/');

/// The digest keeps apart names that differ only in case or in what no file name can hold. It
/// depends on no other page, so a bookmark outlives changes elsewhere.
pub fn page(kind: &str, name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    let last_words = words[words.len().saturating_sub(MAX_NAME_BYTES)..].trim_start_matches('-');
    format!("{PAGES}/{kind}-{last_words}-{}.html", &sha256(name)[..10])
}

/// Named by its content, which is also how a later run knows that it wrote the file.
pub fn image(bytes: &[u8], extension: &str) -> String {
    format!("{IMAGES}/portal-{}.{extension}", &sha256(bytes)[..20])
}

pub fn drawing(svg: &str) -> String {
    format!("data:image/svg+xml,{}", encode(svg))
}

/// Any other scheme could run code, or open a file or a program on the reader's machine.
pub fn is_web(url: &str) -> bool {
    let has =
        |scheme: &&str| url.get(..scheme.len()).is_some_and(|s| s.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:"].iter().any(has)
}

pub fn on_map(path: &str) -> String {
    format!("map.html#/{}", encode(path))
}

pub fn encode(text: &str) -> PercentEncode<'_> {
    utf8_percent_encode(text, RESERVED)
}
