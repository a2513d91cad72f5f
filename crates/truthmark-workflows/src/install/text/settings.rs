//! Our entry in a host's JSON settings, which may hold comments and the user's own hooks.
//!
//! Edits are splices, and removing the entry undoes adding it byte for byte. No record is kept of
//! which enclosing objects we added: those that we add open with a space or a line break, and
//! what we put into a user's empty one starts right after its bracket. In a user's file with no
//! value, our object starts on a new line.

use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};
use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Value, json};
use truthmark_hosts::{StopHook, is_own_stop_line, is_stop_line};
use truthmark_repo::Source;

const VERSION_KEY: &str = "version";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unreadable {
    pub range: Range<usize>,
    pub problem: String,
}

/// The text with the hook in it. A hook that is already there stays as the user has tuned it.
pub fn with(source: &Source, hook: &StopHook) -> Result<String, Unreadable> {
    let Some(file) = File::parse(source)? else {
        let (text, newline) =
            (source.text(), if source.text().ends_with('\r') { "\r\n" } else { source.newline() });
        return Ok(format!("{text}{newline}{}", new_file(hook).replace('\n', newline)));
    };
    let (node, missing) = file.follow(hook.list)?.pop().expect("the root is on the path");
    if missing.is_empty() && elements(node).iter().any(|entry| mentions(entry, &is_stop_line)) {
        return Ok(renewed(source.text(), hook));
    }
    let member = match missing {
        [] => (None, hook.entry()),
        [key, inner @ ..] => (Some(*key), nested(inner, hook)),
    };
    let added = Source::new(source.name(), file.append(node, member));
    let file = File::parse(&added)?.expect("a member was just added");
    let has_version = file.root.as_object().is_some_and(|root| root.get(VERSION_KEY).is_some());
    // A version comes only with our top-level key, since that is how it is later known to be ours.
    Ok(match hook.version.filter(|_| !has_version && missing == hook.list) {
        Some(version) => file.append(&file.root, (Some(VERSION_KEY), version.into())),
        None => added.text().to_owned(),
    })
}

fn renewed(text: &str, hook: &StopHook) -> String {
    let replace = |retired| text.replace(&json!(retired).to_string(), &hook.line().to_string());
    hook.retired_line.map_or_else(|| text.to_owned(), replace)
}

/// The text without the hook, or `None` if the file held nothing else.
pub fn without(source: &Source, hook: &StopHook) -> Result<Option<String>, Unreadable> {
    let mut source = source.clone();
    // A merge can leave the entry twice.
    while let Some(file) = File::parse(&source)?
        && let Some(chain) = file.chain_to_hook(hook)?
    {
        match file.remove(&chain, hook) {
            Some(text) => source = Source::new(source.name(), text),
            None => return Ok(file.around_root()),
        }
    }
    Ok(Some(source.text().to_owned()))
}

/// A file with only the hook in it.
pub fn new_file(hook: &StopHook) -> String {
    let layout = Layout::Lines { margin: "  ", step: "  ", newline: "\n" };
    let mut members = vec![layout.member((Some(hook.list[0]), nested(&hook.list[1..], hook)))];
    members.extend(hook.version.map(|version| layout.member((Some(VERSION_KEY), version.into()))));
    format!("{{{}\n}}\n", members.join(","))
}

/// A list that holds our entry, inside an object for each key.
fn nested(keys: &[&str], hook: &StopHook) -> Value {
    keys.iter().rev().fold(json!([hook.entry()]), |inner, key| json!({*key: inner}))
}

type Member<'a> = (Option<&'a str>, Value);

/// A container, and the index of one of its members.
type Link<'a> = (&'a Node<'a>, usize);

struct File<'a> {
    source: &'a Source,
    root: Node<'a>,
    commas: Vec<usize>,
}

