//! A finished build, which plays.
//!
//! Outside a sandbox nothing stops a bot from writing to its own folder. What it writes is moved to
//! the user's folder, where its author expects it, and a link takes its place.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::entry::{self, Record};
use super::file_notes::FileNotes;
use super::file_version::Stamp;
use super::listing::{self, Kind, RunFiles};
use super::tree;
use crate::storage::files;

/// A build in use. The cache does not remove it until this is dropped.
pub struct CachedBuild {
    entry: PathBuf,
    /// The bot's folder within the build.
    pub folder: PathBuf,
    /// The user's folder that it was made from.
    original: PathBuf,
    record: Record,
    notes: FileNotes,
    lock: File,
}

impl CachedBuild {
    /// Opens the build of the folder `original` in a cache entry, unless it is missing or damaged.
    pub(super) fn open(entry: &Path, original: &Path, notes: &FileNotes) -> Option<Self> {
        let lock = entry::open_lock(entry).ok()?;
        // Some network file systems cannot lock.
        lock.lock_shared().ok();
        let build = Self {
            record: Record::read(entry)?,
            folder: tree::bot_folder(entry, original),
            entry: entry.to_owned(),
            original: original.to_owned(),
            notes: notes.clone(),
            lock,
        };
        // A run that was killed has left its output here.
        build.move_outputs_if_alone();
        build.lock.lock_shared().ok();
        let is_whole = build.record.files.keys().all(|file| build.folder.join(file).exists());
        is_whole.then_some(build)
    }

    /// Returns the build's folder in the cache, by which it can be opened again.
    pub fn path(&self) -> &Path {
        &self.entry
    }

    /// This gives up the shared lock.
    fn move_outputs_if_alone(&self) {
        self.lock.unlock().ok();
        if matches!(self.lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return;
        }
        for file in self.written_files() {
            // A file that cannot be moved stays here, and the next run tries again.
            self.move_output(&file).ok();
        }
    }

    /// Returns the files that are new or changed since the build, by their paths within the folder.
    fn written_files(&self) -> Vec<PathBuf> {
        let is_tools_own = |path: &Path| {
            matches!(
                listing::kind_of(path, &RunFiles::default()),
                Kind::Bytecode | Kind::BuildOutput
            )
        };
        let entries = WalkDir::new(&self.folder).min_depth(1).into_iter();
        let entries = entries.filter_entry(|entry| !is_tools_own(entry.path())).flatten();
        let mut written = Vec::new();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let Ok(relative) = entry.path().strip_prefix(&self.folder) else { continue };
            let recorded = self.record.files.get(relative).map(|file| file.stamp);
            if relative.to_str().is_some() && recorded != Stamp::read(entry.path()) {
                written.push(relative.to_owned());
            }
        }
        written
    }

    /// A user's file that has changed since the build is never overwritten.
    fn move_output(&self, relative: &Path) -> io::Result<()> {
        let written = self.folder.join(relative);
        let destination = self.original.join(relative);
        let recorded = self.record.files.get(relative);
        let copied_digest = recorded.and_then(|file| file.original).map(|(digest, _)| digest);
        let present_digest = self.notes.version_of(&destination).ok().map(|file| file.digest);
        let is_replaceable = present_digest.is_none()
            || present_digest == copied_digest
            || self.notes.output(&destination).is_some();
        if !is_replaceable || !self.original.is_dir() {
            // Without the file the build is not whole, so it will be made again.
            return fs::remove_file(&written);
        }
        fs::create_dir_all(files::folder_of(&destination))?;
        fs::copy(&written, &destination)?;
        self.notes.mark_as_former_input(&destination, present_digest);
        fs::remove_file(&written)?;
        tree::add_link(&destination, &written)
    }
}

impl Drop for CachedBuild {
    fn drop(&mut self) {
        self.move_outputs_if_alone();
    }
}
