//! Sentences that name something in order to say that it is gone, or that stand in for any name.

use crate::doc::{Form, Mention, Shape};
use crate::name::{self, Prose};

/// Words that may stand between a name and what is said of it.
const FILLERS: &str = "the a an called named as option flag function method field key variable \
    parameter class setting command file target script constant property environment and or";

const PAST_BEFORE: &str = "formerly, formerly known, previously, previously known, originally, \
    used to be, old, former, instead of, rather than, in place of, replaces, replaced, replacing, \
    renamed, renames, renamed from, removed, removes, dropped, supersedes, was, unlike, no, not, never, no longer";

const DENIAL_BEFORE: &str = "not, no longer, never, doesn t, don t, won t, can t, didn t";
const DENIED_VERBS: &str = "read reads support supports use uses have has accept accepts provide \
    provides implement implements need needs exist honor honors respect respects";

const PAST_AFTER: &str = "was, were, has been, have been, had been, is no longer, are no longer, \
    no longer, is gone, is removed, is now, is replaced, is not supported, does not exist, \
    used to, became, removed, renamed";

/// These say that a name has a history, and nothing of whether it still works.
const STILL_TRUE_AFTER: &str = "was added, was introduced, has been added, has been deprecated, \
    was deprecated, was set, was called, was not, has been called, has been set, was passed, \
    used to configure, used to set, used to specify, used to control, was given, was provided";

const PAST_OPENINGS: &str = "previously, formerly, historically, originally, prior to, before v, \
    before version, in earlier, in older, in previous, in the past, earlier versions, \
    older versions, previous versions, until version, until v, up to version, removed in, \
    changed in, renamed in, in version, in v, introduced in, added in";

const PLACEHOLDER_PARTS: &str = "foo bar baz qux my your xxx placeholder";

pub fn is_past(mention: &Mention) -> bool {
    let (before, after) = mention.sides(&mention.sentence());
    if mention.form == Form::Code {
        let is_diff = mention.fence().is_some_and(|fence| fence.language == "diff");
        let is_stack_frame = before.trim_start().starts_with("at ")
            && after.contains(':')
            && after.trim_end().ends_with(')');
        return (is_diff && before.starts_with('-'))
            || is_stack_frame
            || is_under_old_label(mention);
    }
    if mention.column_title().is_some_and(is_old_label) {
        return true;
    }
    let (before, after) = match &mention.form {
        Form::Span(_) => {
            let (left, right) = mention.code_sides();
            let outer = |side: &str, inner: &str| side.len().saturating_sub(inner.len());
            (&before[..outer(before, left)], &after[after.len() - outer(after, right)..])
        }
        _ => (before, after),
    };
    let (lead, rest) = (without_spans(before).without(FILLERS), Prose::new(after).without(FILLERS));
    let is_denied = before.split_whitespace().rev().take(3).any(|w| name::among(w, DENIED_VERBS))
        && lead.without(DENIED_VERBS).ends_with(DENIAL_BEFORE);
    let arrow = after.trim_start_matches(['`', '*', ' ']);
    let points_to_name = ["→", "->", "=>"]
        .iter()
        .filter_map(|mark| arrow.strip_prefix(mark))
        .any(|target| !mention.is_call() && target.trim_start().starts_with('`'));
    let unnumbered = Prose::new(&before.replace(|c: char| c.is_ascii_digit(), ""));
    let next = mention
        .page
        .slice(mention.sentence().end..mention.block().range.end.min(mention.sentence().end + 40));
    let is_struck = Prose::new(next)
        .starts_with("it was removed, it was deleted, it was renamed, it has been removed")
        || before.matches("~~").count() % 2 == 1;
    lead.ends_with(PAST_BEFORE)
        || is_struck
        || is_denied
        || points_to_name
        || unnumbered.starts_with(PAST_OPENINGS)
        || (rest.starts_with(PAST_AFTER) && !rest.starts_with(STILL_TRUE_AFTER))
}

