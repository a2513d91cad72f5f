//! Grid tables and simple tables.

use super::Reader;
use crate::BlockKind;
use crate::lines::is_blank;

/// The lines of each cell.
type Row<'a> = Vec<Vec<&'a str>>;

/// Returns how many lines it took, if a table starts here.
pub(super) fn read<'a>(reader: &mut Reader<'a, '_>, lines: &[&'a str]) -> Option<usize> {
    let top = lines[0].trim_end();
    let (rows, headers, taken) = if regex!(r"^\+(?:-+\+)+$").is_match(top) {
        grid(top, lines)
    } else {
        regex!(r"^=+(?: +=+)+$").is_match(top).then(|| simple(top, lines))?
    };
    reader.table(rows, headers);
    Some(taken)
}

fn grid<'a>(top: &str, lines: &[&'a str]) -> (Vec<Row<'a>>, usize, usize) {
    let taken = lines.iter().take_while(|line| line.starts_with(['+', '|'])).count();
    let corners: Vec<_> = top.match_indices('+').map(|(at, _)| at).collect();
    let (mut rows, mut headers) = (Vec::<Row<'a>>::new(), 0);
    for line in &lines[..taken] {
        if line.starts_with('+') {
            headers = if line.starts_with("+=") { rows.len() } else { headers };
            rows.push(Vec::new());
        } else if let Some(row) = rows.last_mut() {
            // Wide characters shift the bars, so they are trusted where there are just enough.
            let cells = match line.matches('|').count() == corners.len() {
                true => line.split('|').skip(1).take(corners.len() - 1).collect(),
                false => columns(line, &corners[..corners.len() - 1]),
            };
            add(row, cells.into_iter().map(|cell| cell.trim().trim_matches('|')));
        }
    }
    (rows, headers, taken)
}

fn simple<'a>(top: &str, lines: &[&'a str]) -> (Vec<Row<'a>>, usize, usize) {
    let starts: Vec<_> = regex!("=+").find_iter(top).map(|found| found.start()).collect();
    let (mut rows, mut headers) = (Vec::<Row<'a>>::new(), 0);
    for (at, line) in lines.iter().enumerate().skip(1) {
        if line.starts_with('=') && line.bytes().all(|byte| b"= ".contains(&byte)) {
            if lines.get(at + 1).is_none_or(|next| is_blank(next)) {
                return (rows, headers, at + 1);
            }
            headers = rows.len();
        } else if !line.bytes().all(|byte| b"- ".contains(&byte)) {
            let cells = columns(line, &starts);
            if rows.is_empty() || !is_blank(cells[0]) {
                rows.push(Vec::new());
            }
            rows.last_mut().into_iter().for_each(|row| add(row, cells.iter().copied()));
        }
    }
    (rows, headers, lines.len())
}

/// Cuts a line before each of some columns, which count characters.
fn columns<'a>(line: &'a str, starts: &[usize]) -> Vec<&'a str> {
    let offsets: Vec<_> = line.char_indices().map(|(at, _)| at).collect();
    let cuts: Vec<_> = starts
        .iter()
        .map_while(|column| offsets.get(*column).copied())
        .chain([line.len()])
        .collect();
    cuts.windows(2).map(|cut| &line[cut[0]..cut[1]]).collect()
}

fn add<'a>(row: &mut Row<'a>, cells: impl Iterator<Item = &'a str>) {
    for (column, cell) in cells.enumerate() {
        row.resize(row.len().max(column + 1), Vec::new());
        row[column].push(cell);
    }
}

impl<'a> Reader<'a, '_> {
    pub(super) fn table(&mut self, rows: Vec<Row<'a>>, headers: usize) {
        let table = self.out.number();
        for (index, row) in rows.iter().enumerate() {
            let Some(first) = row.iter().flatten().next() else { continue };
            let kind = BlockKind::Row { table, header: index < headers, cells: Vec::new() };
            self.out.open(kind, self.out.place(first));
            for cell in row {
                let lines = cell.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
                self.inlines(&lines.collect::<Vec<_>>());
                self.out.end_cell();
            }
        }
        self.out.close();
    }
}
