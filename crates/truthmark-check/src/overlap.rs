//! Faults that both a doc rule and drift find.

use std::collections::HashMap;
use std::ops::Range;

use truthmark_docs::check::SYMBOL_MISSING;
use truthmark_repo::Diagnostic;

/// Adds drift's findings, so that one fault is reported once.
///
/// Drift knows what became of a symbol, so there its finding stays. For a path, ours does.
pub(crate) fn merge(own: &mut Vec<Diagnostic>, mut drift: Vec<Diagnostic>) {
    let (symbols, paths): (Vec<_>, Vec<_>) =
        std::mem::take(own).into_iter().partition(|finding| *finding.rule == SYMBOL_MISSING);
    let claimed = Errors::of(&paths);
    drift.retain(|finding| !claimed.cover(finding));
    let claimed = Errors::of(&drift);
    own.extend(symbols.into_iter().filter(|finding| !claimed.cover(finding)));
    own.extend(paths.into_iter().chain(drift));
}

/// The columns at which some findings report an error, by file and line. Each range is apart from
/// the others, and they are sorted.
struct Errors<'a>(HashMap<(&'a str, usize), Vec<Range<usize>>>);

impl<'a> Errors<'a> {
    fn of(findings: &'a [Diagnostic]) -> Self {
        let mut by_line = HashMap::<_, Vec<_>>::new();
        for finding in findings.iter().filter(|finding| finding.is_error()) {
            if let (Some(file), Some(span)) = (&finding.file, finding.span) {
                let columns = span.column..span.end_column;
                by_line.entry((file.as_str(), span.line)).or_default().push(columns);
            }
        }
        for ranges in by_line.values_mut() {
            ranges.retain(|range| range.start <= range.end);
            ranges.sort_by_key(|range| (range.start, range.end));
            ranges.dedup_by(|later, first| {
                let overlaps = later.start < first.end;
                if overlaps {
                    first.end = first.end.max(later.end);
                }
                overlaps
            });
        }
        Self(by_line)
    }

    fn cover(&self, finding: &Diagnostic) -> bool {
        let (Some(file), Some(span)) = (&finding.file, finding.span) else { return false };
        let Some(ranges) = self.0.get(&(file.as_str(), span.line)) else { return false };
        let next = ranges.get(ranges.partition_point(|range| range.end <= span.column));
        next.is_some_and(|range| range.start < span.end_column)
    }
}
