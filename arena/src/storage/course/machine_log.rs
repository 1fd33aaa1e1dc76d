//! `machines.txt`: the machines and compilers that a course has been marked with.

use std::fs;
use std::path::Path;

use crate::storage::files::{self, FileError};

const FILE_NAME: &str = "machines.txt";

/// Adds a description under the time `when`, unless the same one is there already.
pub fn add(folder: &Path, when: &str, description: &str) -> Result<(), FileError> {
    append(folder, &format!("From {when}"), description.trim_end())
}

/// Adds every description of the folder `source`.
pub fn add_all_of(source: &Path, folder: &Path) -> Result<(), FileError> {
    for entry in read(source).split("\n\n") {
        if let Some((heading, description)) = entry.split_once('\n') {
            append(folder, heading, description)?;
        }
    }
    Ok(())
}

fn read(folder: &Path) -> String {
    fs::read_to_string(folder.join(FILE_NAME)).unwrap_or_default()
}

fn append(folder: &Path, heading: &str, description: &str) -> Result<(), FileError> {
    let log = read(folder);
    if log.contains(&format!("\n{description}\n\n")) {
        return Ok(());
    }
    files::replace(&folder.join(FILE_NAME), format!("{log}{heading}\n{description}\n\n"))
}
