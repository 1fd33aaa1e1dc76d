//! What the cache remembers about files in users' folders: which ones are output, and the digests
//! of large ones.
//!
//! Each note is a small file of its own, so arenas that run at once need no lock. A note that is
//! lost costs a file being read again or a bot's games being played again, never a wrong result.
//! So failures to write one are ignored.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::file_version::{FileVersion, Stamp, content_digest};
use crate::domain::tournament::BotId;
use crate::storage::files;

const FORMAT: u32 = 1;

/// A file above this size is neither copied nor read again while its stamp stays the same.
pub(super) const LARGE_FILE: u64 = 50_000_000;

/// The notes in one cache.
#[derive(Clone, Debug)]
pub struct FileNotes {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
struct Note {
    format: u32,
    path: PathBuf,
    fact: Fact,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Fact {
    Output(Output),
    Large { stamp: Stamp, digest: BotId },
}

/// A file that a bot, its build or the arena writes, and that therefore does not change the bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Output {
    /// The file's digest while it still counted as part of the bot, if it ever did. The bot's
    /// digest goes on using this, so that finding an output does not make a new bot.
    pub counted_as: Option<BotId>,
}

impl FileNotes {
    pub fn in_cache(cache: &Path) -> Self {
        Self { folder: cache.join("file-notes") }
    }

    /// Remembers that a file is output and not part of any bot. `path` is absolute.
    pub fn mark_as_output(&self, path: &Path) {
        self.mark_as_former_input(path, None);
    }

    /// As [`Self::mark_as_output`], for a file that a bot's digest may already cover.
    pub(super) fn mark_as_former_input(&self, path: &Path, counted_as: Option<BotId>) {
        if self.output(path).is_none() {
            self.write(path, Fact::Output(Output { counted_as }));
        }
    }

    /// Returns what is known of a file, if it is output.
    pub(super) fn output(&self, path: &Path) -> Option<Output> {
        match read_note(&self.note_path(path))?.fact {
            Fact::Output(output) => Some(output),
            Fact::Large { .. } => None,
        }
    }

    /// Reads a file's stamp and digest.
    pub(super) fn version_of(&self, path: &Path) -> io::Result<FileVersion> {
        let metadata = fs::metadata(path)?;
        let stamp = Stamp::of(&metadata);
        let digest = if stamp.size > LARGE_FILE {
            self.large_digest(path, stamp)?
        } else {
            content_digest(path, stamp.size)?
        };
        Ok(FileVersion { path: path.to_owned(), stamp, mode: metadata.mode() & 0o777, digest })
    }

    fn large_digest(&self, path: &Path, stamp: Stamp) -> io::Result<BotId> {
        if let Some(note) = read_note(&self.note_path(path))
            && let Fact::Large { stamp: noted, digest } = note.fact
            && noted == stamp
        {
            return Ok(digest);
        }
        let digest = content_digest(path, stamp.size)?;
        self.write(path, Fact::Large { stamp, digest });
        Ok(digest)
    }

    /// Removes the notes on files that no longer exist.
    pub(super) fn remove_obsolete(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if read_note(&entry.path()).is_some_and(|note| !note.path.exists()) {
                fs::remove_file(entry.path()).ok();
            }
        }
    }

    fn write(&self, path: &Path, fact: Fact) {
        let note = Note { format: FORMAT, path: path.to_owned(), fact };
        if let Ok(json) = serde_json::to_vec(&note) {
            files::replace(&self.note_path(path), json).ok();
        }
    }

    fn note_path(&self, path: &Path) -> PathBuf {
        self.folder.join(format!("{}.json", BotId::of([path.as_os_str().as_encoded_bytes()])))
    }
}

fn read_note(path: &Path) -> Option<Note> {
    let note: Note = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    (note.format == FORMAT).then_some(note)
}
