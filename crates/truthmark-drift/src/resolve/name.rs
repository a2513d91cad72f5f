//! A name, in its owner if the doc gives one, and else anywhere in the code.

use std::sync::Arc;

use truthmark_docs::classify::is_code;
use truthmark_facts::{Declaration, Depth, Kind, Role, Visibility, commands};

use super::Strength::{Fair, Strong, Weak};
use super::{Anchor, Outcome, Resolution, Resolver, Strength};
use crate::claim::{Markup, Name};
use crate::code::{Look, Place, Purpose, SourceFile, last_name};
use crate::name::{self, among};

/// Once a name is known to be in use, this many files are searched for its declaration.
const DECLARING_FILES: usize = 8;

/// What one file shows of a name.
enum Sign {
    Declared(Anchor, Place),
    Used(Anchor, Place),
    OtherSpelling,
}

impl Resolver<'_> {
    pub(super) fn name(&self, name: &Name) -> Resolution {
        if self.is_foreign(name) {
            return Resolution::foreign();
        }
        let scoped = match self.in_owner(name) {
            Some(scoped) if scoped.is_found() || self.page.is_comment => return scoped,
            None if self.page.is_comment => {
                return Resolution::unknown("its owner has no parameters");
            }
            other => other,
        };
        let anywhere = self.anywhere(name);
        match (scoped, &anywhere.outcome) {
            (Some(scoped), Outcome::Missing) => match scoped.outcome {
                Outcome::NotInOwner => Resolution { outcome: Outcome::Missing, ..scoped },
                // It may now come from a base class that is not ours.
                Outcome::Faded => scoped,
                _ => anywhere,
            },
            // An entry that was not in its list's set may still have been ours.
            (Some(_), Outcome::Found | Outcome::Used)
                if !self.surface.is_now() && name.qualifier.is_empty() && name.import.is_none() =>
            {
                anywhere
            }
            // The variable `channel` may hold a `MemoryChannel`.
            (Some(Resolution { owner: Some(owner), .. }), Outcome::Found)
                if name.qualifier.last().is_some_and(|it| *it != owner && !name.is_argument)
                    && anywhere
                        .place
                        .as_ref()
                        .and_then(Place::owner)
                        .is_some_and(|it| it.ends_with(&owner)) =>
            {
                anywhere
            }
            (Some(scoped @ Resolution { outcome: Outcome::NotInOwner, .. }), _) => {
                // Only an owner that the doc spells out rules out every other place of the word.
                let is_written = !name.qualifier.is_empty() || name.import.is_some();
                let anchor = match name.list.is_some() && !is_written {
                    true => scoped
                        .anchor
                        .at_most(Weak, "the other entries of its list belong to one owner"),
                    false => scoped.anchor,
                };
                Resolution { anchor, ..scoped }
            }
            _ => anywhere,
        }
    }

    pub(super) fn is_foreign(&self, name: &Name) -> bool {
        let is_ours = |holder: &String| {
            let mut words = holder.split(['/', '.', ':', '#']).chain([holder.as_str()]);
            words.any(|word| self.surface.is_called(word))
                || self.surface.is_own_module(holder)
                || self.is_our_program(holder)
                || !self.types(holder).is_empty()
        };
        name.import.as_ref().is_some_and(|module| !self.surface.is_own_module(module))
            || !name.holders.is_empty() && !name.holders.iter().any(is_ours)
    }

    pub(super) fn anywhere(&self, name: &Name) -> Resolution {
        let mut holders = self.surface.holders(&name.text);
        let mut alive = holders
            .iter()
            .filter(|(file, look)| file.purpose.keeps_names_alive() && *look >= Look::Bound);
        if self.is_quick
            && !name.is_flag()
            && alive.next().is_some_and(|first| first.1 > Look::Bound || alive.next().is_some())
        {
            return Resolution::unknown("the code still has the word");
        }
        let stems = name
            .words()
            .into_iter()
            .skip(1)
            .filter(|stem| name::is_compound(stem) || holders.is_empty());
        let stems: Vec<_> = stems.flat_map(|stem| self.surface.holders(stem)).collect();
        let with_prefix = stems.into_iter().filter(|(file, look)| {
            *look >= Look::Bound && file.purpose.is_ours() && may_have_prefix(file, &name.text)
        });
        holders.extend(with_prefix);
        // The README of an example speaks of the code beside it.
        let is_beside = |file: &SourceFile| {
            file.purpose == Purpose::Sample
                && file.path.folder() == self.page.doc.path.folder()
                && !file.path.folder().is_empty()
        };
        if let Some((_, place)) =
            holders.iter().filter(|it| is_beside(&it.0)).find_map(|it| it.0.live_word(&name.text))
        {
            return Resolution::new(Outcome::Used, Anchor::NONE).at(place);
        }
        holders.retain(|(file, look)| file.purpose != Purpose::Sample || *look >= Look::Declared);
        let (mut used, mut is_faded) = (None::<(Anchor, Place)>, false);
        for (count, (file, look)) in holders.iter().enumerate() {
            if used.is_some()
                && count >= DECLARING_FILES
                && self.surface.old_file(&file.path).is_none()
            {
                continue;
            }
            match self.sign(name, file, *look) {
                Some(Sign::Declared(anchor, place)) => {
                    return Resolution::new(Outcome::Found, anchor).at(place);
                }
                Some(Sign::Used(anchor, place))
                    if used.as_ref().is_none_or(|it| it.0.0 < anchor.0) =>
                {
                    used = Some((anchor, place))
                }
                Some(Sign::OtherSpelling) => is_faded = true,
                _ => {}
            }
        }
        match used {
            Some((anchor, place)) => Resolution::new(Outcome::Used, anchor).at(place),
            None if self.may_be_derived(name) => Resolution::unknown("the code may build the name"),
            None if !name.is_flag() && self.surface.has_data_file(&name.text) => {
                Resolution::unknown("a file has the name")
            }
            None if !name.qualifier.is_empty()
                && !self.surface.ending_with(&format!("{}.py", name.text)).is_empty() =>
            {
                Resolution::unknown("a module has the name")
            }
            None if is_faded => Resolution::new(Outcome::Faded, Anchor::NONE),
            None => Resolution::new(Outcome::Missing, self.unheard_anchor(name)),
        }
    }

    fn sign(&self, name: &Name, file: &Arc<SourceFile>, look: Look) -> Option<Sign> {
        let declared: Vec<_> = file.declared(&name.text).collect();
        let meant = declared.iter().filter(|place| place.is(|it| may_mean(name, it)));
        if let Some((anchor, place)) =
            meant.map(|place| (self.anchor(name, place), place)).max_by_key(|it| it.0.0)
        {
            return Some(Sign::Declared(anchor, place.clone()));
        }
        if !file.purpose.keeps_names_alive() {
            return None;
        }
        // A library that we do not know may make flags of the keys in `args.ts`.
        let is_about_flags = || {
            name::parts(file.path.file_name()).iter().any(|it| among(it, "args arguments flags"))
        };
        if let Some(key) = declared
            .iter()
            .find(|it| name.is_flag() && it.is(|it| it.kind == Kind::Key) && is_about_flags())
        {
            return Some(Sign::Used(Anchor(Weak, "it was a key among the flags"), key.clone()));
        }
        let bare = name.text.trim_start_matches('-');
        // `"json"` is a flag's name only where flags are declared.
        let may_be_flag = |line| {
            let line = file.source().line(line).to_lowercase();
            let is_about_flags = ["flag", "opt", "arg"].iter().any(|it| line.contains(it));
            name::is_compound(bare)
                || is_about_flags
                || commands::may_declare(&file.path, file.text().as_bytes())
        };
        let as_string = || {
            file.facts()
                .words
                .get(bare)
                .filter(|it| it.count(Role::Name) > 0 && may_be_flag(it.span.line))
                .filter(|_| is_code(&file.path) || name::is_compound(bare))
        };
        let exact =
            file.live_word(&name.text).or_else(|| Some((Role::Name, file.at(as_string()?.span))));
        let is_flag_text = name.is_flag()
            && file.facts().depth == Depth::Syntax
            && file.live_word(&name.text).is_some();
        if is_flag_text && !is_compared(file, &name.text) {
            return Some(Sign::OtherSpelling);
        }
        if let Some((role, place)) = exact {
            // `Setting("auto", env="SHOP_AUTO")` names a variable, though we see no read of it.
            let is_our_variable = role == Role::Name
                && file.purpose == Purpose::Product
                && name::is_upper(&name.text)
                && name::is_compound(&name.text)
                && self.surface.is_called(name::parts(&name.text)[0]);
            if is_our_variable {
                return Some(Sign::Used(Anchor(Fair, "it starts with our name"), place));
            }
            let is_unparsed = file.facts().depth != Depth::Syntax;
            // A mere use is no sign that the name was ours.
            return Some(match is_flag_text || is_unparsed && look >= Look::Declared {
                true => Sign::Declared(self.anchor(name, &place), place),
                false => Sign::Used(Anchor::NONE, place),
            });
        }
        let spellings = name::find(file.text(), &name.text).into_iter().map(|it| &file.text()[it]);
        // The type `QueryParams` is no spelling of `query_params`, nor `HTTPError` of `HttpError`.
        let is_type = |word: &str| word.starts_with(char::is_uppercase) && !name::is_upper(word);
        let spellings = spellings.filter(|word| {
            !is_type(word) && !is_type(&name.text)
                || declared.iter().any(|it| it.is(|it| it.kind == Kind::Field))
        });
        let (role, place) =
            spellings.filter_map(|word| file.live_word(word)).max_by_key(|it| it.0)?;
        let is_setting = declared.iter().any(|place| {
            place.is(|it| {
                !it.local
                    && matches!(
                        it.kind,
                        Kind::Field | Kind::Key | Kind::ConfigKey | Kind::Parameter
                    )
            })
        });
        match name.is_flag() || name::is_upper(&name.text) {
            true => (is_setting && name::is_compound(&name.text)).then_some(Sign::OtherSpelling),
            // `options.maxSize` keeps the key `max-size` alive.
            false => (role == Role::Name || declared.is_empty())
                .then_some(Sign::Used(Anchor::NONE, place)),
        }
    }

    /// How surely a name with no known owner means what is at `place`.
    pub(super) fn anchor(&self, name: &Name, place: &Place) -> Anchor {
        let (parts, declaration) = (name::parts(&name.text).len(), place.declaration());
        let kind = declaration.map(|it| it.kind);
        let is_setting =
            name.is_flag() || parts > 1 && (name::is_upper(&name.text) || name.is_subject);
        let stands_out = parts > 1
            || kind == Some(Kind::ConfigKey) && !name::is_upper(&name.text)
            || name.is_called
            || name.is_subject
            || kind == Some(Kind::Type);
        let anchor = match name.markup {
            _ if name.is_argument && !name.is_called => Anchor::NONE,
            Markup::Example if kind == Some(Kind::Key) && place.file.path.ends_with(".json") => {
                Anchor::NONE
            }
            _ if kind == Some(Kind::Env) && self.surface.is_called(name::parts(&name.text)[0]) => {
                Anchor(Strong, "it starts with our name")
            }
            _ if name.import.is_some() => Anchor(Fair, "the example imports it from our package"),
            Markup::Reference => Anchor(Fair, "the doc refers to it as code"),
            _ if is_setting => Anchor(Fair, "no other software's setting is in sight"),
            Markup::Span if stands_out => Anchor(Fair, "the name is distinctive"),
            Markup::Span => Anchor(Weak, "the name is one plain word"),
            Markup::Prose if name.text.contains('_') || name.is_called => {
                Anchor(Fair, "the name is distinctive")
            }
            Markup::Example if parts > 2 => Anchor(Fair, "the name is distinctive"),
            Markup::Prose | Markup::Example if parts > 1 => {
                Anchor(Weak, "the name is not marked as ours")
            }
            Markup::Prose | Markup::Example => Anchor::NONE,
        };
        let is_member =
            matches!(kind, Some(Kind::Method | Kind::Field | Kind::Variant | Kind::ConfigKey));
        let is_ours = |root: &String| name.import.is_some() || self.surface.is_called(root);
        let is_hidden = declaration.is_some_and(|it| it.visibility != Visibility::Public);
        let is_near = place.file.path.is_under(self.page.doc.path.folder())
            && !self.page.doc.path.folder().is_empty();
        let is_inside = self.works_here() || is_near;
        let is_sample =
            place.file.purpose > Purpose::Tooling || declaration.is_some_and(|it| it.test);
        let is_qualified = name.qualifier.first().is_some_and(|root| !is_ours(root));
        let is_respelled = declaration.is_some_and(|it| {
            last_name(&it.name).trim_start_matches('-') != name.text.trim_start_matches('-')
        });
        let doubts = [
            (is_qualified && (!is_member || parts < 2), "its qualifier is not known to be ours"),
            (kind == Some(Kind::Parameter) && !name.is_subject, "it was only a parameter"),
            (kind == Some(Kind::Key), "it was only a key of some data"),
            (is_respelled, "the code spelled it otherwise"),
            (is_hidden && !is_inside && !name.is_called && parts < 3, "it was not public"),
            (place.file.purpose != Purpose::Product && !is_inside, "it was no part of the product"),
        ];
        let doubt = doubts.into_iter().find(|it| it.0).map(|it| it.1);
        match doubt {
            _ if is_sample && !(is_inside && parts > 2) => {
                Anchor(Strength::None, "it belonged to a test, an example or a library")
            }
            _ if is_respelled
                && kind == Some(Kind::Field)
                && !name.is_subject
                && name.markup != Markup::Span =>
            {
                Anchor(Strength::None, "the code spelled it otherwise")
            }
            Some(reason) if parts < 2 && !name.is_flag() => Anchor(Strength::None, reason),
            Some(reason) => anchor.at_most(Weak, reason),
            None => anchor,
        }
    }

    /// `APP_PORT` from `"APP_" + key`, `--no-cache` from `--cache`, `getName` from a field `name`.
    fn may_be_derived(&self, name: &Name) -> bool {
        let text = name.text.as_str();
        let is_alive = |word: &str| {
            let mut holders = self.surface.holders(word).into_iter();
            holders.any(|(file, look)| file.purpose.keeps_names_alive() && look >= Look::Bound)
        };
        let is_built = |(at, _): (usize, &str)| {
            let files = self.surface.our_holders(&text[..=at], Look::Plain);
            let builds = |file: &Arc<SourceFile>| {
                // The facts already know the variables that a settings library makes from its prefix.
                let is_declared = |line| name::holds(file.source().line(line), "env_prefix");
                file.facts()
                    .affixes
                    .iter()
                    .any(|it| it.may_build(text) && !is_declared(it.span.line))
            };
            !files.is_empty()
                && (is_alive(&text[at + 1..]) || name::is_upper(text) && files.iter().any(builds))
        };
        let first = name::parts(text).first().copied().unwrap_or_default();
        let rest = text.trim_start_matches('-').get(first.len()..).filter(|it| !it.is_empty());
        let has_base = |rest: &str| {
            let files = self.surface.our_holders(rest, Look::Bound);
            let is_base = |it: &Declaration| {
                if name.is_flag() {
                    it.kind == Kind::Flag
                } else {
                    it.kind == Kind::Field && !rest.starts_with('_')
                }
            };
            let in_jvm = |file: &&Arc<SourceFile>| {
                name.is_flag() || file.path.extension().is_some_and(|it| among(it, "java kt"))
            };
            files
                .iter()
                .filter(in_jvm)
                .any(|file| file.declared(rest).any(|place| place.is(is_base)))
        };
        text.match_indices('_').filter(|(at, _)| *at > 0 && at + 1 < text.len()).any(is_built)
            || among(first, "no get set is") && rest.is_some_and(has_base)
    }
}

