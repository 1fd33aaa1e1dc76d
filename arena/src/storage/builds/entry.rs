//! An entry of the build cache: a folder with a lock, an index, and a copy of a bot.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::file_version::SizeAndTime;
use crate::domain::tournament::Digest;

const LOCK: &str = "lock";
const INDEX: &str = "index.json";
const FORMAT: u32 = 1;

/// What a finished build holds. It is written last, so an entry without one is not finished.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Index {
    format: u32,
    pub bytes: u64,
    /// By their paths within the bot's folder.
    pub files: HashMap<PathBuf, IndexedFile>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct IndexedFile {
    /// As it was when the build ended.
    pub size_and_time: SizeAndTime,
    /// The digest and the mode of the user's file of this name, if there was one.
    pub original: Option<(Digest, u32)>,
    /// Whether a build command wrote it.
    pub is_product: bool,
}

impl Index {
    /// An index that is damaged or in another format is as if it were missing.
    pub fn read(entry: &Path) -> Option<Self> {
        let index: Self = serde_json::from_slice(&fs::read(entry.join(INDEX)).ok()?).ok()?;
        (index.format == FORMAT).then_some(index)
    }

    pub fn write(&mut self, entry: &Path) -> io::Result<()> {
        self.format = FORMAT;
        fs::write(entry.join(INDEX), serde_json::to_vec(self)?)
    }

    pub fn remove(entry: &Path) {
        fs::remove_file(entry.join(INDEX)).ok();
    }
}

/// Opens an entry's lock file, and records that the entry is used now. Whoever uses an entry takes
/// a shared lock on this file, and an entry is removed only under an exclusive one.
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
