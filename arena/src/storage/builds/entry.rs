//! An entry of the build cache: a folder with a lock, a record, and a copy of a bot.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::file_version::Stamp;
use crate::domain::tournament::BotId;

const LOCK: &str = "lock";
const RECORD: &str = "entry.json";
const FORMAT: u32 = 1;

/// What a complete entry holds. One in any other format is made again.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Record {
    format: u32,
    pub bytes: u64,
    /// By their paths within the bot's folder.
    pub files: BTreeMap<PathBuf, RecordedFile>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RecordedFile {
    /// The stamp of the copy when it was made.
    pub stamp: Stamp,
    /// The digest and the mode of the user's file, unless the build made this one.
    pub original: Option<(BotId, u32)>,
}

impl Record {
    pub fn read(entry: &Path) -> Option<Self> {
        let record: Self = serde_json::from_slice(&fs::read(entry.join(RECORD)).ok()?).ok()?;
        (record.format == FORMAT).then_some(record)
    }

    /// A record that a crash cuts short cannot be read, which is as if it were missing.
    pub fn write(&mut self, entry: &Path) -> io::Result<()> {
        self.format = FORMAT;
        fs::write(entry.join(RECORD), serde_json::to_vec(self)?)
    }

    pub fn remove(entry: &Path) {
        fs::remove_file(entry.join(RECORD)).ok();
    }
}

/// Opens an entry's lock file, and records that the entry is used now. Whoever uses an entry locks
/// this file, and an entry is removed only under an exclusive lock.
pub(super) fn open_lock(entry: &Path) -> io::Result<File> {
    let lock = File::options().read(true).append(true).create(true).open(entry.join(LOCK))?;
    lock.set_modified(SystemTime::now())?;
    Ok(lock)
}

/// Returns an entry's lock file and when the entry was last used, without counting this as a use.
pub(super) fn peek_at_lock(entry: &Path) -> io::Result<(File, SystemTime)> {
    let lock = File::options().read(true).append(true).open(entry.join(LOCK))?;
    let last_used = lock.metadata()?.modified()?;
    Ok((lock, last_used))
}
