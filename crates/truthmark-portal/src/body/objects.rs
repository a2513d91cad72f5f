//! Where the docs describe a class, a function or a setting, so that a role can lead there.

use std::collections::HashMap;

use truthmark_markup::{Block, BlockKind, Doc};

use crate::library::Library;

/// Directives that describe a name, less any domain and `auto`.
const DESCRIBING: &str = "doc class function method attribute data exception decorator property \
    module envvar option confval";

/// By each way to end a full name, as `Flask` and `flask.Flask`: a doc and its anchor.
pub struct Objects<'a>(HashMap<String, (usize, &'a str)>);

impl<'a> Objects<'a> {
    pub fn of(library: &'a Library<'_>) -> Self {
        let mut objects = HashMap::new();
        for (position, doc) in library.docs.iter().map(|doc| &doc.document).enumerate() {
            let mut module = "";
            for block in &doc.blocks {
                let BlockKind::Directive { name, argument } = &block.kind else { continue };
                if name.ends_with("module") {
                    module = &doc.text()[argument.clone()];
                }
                let Some(anchor) = anchor_at(doc, block) else { continue };
                let is_whole = module.is_empty() || anchor.starts_with(module);
                let full = if is_whole { anchor.to_owned() } else { format!("{module}.{anchor}") };
                for start in full.match_indices('.').map(|(dot, _)| dot + 1).chain([0]) {
                    objects.entry(full[start..].to_owned()).or_insert((position, anchor));
                }
            }
        }
        Self(objects)
    }

    /// A member that is described only in the code leads to its class.
    pub fn find(&self, name: &str) -> Option<(usize, &'a str)> {
        let name = name.trim_start_matches('.').trim_end_matches("()");
        self.0.get(name).or_else(|| self.0.get(name.rsplit_once('.')?.0)).copied()
    }
}

/// The name that a directive describes, which is also its anchor.
pub fn anchor_at<'a>(doc: &'a Doc, block: &Block) -> Option<&'a str> {
    let BlockKind::Directive { name, argument } = &block.kind else { return None };
    let kind = name.rsplit(':').next()?.trim_start_matches("auto");
    let described = doc.text()[argument.clone()].split(['(', ' ']).next()?;
    (DESCRIBING.split(' ').any(|known| known == kind) && !described.is_empty()).then_some(described)
}
