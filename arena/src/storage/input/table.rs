//! CSV as spreadsheets save it: any separator, a title above the header, empty rows.
//!
//! The separator is not guessed from the look of the data, as CSV sniffers do. The caller says
//! which columns it needs, and the header is the first line that some separator splits into those
//! columns. That is exact even for two rows, or for decimal commas between semicolons.

use std::fmt::Display;
use std::ops::Range;

use csv::StringRecord;

use super::cells::{self, Cell, UnclosedQuote};
use super::text_file::TextFile;
use crate::domain::bad_input::BadInput;
use crate::domain::text;

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_TITLE_LINES: usize = 20;

/// A table in a user's file.
pub struct Table<'a> {
    file: &'a TextFile,
    pub separator: u8,
    pub header: StringRecord,
    /// The byte of the file's text at which the header begins.
    header_start: usize,
    /// How many cells a line needs to be taken for a row of this table.
    min_row_length: usize,
}

/// A row below the header.
pub struct Row<'a> {
    file: &'a TextFile,
    /// At least one.
    cells: &'a [Cell<'a>],
}

impl<'a> Table<'a> {
    /// Finds the header that has all of the `required` columns.
    pub fn with_columns(file: &'a TextFile, required: &[&str]) -> Result<Self, BadInput> {
        let wanted = format!("the columns {}", text::list(required));
        let mut table = Self::find(file, &wanted, |header| {
            required.iter().all(|name| position(header, name).is_some())
        })?;
        let last_required = required.iter().filter_map(|name| position(&table.header, name)).max();
        table.min_row_length = last_required.unwrap_or(0) + 1;
        Ok(table)
    }

    /// Finds the header that has any of these columns. `wanted` describes it, for the error.
    pub fn with_any_column(
        file: &'a TextFile,
        columns: &[&str],
        wanted: &str,
    ) -> Result<Self, BadInput> {
        Self::find(file, wanted, |header| {
            columns.iter().any(|name| position(header, name).is_some())
        })
    }

    /// Finds the first line that `is_header` accepts. `wanted` describes it, for the error. If it
    /// is accepted with several separators, the one that gives the most columns is taken.
    pub fn find(
        file: &'a TextFile,
        wanted: &str,
        is_header: impl Fn(&StringRecord) -> bool,
    ) -> Result<Self, BadInput> {
        let mut header_start = 0;
        for line in file.text.split_inclusive('\n').take(MAX_TITLE_LINES + 1) {
            let mut best: Option<Self> = None;
            for separator in SEPARATORS {
                let Some(header) = split_line(line, separator).filter(&is_header) else {
                    continue;
                };
                if best.as_ref().is_none_or(|best| header.len() > best.header.len()) {
                    let min_row_length = header.len();
                    best = Some(Self { file, separator, header, header_start, min_row_length });
                }
            }
            if let Some(table) = best {
                return Ok(table);
            }
            header_start += line.len();
        }
        let first_line = text::excerpt(file.text.trim_start().lines().next().unwrap_or(""), 60);
        let cause = format!("no header names {wanted}. The file begins `{first_line}`.");
        Err(file.location(0).refuse(cause))
    }

    /// The column called `name`, in any letter case, if there is one. Two are an error.
    pub fn column(&self, name: &str) -> Result<Option<usize>, BadInput> {
        if self.header.iter().filter(|title| is_named(title, name)).count() > 1 {
            return Err(self.refuse_header(format!("two columns are called `{name}`")));
        }
        Ok(position(&self.header, name))
    }

    /// Refuses the table because of its header.
    pub fn refuse_header(&self, cause: impl Display) -> BadInput {
        self.file.location(self.header_start).refuse(cause)
    }

