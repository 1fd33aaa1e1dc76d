//! One file's content at one moment.

use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::domain::tournament::Digest;
use crate::storage::bots::source_files;

/// What tells cheaply that a file may have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SizeAndTime {
    pub size: u64,
    /// The time of its last modification, in seconds and nanoseconds.
    pub modified: (i64, i64),
}

impl SizeAndTime {
    pub fn of(metadata: &Metadata) -> Self {
        Self { size: metadata.len(), modified: (metadata.mtime(), metadata.mtime_nsec()) }
    }

    /// Returns those of the file that a path leads to, or `None` if there is no such file.
    pub fn read(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }
}

/// A file as it was when it was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileVersion {
    /// Absolute.
    pub path: PathBuf,
    pub size_and_time: SizeAndTime,
    /// Its permission bits.
    pub mode: u32,
    pub digest: Digest,
}

/// Returns the digest of a file's first `size` bytes.
pub fn content_digest(path: &Path, size: u64) -> io::Result<Digest> {
    let blocks = source_files::block_digests(path, size)?;
    Ok(Digest::of(blocks.iter().map(|block| block.0.to_le_bytes())))
}

/// Whether a file still begins with the `size` bytes that had this digest.
pub fn has_prefix(path: &Path, size: u64, digest: Digest) -> bool {
    content_digest(path, size).is_ok_and(|found| found == digest)
}

/// Whether a file is a compiler's output: ELF, Mach-O, a Java class, or a static library.
pub fn is_compiled(path: &Path) -> bool {
    const SIGNATURES: [&[u8; 4]; 4] =
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"!<ar"];
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && SIGNATURES.contains(&&start)
}
