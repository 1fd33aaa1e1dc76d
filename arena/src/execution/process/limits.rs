//! The limits on one program with all its processes. Only the one on memory is a setting.

use std::fmt;

use bytesize::ByteSize;

use crate::domain::tournament::Memory;

pub(super) const MAX_PROCESSES: usize = 64;
pub(super) const MAX_THREADS: usize = 512;
/// The size of all files in a scratch folder together, and of any one file that a sandboxed
/// program writes.
pub(super) const MAX_SCRATCH_BYTES: u64 = 64_000_000;
/// A folder counts as a file.
pub(super) const MAX_SCRATCH_FILES: usize = 1_000;

/// A limit that a program has passed. It displays as a sentence for the program's author.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitExceeded {
    Memory { used: u64, limit: Memory },
    Scratch,
    Processes,
}

impl fmt::Display for LimitExceeded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = |bytes| ByteSize(bytes).display().si();
        match *self {
            Self::Memory { used, limit } => {
                write!(f, "It used {} of memory, and the limit is {limit}.", size(used))
            }
            Self::Scratch => write!(
                f,
                "Its scratch folder passed the limit of {} or {MAX_SCRATCH_FILES} files.",
                size(MAX_SCRATCH_BYTES)
            ),
            Self::Processes => {
                write!(f, "It ran more than {MAX_PROCESSES} processes or {MAX_THREADS} threads.")
            }
        }
    }
}
