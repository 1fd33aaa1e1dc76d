//! Fills the marks into a sheet from Moodle or Canvas, and changes no other character of it.

use std::path::Path;

use super::roster::{participant, whole};
use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::storage::input::{Table, TextFile};

/// Moodle's column for the mark, in the languages that we know.
const GRADES: [&str; 14] = [
    "Grade",
    "Bewertung",
    "Note",
    "Calificación",
    "Valutazione",
    "Cijfer",
    "Nota",
    "Ocena",
    "Arvosana",
    "Betyg",
    "Karakter",
    "Оценка",
    "成绩",
    "評点",
];
const GROUPS: [&str; 5] = ["Group", "Gruppe", "Groupe", "Grupo", "Gruppo"];
const CANVAS_IDS: [&str; 3] = ["ID", "SIS User ID", "SIS Login ID"];

pub struct GradeSheet {
    file: TextFile,
    has_mark: bool,
    has_crlf: bool,
    separator: u8,
    rows: Vec<SheetRow>,
    /// What the marks are out of, if the sheet says.
    pub most: Option<f64>,
}

struct SheetRow {
    ids: Vec<String>,
    group: String,
    /// Where the mark's cell is in the text, and how many separators a short row lacks before it.
    cell: std::ops::Range<usize>,
    lacking: usize,
}

impl GradeSheet {
    /// `column` begins the title of the column for the mark.
    pub fn read(path: &Path, column: Option<&str>) -> Result<Self, BadInput> {
        let file = TextFile::read(path)?;
        let bytes = std::fs::read(path).unwrap_or_default();
        let table = Table::find(
            &file,
            "a column for the mark, as a sheet from Moodle or Canvas does",
            |header| {
                header.len() > 1
                    && header
                        .iter()
                        .any(|title| is_for_marks(title, column) || title.trim() == "SIS User ID")
            },
        )?;
        let titles: Vec<&str> = table.header.iter().map(str::trim).collect();
        let exact = titles.iter().position(|&title| Some(title) == column);
        let marks: Vec<usize> = (0..titles.len())
            .filter(|&at| exact.map_or(is_for_marks(titles[at], column), |exact| at == exact))
            .collect();
        let &[mark] = marks.as_slice() else {
            let choices = if marks.is_empty() {
                titles.clone()
            } else {
                marks.iter().map(|&at| titles[at]).collect()
            };
            return Err(table.refuse_header(format!(
                "which column is for the mark? Name it with --sheet-column. There are {}.",
                text::list(choices)
            )));
        };
        let among = |names: &[&str]| {
            (0..titles.len()).filter(|&at| names.contains(&titles[at])).collect::<Vec<_>>()
        };
        // Canvas begins with the student's name, and Moodle with its identifier, which may be called ID too.
        let (mut canvas_ids, group) = (among(&CANVAS_IDS), among(&GROUPS).pop());
        canvas_ids.retain(|&at| at > 0);

        let (mut rows, mut most, maximum) = (Vec::new(), None, table.column("maximum grade")?);
        table.for_each_row(|row| {
            let mut ids: Vec<String> =
                canvas_ids.iter().map(|&at| whole(row.cell(at)).to_owned()).collect();
            if canvas_ids.is_empty() {
                ids = vec![row.cell(0).to_owned(), participant(whole(row.cell(0))).to_owned()];
            }
            let stated = maximum.or((row.cell(0) == "Points Possible").then_some(mark));
            most = most.or(stated.and_then(|at| row.cell(at).replace(',', ".").parse().ok()));
            let (cell, lacking) = find_cell(&file.text, row.start(), mark, table.separator);
            if ids.iter().any(|id| !id.is_empty()) {
                rows.push(SheetRow {
                    ids,
                    group: group.map_or("", |at| row.cell(at)).to_owned(),
                    cell,
                    lacking,
                });
            }
            Ok(())
        })?;
        let has_mark = bytes.starts_with("\u{feff}".as_bytes()) || str::from_utf8(&bytes).is_err();
        Ok(Self {
            has_mark,
            has_crlf: bytes.contains(&b'\r'),
            separator: table.separator,
            rows,
            most,
            file,
        })
    }

    /// The sheet in UTF-8, and how many rows had no mark. `mark_of` is given a row's ids and group.
    pub fn filled(&self, mark_of: impl Fn(&[String], &str) -> Option<f64>) -> (String, usize) {
        let (mut text, mut unmarked) = (self.file.text.clone(), 0);
        for row in self.rows.iter().rev() {
            let Some(mark) = mark_of(&row.ids, &row.group) else {
                unmarked += 1;
                continue;
            };
            let mark = if self.separator == b';' {
                mark.to_string().replace('.', ",")
            } else {
                mark.to_string()
            };
            text.replace_range(
                row.cell.clone(),
                &(char::from(self.separator).to_string().repeat(row.lacking) + &mark),
            );
        }
        let text = if self.has_crlf { text.replace('\n', "\r\n") } else { text };
        (if self.has_mark { format!("\u{feff}{text}") } else { text }, unmarked)
    }
}

/// Canvas ends an assignment's title with its number in brackets.
fn is_for_marks(title: &str, wanted: Option<&str>) -> bool {
    let title = title.trim();
    let number =
        title.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).map(|(_, number)| number);
    match wanted {
        Some(wanted) => title.to_lowercase().starts_with(&wanted.to_lowercase()),
        None => {
            GRADES.iter().any(|grade| grade.eq_ignore_ascii_case(title))
                || number.is_some_and(|number| number.parse::<u64>().is_ok())
        }
    }
}

/// The bytes of a cell of the row at `start`. A CSV reader does not tell them.
fn find_cell(
    text: &str,
    start: usize,
    column: usize,
    separator: u8,
) -> (std::ops::Range<usize>, usize) {
    let (mut from, mut passed, mut is_quoted) = (start, 0, false);
    for (byte, at) in text[start..].bytes().chain(*b"\n").zip(start..) {
        is_quoted ^= byte == b'"' && text.as_bytes()[from] == b'"';
        match byte {
            _ if is_quoted && at < text.len() => {}
            _ if passed == column && (byte == separator || byte == b'\n') => return (from..at, 0),
            b'\n' => return (at..at, column - passed),
            _ if byte == separator => (from, passed) = (at + 1, passed + 1),
            _ => {}
        }
    }
    unreachable!("the last line break ends the row")
}
