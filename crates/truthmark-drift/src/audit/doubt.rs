//! Mentions that do not hold today. Most never did, since docs name much that is not ours.

use truthmark_facts::{Declaration, Kind};
use truthmark_repo::RepoPath;

use super::present::Present;
use crate::code::{Version, owners};
use crate::doc::statement::Voice;
use crate::doc::{Form, Mention};
use crate::name::{self, Key, among, occurrences};
use crate::rules::value;

/// A name that is declared in more files does not point at any one of them.
const MAX_FILES_OF_A_CLAIM: usize = 4;

const MAX_OWNERS: usize = 8;

/// How far after an owner's name its members are looked for, beyond its present length.
const OWNER_SLACK: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Claim {
    /// The code has the name. These spellings would show that it once did.
    Exists(Vec<String>),
    /// A make, npm or just target has it.
    Runs(Vec<String>),
    Path(RepoPath),
    /// The file declares the name, and under this owner if there is one.
    Declares {
        file: RepoPath,
        owner: Option<Owner>,
    },
    /// The file binds the name to the value that the doc states.
    Value {
        file: RepoPath,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Owner {
    name: String,
    /// The length of the text that may hold its members.
    reach: usize,
}

impl Claim {
    pub fn traces(&self) -> &[String] {
        match self {
            Self::Exists(traces) | Self::Runs(traces) => traces,
            _ => &[],
        }
    }

    pub fn file(&self) -> Option<&RepoPath> {
        match self {
            Self::Declares { file, .. } | Self::Value { file } => Some(file),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Doubt<'p> {
    pub mention: Mention<'p>,
    pub claim: Claim,
}

impl Doubt<'_> {
    /// Whether one version of one file bears the claim out.
    pub fn holds_in(&self, file: &Version) -> bool {
        let (mention, name) = (&self.mention, self.mention.text());
        let declarations = || file.declarations_like(name);
        self.may_hold_in(file)
            && match &self.claim {
                Claim::Exists(_) => file.uses(name) > 0 || declarations().any(|d| gives(d, name)),
                Claim::Runs(_) => declarations().any(|d| d.kind == Kind::Target),
                Claim::Path(_) => true,
                Claim::Declares { owner, .. } => {
                    declarations().any(|d| is_declared(d, name, owner.as_ref().map(|o| &*o.name)))
                }
                Claim::Value { .. } => {
                    let mut bindings = file.facts().bindings.iter();
                    bindings.any(|binding| value::stated(mention, binding).is_some())
                }
            }
    }

    /// Told without a parse.
    pub fn may_hold_in(&self, file: &Version) -> bool {
        let has =
            |word: &String| occurrences(file.text(), word.trim_start_matches('-')).next().is_some();
        self.claim.traces().is_empty() || self.claim.traces().iter().any(has)
    }

    /// Whether the text alone leaves open that the claim held `then`, and does not `now`.
    pub fn may_have_left(&self, then: &Version, now: &Version) -> bool {
        let name = self.mention.text();
        let count = |text: &str| match &self.claim {
            Claim::Declares { owner: Some(owner), .. } => {
                let places: Vec<_> = occurrences(text, &owner.name).collect();
                let is_near = |at: &usize| {
                    let before = &places[..places.partition_point(|place| place < at)];
                    before.last().is_some_and(|place| at - place <= owner.reach)
                };
                occurrences(text, name).filter(is_near).count()
            }
            _ => occurrences(text, name).count(),
        };
        match self.claim {
            Claim::Declares { owner: Some(_), .. } => count(then.text()) > count(now.text()),
            Claim::Declares { .. } => count(then.text()) > 0,
            _ => true,
        }
    }
}

/// Whether a declaration gives users this spelling.
fn gives(declaration: &Declaration, name: &str) -> bool {
    let is_derived = name.starts_with("--") || name::parts(name).len() > 1;
    name::last_token(&declaration.name) == name
        || (is_derived && declaration.kind == Kind::Field && !declaration.local)
}

fn is_declared(declaration: &Declaration, name: &str, owner: Option<&str>) -> bool {
    let has_owner = |owner| owners(&declaration.owner).next().map(Key::of) == Some(Key::of(owner));
    !declaration.local && declaration.name == name && owner.is_none_or(has_owner)
}

pub fn about<'p>(mention: &Mention<'p>, present: &Present) -> impl Iterator<Item = Doubt<'p>> {
    let (name, command, mut claims) = (mention.text(), mention.command(), Vec::new());
    let declarations = || present.declarations(name).iter().map(|(_, declaration)| declaration);
    let is_flag = name.starts_with('-');
    let is_run = !is_flag && command.iter().any(|word| among(word, "make just npm pnpm yarn bun"));
    if is_run && !declarations().any(|d| d.kind == Kind::Target) {
        claims.push(Claim::Runs(vec![name.to_owned()]));
    }
    let is_subcommand = command.len() == 1 && mention.is_shell() && mention.before().ends_with(' ');
    let is_given = |d: &Declaration| gives(d, name) && (!is_flag || d.kind == Kind::Flag);
    let is_there = present.words.contains(name) || declarations().any(is_given);
    if !is_there && name.len() > 2 && (mention.is_marked() || is_subcommand) {
        claims.push(Claim::Exists(traces(name, present)));
    }
    if is_there
        && (mention.is_marked() || (mention.form != Form::Code && mention.callee().is_some()))
    {
        claims.extend(misplaced(mention, present));
    }
    if mention.is_marked() {
        claims.extend(misvalued(mention, present).map(|file| Claim::Value { file }));
    }
    claims.into_iter().map(|claim| Doubt { mention: mention.clone(), claim })
}

/// A spelling that the code still has would be found in every old version, and show nothing.
fn traces(name: &str, present: &Present) -> Vec<String> {
    let is_derived = name.starts_with("--") || name::parts(name).len() > 1;
    let others = name::spellings(name).into_iter().filter(|_| is_derived);
    others
        .filter(|other| other != name && !present.words.contains(other))
        .chain([name.into()])
        .collect()
}

/// The names that a doc may be giving as the owner of this one.
pub fn possible_owners<'p>(mention: &Mention<'p>) -> Vec<&'p str> {
    let spans = |text: &'p str| text.split('`').skip(1).step_by(2).flat_map(name::tokens);
    let mut found = match mention.form {
        _ if !mention.is_marked() && mention.callee().is_none() => return Vec::new(),
        Form::Code if !mention.is_assigned() => mention.qualifiers(),
        _ => mention.enclosing(),
    };
    found.truncate(2);
    if found.is_empty() && mention.form != Form::Code {
        found.extend(spans(mention.page.slice(mention.sentence())));
        if mention.is_subject() {
            found.extend(mention.headings().take(1).flat_map(name::tokens));
            found.extend(mention.leads().take(1).flat_map(spans));
        }
    }
    found.retain(|owner| *owner != mention.text());
    found.truncate(MAX_OWNERS);
    found
}

/// The owners and files that the doc gives the name, and that do not have it.
fn misplaced(mention: &Mention, present: &Present) -> Vec<Claim> {
    let (name, mut claims) = (mention.text(), Vec::new());
    let (places, candidates) = (present.declarations(name), possible_owners(mention));
    let is_heir = |d: &Declaration| d.kind == Kind::Key && d.name == name;
    let has_it = |owner: &&str| places.iter().any(|(_, d)| is_declared(d, name, Some(owner)));
    for owner in if candidates.iter().any(has_it) { &[] } else { &candidates[..] } {
        let homes = present.declarations(owner).iter().filter_map(|(file, d)| {
            let reach = match d.kind {
                // It may be a getter now, or come from a mixin.
                Kind::Type | Kind::Function
                    if places.iter().any(|(path, member)| path == file && is_heir(member)) =>
                {
                    return None;
                }
                _ if d.local => return None,
                Kind::Function | Kind::Method => OWNER_SLACK,
                Kind::Type | Kind::Key | Kind::Constant | Kind::Variable => {
                    2 * (d.extent.end - d.extent.start) + OWNER_SLACK
                }
                _ => return None,
            };
            let owner = Some(Owner { name: d.name.clone(), reach });
            Some(Claim::Declares { file: file.clone(), owner })
        });
        claims.extend(few(homes));
    }
    let lacks_it = |file: &RepoPath| {
        !places.iter().any(|(path, d)| path == file && is_declared(d, name, None))
    };
    let cited = mention.paths_beside().into_iter().filter(lacks_it);
    claims.extend(cited.map(|file| Claim::Declares { file, owner: None }));
    claims
}

/// The files that bind the name to another value than the doc states.
fn misvalued(mention: &Mention, present: &Present) -> impl Iterator<Item = RepoPath> {
    let bindings = present.bindings(mention.text()).iter().filter(|(_, b)| b.default || !b.local);
    let bindings: Vec<_> = bindings.collect();
    let statements = if bindings.is_empty() { Vec::new() } else { mention.statements(&[]) };
    let is_constant = !mention.text().contains(char::is_lowercase);
    let said = statements
        .iter()
        .filter(|s| s.voice > Voice::Example || is_constant)
        .flat_map(|s| &s.literals);
    let is_contradicted = |(file, binding): &&&(RepoPath, truthmark_facts::Binding)| {
        let agrees = |(other, peer): &&(RepoPath, _)| {
            other == file && value::stated(mention, peer).is_some()
        };
        said.clone().any(|literal| !literal.is_word() || literal.is_like(&binding.value))
            && !bindings.iter().any(agrees)
    };
    few(bindings.iter().filter(is_contradicted).map(|(file, _)| file.clone()))
}

fn few<T: PartialEq>(files: impl Iterator<Item = T>) -> std::vec::IntoIter<T> {
    let mut files: Vec<_> = files.collect();
    files.dedup();
    if files.len() > MAX_FILES_OF_A_CLAIM { Vec::new() } else { files }.into_iter()
}
