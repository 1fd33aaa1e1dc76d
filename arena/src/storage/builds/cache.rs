//! The folder that keeps builds and workspaces, each under a digest of all that went into it.

use std::fs::{self, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use super::cached_build::CachedBuild;
use super::entry::{self, Record, RecordedFile};
use super::file_notes::FileNotes;
use super::file_version::Stamp;
use super::snapshot::FolderCopy;
use super::tree;
use super::workspace::Workspace;
use crate::domain::tournament::BotId;
use crate::storage::bots::BotSource;

/// Beyond either limit, the entries that were used longest ago are removed, unless they are in use.
const MAX_ENTRIES: usize = 200;
const MAX_BYTES: u64 = 5_000_000_000;
/// Where the file system cannot lock, an entry counts as in use for this long after a run began.
const LONGEST_RUN: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The builds in one cache.
pub struct BuildCache {
    folder: PathBuf,
    pub notes: FileNotes,
}

impl BuildCache {
    pub fn in_cache(cache: &Path) -> Self {
        let cache = std::path::absolute(cache).unwrap_or(cache.to_owned());
        Self { folder: cache.join("builds"), notes: FileNotes::in_cache(&cache) }
    }

    /// Makes the folder, and checks that builds can be written there.
    pub fn prepare(&mut self) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        self.folder = self.folder.canonicalize()?;
        tempfile::tempfile_in(&self.folder).map(drop)
    }

    /// Returns where the build of a bot with this digest belongs.
    pub fn build_path(&self, digest: BotId, copy: &FolderCopy, is_sandboxed: bool) -> PathBuf {
        let key =
            BotId::of([digest.to_string(), copy.digest().to_string(), is_sandboxed.to_string()]);
        self.folder.join(key.to_string())
    }

    /// Opens the build at `path`, if it is there and whole. `original` is the user's folder.
    pub fn open_build(&self, path: &Path, original: &Path) -> Option<CachedBuild> {
        CachedBuild::open(path, original, &self.notes)
    }

    /// As [`Self::open_build`], and gives the build links to what has appeared beside the bot since.
    pub fn reuse_build(&self, path: &Path, copy: &FolderCopy) -> io::Result<Option<CachedBuild>> {
        let Some(build) = self.open_build(path, &copy.folder) else { return Ok(None) };
        tree::add_links(copy, &build.folder)?;
        Ok(Some(build))
    }

    /// Opens the workspace of a folder, a build command and an environment.
    pub fn workspace(&self, source: &BotSource, is_sandboxed: bool) -> io::Result<Workspace> {
        let key = BotId::of([format!("{:?}", (&source.run.folder, &source.build, is_sandboxed))]);
        Workspace::open(self.folder.join(format!("workspace-{key}")), &source.run.folder)
    }

    /// Keeps what a workspace holds as the build at `path`. It appears there whole or not at all.
    pub fn store(
        &self,
        workspace: &Workspace,
        path: &Path,
        copy: &FolderCopy,
    ) -> io::Result<CachedBuild> {
        let draft = tempfile::Builder::new().prefix("draft-").tempdir_in(&self.folder)?;
        let lock = entry::open_lock(draft.path())?;
        lock.lock_shared().ok();
        let bot_folder = tree::bot_folder(draft.path(), &copy.folder);
        tree::copy_folder(&workspace.folder, &bot_folder)?;
        record_of(&bot_folder, &workspace.record).write(draft.path())?;

        // Anything that is there already is a damaged build.
        fs::remove_dir_all(path).ok();
        fs::rename(draft.path(), path)?;
        self.reuse_build(path, copy)?.ok_or_else(|| io::Error::other("the new build is gone"))
    }

    /// Brings the cache within its limits.
    pub fn remove_old_entries(&self) {
        self.remove_beyond(MAX_ENTRIES, MAX_BYTES);
        self.notes.remove_obsolete();
    }

    pub(super) fn remove_beyond(&self, max_entries: usize, max_bytes: u64) {
        let mut entries: Vec<(SystemTime, PathBuf)> = Vec::new();
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if let Ok((_, last_used)) = entry::peek_at_lock(&entry.path()) {
                entries.push((last_used, entry.path()));
            }
        }
        entries.sort();
        let mut bytes = 0;
        for (newer_entries, (_, entry)) in entries.iter().rev().enumerate() {
            let record = Record::read(entry);
            bytes += record.as_ref().map_or(0, |record| record.bytes);
            if record.is_none() || newer_entries >= max_entries || bytes > max_bytes {
                remove_unless_in_use(entry);
            }
        }
    }
}

fn remove_unless_in_use(entry: &Path) {
    let Ok((lock, last_used)) = entry::peek_at_lock(entry) else { return };
    let is_free = match lock.try_lock() {
        Ok(()) => true,
        Err(TryLockError::WouldBlock) => false,
        Err(TryLockError::Error(_)) => last_used.elapsed().is_ok_and(|idle| idle > LONGEST_RUN),
    };
    if is_free {
        Record::remove(entry);
        fs::remove_dir_all(entry).ok();
    }
}

/// Lists the files of a new build, so that what a bot writes there later can be told from them.
fn record_of(bot_folder: &Path, workspace: &Record) -> Record {
    let mut record = Record::default();
    for entry in WalkDir::new(bot_folder).into_iter().flatten() {
        let Ok(relative) = entry.path().strip_prefix(bot_folder) else { continue };
        let Some(stamp) = Stamp::read(entry.path()) else { continue };
        if entry.file_type().is_file() && relative.to_str().is_some() {
            let original = workspace.files.get(relative).and_then(|file| file.original);
            record.files.insert(relative.to_owned(), RecordedFile { stamp, original });
            record.bytes += stamp.size;
        }
    }
    record
}
