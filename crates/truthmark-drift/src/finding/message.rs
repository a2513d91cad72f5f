//! What a finding says.

use truthmark_repo::Rule;

use crate::claim::About;
use crate::resolve::{Anchor, Outcome};
use crate::rules::{BODY, FILE_GONE, GONE, MEMBER, MISSING, MOVED, RENAMED, VALUE};
use crate::verdict::Case;

const MAX_NAMED: usize = 8;

/// The rule, the message, and the name that the finding is about.
pub fn of(case: &Case, renamed: Option<&str>) -> (&'static Rule, String, String) {
    let Case { claim, now, broken, .. } = case;
    let (text, owner) = (&claim.text, now.owner.as_deref().unwrap_or_default());
    let held =
        |once: &'static str, never: &'static str| if broken.is_some() { once } else { never };
    let value = now.value.as_ref().map(ToString::to_string).unwrap_or_default();
    let subject = match &claim.about {
        About::Value(statement) => &statement.name.text,
        About::List(_) | About::Count(..) | About::Version { .. } | About::Usage(_) => owner,
        _ => text,
    };
    let moved = broken.as_ref().and_then(|it| it.moved_to.as_ref());
    let (rule, message) = match (&claim.about, &now.outcome) {
        (_, Outcome::Rewritten) => (&BODY, format!("`{text}` changed, and this section did not")),
        (About::List(_), Outcome::Lacks(members)) => {
            (&MISSING, format!("this list of `{owner}` lacks {}", named(members)))
        }
        (About::Usage(_), _) => (&MEMBER, format!("`{owner}` needs an argument")),
        (_, Outcome::Lacks(members)) => {
            (&MEMBER, format!("this call of `{owner}` lacks {}", named(members)))
        }
        (About::Call { .. }, Outcome::Differs) => {
            (&MEMBER, format!("`{owner}` takes fewer arguments than this line gives"))
        }
        (About::Count(..), _) => {
            (&VALUE, format!("`{owner}` has {value} members, but this line says {text}"))
        }
        (About::Version { .. }, _) => {
            (&VALUE, format!("the manifest has `{owner}` {value}, but this line says {text}"))
        }
        (About::Value(_), _) => (
            &VALUE,
            format!("`{subject}` is {}{value}, but this line says {text}", held("now ", "")),
        ),
        (About::Link, Outcome::NotInOwner) => {
            (&FILE_GONE, format!("`{owner}` has no heading for `{text}`"))
        }
        (About::Path(_) | About::Link | About::Module, _) => match moved {
            Some(new) => (&MOVED, format!("`{text}` moved to `{new}`")),
            None => {
                (&FILE_GONE, format!("`{text}` {}", held("no longer exists", "does not exist")))
            }
        },
        _ if renamed.is_some() => {
            (&RENAMED, format!("`{text}` was renamed to `{}`", renamed.unwrap_or_default()))
        }
        (About::Location { .. }, Outcome::NotInOwner) => {
            let new = now.place.as_ref().map_or("", |it| &it.file.path);
            (&MOVED, format!("`{text}` moved from `{owner}` to `{new}`"))
        }
        (About::Argument(..), Outcome::NotInOwner) => {
            (&MEMBER, format!("`{owner}` has no flag `{text}`"))
        }
        (_, Outcome::NotInOwner) => {
            (&MEMBER, format!("`{text}` is {} part of `{owner}`", held("no longer", "no")))
        }
        (About::Argument(..), _) if !owner.is_empty() => (
            &GONE,
            format!(
                "`{owner}` has no {} `{text}`",
                if text.starts_with('-') { "flag" } else { "subcommand" }
            ),
        ),
        (About::Task(_), _) => {
            (&GONE, format!("the task `{text}` {}", held("is gone", "does not exist")))
        }
        (About::Package(_), _) => {
            (&GONE, format!("the workspace has no package or target `{text}`"))
        }
        (About::Program, _) => (&GONE, format!("no manifest installs `{text}` any more")),
        (About::Extra { .. }, _) => {
            (&GONE, format!("the package has no extra or feature `{text}`"))
        }
        _ => (&GONE, format!("`{text}` is {} the code", held("gone from", "not in"))),
    };
    (rule, message, subject.to_owned())
}

/// Why the doc is taken to mean our code, and what the code shows.
pub fn proof(case: &Case, anchor: Anchor) -> String {
    let shown = match (&case.now.outcome, &case.claim.about) {
        (Outcome::Missing, About::Name(_) | About::Route { .. } | About::Location { .. }) => {
            "only comments, messages or tests could still have it"
        }
        (Outcome::Missing, About::Path(_) | About::Link | About::Module) => {
            "git neither has nor ignores the path"
        }
        (Outcome::Missing, _) => "nothing declares it",
        (Outcome::NotInOwner, _) => "its owner has no way to get it",
        (Outcome::Differs, _) => "nothing gives the doc's value",
        (Outcome::Faded, _) => "only something like it is left",
        _ => return anchor.1.to_owned(),
    };
    format!("{}, and {shown}", anchor.1)
}

fn named(members: &[crate::resolve::sets::Member]) -> String {
    let names: Vec<_> = members.iter().take(MAX_NAMED).map(|it| format!("`{}`", it.name)).collect();
    match members.len() - names.len() {
        0 => names.join(", "),
        more => format!("{} and {more} more", names.join(", ")),
    }
}
