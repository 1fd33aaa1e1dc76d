//! One file's content at one moment.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::domain::tournament::BotId;
use crate::storage::bots::source_files;

/// What tells cheaply that a file may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// The time of its last modification, in seconds and nanoseconds.
    pub modified: (i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        Self { size: metadata.len(), modified: (metadata.mtime(), metadata.mtime_nsec()) }
    }

    /// Returns the stamp of the file that a path leads to, or `None` if there is no such file.
    pub fn read(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }
}

/// A file as it was when a snapshot was taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileVersion {
    /// Absolute.
    pub path: PathBuf,
    pub stamp: Stamp,
    /// Its permission bits.
    pub mode: u32,
    pub digest: BotId,
}

impl FileVersion {
    /// Whether the file still begins with all that it held then.
    pub fn is_still_its_start(&self) -> bool {
        content_digest(&self.path, self.stamp.size).is_ok_and(|digest| digest == self.digest)
    }
}

/// Returns the digest of a file's first `size` bytes.
pub fn content_digest(path: &Path, size: u64) -> io::Result<BotId> {
    let blocks = source_files::block_digests(path, size)?;
    Ok(BotId::of(blocks.iter().map(|block| block.0.to_le_bytes())))
}
