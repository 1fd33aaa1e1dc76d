//! CSV as spreadsheets save it: any separator, a title above the header, empty rows.
//!
//! The header is the first row that names the wanted columns, which also settles the separator.

use csv::{ReaderBuilder, StringRecord};

use super::TextFile;
use crate::domain::bad_input::BadInput;
use crate::domain::text;

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_TITLE_LINES: usize = 20;

/// A table in a user's file.
pub struct Table<'a> {
    file: &'a TextFile,
    pub separator: u8,
    pub header: StringRecord,
    /// The lines above the header.
    pub title: &'a str,
}

/// A row below the header.
pub struct Row<'a> {
    table: &'a Table<'a>,
    pub cells: &'a StringRecord,
}

impl<'a> Table<'a> {
    /// Finds the header that has all of the `required` columns.
    pub fn with_columns(file: &'a TextFile, required: &[&str]) -> Result<Self, BadInput> {
        let wanted = format!("the columns {}", text::list(required));
        Self::find(file, &wanted, |header| {
            required.iter().all(|&name| header.iter().any(|cell| is_named(cell, name)))
        })
    }

    /// Finds the header that has any of these columns. `wanted` describes it, for the refusal.
    pub fn with_any_column(
        file: &'a TextFile,
        columns: &[&str],
        wanted: &str,
    ) -> Result<Self, BadInput> {
        Self::find(file, wanted, |header| {
            columns.iter().any(|&name| header.iter().any(|cell| is_named(cell, name)))
        })
    }

    /// Finds the first row that `is_header` accepts. `wanted` describes it, for the refusal.
    pub fn find(
        file: &'a TextFile,
        wanted: &str,
        is_header: impl Fn(&StringRecord) -> bool,
    ) -> Result<Self, BadInput> {
        let mut offset = 0;
        for line in file.text.split_inclusive('\n').take(MAX_TITLE_LINES + 1) {
            for separator in SEPARATORS {
                let header = reader(line, separator).into_records().next().and_then(Result::ok);
                if let Some(header) = header.filter(&is_header) {
                    return Ok(Self { file, separator, header, title: &file.text[..offset] });
                }
            }
            offset += line.len();
        }
        let first = text::excerpt(file.text.trim_start().lines().next().unwrap_or(""), 60);
        Err(file
            .location(0)
            .refuse(format!("no header names {wanted}. The file begins `{first}`.")))
    }

    /// The column called `name`, in any letter case, if there is one.
    pub fn column(&self, name: &str) -> Result<Option<usize>, BadInput> {
        let mut columns =
            (0..self.header.len()).filter(|&index| is_named(&self.header[index], name));
        match (columns.next(), columns.next()) {
            (_, Some(_)) => Err(self.refuse_header(format!("two columns are called `{name}`"))),
            (column, None) => Ok(column),
        }
    }

    /// Refuses the table because of its header.
    pub fn refuse_header(&self, cause: impl std::fmt::Display) -> BadInput {
        self.file.location(self.title.len()).refuse(cause)
    }

    /// Visits every row that holds anything and is not a repeat of the header.
    pub fn for_each_row(
        &self,
        mut visit: impl FnMut(Row<'_>) -> Result<(), BadInput>,
    ) -> Result<(), BadInput> {
        let mut reader = reader(&self.file.text[self.title.len()..], self.separator);
        let mut cells = StringRecord::new();
        while reader
            .read_record(&mut cells)
            .map_err(|error| BadInput::in_file(&self.file.path, error))?
        {
            let row = Row { table: self, cells: &cells };
            let is_blank = |cell: &str| cell.trim().is_empty();
            if !cells.iter().skip(self.header.len()).all(is_blank) {
                let (found, named) = (cells.len(), self.header.len());
                return Err(row.refuse(format!(
                    "{found} cells under a header of {named}. Quote any cell that holds the separator."
                )));
            }
            if !cells.iter().all(is_blank) && cells != self.header {
                visit(row)?;
            }
        }
        Ok(())
    }
}

impl Row<'_> {
    /// A cell without the spaces around it. It is empty if the row is short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).unwrap_or("").trim()
    }

    /// The byte of the file's text at which the row begins.
    pub fn start(&self) -> usize {
        let (file, title) = (self.table.file, self.table.title);
        let start =
            title.len() + self.cells.position().map_or(0, |position| position.byte() as usize);
        // The reader's position is before any empty lines that it skipped.
        start + file.text.as_bytes()[start..].iter().take_while(|&&byte| byte == b'\n').count()
    }

    /// Refuses the table because of this row.
    pub fn refuse(&self, cause: impl std::fmt::Display) -> BadInput {
        self.table.file.location(self.start()).refuse(cause)
    }
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes())
}

/// Compares names by their letters and digits alone: `Student ID` is `student_id`.
fn is_named(cell: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(cell) == letters(name)
}
