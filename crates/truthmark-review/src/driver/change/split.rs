//! Cuts a diff into parts that fit in a prompt.

use truthmark_repo::{Category, Result, Rule};

/// About 40,000 tokens. Copilot refuses a prompt above 64,000 for some models.
pub const MAX_PART_BYTES: usize = 150_000;
const MAX_PARTS: usize = 16;

pub const TOO_LARGE: Rule = Rule {
    code: "review-too-large",
    category: Category::Review,
    summary: "The change is too large to review",
    explanation: "A diff above 150 kB is split, and each reviewer reads each part. One that needs \
        more than 16 parts, or has a line that fits in none, is refused. It is never cut short.",
    help: "review it in steps: name some paths, leave one out as `'!PATH'`, or pass a nearer `--base`",
};

/// Splits between files where it can. A file that must be split has its header in each part.
pub fn split(diff: &str, limit: usize) -> Result<Vec<String>> {
    let ends = diff.match_indices("\ndiff --git ").map(|(at, _)| at + 1).chain([diff.len()]);
    let (mut parts, mut part, mut start) = (Vec::new(), String::new(), 0);
    for end in ends {
        let file = &diff[std::mem::replace(&mut start, end)..end];
        if file.len() <= limit && part.len() + file.len() > limit {
            parts.push(std::mem::take(&mut part));
        }
        let header = file.split_inclusive('\n').next().unwrap_or_default();
        for line in file.split_inclusive('\n') {
            if header.len() + line.len() > limit {
                let (kb, name) = (line.len() / 1000, header.rsplit(" b/").next().unwrap_or(header));
                let message = format!("{} has a changed line of {kb} kB", name.trim_end());
                return Err(TOO_LARGE.error(message).into());
            }
            if part.len() + line.len() > limit {
                let carried = if line == header { "" } else { header };
                parts.push(std::mem::replace(&mut part, carried.to_owned()));
            }
            part.push_str(line);
        }
    }
    parts.push(part);
    if parts.len() > MAX_PARTS {
        let (kb, count) = (diff.len() / 1000, parts.len());
        let message = format!("the diff of {kb} kB needs {count} parts; the limit is {MAX_PARTS}");
        return Err(TOO_LARGE.error(message).into());
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(128))]

        #[test]
        fn a_split_loses_no_line(files in vec(vec("\\+[aé]{0,9}\n", 0..12), 0..4)) {
            let diff: String = files.iter().map(|f| format!("diff --git a\n{}", f.concat())).collect();
            let parts = split(&diff, 150).unwrap();
            let added = |text: &str| text.lines().filter(|l| l.starts_with('+')).collect::<String>();
            prop_assert_eq!(added(&parts.concat()), added(&diff));
            for part in &parts {
                prop_assert!(part.len() <= 150);
                prop_assert!(diff.is_empty() || part.starts_with("diff --git"));
            }
        }
    }
}