impl<'a> File<'a> {
    /// `None` for a file with no value in it.
    fn parse(source: &'a Source) -> Result<Option<Self>, Unreadable> {
        let collect = CollectOptions { tokens: true, ..Default::default() };
        let options = ParseOptions { allow_missing_commas: false, ..Default::default() };
        let parsed = parse_to_ast(source.text(), &collect, &options).map_err(|error| {
            Unreadable { range: span(&error.range()), problem: error.kind().to_string() }
        })?;
        let tokens = parsed.tokens.iter().flatten();
        let commas = tokens.filter(|t| t.token == Token::Comma).map(Ranged::start).collect();
        Ok(parsed.value.map(|root| Self { source, root, commas }))
    }

    /// The containers that exist on the way to a list, each with the keys still to follow.
    fn follow<'k>(&self, mut keys: &'k [&'k str]) -> Result<Trail<'_, 'k>, Unreadable> {
        let (mut trail, mut node) = (Vec::new(), &self.root);
        let wrong =
            |node, kind| Unreadable { range: span(node), problem: format!("expected {kind}") };
        while let [key, rest @ ..] = keys {
            trail.push((node, keys));
            let object = node.as_object().ok_or_else(|| wrong(node, "an object"))?;
            // Of a repeated key, hosts read the last.
            let Some(next) = object.properties.iter().rfind(|p| p.name.as_str() == *key) else {
                return Ok(trail);
            };
            (node, keys) = (&next.value, rest);
        }
        node.as_array().ok_or_else(|| wrong(node, "a list"))?;
        trail.push((node, keys));
        Ok(trail)
    }

