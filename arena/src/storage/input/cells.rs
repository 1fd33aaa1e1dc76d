//! Splits one row of CSV into cells: RFC 4180, with spaces allowed around a quoted cell.
//!
//! The `csv` crate is not used for reading, for two reasons. By design it accepts any quoting, so
//! one stray quote makes a single cell of the rest of the file. And it does not say where a cell
//! is, which is needed to change one cell of a grade sheet and nothing else.

use std::borrow::Cow;
use std::ops::Range;

/// One cell of a row.
pub struct Cell<'a> {
    /// The content, without its quotes.
    pub value: Cow<'a, str>,
    /// All the bytes between the separators, quotes and spaces included.
    pub range: Range<usize>,
}

/// A cell that begins with a quote, and does not end with one.
pub struct UnclosedQuote {
    /// The byte at which the opening quote is.
    pub offset: usize,
}

/// Replaces `cells` with those of the row that begins at the byte `start` of `text`. There is
/// always at least one. Returns the byte at which the row ends: its `\n`, or the end of the text.
pub fn split_row<'a>(
    text: &'a str,
    start: usize,
    separator: u8,
    cells: &mut Vec<Cell<'a>>,
) -> Result<usize, UnclosedQuote> {
    cells.clear();
    let mut start = start;
    loop {
        let cell = read_cell(text, start, separator)?;
        let end = cell.range.end;
        cells.push(cell);
        if text.as_bytes().get(end) != Some(&separator) {
            return Ok(end);
        }
        start = end + 1;
    }
}

/// Reads the cell that begins at `start`. A quote inside an unquoted cell is an ordinary character.
fn read_cell(text: &str, start: usize, separator: u8) -> Result<Cell<'_>, UnclosedQuote> {
    let end = end_of_cell(text, start, separator);
    let written = &text[start..end];
    if !written.trim_start().starts_with('"') {
        return Ok(Cell { value: written.into(), range: start..end });
    }

    let opening = end - written.trim_start().len();
    let closing = closing_quote(text, opening).ok_or(UnclosedQuote { offset: opening })?;
    let end = end_of_cell(text, closing + 1, separator);
    if !text[closing + 1..end].trim().is_empty() {
        return Err(UnclosedQuote { offset: opening });
    }
    let quoted = &text[opening + 1..closing];
    let value =
        if quoted.contains('"') { quoted.replace("\"\"", "\"").into() } else { quoted.into() };
    Ok(Cell { value, range: start..end })
}

/// The next separator or line break, or the end of the text.
fn end_of_cell(text: &str, from: usize, separator: u8) -> usize {
    let rest = &text.as_bytes()[from..];
    let length = rest.iter().position(|&byte| byte == separator || byte == b'\n');
    from + length.unwrap_or(rest.len())
}

/// The first quote after `opening` that is not doubled.
fn closing_quote(text: &str, opening: usize) -> Option<usize> {
    let mut from = opening + 1;
    loop {
        let quote = from + text[from..].find('"')?;
        if !text[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
