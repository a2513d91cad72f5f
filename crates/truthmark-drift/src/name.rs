//! Names, and the ways in which one name is spelled.

use std::iter;

/// A name with its case, `_` and `-` folded away: `max_size`, `maxSize` and `--max-size` share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(name: &str) -> Self {
        let letters =
            name.bytes().filter(|byte| !matches!(byte, b'_' | b'-' | b' ' | b'$' | b'\\'));
        Self(letters.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0000_01b3)
        }))
    }

    /// The key by which a name is found in text. For `log.level` or `build:docs`, that of its end.
    pub fn of_end(name: &str) -> Self {
        Self::of(last_token(name))
    }
}

/// Scripts that put no space between words, such as Chinese, must not swallow a name.
pub fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (c < '\u{800}' && c > '\u{bf}' && c.is_alphanumeric())
}

pub fn in_token(c: char) -> bool {
    in_word(c) || c == '-'
}

/// The words of a text. Dashes join, so `--max-size` is one.
pub fn tokens(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let runs = text.split(|c| !in_token(c)).map(|run| run.trim_end_matches('-'));
    runs.map(|run| if run.starts_with("---") { run.trim_start_matches('-') } else { run })
        .filter(|run| !run.is_empty())
}

pub fn last_token(name: &str) -> &str {
    tokens(name).next_back().unwrap_or(name)
}

/// Where `word` stands in `text`, other than inside a longer word.
pub fn occurrences<'t>(text: &'t str, word: &'t str) -> impl Iterator<Item = usize> + 't {
    memchr::memmem::find_iter(text.as_bytes(), word).filter(move |&at| {
        let continues_a_word = word.starts_with(in_word) && text[..at].ends_with(in_word);
        !continues_a_word && !text[at + word.len()..].starts_with(in_word)
    })
}

/// Where `part`, which must be a slice of `whole`, starts in it.
pub fn offset_in(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

/// The lower-case words that make up a name: `http` and `client` for `HTTPClient`.
pub fn parts(name: &str) -> Vec<String> {
    let mut parts = Vec::new();
    for run in name.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let starts: Vec<_> = iter::once(0).chain(humps(run)).chain([run.len()]).collect();
        parts.extend(starts.windows(2).map(|part| run[part[0]..part[1]].to_lowercase()));
    }
    parts
}

/// Where a capital opens a new word inside a name.
fn humps(name: &str) -> impl Iterator<Item = usize> {
    let bytes = name.as_bytes();
    (1..bytes.len()).filter(move |&at| {
        let before = bytes[at - 1];
        let opens_word = bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase)
            && &bytes[at + 1..] != b"s"
            && (before.is_ascii_uppercase() || before.is_ascii_digit());
        bytes[at].is_ascii_uppercase() && (before.is_ascii_lowercase() || opens_word)
    })
}

/// Whether a word cannot be plain prose: a flag, or several words joined as code joins them.
pub fn is_code_shaped(name: &str) -> bool {
    let is_numbered_code = name.len() > 5
        && name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.ends_with(|c: char| c.is_ascii_digit())
        && !name.contains(|c: char| c.is_lowercase() || c == '-');
    name.starts_with("--")
        || name.trim_matches('_').contains('_')
        || humps(name).next().is_some()
        || is_numbered_code
}

