//! Numbers in CSV cells.

use crate::report::figures;

/// A number to `decimals` places and never minus zero, or an empty cell.
pub fn number_cell(value: Option<f64>, decimals: usize) -> String {
    match value {
        Some(value) => figures::signed(value, decimals).trim_start_matches('+').to_owned(),
        None => String::new(),
    }
}
