//! A table of ready-made cells, which the terminal and the pages both show.

use std::fmt;

use comfy_table::{CellAlignment, presets};

use crate::domain::text;

/// The widest that a word is shown in a terminal.
const WORD_COLUMNS: usize = 60;

#[derive(Default)]
pub struct Table {
    pub header: Vec<&'static str>,
    /// The columns that are aligned left. The rest hold numbers.
    pub words: &'static [usize],
    pub rows: Vec<Vec<String>>,
    /// How to read it.
    pub legend: String,
}

impl Table {
    /// The header's line, if there is one, and then a line for each row.
    pub fn lines(&self) -> Vec<String> {
        let mut table = comfy_table::Table::new();
        let cells = |row: &Vec<String>| {
            row.iter().map(|cell| text::shorten(cell, WORD_COLUMNS)).collect::<Vec<_>>()
        };
        table.load_style(presets::NOTHING).add_rows(self.rows.iter().map(cells));
        if !self.header.is_empty() {
            table.set_header(&self.header);
        }
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            column.set_cell_alignment(if self.is_word(index) {
                CellAlignment::Left
            } else {
                CellAlignment::Right
            });
        }
        table.lines().map(|line| line.trim_end().to_owned()).collect()
    }

    /// A cell's figure and what follows it in brackets, if anything does.
    pub fn with_aside<'a>(&self, column: usize, cell: &'a str) -> Option<(&'a str, &'a str)> {
        let bracket = cell.find(" (").filter(|_| !self.is_word(column))?;
        Some((&cell[..bracket], &cell[bracket + 1..]))
    }

    pub fn is_word(&self, column: usize) -> bool {
        self.words.contains(&column)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.lines().join("\n"))?;
        if self.legend.is_empty() { Ok(()) } else { writeln!(f, "\n{}", self.legend) }
    }
}
