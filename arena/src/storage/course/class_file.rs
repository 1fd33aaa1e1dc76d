//! `course.json`, the record of a class.

use std::path::Path;

use bytesize::ByteSize;

use crate::domain::bad_input::BadInput;
use crate::domain::course::Class;
use crate::storage::files::{self, FileError};
use crate::storage::input::TextFile;

const FILE_NAME: &str = "course.json";
const FORMAT: u32 = 1;

/// Whether a results folder is a course's.
pub fn exists_in(folder: &Path) -> bool {
    folder.join(FILE_NAME).exists()
}

/// Reads the class in a results folder, if it is a course's.
pub fn read(folder: &Path) -> Result<Option<Class>, BadInput> {
    if !exists_in(folder) {
        return Ok(None);
    }
    TextFile::read_up_to(&folder.join(FILE_NAME), ByteSize::mb(500))?
        .versioned_json(FORMAT)
        .map(Some)
}

/// Writes a class, giving a pseudonym to each submission that lacks one.
pub fn write(class: &mut Class, folder: &Path) -> Result<(), FileError> {
    let path = folder.join(FILE_NAME);
    class.assign_pseudonyms().map_err(FileError::of("write", &path))?;
    class.format = FORMAT;
    let json = serde_json::to_string_pretty(class).expect("a class is plain data");
    files::replace_durably(&path, json + "\n")
}
