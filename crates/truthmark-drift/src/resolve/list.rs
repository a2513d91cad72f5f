//! What a list lacks, and whether it was meant to be whole.

use truthmark_docs::library::Audience;
use truthmark_facts::Kind;
use truthmark_facts::commands::Flag;
use truthmark_markup::BlockKind;
use truthmark_repo::split_name;

use super::Strength::{Fair, Strong};
use super::sets::{self, Member, Set, Source};
use super::{Anchor, Outcome, Resolution, Resolver};
use crate::claim::{About, List, ListKind};
use crate::name::{self, Key};

impl Resolver<'_> {
    pub(super) fn list(&self, list: &List) -> Resolution {
        let Some(set) = self.listed_set(list) else {
            return Resolution::unknown("its entries have no one owner");
        };
        let lacking = set.shown().filter(|it| {
            !self.is_named(it, list, &set)
                && (set.source == Source::Program || !self.is_hidden_flag(it))
        });
        let lacking: Vec<_> = lacking.cloned().collect();
        let Some(anchor) = self.list_anchor(list, &set, lacking.len()) else {
            return Resolution::unknown("it is a selection");
        };
        let place = lacking.first().unwrap_or(&set.members[0]).place.clone();
        let outcome = if lacking.is_empty() { Outcome::Found } else { Outcome::Lacks(lacking) };
        Resolution::new(outcome, anchor).at(place).of(&set.owner)
    }

    /// How surely a list was meant to have every member. `None` if it picks from the set.
    fn list_anchor(&self, list: &List, set: &Set, lacking: usize) -> Option<Anchor> {
        // The members in all, those that the doc names anywhere, and those in this list.
        let all = set.shown().count();
        let (named, own) =
            (all - lacking, set.shown().filter(|it| has_entry(list, &it.name)).count());
        let is_sentence = list.kind == ListKind::Sentence;
        let is_of_names = is_sentence || list.kind == ListKind::Names;
        let is_choice = matches!(
            set.kind,
            None | Some(Kind::Choice | Kind::Variant | Kind::Flag | Kind::Command | Kind::Tool)
        );
        let is_titled = is_of_names && is_titled(list, set);
        // Tools, and the options of a full reference, are often listed in several groups.
        let is_whole = !is_sentence && (list.says_it_is_whole() || set.kind == Some(Kind::Tool));
        let strangers = if is_of_names { list.entries.len() - set.listed(list) } else { 0 };
        let is_few = is_of_names && own * 3 < named * 2 && !is_whole && !is_titled;
        let is_of_others = !is_sentence && strangers * 4 > list.entries.len();
        // Commands share flags, so the doc must say whose these are.
        let command = set.owner.rsplit_once(' ').filter(|_| set.kind == Some(Kind::Flag));
        let is_anothers = command.is_some_and(|(_, name)| {
            let mut titles = self
                .page
                .doc
                .blocks
                .iter()
                .filter(|it| matches!(it.kind, BlockKind::Heading { .. }));
            !name::holds(&list.title, name)
                && !titles
                    .any(|it| it.range.start < list.start && name::holds(&it.plain_text(), name))
        });
        let is_of_flags = list.entries.iter().all(|it| it.starts_with('-'));
        if is_anothers || is_of_flags && set.kind != Some(Kind::Flag) {
            return None;
        }
        if set.is_data() || is_sentence && !is_choice || is_of_others || is_few {
            return None;
        }
        let is_most = own * 4 >= all * 3 && strangers * 5 <= list.entries.len();
        let names_owner =
            || name::holds(&list.title, split_name(set.owner.trim_end_matches('/')).1);
        let is_sure = match set.kind {
            Some(Kind::Choice | Kind::Variant)
                if is_titled && (name::is_compound(&set.owner) || named * 2 >= all) =>
            {
                true
            }
            Some(Kind::Flag) if is_titled && named * 2 >= all => true,
            Some(Kind::Command | Kind::Type) if is_titled && named * 3 >= all => true,
            _ if set.source == Source::Pattern => is_most && own > 5,
            // A skill teaches what its task needs.
            _ if self.page.audience == Audience::Skills => is_most && is_choice && own > 4,
            Some(Kind::Command) => is_most || self.is_reference() && named * 3 >= all,
            Some(Kind::Flag) => is_most || !is_sentence && named * 3 >= all * 2 && own * 2 >= named,
            Some(Kind::Tool) => named * 5 >= all * 3,
            Some(Kind::Choice | Kind::Variant) => is_most || is_whole && own * 2 >= all,
            Some(Kind::Parameter) => is_most && names_owner(),
            Some(Kind::Env) => is_most,
            Some(Kind::Field | Kind::ConfigKey) => {
                is_most && own > 7 || list.says_it_is_whole() && named * 2 >= all
            }
            None => is_most,
            Some(_) => false,
        };
        Some(match is_sure {
            true if is_titled && !is_most => Anchor(Strong, "its title names the whole set"),
            true => Anchor(Strong, "it lists most of the others"),
            false => Anchor(Fair, "it listed all the others"),
        })
    }

    fn is_reference(&self) -> bool {
        let mut blocks = self.page.doc.blocks.iter();
        let title = blocks.find(|it| matches!(it.kind, BlockKind::Heading { .. }));
        title.is_some_and(|it| name::holds(&it.plain_text(), "reference"))
    }

    /// A member that the doc has anywhere is not forgotten. A plain word must stand there as code.
    fn is_named(&self, member: &Member, list: &List, set: &Set) -> bool {
        let (doc, word) = (&self.page.doc, member.name.as_str());
        if let Some((_, group)) =
            set.owner.split_once(' ').filter(|_| list.kind == ListKind::Commands)
        {
            return doc.text().contains(&format!("{group} {word}")) || self.is_near(word, list);
        } else if word.starts_with('-') {
            return doc.text().contains(word);
        }
        let words = self.doc_words.get_or_init(|| {
            let claims = self.page.claims.iter().filter(|claim| match &claim.about {
                About::Argument(line, _) => self.is_our_program(&line.words[0]),
                _ => true,
            });
            let mut words: rustc_hash::FxHashSet<_> =
                claims.flat_map(|it| it.words()).map(Key::of).collect();
            name::each_word(doc.text().as_bytes(), |word| {
                let is_quoted = doc.text()[..word.start].ends_with(['"', '\'', '/']);
                let word = &doc.text()[word];
                words.extend((is_quoted || name::is_compound(word)).then(|| Key::of(word)));
            });
            words
        });
        words.contains(&Key::of(name::main_word(word))) || self.is_near(word, list)
    }

    /// Whether the section of a list has a word.
    fn is_near(&self, word: &str, list: &List) -> bool {
        let doc = &self.page.doc;
        let heading = doc.block_at(list.start).and_then(|at| doc.blocks[at].heading);
        let section = heading.map_or(0..doc.text().len(), |it| doc.section(it));
        list.kind != ListKind::Commands && name::holds(&doc.text()[section], name::main_word(word))
            || has_entry(list, word)
    }

    /// A flag is often hidden by a later call, which only the command tree follows.
    fn is_hidden_flag(&self, member: &Member) -> bool {
        let mut is_hidden = false;
        if member.name.starts_with('-') {
            sets::each_command(self.surface.code.programs(), "", &mut |command, _| {
                let is_it = |flag: &&Flag| {
                    flag.file == member.place.file.path.as_str()
                        && flag.span.line == member.place.span.line
                };
                is_hidden |= command.flags.iter().filter(is_it).any(|it| {
                    it.hidden
                        || it
                            .names
                            .iter()
                            .any(|it| it.len() > 2 && self.page.doc.text().contains(it))
                });
            });
        }
        is_hidden
    }
}