    /// Visits every row that holds anything and is not a repeat of the header. Stops with an error
    /// at a row that is too long, or whose quotes leave it unclear where the row ends.
    pub fn for_each_row(
        &self,
        mut visit: impl FnMut(Row<'_>) -> Result<(), BadInput>,
    ) -> Result<(), BadInput> {
        let text = self.file.text.as_str();
        let mut cells = Vec::new();
        let mut start = self.header_start;
        while start < text.len() {
            let end = cells::split_row(text, start, self.separator, &mut cells)
                .map_err(|quote| self.refuse_unclosed(&quote))?;
            let row = Row { file: self.file, cells: &cells };
            self.check_line_breaks(&row, &text[start..end])?;
            self.check_length(&row)?;
            let is_header = cells.iter().map(|cell| &*cell.value).eq(&self.header);
            if !is_header && !are_blank(&cells) {
                visit(row)?;
            }
            start = end + 1;
        }
        Ok(())
    }

    fn refuse_unclosed(&self, quote: &UnclosedQuote) -> BadInput {
        self.file.location(quote.offset).refuse(
            "a cell begins with a quote (\") but does not end with one. Remove the quote, or put \
             quotes around the whole cell and write each quote inside it twice.",
        )
    }

    /// Refuses a row that holds something beyond the header's last column.
    fn check_length(&self, row: &Row<'_>) -> Result<(), BadInput> {
        let columns = self.header.len();
        if row.cells.len() <= columns || are_blank(&row.cells[columns..]) {
            return Ok(());
        }
        Err(row.refuse(format!(
            "{} cells under a header of {columns}. Quote any cell that holds the separator.",
            row.cells.len()
        )))
    }

    /// Refuses a quoted cell that runs over lines which look like rows. Two stray quotes make such
    /// a cell, which is valid CSV and would hide the rows between them. `written` is the whole row.
    fn check_line_breaks(&self, row: &Row<'_>, written: &str) -> Result<(), BadInput> {
        let Some((first_line, other_lines)) = written.split_once('\n') else {
            return Ok(());
        };
        let separator = char::from(self.separator);
        let could_hold_rows = |cell: &&Cell<'_>| {
            cell.value.contains('\n') && (self.header.len() == 1 || cell.value.contains(separator))
        };
        let Some(cell) = row.cells.iter().find(could_hold_rows) else {
            return Ok(());
        };
        let length = |line: &str| line.split(separator).count();
        let first_length = length(first_line);
        let row_lengths = self.min_row_length..=self.header.len();
        let mut lengths = other_lines.lines().map(length);
        if !lengths.any(|length| length == first_length || row_lengths.contains(&length)) {
            return Ok(());
        }
        Err(self.file.location(cell.range.start).refuse(
            "a quote (\") opens a cell here that goes on over lines which look like rows. Remove \
             the quote. If it really is one cell, remove its line breaks.",
        ))
    }
}

impl Row<'_> {
    /// A cell without the spaces around it. It is empty if the row is short.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.value.trim())
    }

    /// The bytes of [`TextFile::text`] that a cell takes up, with its quotes and spaces. If the row
    /// is too short to have the cell, this is the empty range at the row's end.
    pub fn cell_range(&self, column: usize) -> Range<usize> {
        let row_end = self.cells[self.cells.len() - 1].range.end;
        self.cells.get(column).map_or(row_end..row_end, |cell| cell.range.clone())
    }

    /// How many separators must be added at the row's end for it to have a cell in `column`.
    pub fn missing_separators(&self, column: usize) -> usize {
        (column + 1).saturating_sub(self.cells.len())
    }

    /// The byte of the file's text at which the row begins.
    pub fn start(&self) -> usize {
        self.cell_range(0).start
    }

    /// Refuses the table because of this row.
    pub fn refuse(&self, cause: impl Display) -> BadInput {
        self.file.location(self.start()).refuse(cause)
    }
}

/// The cells of one line, unless its quotes do not fit this separator.
fn split_line(line: &str, separator: u8) -> Option<StringRecord> {
    let mut cells = Vec::new();
    cells::split_row(line, 0, separator, &mut cells).ok()?;
    Some(cells.iter().map(|cell| &*cell.value).collect())
}

fn are_blank(cells: &[Cell<'_>]) -> bool {
    cells.iter().all(|cell| cell.value.trim().is_empty())
}

/// The first column called `name`.
fn position(header: &StringRecord, name: &str) -> Option<usize> {
    header.iter().position(|title| is_named(title, name))
}

/// Compares names by their letters and digits alone: `Student ID` is `student_id`.
fn is_named(title: &str, name: &str) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(title) == letters(name)
}
