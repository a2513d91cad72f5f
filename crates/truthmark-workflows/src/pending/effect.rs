//! How much a change to one file can matter to a doc.

use std::collections::HashMap;
use std::sync::OnceLock;

use truthmark_docs::classify::is_code;
use truthmark_facts::{Declaration, Facts, Kind, Role, Visibility};
use truthmark_repo::{Change, Changes, Entry, Repo, Source};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Only comments and layout changed.
    None,
    /// Only names that no user of the code can reach.
    PrivateRename,
    /// Anything else, and whatever cannot be read.
    Behaviour,
}

#[derive(Debug)]
pub struct Effects<'a> {
    repo: &'a Repo,
    changes: &'a Changes,
    /// From the new name to the old, over all files: one may only call what another declares.
    private_renames: OnceLock<HashMap<String, String>>,
}

impl<'a> Effects<'a> {
    pub fn new(repo: &'a Repo, changes: &'a Changes) -> Self {
        Self { repo, changes, private_renames: OnceLock::new() }
    }

    pub fn of(&self, change: &Change) -> Effect {
        let Some((before, after, text)) = self.read(change) else { return Effect::Behaviour };
        if before.fingerprint == after.fingerprint {
            return Effect::None;
        }
        let code_words =
            |facts: &Facts| facts.words.iter().map(|(_, it)| it.count(Role::Code)).sum::<u32>();
        let is_fresh = |word: &str| {
            let is_in_string =
                |it: &truthmark_facts::Word| it.count(Role::Name) + it.count(Role::Message) > 0;
            before.words.get(word).is_none_or(|it| it.role == Role::Comment)
                && after
                    .words
                    .get(word)
                    .is_some_and(|it| it.role != Role::Comment && !is_in_string(it))
        };
        if code_words(&before) != code_words(&after)
            || !after.words.iter().any(|(word, _)| is_fresh(word))
        {
            return Effect::Behaviour;
        }
        // It was a rename if putting the old names back gives the old code.
        let renames = self.private_renames.get_or_init(|| self.find_private_renames());
        let restore = |run: &str| {
            let (word, rest) = run.split_at(run.trim_end_matches(|c| !is_in_name(c)).len());
            let old = renames.get(word).filter(|_| is_fresh(word));
            [old.map_or(word, String::as_str), rest].concat()
        };
        let restored: String =
            text.text().split_inclusive(|c| !is_in_name(c)).map(restore).collect();
        match truthmark_facts::read(&change.path, &restored).fingerprint == before.fingerprint {
            true => Effect::PrivateRename,
            false => Effect::Behaviour,
        }
    }

    /// The facts of both sides, and the new text. `None` if the file was moved or deleted.
    fn read(&self, change: &Change) -> Option<(Facts, Facts, Source)> {
        // A new file that holds only comments is the same as none.
        let text = |side: &Option<Entry>| {
            let bytes = side.as_ref().map_or(Ok(Vec::new()), |entry| self.repo.content(entry));
            Some(Source::decode("", &bytes.ok()?))
        };
        let is_in_place = change.previous_path().is_none() && change.after.is_some();
        let (before, after) =
            is_in_place.then(|| text(&change.before).zip(text(&change.after)))??;
        let facts = |source: &Source| truthmark_facts::read(&change.path, source.text());
        Some((facts(&before), facts(&after), after))
    }

    fn find_private_renames(&self) -> HashMap<String, String> {
        let mut renames = HashMap::new();
        let code = self.changes.files.iter().filter(|change| is_code(&change.path));
        for (before, after, _) in code.filter_map(|change| self.read(change)) {
            for (old, new) in before.declarations.iter().zip(&after.declarations) {
                if old.name != new.name && is_private(old, &before) && is_private(new, &after) {
                    renames.insert(new.name.clone(), old.name.clone());
                }
            }
        }
        renames
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_private(name: &Declaration, file: &Facts) -> bool {
    if name.kind != Kind::Parameter {
        let is_setting = matches!(name.kind, Kind::Key | Kind::ConfigKey | Kind::Flag | Kind::Env);
        return !is_setting && name.visibility != Visibility::Public;
    }
    let holds_it = |it: &&Declaration| (it.extent.start..it.extent.end).contains(&name.span.start);
    let mut public =
        file.declarations.iter().filter(holds_it).filter(|it| it.visibility == Visibility::Public);
    !public.any(|function| {
        let mut parameters = function.parameters.iter().flat_map(|all| &all.list);
        parameters.any(|parameter| parameter.name == name.name && parameter.by_name)
    })
}
