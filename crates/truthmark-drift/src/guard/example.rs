//! Names that an example brings into being for itself.

use truthmark_facts::Kind;

use crate::code::{Loss, is_member, owners};
use crate::doc::{Form, Mention, Page, Tie};
use crate::name::{self, Prose, among};

const BINDING_WORDS: &str = "const let var val mut for as";
const DEFINING_WORDS: &str = "function def fn func fun class struct";
const FLAG_CALL_PARTS: &str = "flag flags option argument";

/// How much of a page's code is searched for each flag.
const MAX_EXAMPLE_LINES: usize = 2000;

/// Whether the block of code that holds a mention also defines it, and so uses no name of ours.
pub fn defines_itself(mention: &Mention) -> bool {
    mention.qualifiers().is_empty() && is_defined_beside(mention, mention.text())
}

/// Whether an example defines a member's name in order to supply it, as an overriding method does.
pub fn supplies(mention: &Mention, loss: &Loss) -> bool {
    let Some(member) = loss.declaration.filter(|d| is_member(d)) else { return false };
    let is_in_subclass =
        |class| mention.tie(class) >= Tie::Sentence && !is_defined_beside(mention, class);
    // In `{ onClose: onClose }`, the key is ours whatever the value is.
    let lead = mention.before().trim_end();
    let is_key =
        mention.after().starts_with(':') && (lead.is_empty() || lead.ends_with(['{', '(', ',']));
    is_key
        || name::tokens(mention.before()).any(|word| word == "override")
        || (member.kind == Kind::Method && owners(&member.owner).take(1).any(is_in_subclass))
}

/// Whether the block of code that holds a mention defines a name.
pub fn is_defined_beside(mention: &Mention, name: &str) -> bool {
    // Under a heading of that name, the block is a listing of our own definition.
    let is_listing = || mention.headings().take(1).any(|h| name::tokens(h).any(|w| w == name));
    if mention.form != Form::Code || is_listing() {
        return false;
    }
    let (before, after) = mention.code_sides();
    let start = mention.range.start - before.len();
    let code = mention.page.slice(start..mention.range.end + after.len());
    code.lines().any(|line| {
        name::tokens(line).filter(|word| *word == name).any(|word| {
            let (left, right) = line.split_at(name::offset_in(line, word));
            // A body may also end in a word, as Ruby's does.
            (left.trim() == "def" && code.lines().any(|line| line.trim() == "end"))
                || defines(left.trim(), word, right[word.len()..].trim())
        })
    })
}

/// Whether an example reads a variable for itself, as in `id: process.env.SHOP_ID`.
pub fn reads_variable(mention: &Mention) -> bool {
    let is_read_here = mention.form == Form::Code
        && mention.qualifiers().first() == Some(&"env")
        && !mention.is_assigned();
    let is_read_in = |line: &str| {
        let before = line.split_once(mention.text()).map(|(before, _)| before);
        before.is_some_and(opens_lookup)
    };
    is_read_here || example_lines(mention.page).any(is_read_in)
}

/// Whether code ends just before the name of a variable that it looks up.
fn opens_lookup(code: &str) -> bool {
    code.ends_with(['"', '\'']) && Prose::new(code).ends_with("getenv, environ get")
}

fn example_lines(page: &Page) -> impl Iterator<Item = &str> {
    let blocks = page.doc.outline.fences.iter().map(|fence| page.slice(fence.content.clone()));
    blocks.flat_map(str::lines).take(MAX_EXAMPLE_LINES)
}

/// Whether some example on the page declares the flag, as a guide to a flag library does.
pub fn declares_flag(mention: &Mention) -> bool {
    let Some(bare) = mention.text().strip_prefix("--") else { return false };
    example_lines(mention.page).filter(|line| line.contains(bare)).any(|line| {
        let (code, _) = line.split_once(['"', '\'']).unwrap_or_default();
        let mut strings = line.split(['"', '\'']).skip(1).step_by(2);
        code.contains('(')
            && name::parts(code).iter().any(|part| among(part, FLAG_CALL_PARTS))
            && strings.any(|text| text == bare || text == mention.text())
    })
}

fn defines(left: &str, word: &str, right: &str) -> bool {
    let previous = left.rsplit([' ', '(']).next().unwrap_or_default();
    // `FOO_BAR=1` sets a variable that we read, and `const MAX = 1` copies a constant.
    let is_constant = !word.contains(char::is_lowercase);
    let is_assigned = left.is_empty() && (right.starts_with(":=") || right.starts_with("= "));
    let value = right.split(" #").next().unwrap_or(right);
    let is_computed = value.contains('(') && !value.ends_with(',') && !value.ends_with('"');
    // The example's own code reads this variable, so it works whatever ours does.
    if opens_lookup(left) || (Prose::new(left).ends_with("environ") && !right.contains("] =")) {
        return true;
    }
    let has_body = right.ends_with(['{', ':', '}']);
    !is_constant
        && (among(previous, BINDING_WORDS)
            || (among(previous, DEFINING_WORDS) && has_body)
            || (is_assigned && is_computed))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::Page;

    #[test]
    fn a_block_that_defines_a_name_does_not_use_ours() {
        for (text, expected) in [
            ("```js\nconst makeKey = () => 1\nmakeKey()\n```", true),
            ("```py\ndef makeKey():\n    pass\nmakeKey()\n```", true),
            ("```go\nmakeKey := build()\n```", true),
            ("```js\nconst key = makeKey()\n```", false),
            ("```ts\nfunction makeKey(seed: string): Key\n```", false),
            ("```toml\nmakeKey = true\n```", false),
            ("## makeKey\n```js\nfunction makeKey() {\n```", false),
        ] {
            assert_eq!(defines_itself(&Page::of(text).find("makeKey")), expected, "{text}");
        }
    }
}
