//! The folder in which a bot's build command runs.
//!
//! It is kept from one build of a bot to the next, and only the files that have changed are copied
//! into it. So `make` and `cargo` do as little work as they would in the user's own folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::entry::{self, Record, RecordedFile};
use super::file_version::{FileVersion, Stamp};
use super::snapshot::FolderCopy;
use super::tree;

/// A copy of a bot's folder that this arena alone may change, until it is dropped.
pub struct Workspace {
    entry: PathBuf,
    /// The copy of the bot's folder.
    pub folder: PathBuf,
    pub(super) record: Record,
    _lock: File,
}

impl Workspace {
    /// Waits until no other arena builds here.
    pub(super) fn open(entry: PathBuf, original: &Path) -> io::Result<Self> {
        fs::create_dir_all(&entry)?;
        let lock = entry::open_lock(&entry)?;
        // Some network file systems cannot lock.
        lock.lock().ok();
        let record = Record::read(&entry).unwrap_or_default();
        Ok(Self { folder: tree::bot_folder(&entry, original), entry, record, _lock: lock })
    }

    /// Makes the workspace hold the files of `copy`. With `keep_products`, what earlier builds made
    /// stays. That is unsafe after an untrusted build, which could have left links to anywhere.
    pub fn update(&mut self, copy: &FolderCopy, keep_products: bool) -> io::Result<()> {
        Record::remove(&self.entry);
        if !keep_products || !self.can_be_updated(copy) {
            fs::remove_dir_all(self.entry.join("tree")).ok();
            self.record = Record::default();
        }
        fs::create_dir_all(&self.folder)?;
        for subfolder in &copy.subfolders {
            fs::create_dir_all(self.folder.join(copy.relative(subfolder)))?;
        }
        self.copy_changed_files(copy)?;
        for (link, target) in &copy.symlinks {
            let link = self.folder.join(copy.relative(link));
            fs::remove_file(&link).ok();
            tree::add_link(target, &link)?;
        }
        tree::add_links(copy, &self.folder)
    }

    /// Keeps the workspace for the next build. Otherwise the cache removes it.
    pub fn save(&mut self) -> io::Result<()> {
        self.record.bytes = tree::size_of(&self.folder);
        self.record.write(&self.entry)
    }

    /// Whether copying the changed files is enough. It is not if a file has been removed, since its
    /// products would stay, or if the user and the build have both changed one.
    fn can_be_updated(&self, copy: &FolderCopy) -> bool {
        let mut known_files = 0;
        for file in &copy.files {
            let relative = copy.relative(&file.path);
            let stamp = Stamp::read(&self.folder.join(relative));
            let is_safe = match self.record.files.get(relative) {
                Some(recorded) => {
                    known_files += 1;
                    stamp == Some(recorded.stamp) || stamp.is_some() && is_same(recorded, file)
                }
                None => stamp.is_none(),
            };
            if !is_safe {
                return false;
            }
        }
        known_files > 0 && known_files == self.record.files.len()
    }

    /// The copies get times in the reverse order of the originals'. A program that the user has
    /// compiled by hand then looks older than its sources, and is built again.
    fn copy_changed_files(&mut self, copy: &FolderCopy) -> io::Result<()> {
        let is_current = |file: &FileVersion| {
            let recorded = self.record.files.get(copy.relative(&file.path));
            recorded.is_some_and(|recorded| is_same(recorded, file))
        };
        let mut changed: Vec<&FileVersion> =
            copy.files.iter().filter(|file| !is_current(file)).collect();
        changed.sort_by_key(|file| file.stamp.modified);

        let mut modified = SystemTime::now();
        for file in changed {
            let relative = copy.relative(&file.path);
            let stamp = copy_file(file, &self.folder.join(relative), modified)?;
            let original = Some((file.digest, file.mode));
            self.record.files.insert(relative.to_owned(), RecordedFile { stamp, original });
            modified -= Duration::from_micros(1);
        }
        Ok(())
    }
}

fn is_same(recorded: &RecordedFile, file: &FileVersion) -> bool {
    recorded.original == Some((file.digest, file.mode))
}

/// Copies a file that must still be as the snapshot saw it, and returns the stamp of the copy.
fn copy_file(file: &FileVersion, destination: &Path, modified: SystemTime) -> io::Result<Stamp> {
    fs::remove_file(destination).ok();
    fs::copy(&file.path, destination)?;
    if Stamp::read(&file.path) != Some(file.stamp) {
        let path = file.path.display();
        return Err(io::Error::other(format!("{path} changed while it was being copied")));
    }
    let copy = File::open(destination)?;
    copy.set_modified(modified)?;
    Ok(Stamp::of(&copy.metadata()?))
}
