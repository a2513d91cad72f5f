//! Text that is put together from parts of a file, and remembers where each part came from.

use std::ops::Range;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Map(Vec<Part>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Part {
    text: Range<usize>,
    file: Range<usize>,
    /// False for `&` that stands for `&amp;`: such a part is only ever located whole.
    is_copy: bool,
}

impl Map {
    pub fn push(&mut self, length: usize, file: Range<usize>, is_copy: bool) {
        match self.0.last_mut() {
            _ if length == 0 => {}
            Some(last) if is_copy && last.is_copy && last.file.end == file.start => {
                (last.text.end, last.file.end) = (last.text.end + length, file.end);
            }
            last => {
                let start = last.map_or(0, |last| last.text.end);
                self.0.push(Part { text: start..start + length, file, is_copy });
            }
        }
    }

    pub fn locate(&self, range: Range<usize>) -> Option<Range<usize>> {
        let first = self.0.get(self.0.partition_point(|part| part.text.end <= range.start));
        let Some(first) = first else {
            return self.0.last().map(|last| last.file.end..last.file.end);
        };
        let start =
            first.file.start + if first.is_copy { range.start - first.text.start } else { 0 };
        if range.is_empty() {
            return Some(start..start);
        }
        let last = &self.0[self.0.partition_point(|part| part.text.start < range.end) - 1];
        let unused = if last.is_copy { last.text.end.saturating_sub(range.end) } else { 0 };
        Some(start..start.max(last.file.end - unused))
    }
}

#[derive(Debug, Default)]
pub(crate) struct Mapped {
    pub text: String,
    map: Map,
}

impl Mapped {
    /// `lines`, which are slices of `file`, with `\n` between them.
    pub fn of_lines(file: &str, lines: &[&str]) -> Self {
        let mut mapped = Self::default();
        for line in lines {
            if !mapped.text.is_empty() {
                let end = mapped.locate(0..mapped.text.len()).end;
                mapped.put("\n", end..crate::range_in(file, line).start.max(end));
            }
            mapped.copy(file, line);
        }
        mapped
    }

    /// Adds a slice of `file`.
    pub fn copy(&mut self, file: &str, part: &str) {
        self.text.push_str(part);
        self.map.push(part.len(), crate::range_in(file, part), true);
    }

    /// Adds text that stands for `range` of the file.
    pub fn put(&mut self, text: &str, range: Range<usize>) {
        self.text.push_str(text);
        self.map.push(text.len(), range, false);
    }

    pub fn locate(&self, range: Range<usize>) -> Range<usize> {
        self.map.locate(range).unwrap_or_default()
    }

    /// The bytes of the file that spell `part`, a slice of this text.
    pub fn place(&self, part: &str) -> Range<usize> {
        self.locate(crate::range_in(&self.text, part))
    }
}
