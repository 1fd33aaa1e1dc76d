//! `submissions/`: every submission that a course has been given, as a zip of its unpacked files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::download::SubmittedFiles;
use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::storage::files::{self, FileError};

const FOLDER: &str = "submissions";
const DRAFT_PREFIX: &str = ".tmp-drafts";
/// How much of the hash is in a file's name.
const HASH_LENGTH: usize = 16;

/// The submissions of one course's folder. New ones stay only if they are committed.
pub struct SubmissionStore {
    folder: PathBuf,
    /// By the start of the hash.
    paths: HashMap<String, PathBuf>,
    uncommitted: Option<TempDir>,
}

impl SubmissionStore {
    pub fn open(course_folder: &Path) -> Self {
        let folder = course_folder.join(FOLDER);
        let mut paths = HashMap::new();
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some((_, hash)) = name.strip_suffix(".zip").and_then(|it| it.rsplit_once('-')) {
                paths.insert(hash.to_owned(), entry.path());
            }
        }
        Self { folder, paths, uncommitted: None }
    }

    /// Adds files with this `hash`, unless they are here already. `name` is for people to read.
    pub fn add(&mut self, name: &str, hash: &str, files: &SubmittedFiles) -> Result<(), FileError> {
        let key = key(hash);
        if self.paths.contains_key(key) {
            return Ok(());
        }
        let drafts = match self.uncommitted.take() {
            Some(drafts) => drafts,
            None => self.new_draft_folder().map_err(FileError::of("write", &self.folder))?,
        };
        let path = drafts.path().join(format!("{}-{key}.zip", text::file_name(name)));
        self.uncommitted = Some(drafts);
        files.save(&path)?;
        self.paths.insert(key.to_owned(), path);
        Ok(())
    }

    /// Only the run that holds the course's lock adds files, so other drafts are a killed run's.
    fn new_draft_folder(&self) -> io::Result<TempDir> {
        fs::create_dir_all(&self.folder)?;
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
        tempfile::Builder::new().prefix(DRAFT_PREFIX).tempdir_in(&self.folder)
    }

    /// Returns the files with this hash, if they are here.
    pub fn load(&self, hash: &str) -> Result<Option<SubmittedFiles>, BadInput> {
        let Some(path) = self.paths.get(key(hash)) else { return Ok(None) };
        let files = SubmittedFiles::load(path, hash).map_err(|error| {
            BadInput::in_file(
                path,
                format!("is damaged: {error}. Remove it, and name its download."),
            )
        })?;
        Ok(Some(files))
    }

    /// Makes what has been added permanent.
    pub fn commit(self) -> Result<(), FileError> {
        for path in self.paths.values().filter(|path| path.parent() != Some(&self.folder)) {
            let permanent = self.folder.join(path.file_name().unwrap_or_default());
            fs::rename(path, &permanent).map_err(FileError::of("write", &permanent))?;
        }
        Ok(())
    }

    /// Copies every submission that another course's folder lacks into it.
    pub fn copy_to(&self, course_folder: &Path) -> Result<(), FileError> {
        let other = Self::open(course_folder);
        for (_, path) in self.paths.iter().filter(|(key, _)| !other.paths.contains_key(*key)) {
            let content = fs::read(path).map_err(FileError::of("read", path))?;
            let copy = other.folder.join(path.file_name().unwrap_or_default());
            files::replace(&copy, content)?;
        }
        Ok(())
    }
}

fn key(hash: &str) -> &str {
    hash.get(..HASH_LENGTH).unwrap_or(hash)
}
