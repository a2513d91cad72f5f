//! Writes a ledger file. Entries are sorted by key, so moving a claim in its doc changes nothing.

use truthmark_docs::pins::Pin;

use super::{Entry, HEADER, Twins, VERSION};

pub fn render(entries: &[Entry]) -> String {
    let mut sorted: Vec<_> = entries.iter().collect();
    sorted.sort_by_key(|entry| entry.key);
    let mut text = format!("{HEADER} {VERSION}\n");
    for Entry { key, label, twins, verdict, why, evidence, by } in sorted {
        text.push('\n');
        let mut line = |word: &str, value: &str| text.extend([word, " ", value, "\n"]);
        line("claim", &format!("{:016x}.{:08x} {label}", key.words, key.context));
        match twins {
            Twins::None => {}
            Twins::InOtherDocs => line("twins", "in other docs"),
            Twins::InThisDoc => line("twins", "in this doc"),
        }
        line("verdict", verdict.as_str());
        if !why.is_empty() {
            line("why", why);
        }
        for pin in evidence {
            match pin {
                Pin::Quote(quote) => {
                    line("quote", &quote.path);
                    quote.text.lines().for_each(|code| line("  |", code));
                    if quote.copies > 0 {
                        line("copies", &quote.copies.to_string());
                    }
                }
                Pin::Exists(path) => line("exists", path),
                Pin::Missing(path) => line("missing", path),
                Pin::Absent(text) => line("absent", text),
                Pin::Set(set) => {
                    line("set", &set.glob);
                    set.pattern.iter().for_each(|pattern| line("pattern", pattern));
                    set.members.iter().for_each(|member| line("  |", member));
                }
            }
        }
        // `by` comes last, so the reader knows that an entry without it was cut short.
        line("by", by);
    }
    text
}
