//! A role's instructions in one text, for an agent that the program starts.

use truthmark_repo::{Result, Source};

use crate::bundle::SPECIALIST_PREFIX;
use crate::markdown::{links, split_frontmatter};
use crate::package::{Package, skill_path};

/// Text between these is for an agent that works without the program.
const BY_HAND: (&str, &str) = ("<!-- by hand -->", "<!-- end -->");

const REPORT: &str = "references/review-output-contract.md";

#[derive(Debug, Clone, Copy)]
pub enum Brief<'a> {
    Skill(&'a str),
    /// Its own text, then the critic that it works through.
    Specialist(&'a str),
    Prover,
    /// Only how to report, for a critic whose instructions come from elsewhere.
    Report,
}

impl Package {
    /// How to report comes first, since it is the same for every critic.
    pub fn brief(&self, brief: Brief<'_>) -> Result<String> {
        let mut paths = vec![match brief {
            Brief::Skill(name) => skill_path(name),
            Brief::Specialist(name) => format!("{SPECIALIST_PREFIX}{name}.md"),
            Brief::Prover => "skills/review/references/prover.md".to_owned(),
            Brief::Report => REPORT.to_owned(),
        }];
        let mut sections = Vec::new();
        while let Some(path) = paths.get(sections.len()).cloned() {
            let file = Source::new(&path, for_the_program(self.require(&path)?.text()));
            let mut text = file.text().to_owned();
            for link in links(&file).into_iter().rev() {
                let label = text[link.range.start + 1..link.range.end].split("](").next();
                let label = label.unwrap_or_default().to_owned();
                text.replace_range(link.range, &label);
                let target = link.target.ok().map(|target| target.to_string());
                paths.extend(target.filter(|target| !paths.contains(target)));
            }
            sections.push((!path.ends_with(REPORT), text));
        }
        sections.sort_by_key(|(is_own, _)| *is_own);
        Ok(sections.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join("\n"))
    }
}

fn for_the_program(text: &str) -> String {
    let mut pieces = split_frontmatter(text).1.split(BY_HAND.0);
    let first = pieces.next().unwrap_or_default();
    let rest = pieces.filter_map(|piece| Some(piece.split_once(BY_HAND.1)?.1.trim_start()));
    format!("{}\n", [first].into_iter().chain(rest).collect::<String>().trim_end())
}

#[cfg(test)]
mod tests {
    use truthmark_repo::RepoPath;

    use super::*;

    #[test]
    fn a_brief_holds_each_linked_text_once_and_nothing_that_is_done_by_hand() {
        let mut package = Package::default();
        for (path, text) in [
            ("skills/a/SKILL.md", "---\r\nname: a\r\n---\r\nSee [r](r.md#top), [r](r.md).\r\n"),
            ("skills/a/r.md", "[a](SKILL.md)\n<!-- by hand -->\n[x](x.md)\n<!-- end -->\nEnd.\n"),
            ("skills/a/x.md", "no\n"),
        ] {
            package.insert(RepoPath::known(path), text.as_bytes());
        }
        assert_eq!(package.brief(Brief::Skill("a")).unwrap(), "See r, r.\n\na\nEnd.\n");
    }

    #[test]
    fn a_specialist_is_told_how_to_report_its_brief_and_one_critic() {
        let package = Package::embedded();
        for name in package.specialists() {
            let brief = package.brief(Brief::Specialist(name)).unwrap();
            assert!(brief.starts_with("# Findings\n") && brief.contains("# Specialist"), "{name}");
            assert_eq!(brief.matches(" critic\n\nTry to show").count(), 1, "{name}");
        }
    }
}
