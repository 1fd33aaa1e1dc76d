//! Reads the games that count from a journal.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::format::FILE_NAME;
use super::reader::Reader;
use crate::domain::bad_input::BadInput;
use crate::domain::games::{Games, GamesBuilder, Header, Record, RecordSource, RecordUnavailable};
use crate::domain::schedule::Schedule;
use crate::storage::StorageError;

/// Reads the games of a results folder's latest tournament.
pub fn load(folder: &Path) -> Result<Games, StorageError> {
    let path = folder.join(FILE_NAME);
    let latest = Reader::open(&path)?.headers()?.pop();
    let header = latest.ok_or_else(|| BadInput::in_file(&path, "is empty"))?;
    load_tournament(header, &path)
}

/// Reads the games of the latest tournament that has a game with this number. In a course that can
/// be an earlier one, since work that has been replaced keeps its games' numbers.
pub fn load_with_game(folder: &Path, number: u32) -> Result<Games, StorageError> {
    let path = folder.join(FILE_NAME);
    let headers = Reader::open(&path)?.headers()?;
    let has_fixed_numbers =
        |header: &Header| header.tournament.pairings().iter().all(|it| it.first_game.is_some());
    // Of tournaments that were each numbered afresh, only the last has the numbers that count.
    let first = headers.iter().rposition(|header| !has_fixed_numbers(header)).unwrap_or(0);
    let has_game = |header: &Header| Schedule::new(&header.tournament).numbered(number).is_some();
    match headers.into_iter().skip(first).rfind(has_game) {
        Some(header) => load_tournament(header, &path),
        None => load(folder),
    }
}

fn load_tournament(header: Header, path: &Path) -> Result<Games, StorageError> {
    let mut builder = GamesBuilder::new(header);
    let mut reader = Reader::open(path)?;
    while reader.advance()? {
        if !reader.is_header() {
            let record: Record = reader.parse()?;
            builder.add(&record, reader.offset).map_err(|cause| reader.refuse(cause))?;
        }
    }
    let damaged_lines = reader.damaged_lines;
    let mut games = builder.finish(OpenJournal(Mutex::new(reader)));
    games.damaged_lines = damaged_lines;
    Ok(games)
}

/// As [`load`], but a journal that is missing or empty gives `None`.
pub fn load_if_begun(folder: &Path) -> Result<Option<Games>, StorageError> {
    let journal = std::fs::metadata(folder.join(FILE_NAME));
    if journal.is_ok_and(|journal| journal.len() > 0) { load(folder).map(Some) } else { Ok(None) }
}

/// Fetches records by the offset of their line.
struct OpenJournal(Mutex<Reader>);

impl RecordSource for OpenJournal {
    fn record(&self, offset: u64) -> Result<Record, RecordUnavailable> {
        let mut reader = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        reader.jump_to(offset).map_err(|error| RecordUnavailable(error.into()))?;
        reader.parse().map_err(|error| RecordUnavailable(error.into()))
    }
}
