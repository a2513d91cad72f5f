//! A word that only code would write, such as `maxSize`.

use truthmark_facts::{Declaration, Kind};

use crate::code::{Loss, Origin, is_member, owners};
use crate::doc::{Form, Mention, Tie};
use crate::guard::Belief;
use crate::name::{self, among};

pub fn belief(mention: &Mention, loss: &Loss) -> Belief {
    let (text, is_entry) = (mention.text(), mention.is_subject());
    match loss.origin() {
        Origin::Imported => {
            let is_ours_to_state = is_entry || is_in_our_signature(mention, loss);
            Belief::maybe_if(is_ours_to_state && mention.qualifiers().is_empty())
        }
        // `Stopwatch.StartNew` is the stopwatch's, whether or not we call it.
        Origin::Used
            if mention.qualifiers().first().is_some_and(|q| {
                q.starts_with(char::is_uppercase)
                    || (mention.form == Form::Code && mention.is_call())
            }) =>
        {
            Belief::No
        }
        Origin::Used | Origin::Local => {
            Belief::sure_if(is_entry && mention.link().is_none() && !is_brand(text))
        }
        _ if mention.form == Form::Code && !fits_code(mention, loss) => Belief::Maybe,
        // "iTerm" is a product, whatever our code calls by that name.
        _ if !mention.is_code() && is_brand(text) => Belief::maybe_if(is_entry),
        // "WebSocket" is a word of prose as well as a variant.
        _ if !mention.is_code() && text.starts_with(char::is_uppercase) && !text.contains('_') => {
            let is_set_apart =
                is_entry || (mention.before().ends_with("**") && mention.after().starts_with("**"));
            Belief::sure_if(is_set_apart || loss.declaration.is_some_and(|d| !is_member(d)))
        }
        // A part of a path that our code once held in a string.
        Origin::Implied if mention.is_code() && mention.before().ends_with('/') => Belief::Maybe,
        // A string in an example is the reader's to choose.
        Origin::Implied if mention.form == Form::Code && is_quoted(mention) => {
            Belief::sure_if(mention.is_assigned())
        }
        Origin::Relayed | Origin::Implied | Origin::Declared => Belief::Sure,
    }
}

fn is_brand(word: &str) -> bool {
    const BRANDS: &str = "GitHub GitLab JavaScript TypeScript GraphQL OpenAPI PostgreSQL MySQL \
        MongoDB PowerShell PyPI YouTube";
    among(word, BRANDS)
        || word.ends_with("OS")
        || (word.starts_with(['i', 'e']) && word.find(char::is_uppercase) == Some(1))
}

fn is_quoted(mention: &Mention) -> bool {
    mention.before().ends_with(['"', '\'', '@']) && mention.after().starts_with(['"', '\''])
}

/// Whether a block of code uses the word as the kind of thing that was lost.
fn fits_code(mention: &Mention, loss: &Loss) -> bool {
    let is_receiver = mention.after().starts_with('.')
        && !mention.before().ends_with(['.', '>'])
        && mention.text().starts_with(char::is_lowercase)
        && !mention.before().ends_with(['"', '\'', '[']);
    match loss.declaration {
        // In `manager.run()`, the example has a `manager` of its own.
        Some(d) if is_member(d) && is_receiver => false,
        Some(d) if d.kind == Kind::Parameter => {
            mention.is_assigned() || owners(&d.owner).any(|owner| mention.tie(owner) >= Tie::Above)
        }
        Some(d) if matches!(d.kind, Kind::Function | Kind::Method) => {
            !is_quoted(mention) || mention.citation().is_some()
        }
        // An example's bare variable is its own, unless it says where it is from.
        Some(d) if d.kind == Kind::Variable && d.name.starts_with(char::is_lowercase) => {
            mention.is_call()
                || mention.is_assigned()
                || mention.after().starts_with('.')
                || !mention.qualifiers().is_empty()
                || mention.citation().is_some()
                || mention.import_of(loss.name).is_some()
        }
        _ => true,
    }
}

/// Whether the doc gives another's type for a field of ours, as the old code did: `tls: TlsOptions`.
fn is_in_our_signature(mention: &Mention, loss: &Loss) -> bool {
    let old = &loss.pair.before;
    let is_typed_so = |d: &Declaration| {
        let text = old.text().get(d.span.end..d.extent.end).unwrap_or_default();
        d.kind == Kind::Field && name::tokens(text).any(|word| word == loss.name)
    };
    name::tokens(mention.before()).any(|word| old.declarations(word).any(is_typed_so))
}
