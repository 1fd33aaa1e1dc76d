//! `study.json`: the parts of a study of the first player's advantage, and its exact values.

use std::path::Path;

use super::files::{self, FileError};
use super::input::TextFile;
use crate::domain::bad_input::BadInput;
use crate::domain::study::Study;

pub const FILE_NAME: &str = "study.json";
const FORMAT: u32 = 1;

/// Reads and validates the study in a folder, if it holds one.
pub fn read(folder: &Path) -> Result<Option<Study>, BadInput> {
    let path = folder.join(FILE_NAME);
    if !path.exists() {
        return Ok(None);
    }
    let study: Study = TextFile::read(&path)?.versioned_json(FORMAT)?;
    study.check().map_err(|cause| BadInput::in_file(&path, cause))?;
    Ok(Some(study))
}

/// Writes a study in the current format.
pub fn write(study: &mut Study, folder: &Path) -> Result<(), FileError> {
    study.format = FORMAT;
    let json = serde_json::to_string_pretty(study).expect("a study is plain data");
    files::replace(&folder.join(FILE_NAME), json + "\n")
}
