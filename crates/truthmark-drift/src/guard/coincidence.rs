//! Numbers that stand near a name and only happen to equal its value.

use crate::doc::Mention;
use crate::doc::literal::Literal;
use crate::name::{self, Prose, among};

/// Words in the name of something that happens "every" so often.
const PERIODIC_PARTS: &str =
    "interval period frequency freq every rate poll tick delay refresh heartbeat ttl";

/// Last words in the name of a count, which is neither a time nor a size.
const COUNTED_PARTS: &str = "attempts retries tries count workers threads connections users items depth port jobs \
    requests redirects failures concurrency";

/// Whether a time or a size stands near the name of a count.
pub fn is_of_another_sort(mention: &Mention, literal: &Literal) -> bool {
    literal.has_unit()
        && name::parts(mention.text()).last().is_some_and(|part| among(part, COUNTED_PARTS))
}

/// Whether a number that nothing calls the default may count something else.
pub fn is_coincidence(mention: &Mention, literal: &Literal) -> bool {
    let page = mention.page;
    let (range, parts) = (literal.range_in(page.text()), name::parts(mention.text()));
    let lead = Prose::new(page.slice(range.start.saturating_sub(40)..range.start));
    let counted = name::tokens(page.slice(range.end..range.end + 40)).next().unwrap_or_default();
    let is_counted_by_name =
        parts.iter().any(|part| part.get(..4).is_some_and(|stem| counted.starts_with(stem)));
    // "About 30 customers asked for it", somewhere under the name's heading.
    let counts_another = !mention.sentence().contains(&range.start)
        && literal.qualifies_next_word(page.text())
        && !is_counted_by_name;
    let is_anothers_period =
        lead.ends_with("every") && !parts.iter().any(|part| among(part, PERIODIC_PARTS));
    counts_another || is_anothers_period || lead.ends_with("accepts up to, ranges up to, took")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::doc::Page;
    use crate::doc::literal::literals;

    #[test]
    fn a_number_may_count_something_else() {
        for (text, name, expected) in [
            ("## MAX_WAIT\n\nAbout 30 customers asked for it.", "MAX_WAIT", true),
            ("`MAX_WAIT` is checked every 30 seconds.", "MAX_WAIT", true),
            ("`MAX_WAIT` accepts up to 30.", "MAX_WAIT", true),
            ("## MAX_USERS\n\nA room holds 30 users.", "MAX_USERS", false),
            ("## MAX_WAIT\n\nIt gives up after 30 seconds.", "MAX_WAIT", false),
            ("`POLL_INTERVAL` makes it ask every 30 seconds.", "POLL_INTERVAL", false),
        ] {
            let page = Page::of(text);
            let number = literals(page.text()).into_iter().find(|l| l.text == "30").unwrap();
            assert_eq!(is_coincidence(&page.find(name), &number), expected, "{text}");
        }
    }
}
