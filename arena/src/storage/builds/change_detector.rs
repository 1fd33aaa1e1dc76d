//! Notices when a bot's files change during a run, where those files are not copies.
//!
//! The file system does not say who changed a file. So a change is taken for the bot's own output,
//! such as a log, if it is not to code and it either came as the bot was starting or exiting,
//! or only added to the file's end. Any other change is an edit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::file_notes::FileNotes;
use super::file_version::{FileVersion, Stamp};
use super::listing::RunFiles;
use super::snapshot::{self, Snapshot};
use crate::storage::bots::{BotSource, source_files};

/// A file of a bot that somebody has changed or removed since the run began.
#[derive(Debug, PartialEq, Eq)]
pub struct EditedFile(pub PathBuf);

/// Watches the files of one bot that are used where the user keeps them.
pub struct ChangeDetector {
    source: BotSource,
    run_files: RunFiles,
    notes: FileNotes,
    files: Vec<FileVersion>,
    is_sandboxed: bool,
    is_copied: bool,
}

impl ChangeDetector {
    pub fn new(
        source: &BotSource,
        snapshot: &Snapshot,
        run_files: &RunFiles,
        notes: &FileNotes,
        is_sandboxed: bool,
    ) -> Self {
        Self {
            source: source.clone(),
            run_files: run_files.clone(),
            notes: notes.clone(),
            files: snapshot.in_place.clone(),
            is_sandboxed,
            is_copied: snapshot.copy.is_some(),
        }
    }

    /// Looks for edits. `expects_output` says that the bot has just started or exited, which is when
    /// programs create their logs and save what they have learned.
    ///
    /// Returns the files that counted as part of the bot until now, and turn out to be its output.
    pub fn check(&mut self, expects_output: bool) -> Result<Vec<PathBuf>, EditedFile> {
        let mut outputs = Vec::new();
        for index in 0..self.files.len() {
            let file = &self.files[index];
            let Some(stamp) = Stamp::read(&file.path) else {
                return Err(EditedFile(file.path.clone()));
            };
            if stamp == file.stamp {
                continue;
            }
            let has_same_start = file.is_still_its_start();
            if has_same_start && stamp.size == file.stamp.size {
                self.files[index].stamp = stamp;
                continue;
            }
            let looks_like_output = has_same_start
                || expects_output && self.could_be_new_output(&file.path)
                || self.notes.output(&file.path).is_some();
            if self.is_sandboxed || self.is_code(&file.path) || !looks_like_output {
                return Err(EditedFile(file.path.clone()));
            }
            self.notes.mark_as_former_input(&file.path, Some(file.digest));
            outputs.push(file.path.clone());
        }
        self.files.retain(|file| !outputs.contains(&file.path));
        Ok(outputs)
    }

    /// Takes the files that have appeared since the run began for the bot's output.
    pub fn note_new_outputs(&self) {
        if self.is_sandboxed {
            return;
        }
        for path in self.new_paths() {
            if self.could_be_new_output(&path) && !self.is_code(&path) {
                self.notes.mark_as_output(&path);
            }
        }
    }

    /// A bot that plays from a copy makes its files there, and not in the user's folder.
    fn could_be_new_output(&self, path: &Path) -> bool {
        !(self.is_copied && path.starts_with(&self.source.run.folder))
    }

    /// Takes all that a build in the user's folder has just written for output, except source code.
    pub fn note_build_products(&mut self) {
        for path in self.new_paths() {
            self.notes.mark_as_output(&path);
        }
        for file in std::mem::take(&mut self.files) {
            if Stamp::read(&file.path) == Some(file.stamp) {
                self.files.push(file);
            } else if self.source.source_files.contains(&file.path) {
                self.files.extend(self.notes.version_of(&file.path));
            } else {
                self.notes.mark_as_former_input(&file.path, Some(file.digest));
            }
        }
    }

    fn new_paths(&self) -> BTreeSet<PathBuf> {
        let mut paths = snapshot::current_paths(&self.source, &self.run_files, &self.notes);
        for file in &self.files {
            paths.remove(&file.path);
        }
        paths
    }

    fn is_code(&self, path: &Path) -> bool {
        let main_file = self.source.source_files.first().and_then(|file| file.canonicalize().ok());
        source_files::is_code(path) || main_file.as_deref() == Some(path)
    }
}