    fn chain_to_hook(&self, hook: &StopHook) -> Result<Option<Vec<Link<'_>>>, Unreadable> {
        let trail = self.follow(hook.list)?;
        let position =
            |list| elements(list).iter().position(|entry| mentions(entry, &is_own_stop_line));
        let Some(&(list, [])) = trail.last() else { return Ok(None) };
        let Some(index) = position(list) else { return Ok(None) };
        let mut chain: Vec<_> = trail.windows(2).map(|pair| link(pair[0].0, pair[1].0)).collect();
        chain.push((list, index));
        // The user may have added hooks of their own to our group.
        let group = elements(list)[index].as_object().and_then(|entry| entry.get("hooks"));
        let shared = group.map(|group| &group.value).filter(|group| elements(group).len() > 1);
        chain.extend(shared.and_then(|group| Some((group, position(group)?))));
        Ok(Some(chain))
    }

    fn comma_in(&self, range: Range<usize>) -> Option<usize> {
        let next = self.commas.get(self.commas.partition_point(|&comma| comma < range.start));
        next.copied().filter(|comma| range.contains(comma))
    }

    fn append(&self, container: &Node, member: Member) -> String {
        let (source, text, whole) = (self.source, self.source.text(), span(container));
        let insert = |at, text: String| source.edit(at..at, text);
        let Some(last) = members(container).pop() else {
            let tight = Layout::Inline.member(member).trim_start().to_owned();
            return source.apply([&insert(whole.start + 1, tight)]);
        };
        let layout = match (margin(source, last.start), margin(source, whole.end - 1)) {
            (Some(margin), closing) => {
                let step = closing.and_then(|outer| margin.strip_prefix(outer));
                let step = step.filter(|step| !step.is_empty()).unwrap_or("  ");
                Layout::Lines { margin, step, newline: source.newline() }
            }
            (None, _) => Layout::Inline,
        };
        let end = match layout {
            // After any comment, which is about the user's member.
            Layout::Lines { .. } => text[..whole.end - 1].trim_end().len(),
            Layout::Inline => self.comma_in(last.end..whole.end).map_or(last.end, |at| at + 1),
        };
        let member = layout.member(member);
        match self.comma_in(last.end..whole.end) {
            Some(_) => source.apply([&insert(end, member + ",")]),
            None => source.apply([&insert(last.end, ",".into()), &insert(end, member)]),
        }
    }

    /// What the user has outside an object that we added. `None` if we made the file too.
    fn around_root(&self) -> Option<String> {
        let (text, root) = (self.source.text(), span(&self.root));
        let (before, after) = (&text[..root.start], &text[root.end..]);
        let newline = if text[root].contains("\r\n") { "\r\n" } else { "\n" };
        let rest = [
            before.strip_suffix(newline).unwrap_or(before),
            after.strip_prefix(newline).unwrap_or(after),
        ]
        .concat();
        (!before.is_empty() || !rest.trim().is_empty()).then_some(rest)
    }

    /// Removes the last member of the chain, and the containers that we added for it. `None` if we
    /// added them all.
    fn remove(&self, chain: &[Link], hook: &StopHook) -> Option<String> {
        let text = self.source.text();
        chain.iter().enumerate().rev().find_map(|(depth, &(container, index))| {
            let (whole, members) = (span(container), members(container));
            // A version that directly follows our key was added with it.
            let next = container.as_object().and_then(|object| object.properties.get(index + 1));
            let is_version = next.is_some_and(|next| next.name.as_str() == VERSION_KEY);
            let last = index + usize::from(depth == 0 && is_version && hook.version.is_some());
            let ours = members[index].start..members[last].end;
            let is_bracket = |range: Range<usize>| text[range].trim().len() == 1;
            let we_added_it = ours.start > whole.start + 1
                && is_bracket(whole.start..ours.start)
                && is_bracket(ours.end..whole.end);
            if we_added_it {
                return None;
            }
            let next = members.get(last + 1).map_or(whole.end, |next| next.start);
            let previous = index.checked_sub(1).map(|index| members[index].end..ours.start);
            let comma = self.comma_in(ours.end..next).or(previous.and_then(|at| self.comma_in(at)));
            // The line break before our member may be what ends the user's comment.
            let after = &text[comma.map_or(ours.end, |comma| ours.end.max(comma + 1))..];
            let ends_line = after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
            let before = text[..ours.start].trim_end();
            let gap = &before[index.checked_sub(1).map_or(whole.start, |it| members[it].end)..];
            let in_comment = gap.lines().next_back().is_some_and(|line| line.contains("//"));
            let needs_break = in_comment && !ends_line && margin(self.source, ours.start).is_some();
            let start = if needs_break { ours.start } else { before.len() };
            let ranges = comma.map(|at| at..at + 1).into_iter().chain(Some(start..ours.end));
            let edits: Vec<_> = ranges.map(|range| self.source.edit(range, "")).collect();
            Some(self.source.apply(&edits))
        })
    }
}

type Trail<'a, 'k> = Vec<(&'a Node<'a>, &'k [&'k str])>;

#[derive(Clone, Copy)]
enum Layout<'a> {
    Inline,
    Lines { margin: &'a str, step: &'a str, newline: &'a str },
}

impl Layout<'_> {
    /// A member, with the spacing that goes before it.
    fn member(self, (key, value): Member) -> String {
        let (step, line_break) = match self {
            Self::Inline => ("", " ".to_owned()),
            Self::Lines { margin, step, newline } => (step, format!("{newline}{margin}")),
        };
        let mut json = Vec::new();
        let formatter = PrettyFormatter::with_indent(step.as_bytes());
        let mut serializer = Serializer::with_formatter(&mut json, formatter);
        value.serialize(&mut serializer).expect("a JSON value can be written");
        let key = key.map(|key| format!("{}: ", json!(key))).unwrap_or_default();
        format!("\n{key}{}", String::from_utf8_lossy(&json)).replace('\n', &line_break)
    }
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// The indentation before `offset`, if nothing else precedes it on its line.
fn margin(source: &Source, offset: usize) -> Option<&str> {
    let before = &source.text()[source.line_range(source.line_of(offset)).start..offset];
    before.trim().is_empty().then_some(before)
}