/// Whether two names have a word in common.
pub fn share_a_part(a: &str, b: &str) -> bool {
    let parts_of_b = parts(b);
    parts(a).iter().any(|part| part.len() > 2 && parts_of_b.contains(part))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Style {
    Snake,
    Screaming,
    Kebab,
    Camel,
    Pascal,
}

impl Style {
    const ALL: [Self; 5] = [Self::Snake, Self::Screaming, Self::Kebab, Self::Camel, Self::Pascal];

    fn spell(self, parts: &[String]) -> String {
        let capitalised = |part: &String| {
            let mut letters = part.chars();
            letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
        };
        let humped = |from| parts.iter().skip(from).map(capitalised).collect::<Vec<String>>();
        match self {
            Self::Snake => parts.join("_"),
            Self::Screaming => parts.join("_").to_uppercase(),
            Self::Kebab => parts.join("-"),
            Self::Camel => parts.first().cloned().unwrap_or_default() + &humped(1).concat(),
            Self::Pascal => humped(0).concat(),
        }
    }
}

/// The name without a flag's dashes, and the same words in each common style.
pub fn spellings(name: &str) -> Vec<String> {
    let parts = parts(name);
    let mut all: Vec<_> = Style::ALL.iter().map(|style| style.spell(&parts)).collect();
    all.push(name.trim_start_matches('-').to_owned());
    all.retain(|spelling| !spelling.is_empty());
    all.sort();
    all.dedup();
    all
}

/// `name` in the style of `model`. `None` if the model leaves the style open.
pub fn respell(name: &str, model: &str) -> Option<String> {
    let bare = model.trim_start_matches('-');
    let (dashes, words, model_words) =
        (&model[..model.len() - bare.len()], parts(name), parts(bare));
    let mut fitting: Vec<_> = (Style::ALL.into_iter())
        .filter(|style| style.spell(&model_words) == bare)
        .filter(|style| dashes.is_empty() || model_words.len() > 1 || *style == Style::Kebab)
        .map(|style| style.spell(&words))
        .collect();
    fitting.dedup();
    (fitting.len() == 1).then(|| format!("{dashes}{}", fitting[0]))
}

/// Whether `word`, in any case, is in a list of words that spaces part.
pub fn among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Prose as lower-case words, for finding phrases whatever their markup and line breaks.
#[derive(Debug)]
pub struct Prose(String);

impl Prose {
    pub fn new(text: &str) -> Self {
        let mut words = String::from(" ");
        for word in text.split(|c| !in_word(c)).filter(|word| !word.is_empty()) {
            words.extend(word.chars().flat_map(char::to_lowercase).chain([' ']));
        }
        Self(words)
    }

    fn any(phrases: &str, test: impl Fn(&str) -> bool) -> bool {
        let mut padded = String::with_capacity(64);
        phrases.split(',').any(|phrase| {
            padded.clear();
            padded.extend([" ", phrase.trim_ascii(), " "]);
            test(&padded)
        })
    }

    /// `phrases` are parted by commas, here and below.
    pub fn has(&self, phrases: &str) -> bool {
        Self::any(phrases, |phrase| self.0.contains(phrase))
    }

    pub fn is(&self, phrases: &str) -> bool {
        Self::any(phrases, |phrase| self.0 == phrase)
    }

    pub fn starts_with(&self, phrases: &str) -> bool {
        Self::any(phrases, |phrase| self.0.starts_with(phrase))
    }

    pub fn ends_with(&self, phrases: &str) -> bool {
        Self::any(phrases, |phrase| self.0.ends_with(phrase))
    }

    /// The same prose without some words, which spaces part.
    pub fn without(&self, fillers: &str) -> Self {
        let kept: Vec<_> = self.0.split_whitespace().filter(|w| !among(w, fillers)).collect();
        Self::new(&kept.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_joined_words_are_code_shaped() {
        for name in ["--all", "max_size", "maxSize", "HTTPError", "API_KEY", "FSTDEP024"] {
            assert!(is_code_shaped(name), "{name}");
        }
        for word in ["timeout", "Client", "URLs", "content-type", "_note_", "UTF8"] {
            assert!(!is_code_shaped(word), "{word}");
        }
    }

    #[test]
    fn a_new_name_takes_the_style_of_the_old_mention() {
        for (model, expected) in [
            ("--max-size", Some("--size-limit")),
            ("--max", Some("--size-limit")),
            ("maxSize", Some("sizeLimit")),
            ("MAX_SIZE", Some("SIZE_LIMIT")),
            ("max", None),
        ] {
            assert_eq!(respell("size_limit", model).as_deref(), expected, "{model}");
        }
    }

    #[test]
    fn tokens_keep_flags_whole_and_end_at_other_scripts() {
        let found: Vec<_> = tokens("run --max-size=3, a.größe---使用fooBar函数").collect();
        assert_eq!(found, ["run", "--max-size", "3", "a", "größe", "fooBar"]);
    }
}
