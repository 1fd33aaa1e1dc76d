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

use super::file_version::{FileVersion, SizeAndTime, content_digest, has_prefix};
use crate::domain::tournament::Digest;
use crate::storage::files;

const FORMAT: u32 = 1;

/// A file above this size is neither copied, nor read again while its size and time stay the same.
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
    /// The arena's own output was sent to it.
    Redirection,
    /// A change to it has stopped a run.
    StoppedARun,
    Large(SizeAndTime, Digest),
}

/// A file that a bot, its build or the arena writes, and that therefore does not change the bot.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Output {
    /// The file's digest while it still counted as part of the bot, if it ever did. The bot's
    /// digest goes on using this, so that finding an output does not make a new bot.
    pub counted_as: Option<Digest>,
    /// The size and the digest that the last run left it with. There are none during a run.
    left_as: Option<(u64, Digest)>,
}

impl FileNotes {
    pub fn in_cache(cache: &Path) -> Self {
        Self { folder: cache.join("file-notes") }
    }

    /// Remembers that the arena's own output goes to a file. `path` is absolute, here and below.
    pub fn mark_as_redirection(&self, path: &Path) {
        self.write(path, Fact::Redirection);
    }

    /// Remembers that a bot is writing a file, unless that is known. See [`Output::counted_as`].
    pub(super) fn mark_as_output(&self, path: &Path, counted_as: Option<Digest>) {
        if self.output(path).is_none() {
            self.write(path, Fact::Output(Output { counted_as, left_as: None }));
        }
    }

    /// Returns what is known of a file, if it is output.
    pub(super) fn output(&self, path: &Path) -> Option<Output> {
        match self.fact(path)? {
            Fact::Output(output) => Some(output),
            Fact::Redirection => Some(Output::default()),
            Fact::StoppedARun | Fact::Large(..) => None,
        }
    }

    /// Makes an output count as part of its bot again if somebody has replaced it since the last
    /// run, as when a learning bot is given new weights. Adding to it or emptying it is not that.
    pub(super) fn forget_output_if_replaced(&self, path: &Path) {
        if let Some(Output { left_as: Some((size, digest)), .. }) = self.output(path)
            && SizeAndTime::read(path).is_some_and(|now| now.size > 0)
            && !has_prefix(path, size, digest)
        {
            fs::remove_file(self.note_path(path)).ok();
        }
    }

    /// Notes that a run may change an output from now on.
    pub(super) fn begin_writing(&self, path: &Path) {
        if let Some(Fact::Output(output)) = self.fact(path) {
            self.write(path, Fact::Output(Output { left_as: None, ..output }));
        }
    }

    /// Notes what a run has left in an output.
    pub(super) fn end_writing(&self, path: &Path) {
        if let Some(Fact::Output(output)) = self.fact(path)
            && let Some(SizeAndTime { size, .. }) = SizeAndTime::read(path)
            && let Ok(digest) = content_digest(path, size)
        {
            self.write(path, Fact::Output(Output { left_as: Some((size, digest)), ..output }));
        }
    }

    pub(super) fn mark_as_having_stopped_a_run(&self, path: &Path) {
        self.write(path, Fact::StoppedARun);
    }

    /// Returns whether a change to this file has stopped a run, and forgets that it has.
    pub(super) fn take_stopped_a_run(&self, path: &Path) -> bool {
        matches!(self.fact(path), Some(Fact::StoppedARun))
            && fs::remove_file(self.note_path(path)).is_ok()
    }

    /// Reads a file, or what is noted of a large one.
    pub(super) fn version_of(&self, path: &Path) -> io::Result<FileVersion> {
        let metadata = fs::metadata(path)?;
        let size_and_time = SizeAndTime::of(&metadata);
        let digest = if size_and_time.size > LARGE_FILE {
            self.large_digest(path, size_and_time)?
        } else {
            content_digest(path, size_and_time.size)?
        };
        Ok(FileVersion {
            path: path.to_owned(),
            size_and_time,
            mode: metadata.mode() & 0o777,
            digest,
        })
    }

    fn large_digest(&self, path: &Path, now: SizeAndTime) -> io::Result<Digest> {
        let fact = self.fact(path);
        if let Some(Fact::Large(noted, digest)) = fact
            && noted == now
        {
            return Ok(digest);
        }
        let digest = content_digest(path, now.size)?;
        if matches!(fact, None | Some(Fact::Large(..))) {
            self.write(path, Fact::Large(now, digest));
        }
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

    fn fact(&self, path: &Path) -> Option<Fact> {
        Some(read_note(&self.note_path(path))?.fact)
    }

    fn write(&self, path: &Path, fact: Fact) {
        let note = Note { format: FORMAT, path: path.to_owned(), fact };
        if let Ok(json) = serde_json::to_vec(&note) {
            files::replace(&self.note_path(path), json).ok();
        }
    }

    fn note_path(&self, path: &Path) -> PathBuf {
        self.folder.join(format!("{}.json", Digest::of([path.as_os_str().as_encoded_bytes()])))
    }
}

fn read_note(path: &Path) -> Option<Note> {
    let note: Note = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    (note.format == FORMAT).then_some(note)
}
