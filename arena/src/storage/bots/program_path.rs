//! Finds the file that a command runs.

use std::path::PathBuf;

use crate::domain::tournament::Command;

/// Returns the file that the first word names: a path from the bot's folder, which need not exist,
/// or else a program on the bot's `PATH`.
pub fn find_program(command: &Command) -> Option<PathBuf> {
    let word = command.words.first()?;
    if word.contains('/') {
        return Some(command.folder.join(word));
    }
    let path = command.env.get("PATH").map(Into::into).or_else(|| std::env::var_os("PATH"));
    which::which_in(word, path, &command.folder).ok()
}
