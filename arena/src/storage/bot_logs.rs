//! The `logs` folder, which keeps what each bot printed besides its messages.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::{self, FileError};
use crate::domain::text;
use crate::domain::tournament::Bot;

/// Returns a bot's log in a results folder. It is empty if there is none.
pub fn read(folder: &Path, bot: &Bot) -> Vec<u8> {
    fs::read(path(folder, bot)).unwrap_or_default()
}

/// Replaces a bot's log. A bot that has printed nothing gets no file.
pub fn write(folder: &Path, bot: &Bot, log: &str) -> Result<(), FileError> {
    if log.is_empty() { Ok(()) } else { files::replace(&path(folder, bot), log) }
}

fn path(folder: &Path, bot: &Bot) -> PathBuf {
    folder.join("logs").join(format!("{}-{:.8}.log", text::file_name(&bot.name), bot.id))
}
