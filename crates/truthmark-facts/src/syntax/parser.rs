//! Runs tree-sitter within a budget, on text that its grammars can cope with.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser};

use crate::languages::Language;

/// The text is handed over in pieces, so that reading it again and again shows.
const PIECE_BYTES: usize = 1024;

/// Error recovery and the lexers' look-ahead can be quadratic. The budget is counted in the parser's
/// progress reports and reads rather than in time, which keeps the result the same on every machine.
pub fn run(language: &Language, text: &str) -> Option<tree_sitter::Tree> {
    let text = prepared(language, text);
    let mut parser = Parser::new();
    parser.set_language(&language.tables().grammar).ok()?;
    let budget = Cell::new(2000 + text.len() / 10);
    let spend = || budget.update(|left| left.saturating_sub(1));
    let mut report = |_: &ParseState| {
        spend();
        if budget.get() == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut read = |offset: usize, _| {
        spend();
        text.get(offset..text.len().min(offset + PIECE_BYTES)).unwrap_or_default()
    };
    parser.parse_with_options(
        &mut read,
        None,
        Some(ParseOptions::new().progress_callback(&mut report)),
    )
}

/// Some grammars misread CRLF, and Kotlin's never returns from an annotation that ends the text.
fn prepared(language: &Language, text: &str) -> Vec<u8> {
    let mut text = text.replace("\r\n", "\n");
    if text.ends_with(|c| c != '\n') {
        text.push('\n');
    }
    let mut bytes = text.into_bytes();
    if let Some(mask) = language.mask {
        bytes.split_mut(|byte| *byte == b'\n').for_each(mask);
    }
    bytes
}
