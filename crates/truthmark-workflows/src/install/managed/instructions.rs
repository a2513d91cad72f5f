//! Which instruction files hold the managed block.

use std::collections::BTreeSet;

use truthmark_hosts::{Fallback, Platform};
use truthmark_repo::{RepoPath, Source};

use super::{Found, Part, State, Survey, findings, predecessor};
use crate::install::setup::hosts;
use crate::install::text::block::{self, Markers};
use crate::install::text::stamp::{self, Comment, Stamp};

impl Survey<'_> {
    pub(super) fn instruction_files(&mut self, content: &str) {
        // These go first: once a new instruction file exists, nothing shows that one is due.
        Platform::ALL.into_iter().for_each(|platform| self.fallback_keeper(platform));
        let holders = self.holders();
        for name in &holders {
            let content = match self.displaced_by(name, &holders) {
                Some(other) if holders.contains(&other) => importing(&other, ""),
                Some(other) => importing(&other, content),
                None => content.to_owned(),
            };
            self.instruction_file(name, Some(&content));
        }
        let known = Platform::ALL.map(|platform| platform.host().instructions);
        let known =
            known.into_iter().chain([predecessor::COPILOT_INSTRUCTIONS]).map(RepoPath::known);
        for name in known.chain(self.setup.retired_instructions.iter().cloned()) {
            self.instruction_file(&name, None);
        }
    }

    /// The chosen hosts' files, less those that import one that has the block already.
    fn holders(&self) -> Vec<RepoPath> {
        let names: BTreeSet<_> = hosts(self.setup.config).map(|host| host.instructions).collect();
        let names = names.into_iter().map(RepoPath::known);
        let real = |name: &RepoPath| self.checkout.resolve(name).unwrap_or(name.clone());
        let mut pending: Vec<_> = names.map(|name| (self.imports(&name), name)).collect();
        let (mut reached, mut holders) = (BTreeSet::new(), Vec::new());
        while !pending.is_empty() {
            // A file is decided after those that it imports. In a cycle, the first gets the block.
            let is_pending = |file: &RepoPath| pending.iter().any(|(_, name)| real(name) == *file);
            let ready = pending.iter().position(|(imports, _)| !imports.iter().any(is_pending));
            let (imports, name) = pending.remove(ready.unwrap_or(0));
            let has_block = imports.iter().any(|import| reached.contains(import));
            if reached.insert(real(&name)) && !has_block {
                holders.push(name);
            }
        }
        holders
    }

    /// The user's file that a host would stop reading because we made `name`, so that the block
    /// must import it. The import then stays, whatever the user adds to `name`.
    fn displaced_by(&self, name: &RepoPath, holders: &[RepoPath]) -> Option<RepoPath> {
        let host = hosts(self.setup.config).find(|host| host.instructions == name.as_str())?;
        let fallback = host.fallback.as_ref().filter(|_| host.expands_imports)?;
        let other = RepoPath::known(fallback.instructions);
        let has_rules = || self.has_rules(&other);
        let is_due = match self.checkout.source(name).ok()? {
            None => has_rules(),
            Some(source) => {
                let ours = &source.text()[Markers::scan(source.text()).block()?.content.clone()];
                ours.split_whitespace().any(|word| word.strip_prefix('@') == Some(&other))
                    && !self.imports(name).contains(&self.checkout.resolve(&other).ok()?)
                    && (holders.contains(&other) || has_rules())
            }
        };
        is_due.then_some(other)
    }

    /// The settings that do the work of that import in a host that has none. They are written
    /// with the file that would hide the user's, and stay for as long as that has rules.
    fn fallback_keeper(&mut self, platform: Platform) {
        let host = platform.host();
        let Some(Fallback { instructions, keeper: Some((file, text)) }) = host.fallback else {
            return;
        };
        let [own, hidden, file] = [host.instructions, instructions, file].map(RepoPath::known);
        let may_write = || match self.checkout.source(&file) {
            Ok(Some(source)) => Stamp::find(source.text()).is_some(),
            Ok(None) => matches!(self.checkout.read(&own), Ok(None)),
            Err(_) => false,
        };
        let is_due = self.setup.config.platforms.contains(&platform)
            && may_write()
            && self.has_rules(&hidden);
        let text = is_due.then(|| stamp::stamped(text, Comment::for_file(&file)));
        self.generated_file(&file, text.as_deref());
    }

    fn has_rules(&self, name: &RepoPath) -> bool {
        self.users_text(name).is_some_and(|text| !text.trim().is_empty())
    }

    /// A file's text without the managed block.
    fn users_text(&self, name: &RepoPath) -> Option<String> {
        let source = self.checkout.source(name).ok()??;
        rewritten(source.text(), None, &source)
    }

    /// The files that the user's text brings in.
    fn imports(&self, name: &RepoPath) -> Vec<RepoPath> {
        let Some(text) = &self.users_text(name) else { return Vec::new() };
        let mut targets = Vec::new();
        let mut readers =
            hosts(self.setup.config).filter(|host| host.instructions == name.as_str());
        if readers.all(|host| host.expands_imports) && text.contains('@') {
            let words = block::lines_outside_code(text).flat_map(|at| text[at].split_whitespace());
            let imports = words.filter_map(|word| word.strip_prefix('@'));
            targets.extend(imports.map(|target| target.trim_end_matches(['.', ',', ';', ')'])));
        }
        // Where git cannot make links, it checks one out as a file that holds the target's name.
        targets.extend(Some(text.as_str()).filter(|text| !text.contains(char::is_whitespace)));
        let targets = targets.into_iter().filter(|target| target.ends_with(".md"));
        targets.filter_map(|to| self.checkout.resolve(&name.sibling(to).ok()?).ok()).collect()
    }

    fn instruction_file(&mut self, name: &RepoPath, content: Option<&str>) {
        let wanted = content.is_some();
        let Some(found) = self.open(name, Part::Block, wanted) else { return };
        let Found { source: Some(source), .. } = &found else {
            if let Some(content) = content {
                let text = block::with(None, None, content, "\n");
                self.push(found, Part::Block, wanted, State::Missing, Some(text));
            }
            return;
        };
        let markers = Markers::scan(source.text());
        let state = match (markers.damage(), markers.block()) {
            (Some(damage), _) => State::Damaged(
                findings::MARKERS.error(damage.problem).at(source, damage.range).into(),
            ),
            (None, Some(old)) => {
                State::of(&source.text()[old.content.clone()], content, self.setup.inherited)
            }
            (None, None) => State::Missing,
        };
        if !wanted && matches!(state, State::Missing | State::Foreign) {
            return;
        }
        let text = rewritten(&markers.repaired(source), content, source);
        let is_hidden = wanted && text.as_ref().is_some_and(|t| Markers::scan(t).block().is_none());
        let state = if is_hidden {
            let message = format!("{name} ends inside a code fence, where a block would be code");
            State::unusable(findings::UNUSABLE.error(message).with_help("close the fence"))
        } else {
            state
        };
        self.push(found, Part::Block, wanted, state, text);
    }
}

/// A block's content that opens by importing a file.
fn importing(file: &RepoPath, content: &str) -> String {
    let lines: Vec<_> = content.lines().filter(|line| Stamp::find(line).is_none()).collect();
    stamp::stamped(&format!("@{file}\n\n{}", lines.join("\n")), Comment::Html)
}

/// `text` with its block set to `content`, or removed.
fn rewritten(text: &str, content: Option<&str>, like: &Source) -> Option<String> {
    match (content, Markers::scan(text).block()) {
        (Some(content), old) => Some(block::with(Some(text), old, content, like.newline())),
        (None, Some(old)) => block::without(text, old),
        (None, None) => Some(text.to_owned()),
    }
}
