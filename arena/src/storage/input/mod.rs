//! Reading what users write, and refusing it with the file, the line and the cause.

mod cells;
mod json_file;
mod table;
#[cfg(test)]
mod table_tests;
mod text_file;
mod toml_file;

pub use table::{Row, Table};
pub use text_file::TextFile;