/// The `old` of `src/old` is no word of the sentence.
fn without_spans(prose: &str) -> Prose {
    let pieces: Vec<_> = prose.split('`').collect();
    let is_closed_span = |index: usize| index % 2 == 1 && index + 1 < pieces.len();
    let words = pieces
        .iter()
        .enumerate()
        .map(|(index, text)| if is_closed_span(index) { " code " } else { text });
    Prose::new(&words.collect::<String>())
}

/// Whether a column's title, or the label of an example, calls it the old way.
fn is_old_label(label: &str) -> bool {
    let label = Prose::new(label).without("name names way api option options syntax the");
    label.is("before, old, previous, previously, former, formerly, was, removed")
}

/// The nearest "Before" or "After" among a block's comments, or else just above the block.
fn is_under_old_label(mention: &Mention) -> bool {
    let comments = mention.code_sides().0.lines().rev().filter(|line| line.starts_with(['#', '/']));
    let above = mention
        .block
        .checked_sub(1)
        .map(|index| &mention.page.blocks[index])
        .filter(|it| it.shape == Shape::Paragraph);
    let mut labels = comments.chain(above.map(|block| mention.page.slice(block.range.clone())));
    labels
        .find(|it| is_old_label(it) || Prose::new(it).starts_with("after, new, now"))
        .is_some_and(is_old_label)
}

/// Whether the sentence also gives the new name, and so tells of the change itself.
pub fn gives(mention: &Mention, new_name: &str) -> bool {
    let bounds = match mention.block().shape {
        Shape::Code => mention.sentence(),
        Shape::Row { .. } => mention.sentence().start..mention.block().range.end,
        _ => mention.block().range.clone(),
    };
    let (before, after) = mention.sides(&bounds);
    let is_name = |side: &str| {
        name::tokens(side).filter(|word| *word == new_name).any(|word| {
            name::is_code_shaped(word) || side[..name::offset_in(side, word)].ends_with('`')
        })
    };
    is_name(before) || is_name(after)
}

pub fn is_placeholder(mention: &Mention) -> bool {
    let (before, after) = (mention.before(), mention.after());
    let is_metavariable = before.ends_with('<')
        && after.starts_with('>')
        && !before[..before.len() - 1].ends_with(name::in_word)
        && mention.text().contains(char::is_lowercase)
            != mention.text().contains(char::is_uppercase);
    let is_metavariable =
        is_metavariable || (before.ends_with("&lt;") && after.starts_with("&gt;"));
    let parts = name::parts(mention.text());
    is_metavariable
        || (before.trim_end().ends_with("{{") && after.trim_start().starts_with("}}"))
        || (parts.len() > 1
            && name::among(&parts[0], PLACEHOLDER_PARTS)
            && mention.form == Form::Code)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::Page;

    #[test]
    fn only_the_name_that_is_called_past_is_exempt() {
        for (text, expected) in [
            ("`open` (formerly `oldName`) connects.", true),
            ("It was previously known as `oldName`.", true),
            ("Use `open` instead of `api.oldName()`.", true),
            ("The `oldName` option was removed in 2.0.", true),
            ("`oldName` → `open`", true),
            ("It does not read `oldName`.", true),
            ("Before v2.1, you had to call `oldName`.", true),
            ("```diff\n- oldName()\n+ open()\n```", true),
            ("Use `oldName` instead of `open`.", false),
            ("`oldName` is deprecated.", false),
            ("`oldName` was added in 2.0.", false),
            ("`oldName` returns what was previously stored.", false),
        ] {
            assert_eq!(is_past(&Page::of(text).find("oldName")), expected, "{text}");
        }
    }

    #[test]
    fn placeholders_stand_for_any_name() {
        for (text, word, expected) in [
            ("Run `tool <FILE_NAME>`.", "FILE_NAME", true),
            ("`{{ user_name }}`", "user_name", true),
            ("```js\nmyPlugin()\n```", "myPlugin", true),
            ("`List<RefName>`", "RefName", false),
            ("`<NavBar>`", "NavBar", false),
        ] {
            assert_eq!(is_placeholder(&Page::of(text).find(word)), expected, "{text}");
        }
    }
}
