//! What a declaration says about itself: its doc comment, its help, and whether it is hidden.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use super::attributes::attributes;
use super::target::with_holders;
use crate::names::{folded, is_word_char};
use crate::syntax::{Class, Field, Node};
use crate::{Declaration, Fingerprint, Span};

/// How much of a declaration is searched for its help and for a mark that hides it.
const MOST_TOKENS: usize = 160;

/// A longer start of a line is more than the keywords of one declaration.
const LONGEST_KEYWORDS: usize = 40;

const HIDING_TAGS: &[&str] =
    &["@deprecated", "@internal", "@hidden", "@ignore", "Deprecated:", ".. deprecated::"];

/// Fills in `doc`, `description` and `hidden` from `node`, a declaration or a call that declares.
/// A rename keeps the description, so `name` does not count in it.
pub fn describe(declaration: &mut Declaration, node: Node, name: Node) {
    let is_declaration = matches!(node.class(), Class::Declare(_) | Class::Lambda);
    if is_declaration {
        declaration.doc = docstring(node).or_else(|| comment_above(node));
    }
    let doc = declaration.doc.map(|it| &node.tree().text[it.start..it.end]);
    let mut tokens = Vec::new();
    if is_declaration {
        for attribute in attributes(node).filter(|it| is_about_declaration(it.node, node)) {
            declaration.hidden |= matches!(attribute.name.as_str(), "deprecated" | "obsolete")
                || attribute.name == "available" && attribute.node.text().contains("deprecated")
                || attribute.node.text() == "doc(hidden)";
            tokens.extend(attribute.node.tokens().take(MOST_TOKENS));
        }
    }
    if declaration.body.is_none() && node.child_in(Field::Body).is_none() {
        let own = node.tokens().take(MOST_TOKENS);
        tokens.extend(own.take_while(|it| !is_declaration || !it.is_token(&["{"])));
    }
    declaration.hidden |= tokens.windows(3).any(hides)
        || doc.is_some_and(|doc| HIDING_TAGS.iter().any(|tag| doc.contains(tag)));
    let is_sentence = |it: &&Node| **it != name && it.string().is_some_and(|it| it.contains(' '));
    let unlabelled = || tokens.iter().filter(|_| !is_declaration).rfind(is_sentence)?.string();
    let text = doc.or_else(|| tokens.windows(3).find_map(help)).or_else(unlabelled);
    declaration.description = text.and_then(|text| words(text, name.name()));
}

/// A decorator such as `@click.option(..)` describes a parameter, and not the function.
fn is_about_declaration(attribute: Node, declaration: Node) -> bool {
    declaration.contains(attribute)
        || !attribute.tokens().take(4).any(|it| matches!(it.text(), "option" | "argument"))
}

fn labelled<'t>(tokens: &[Node<'t>]) -> Option<(String, Node<'t>)> {
    let &[label, separator, value] = tokens else { return None };
    (label.is(Class::Name) && separator.is_token(&["=", ":", "("]))
        .then(|| (folded(label.text()), value))
}

fn help<'t>(tokens: &[Node<'t>]) -> Option<&'t str> {
    let (label, value) = labelled(tokens)?;
    matches!(label.as_str(), "help" | "description" | "describe" | "desc" | "usage" | "about")
        .then(|| value.string())?
}

fn hides(tokens: &[Node]) -> bool {
    tokens.iter().any(|it| it.text() == "SUPPRESS")
        || labelled(tokens).is_some_and(|(label, value)| match label.as_str() {
            "hidden" | "hide" | "deprecated" => {
                value.is_string() || value.text().eq_ignore_ascii_case("true")
            }
            "includeinschema" => value.text() == "False",
            _ => false,
        })
}

fn words(text: &str, own_name: &str) -> Option<Fingerprint> {
    let words = text.split(|c| !is_word_char(c)).filter(|it| !it.is_empty() && *it != own_name);
    let mut hasher = FxHasher::default();
    let count = words.map(|word| word.hash(&mut hasher)).count();
    (count > 0).then(|| Fingerprint(hasher.finish()))
}

/// The string that opens a body, or follows a variable.
fn docstring(node: Node) -> Option<Span> {
    let tree = node.tree();
    tree.language.is_docstring?;
    let head_end = node.child_in(Field::Body).and_then(Node::previous).unwrap_or(node).span().end;
    let mut end = head_end;
    for comment in &tree.comments[tree.comments.partition_point(|it| it.start < head_end)..] {
        if !tree.text[end..comment.start].trim_start().is_empty() {
            break;
        }
        if tree.text[..comment.end].ends_with(['"', '\''])
            && !tree.text[comment.start..].starts_with('#')
        {
            return Some(*comment);
        }
        end = comment.end;
    }
    None
}

/// The doc comment above the declaration, or above one of its attributes.
fn comment_above(node: Node) -> Option<Span> {
    let outermost = with_holders(node).last()?;
    let attributes = outermost.preceding().take_while(|it| it.is(Class::Attribute));
    std::iter::once(outermost).chain(attributes).find_map(comment_before)
}

fn comment_before(node: Node) -> Option<Span> {
    let tree = node.tree();
    let earlier =
        &tree.comments[..tree.comments.partition_point(|it| it.start < node.span().start)];
    let (mut found, mut start) = (None::<Span>, node.span().start);
    for comment in earlier.iter().rev() {
        // Some grammars end a line comment after its line break.
        let text = tree.text[comment.start..comment.end].trim_end();
        let end = comment.start + text.len();
        let gap = tree.text[end..start].trim_start_matches([' ', '\t', '\r']);
        let gap = gap.strip_prefix('\n').unwrap_or(gap).trim_start_matches([' ', '\t']);
        // `export const` and Go's `type` stand before the node.
        let is_adjacent =
            gap.len() <= LONGEST_KEYWORDS && gap.chars().all(|c| c == ' ' || c.is_lowercase());
        let before = tree.text[..comment.start].trim_end_matches([' ', '\t', '\u{feff}']);
        let is_doc = tree.language.rules.doc_marks.iter().any(|mark| text.starts_with(mark));
        if !is_adjacent || !is_doc || !(before.is_empty() || before.ends_with('\n')) {
            break;
        }
        let end_line = comment.line + text.matches('\n').count();
        let own = Span { end, end_line, ..*comment };
        (found, start) = (Some(own.to(found.unwrap_or(own))), comment.start);
        if text.starts_with("/*") {
            break;
        }
    }
    found
}
