//! Files in the reader's own project, which only share a name with ours.

use crate::doc::{Form, Mention};
use crate::name::Prose;

const READER_WORDS: &str = "your, create, creates, creating, generates, generate, for example, \
    e g, such as, example, save, add a, named, called, scaffold, scaffolds, writes";

pub fn is_readers_file(mention: &Mention) -> bool {
    let is_readers = |text: &str| Prose::new(text).has(READER_WORDS);
    let (before, after) = mention.sides(&mention.sentence());
    let is_introduced = mention.form == Form::Code && mention.leads().any(is_readers);
    is_introduced || is_readers(before) || Prose::new(after).has("in your, of your, to your")
}

/// Whether the page has its reader add a script of this name to their own `package.json`.
pub fn is_readers_script(mention: &Mention) -> bool {
    let (page, key) = (mention.page, format!("\"{}\":", mention.text()));
    let entry = page.text().find(&key).and_then(|at| Mention::at(page, at + 1..at + key.len() - 2));
    entry.is_some_and(|entry| {
        entry.form == Form::Code && entry.leads().any(|it| Prose::new(it).has("your"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::Page;

    #[test]
    fn a_file_that_the_reader_makes_is_not_ours() {
        for (text, expected) in [
            ("Create `src/main.ts`.", true),
            ("Put it in `src/main.ts` in your project.", true),
            ("Add this to your app:\n\n```js\n// src/main.ts\n```", true),
            ("The server starts in `src/main.ts`.", false),
            ("`src/main.ts` creates the server.", false),
        ] {
            assert_eq!(is_readers_file(&Page::of(text).find("main")), expected, "{text}");
        }
    }
}
