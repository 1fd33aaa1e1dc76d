//! `analysis.jsonl`: the values along each distinct game, kept so that nothing is solved twice.
//!
//! The first line has the format and the game. It is a cache: a line that cannot be read is
//! solved again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use kalah::game::{Moves, Setup};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::files::{self, FileError};
use crate::input::Place;
use crate::journal::{JournalError, Played, Results};

const FILE_NAME: &str = "analysis.jsonl";
const FORMAT: u32 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
struct Heading {
    format: u32,
    #[serde(flatten)]
    setup: Option<Setup>,
}

/// One game, solved from its end backwards.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solved {
    pub moves: Moves,
    /// The first seat's value in each of the game's last positions, the final one included.
    pub values: Vec<i16>,
    /// A best move in each of those but the final one.
    pub best: Moves,
    /// The time that was allowed for a position.
    pub budget_ms: u64,
}

/// All that has been solved in a results folder.
pub struct Analysis {
    path: PathBuf,
    heading: Heading,
    games: FxHashMap<Moves, Solved>,
}

impl Solved {
    /// How many moves precede the first position with a value.
    pub fn unsolved(&self) -> usize {
        self.moves.len() + 1 - self.values.len()
    }

    /// The first seat's value after this many moves.
    pub fn value_after(&self, moves: usize) -> Option<i32> {
        Some(self.values[moves.checked_sub(self.unsolved())?].into())
    }

    fn is_sound(&self) -> bool {
        self.values.len() <= self.moves.len() + 1
            && self.best.len() == self.values.len().saturating_sub(1)
    }
}

impl Analysis {
    pub fn load(results: &Results) -> Result<Self, JournalError> {
        let heading = Heading { format: FORMAT, setup: Some(results.tournament().setup) };
        let mut analysis =
            Self { path: results.folder.join(FILE_NAME), heading, games: FxHashMap::default() };
        let file = match File::open(&analysis.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(analysis),
            file => file.map_err(FileError::of("read", &analysis.path))?,
        };
        let mut lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
        match lines.next().and_then(|line| serde_json::from_slice::<Heading>(&line).ok()) {
            Some(found) if found == analysis.heading => {}
            Some(Heading { format, .. }) if format > FORMAT => {
                return Err(Place::line(&analysis.path, 1).too_new(format).into());
            }
            _ => return Ok(analysis),
        }
        let solved = lines.filter_map(|line| serde_json::from_slice::<Solved>(&line).ok());
        analysis.games =
            solved.filter(Solved::is_sound).map(|game| (game.moves.clone(), game)).collect();
        Ok(analysis)
    }

    pub fn is_empty(&self) -> bool {
        self.games.is_empty()
    }

    pub fn of(&self, game: &Played) -> Option<&Solved> {
        self.games.get(&game.moves)
    }

    /// Writes the file afresh, and returns a function that adds a game to it.
    pub fn appender(&self) -> Result<impl FnMut(&Solved) -> Result<(), FileError>, FileError> {
        let mut games: Vec<&Solved> = self.games.values().collect();
        games.sort_unstable_by_key(|game| &game.moves);
        files::replace_with(&self.path, |file| {
            file.write_all(&line(&self.heading))?;
            games.iter().try_for_each(|game| file.write_all(&line(game)))
        })?;
        let mut file = File::options()
            .append(true)
            .open(&self.path)
            .map_err(FileError::of("write", &self.path))?;
        Ok(move |game: &Solved| {
            file.write_all(&line(game)).map_err(FileError::of("write", &self.path))
        })
    }
}

fn line(content: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string(content).expect("it is plain data") + "\n").into_bytes()
}
