//! `games.jsonl`, the record of every game in a results folder.
//!
//! A line is a header or a game. The first is a header, and a run that changes the tournament
//! appends another. The last header says what the tournament is now. A game counts if that
//! tournament schedules it; the others stay in the file, unused.

mod format;
mod load;
mod reader;
#[cfg(test)]
mod tests;
mod writer;

pub use format::{FILE_NAME, new_header};
pub use load::{load, load_if_begun, load_with_game};
pub use writer::{Journal, refuse_other_results};
