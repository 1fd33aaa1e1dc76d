//! Reads a journal line by line, past what a crash can leave behind.
//!
//! A kill can cut the last line short. A power cut can also leave zero bytes where lines were not
//! yet on disk. Such lines are skipped, and their games are played again. Any other damage is
//! refused, since it could hide a result.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use walkdir::WalkDir;

use super::format::{FILE_NAME, FORMAT};
use crate::domain::bad_input::{BadInput, Location};
use crate::domain::games::Header;
use crate::storage::StorageError;
use crate::storage::files::FileError;

const MAX_LINE: u64 = 64_000_000;

pub(super) struct Reader {
    path: PathBuf,
    file: BufReader<File>,
    line: Vec<u8>,
    number: usize,
    /// Where the current line begins.
    pub offset: u64,
    /// How many lines a crash has damaged_lines, so far.
    pub damaged_lines: usize,
}

/// A results folder within the folder that lacks this journal.
fn nearby(missing: &Path) -> Option<PathBuf> {
    let within = WalkDir::new(missing.parent()?).min_depth(2).max_depth(3).into_iter().take(1_000);
    let journal = within.flatten().find(|entry| entry.file_name() == FILE_NAME)?;
    journal.path().parent().map(Path::to_owned)
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self, StorageError> {
        let missing = |error| {
            let hint = nearby(path).map_or("Is this a results folder?".to_owned(), |folder| {
                format!("Name one results folder, such as {}.", folder.display())
            });
            BadInput::in_file(path, format!("cannot be read: {error}. {hint}"))
        };
        let file = BufReader::new(File::open(path).map_err(missing)?);
        Ok(Self {
            path: path.to_owned(),
            file,
            line: Vec::new(),
            number: 0,
            offset: 0,
            damaged_lines: 0,
        })
    }

    /// Moves to the next sound line. At the end, `offset` is where the next line belongs.
    pub fn advance(&mut self) -> Result<bool, StorageError> {
        loop {
            self.offset += self.line.len() as u64;
            self.number += 1;
            self.line.clear();
            let read = self.file.by_ref().take(MAX_LINE).read_until(b'\n', &mut self.line);
            if read.map_err(FileError::of("read", &self.path))? as u64 == MAX_LINE {
                return Err(self.refuse("the line is over the limit of 64 MB").into());
            }
            let is_cut_short = !self.line.ends_with(b"\n") && self.parse::<IgnoredAny>().is_err();
            if self.line.is_empty() || is_cut_short && self.could_be_ours() {
                self.damaged_lines += usize::from(!self.line.is_empty());
                self.line.clear();
                return Ok(false);
            }
            if self.number > 1 && self.line.contains(&0) {
                self.damaged_lines += 1;
            } else if !self.text().is_empty() {
                return Ok(true);
            }
        }
    }

    /// Whether an unfinished line may be one that the arena was writing, not somebody's file.
    fn could_be_ours(&self) -> bool {
        self.number > 1
            || self.line.iter().zip(br#"{"format""#).all(|(found, wanted)| found == wanted)
    }

    /// Moves to the line that begins at `offset`.
    pub fn jump_to(&mut self, offset: u64) -> Result<bool, StorageError> {
        self.file.seek(SeekFrom::Start(offset)).map_err(FileError::of("read", &self.path))?;
        self.line.clear();
        self.offset = offset;
        self.advance()
    }

    pub fn text(&self) -> &[u8] {
        self.line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.line).trim_ascii()
    }

    pub fn is_header(&self) -> bool {
        let after_brace = self.text().get(1..).unwrap_or_default();
        self.offset == 0 || after_brace.trim_ascii_start().starts_with(br#""format""#)
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, BadInput> {
        serde_json::from_slice(self.text()).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column", " at column");
            self.refuse(format!("this is not a line of a journal: {cause}"))
        })
    }

    pub fn refuse(&self, cause: impl std::fmt::Display) -> BadInput {
        Location::line(&self.path, self.number).refuse(cause)
    }

    /// Reads to the end, and returns every header.
    pub fn headers(&mut self) -> Result<Vec<Header>, StorageError> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let mut headers = Vec::new();
        while self.advance()? {
            if self.is_header() {
                let Version { format } = self.parse()?;
                if format != FORMAT {
                    return Err(Location::line(&self.path, self.number).too_new(format).into());
                }
                let header: Header = self.parse()?;
                header.tournament.check().map_err(|cause| self.refuse(cause))?;
                headers.push(header);
            }
        }
        Ok(headers)
    }
}
