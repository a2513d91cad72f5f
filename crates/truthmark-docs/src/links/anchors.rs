//! The anchors of one doc, however a generator spells them.

use rustc_hash::FxHashMap;
use truthmark_markup::{BlockKind, Doc, Format, InlineKind, is_call_out};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::spelling;

/// Marks of text that a site generator brings in from elsewhere.
const INCLUDES: [&str; 6] = ["{%", "{{", "{!", "--8<--", "include:", "![["];

/// Starts of the anchors that generators and forges give to footnotes, tabs, terms and their
/// own page.
const GENERATED: [&str; 9] =
    [":~:", "fn:", "fn-", "fnref", "footnote", "__", "term-", "module-", "repo-"];

/// A near miss is sought among this many headings, which bounds the cost of each broken link.
const MAX_SUGGESTED_FROM: usize = 200;

pub(super) struct Anchors {
    names: Vec<String>,
    /// Each spelling, exact or folded, and its position in `names`.
    spellings: FxHashMap<String, usize>,
    is_complete: bool,
}

impl Anchors {
    pub fn of(doc: &Doc, is_in_site: bool) -> Self {
        let names = doc.anchors.clone();
        let mut spellings = FxHashMap::default();
        let headings = doc.blocks.iter().filter(|b| matches!(b.kind, BlockKind::Heading { .. }));
        // Some generators leave an emoji's `:name:` out of the anchor.
        let without_emoji = headings.map(|heading| {
            let text = heading.plain_text();
            let words = text.split(' ').filter(|w| !(w.starts_with(':') && w.ends_with(':')));
            text.contains(':').then(|| fold(&words.collect::<String>()))
        });
        let exact = names.iter().cloned().map(Some).enumerate();
        let folded = names.iter().map(|name| Some(fold(name))).enumerate();
        // Site generators drop accents, and forges keep them.
        let bare = |name: &String| {
            fold(&name.nfkd().filter(|c| !is_combining_mark(*c)).collect::<String>())
        };
        let bare = names.iter().map(|name| (is_in_site && !name.is_ascii()).then(|| bare(name)));
        for (index, spelling) in
            exact.chain(folded).chain(bare.enumerate()).chain(without_emoji.enumerate())
        {
            spelling.map(|spelling| spellings.entry(spelling).or_insert(index));
        }
        let brings_text = doc.blocks.iter().any(|block| match &block.kind {
            BlockKind::Directive { name, .. } => !is_call_out(name),
            _ => (block.inlines.iter().filter(|inline| inline.kind != InlineKind::Code))
                .any(|inline| INCLUDES.iter().any(|mark| inline.text.contains(mark))),
        });
        // AsciiDoc files are often parts of one page, and then share their anchors.
        Self { names, spellings, is_complete: !brings_text && doc.format != Format::AsciiDoc }
    }

    /// The empty string is the top of the doc.
    pub fn find(&self, fragment: &str) -> Option<&str> {
        let name = fragment.strip_prefix("user-content-").unwrap_or(fragment);
        let folded = fold(name);
        match self.spellings.get(name).or(self.spellings.get(&folded)) {
            Some(index) => Some(&self.names[*index]),
            None => ["", "top", "readme"].contains(&folded.as_str()).then_some(""),
        }
    }

    /// Whether a fragment that was not found is on no page that is made from the doc.
    pub fn rules_out(&self, fragment: &str) -> bool {
        let name = fragment.strip_prefix("user-content-").unwrap_or(fragment);
        // MkDocs and Sphinx number the headings that have no ASCII letters: `_1`, `id1`.
        let is_numbered = ["_", "id"]
            .iter()
            .filter_map(|start| name.strip_prefix(start))
            .any(|number| !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()));
        self.is_complete && !is_numbered && !GENERATED.iter().any(|start| name.starts_with(start))
    }

    pub fn nearest(&self, fragment: &str) -> Option<&str> {
        spelling::nearest(fragment, self.names.iter().take(MAX_SUGGESTED_FROM).map(String::as_str))
    }
}

/// Renderers differ in what they do with punctuation, and editors in how they store an accent.
fn fold(anchor: &str) -> String {
    anchor.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