/// Whether the code looks for a word among its arguments by hand, as `argv[1] == "serve"` does.
pub(super) fn is_compared(file: &SourceFile, word: &str) -> bool {
    let source = file.source();
    let found = source
        .text()
        .match_indices(word)
        .filter(|(at, _)| source.text()[..*at].ends_with(['"', '\'', ' ', '|', '-']));
    let mut lines = found.map(|(at, _)| source.line(source.line_of(at)));
    let is_script = file.facts().language == Some("Shell");
    lines.any(|line| {
        is_script
            || ["argv", "Args[", "==", "case ", "\" =>", "includes(", "contains("]
                .iter()
                .any(|it| line.contains(it))
    })
}

/// Whether the file spells the first part of `APP_PORT`, as a settings class with that prefix does.
fn may_have_prefix(file: &SourceFile, variable: &str) -> bool {
    let prefix = variable.split_inclusive('_').next().unwrap_or(variable);
    let text = file.text();
    text.contains(&format!("\"{}", prefix.trim_end_matches('_')))
        || text.contains(&format!("'{prefix}"))
}

/// Whether a declaration is of a sort and a spelling that the doc's name can stand for.
pub(super) fn may_mean(name: &Name, declaration: &Declaration) -> bool {
    let kind = declaration.kind;
    let is_exact = last_name(&declaration.name) == name.text;
    let is_named_in_text = matches!(
        kind,
        Kind::Flag
            | Kind::Env
            | Kind::Command
            | Kind::ConfigKey
            | Kind::Choice
            | Kind::Header
            | Kind::Tool
    );
    match kind {
        _ if name.is_flag() => kind == Kind::Flag,
        _ if declaration.local && !is_named_in_text => false,
        _ if is_exact => true,
        Kind::Flag => declaration.name.trim_start_matches('-') == name.text,
        _ if name::is_upper(&name.text) => kind == Kind::Variant,
        Kind::Function | Kind::Method => name.text.contains('-'),
        _ => is_named_in_text || matches!(kind, Kind::Field | Kind::Key | Kind::Variant),
    }
}
