//! Reading what users write, and refusing it with the file, the line and the cause.

mod json_file;
mod table;
mod text_file;
mod toml_file;

use std::fmt;
use std::path::{Path, PathBuf};

pub use table::{Row, Table};
pub use text_file::TextFile;

/// Something that the user must correct. It ends the arena with exit status 2.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}{cause}")]
pub struct BadInput {
    place: Place,
    cause: String,
}

impl BadInput {
    /// A mistake on the command line, or one that belongs to no file.
    pub fn new(cause: impl fmt::Display) -> Self {
        Place::default().refuse(cause)
    }

    /// A mistake in a file as a whole.
    pub fn in_file(path: &Path, cause: impl fmt::Display) -> Self {
        Place { file: Some(path.to_owned()), line: None }.refuse(cause)
    }
}

/// Where something was written. The default is the command line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    file: Option<PathBuf>,
    line: Option<usize>,
}

impl Place {
    /// A line of a file, counted from 1.
    pub fn line(path: &Path, line: usize) -> Self {
        Self { file: Some(path.to_owned()), line: Some(line) }
    }

    /// Refuses a file that a later release wrote.
    pub fn too_new(&self, format: u32) -> BadInput {
        self.refuse(format!("format {format} needs a newer arena than this one"))
    }

    /// Refuses what was written here.
    pub fn refuse(&self, cause: impl fmt::Display) -> BadInput {
        BadInput { place: self.clone(), cause: cause.to_string() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display()),
            (Some(file), None) => write!(f, "{}: ", file.display()),
            (None, _) => Ok(()),
        }
    }
}
