//! `analysis.jsonl`: the values along each distinct game, kept so that nothing is solved twice.
//!
//! The first line has the format and the game. It is a cache: a line that cannot be read is
//! solved again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use kalah::game::Setup;
use serde::{Deserialize, Serialize};

use crate::domain::analysis::{Analysis, Solved};
use crate::domain::bad_input::Location;
use crate::storage::StorageError;
use crate::storage::files::{self, FileError};

const FILE_NAME: &str = "analysis.jsonl";
const FORMAT: u32 = 1;

#[derive(PartialEq, Serialize, Deserialize)]
struct Heading {
    format: u32,
    #[serde(flatten)]
    setup: Option<Setup>,
}

/// Reads what has been solved of the games in a results folder.
pub fn load(folder: &Path, setup: Setup) -> Result<Analysis, StorageError> {
    let path = folder.join(FILE_NAME);
    let file = match File::open(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Analysis::default()),
        file => file.map_err(FileError::of("read", &path))?,
    };
    let mut lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
    match lines.next().and_then(|line| serde_json::from_slice::<Heading>(&line).ok()) {
        Some(found) if found == Heading { format: FORMAT, setup: Some(setup) } => {}
        Some(Heading { format, .. }) if format > FORMAT => {
            return Err(Location::line(&path, 1).too_new(format).into());
        }
        _ => return Ok(Analysis::default()),
    }
    let solved = lines.filter_map(|line| serde_json::from_slice::<Solved>(&line).ok());
    Ok(solved.filter(Solved::is_sound).collect())
}

/// Adds solved games to the file, one at a time.
pub struct Appender {
    path: PathBuf,
    file: File,
}

impl Appender {
    /// Writes the file again with only the `known` games, and opens it to add more.
    pub fn open(folder: &Path, setup: Setup, known: &Analysis) -> Result<Self, FileError> {
        let path = folder.join(FILE_NAME);
        files::replace_with(&path, |file| {
            file.write_all(&line(&Heading { format: FORMAT, setup: Some(setup) }))?;
            known.sorted().into_iter().try_for_each(|game| file.write_all(&line(game)))
        })?;
        let file = File::options().append(true).open(&path);
        let file = file.map_err(FileError::of("write", &path))?;
        Ok(Self { path, file })
    }

    pub fn append(&mut self, game: &Solved) -> Result<(), FileError> {
        self.file.write_all(&line(game)).map_err(FileError::of("write", &self.path))
    }
}

fn line(content: &impl Serialize) -> Vec<u8> {
    (serde_json::to_string(content).expect("it is plain data") + "\n").into_bytes()
}