/// "Issue types" is the title of all of `IssueType`, and "Subcommands" of all of a command's.
pub(super) fn is_titled(list: &List, set: &Set) -> bool {
    let label = name::parts(&list.label);
    let has = |part: &str| {
        let is_it = |it: &&str| name::same(it.trim_end_matches('s'), part.trim_end_matches('s'));
        label.iter().any(is_it)
    };
    match set.kind {
        Some(Kind::Command) => label.len() <= 2 && (has("commands") || has("subcommands")),
        Some(Kind::Flag) => {
            set.source == Source::Program && label.len() <= 3 && (has("options") || has("flags"))
        }
        Some(Kind::Choice | Kind::Variant | Kind::Type)
            if set.source == Source::Declarations && !set.owner.contains('.') =>
        {
            let parts = name::parts(&set.owner);
            let is_plural = |last: &&str| {
                label.iter().any(|it| {
                    it.ends_with('s')
                        && name::same(it.trim_end_matches('s'), last.trim_end_matches('s'))
                })
            };
            parts.last().is_some_and(is_plural)
                && parts.iter().all(|it| has(it))
                && label.len() < parts.len() + 8
        }
        _ => false,
    }
}

fn has_entry(list: &List, member: &str) -> bool {
    list.entries.iter().any(|entry| match list.kind {
        ListKind::Commands => entry.split([' ', '|', '/']).skip(1).any(|it| it == member),
        ListKind::Paths => split_name(entry.trim_end_matches('/')).1 == member,
        ListKind::Names | ListKind::Sentence => name::same(entry, member),
    })
}
