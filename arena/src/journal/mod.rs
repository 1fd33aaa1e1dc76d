//! `games.jsonl`, the only stored truth.
//!
//! A line is a [`Header`] or a [`Record`]. The first is a header, and a run that changes the
//! tournament appends another. The last header says what the tournament is now. A game counts if
//! it is one of that tournament's fixtures; the others stay in the file, unused.

mod reader;
mod record;
mod results;
mod writer;

pub use record::{Forfeit, Header, Record};
pub use results::{Played, Results, Timing};
pub use writer::{Journal, refuse_other_results};

use crate::files::FileError;
use crate::input::BadInput;

/// The journal's name in a results folder.
pub const FILE_NAME: &str = "games.jsonl";

#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("the journal cannot be used")]
    Refused(#[from] BadInput),
    #[error(transparent)]
    File(#[from] FileError),
}
