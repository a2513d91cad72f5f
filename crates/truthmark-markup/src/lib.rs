//! One block model for every doc format, so that no rule has to look at a format's marks.
//!
//! Every range counts bytes of [`Source::text`](truthmark_repo::Source::text).

/// A regular expression that is compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static COMPILED: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($pattern).expect("a valid pattern"));
        &*COMPILED
    }};
}

mod asciidoc;
mod builder;
mod comment;
mod doc;
mod format;
mod lines;
mod mapped;
pub mod markdown;
mod model;
mod rst;

pub use builder::slug;
pub use doc::Doc;
pub use format::Format;
pub use lines::range_in;
pub use model::{Block, BlockKind, Inline, InlineKind, Label, Link, is_call_out};