fn elements<'a>(node: &'a Node<'a>) -> &'a [Node<'a>] {
    node.as_array().map_or(&[], |array| &array.elements)
}

fn members(container: &Node) -> Vec<Range<usize>> {
    match container.as_object() {
        Some(object) => object.properties.iter().map(span).collect(),
        None => elements(container).iter().map(span).collect(),
    }
}

fn link<'a>(container: &'a Node<'a>, child: &Node) -> Link<'a> {
    (container, members(container).partition_point(|member| member.end <= child.start()))
}

fn mentions(node: &Node, is_line: &dyn Fn(&str) -> bool) -> bool {
    match node {
        Node::StringLit(text) => is_line(&text.value),
        Node::Object(object) => object.properties.iter().any(|p| mentions(&p.value, is_line)),
        other => elements(other).iter().any(|element| mentions(element, is_line)),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use truthmark_hosts::Platform;

    use super::*;

    /// Settings as people write them, with `_` wherever spacing or a comment may go.
    fn settings() -> impl Strategy<Value = String> {
        let shapes = vec![
            "__",
            "_// No line ending",
            r#"{_}"#,
            r#"_{_"model": "x"_}_"#,
            r#"{_"a": [1, 2],_"b": "é",_}"#,
            r#"{_"version": 1_}"#,
            r#"{_"site": "https://example.com"_}"#,
            r#"{_"hooks": {_"stop": [_]_},_"z": 1_}"#,
            r#"{_"version": 1,_"hooks": {_}_}"#,
            r#"{"version": 1,_"hooks": {_"Stop": [_],_"stop": [_]_}_}"#,
            r#"{"version": 1,_"hooks": {_"Other": [_{"command": "x"}_]_},_"z": 1_}"#,
            r#"{"version": 1, "hooks": {"Stop": [_{"command": "x"}_], "stop": [_{"command": "x"},_]}}"#,
        ];
        let gaps = vec!["", " ", "\n", "\n  ", "\r\n\t", " // a, b\n  ", " /* c */ "];
        let gaps = prop::collection::vec(prop::sample::select(gaps), 8);
        (prop::sample::select(shapes), gaps).prop_map(|(shape, gaps)| {
            gaps.iter().fold(shape.to_owned(), |text, gap| text.replacen('_', gap, 1))
        })
    }

    proptest! {
        #![proptest_config(truthmark_testkit::seeded(2048))]

        #[test]
        fn removing_the_hook_restores_every_byte(
            text in settings(),
            platform in prop::sample::select(Platform::ALL.to_vec()),
        ) {
            let Some(hook) = &platform.host().stop_hook else { return Ok(()) };
            let added = Source::new("", with(&Source::new("", &text), hook).unwrap());
            prop_assert!(is_stop_line(added.text()));
            prop_assert_eq!(with(&added, hook).unwrap(), added.text());
            prop_assert_eq!(without(&added, hook).unwrap(), Some(text), "{}", added.text());
        }
    }

    #[test]
    fn a_file_that_we_made_is_removed_whole() {
        for hook in Platform::ALL.iter().filter_map(|p| p.host().stop_hook.as_ref()) {
            let made = new_file(hook);
            let value: Value = serde_json::from_str(&made).unwrap();
            assert_eq!(hook.list.iter().fold(&value, |node, key| &node[key])[0], hook.entry());
            assert_eq!(without(&Source::new("", made), hook), Ok(None));
        }
    }

    #[test]
    fn a_hook_that_the_user_added_to_our_group_stays() {
        let hook = Platform::ClaudeCode.host().stop_hook.as_ref().unwrap();
        let group = |entries| format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{entries}]}}]}}}}"#);
        let both = group(r#"{"command": "truthmark hook stop --host x"},{"command": "lint"}"#);
        assert_eq!(
            without(&Source::new("", both), hook),
            Ok(Some(group(r#"{"command": "lint"}"#)))
        );
    }
}
