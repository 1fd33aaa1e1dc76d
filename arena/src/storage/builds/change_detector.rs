//! Notices when a bot's files change during a run, where those files are not copies.
//!
//! The file system does not say who changed a file, so [`ChangeDetector::classify`] has to tell an
//! edit from the bot's own output, such as a log, by other signs.

use std::path::{Path, PathBuf};

use super::bot_files::BotFiles;
use super::file_notes::FileNotes;
use super::file_version::{FileVersion, SizeAndTime, has_prefix};
use super::listing::RunFiles;
use super::membership;
use crate::storage::bots::{BotSource, source_files};

/// A file of a bot that somebody has changed or removed since the run began.
#[derive(Debug, PartialEq, Eq)]
pub struct EditedFile(pub PathBuf);

/// Watches the files of one bot that are used where the user keeps them. When it is dropped, it
/// notes what the run has left in the bot's outputs.
pub struct ChangeDetector {
    source: BotSource,
    run_files: RunFiles,
    notes: FileNotes,
    files: Vec<FileVersion>,
    outputs: Vec<PathBuf>,
    /// The files whose change stopped the last run.
    stopped_last_run: Vec<PathBuf>,
    is_sandboxed: bool,
    is_copied: bool,
}

/// What has become of a file.
enum Change {
    /// Its content is the same, though its time may not be.
    None(SizeAndTime),
    Output,
    Edit,
}

impl ChangeDetector {
    pub fn new(
        source: &BotSource,
        bot_files: &BotFiles,
        run_files: &RunFiles,
        notes: &FileNotes,
        is_sandboxed: bool,
    ) -> Self {
        for output in &bot_files.outputs {
            notes.begin_writing(output);
        }
        let paths = bot_files.in_place.iter().map(|file| file.path.clone());
        Self {
            source: source.clone(),
            run_files: run_files.clone(),
            notes: notes.clone(),
            files: bot_files.in_place.clone(),
            outputs: bot_files.outputs.clone(),
            stopped_last_run: paths.filter(|path| notes.take_stopped_a_run(path)).collect(),
            is_sandboxed,
            is_copied: bot_files.copy.is_some(),
        }
    }

    /// Looks for edits. `expects_output` says that the bot has just started, or that the run is
    /// over, which is when programs create their logs and save what they have learned.
    ///
    /// Returns the files that counted as part of the bot until now, and turn out to be its output.
    pub fn check(&mut self, expects_output: bool) -> Result<Vec<PathBuf>, EditedFile> {
        let mut found = Vec::new();
        for index in 0..self.files.len() {
            let file = &self.files[index];
            match self.classify(file, expects_output) {
                Change::None(now) => self.files[index].size_and_time = now,
                Change::Output => {
                    self.notes.mark_as_output(&file.path, Some(file.digest));
                    found.push(file.path.clone());
                }
                Change::Edit => {
                    self.notes.mark_as_having_stopped_a_run(&file.path);
                    return Err(EditedFile(file.path.clone()));
                }
            }
        }
        self.files.retain(|file| !found.contains(&file.path));
        self.outputs.extend(found.iter().cloned());
        Ok(found)
    }

    /// A change to a file that is not code is the bot's output if it only adds to the file, comes
    /// when output is expected, or happens in two runs in a row.
    fn classify(&self, file: &FileVersion, expects_output: bool) -> Change {
        let path = &file.path;
        let Some(now) = SizeAndTime::read(path) else { return Change::Edit };
        if now == file.size_and_time {
            return Change::None(now);
        }
        let keeps_old_content = has_prefix(path, file.size_and_time.size, file.digest);
        if keeps_old_content && now.size == file.size_and_time.size {
            return Change::None(now);
        }
        if self.is_sandboxed || self.is_code(path) {
            return Change::Edit;
        }
        let is_output = keeps_old_content
            || expects_output && self.could_create(path)
            || self.stopped_last_run.contains(path)
            || self.notes.output(path).is_some();
        if is_output { Change::Output } else { Change::Edit }
    }

    /// Takes the files that have appeared since the run began for the bot's output.
    pub fn note_new_outputs(&mut self) {
        if self.is_sandboxed {
            return;
        }
        for path in self.new_paths() {
            if self.could_create(&path) && !self.is_code(&path) {
                self.notes.mark_as_output(&path, None);
                self.outputs.push(path);
            }
        }
    }

    /// Takes all that a build in the user's folder has just written for output, except source code.
    pub fn note_build_products(&mut self) {
        for path in self.new_paths() {
            self.notes.mark_as_output(&path, None);
            self.outputs.push(path);
        }
        for file in std::mem::take(&mut self.files) {
            if SizeAndTime::read(&file.path) == Some(file.size_and_time) {
                self.files.push(file);
            } else if self.source.source_files.contains(&file.path) {
                self.files.extend(self.notes.version_of(&file.path));
            } else {
                self.notes.mark_as_output(&file.path, Some(file.digest));
                self.outputs.push(file.path);
            }
        }
    }

    fn new_paths(&self) -> Vec<PathBuf> {
        let listed = membership::list_own_folder(&self.source, &self.run_files);
        let mut paths =
            membership::paths_of(&self.source, listed.as_deref(), &self.run_files, &self.notes);
        for known in self.files.iter().map(|file| &file.path).chain(&self.outputs) {
            paths.remove(known);
        }
        paths.into_iter().collect()
    }

    /// A bot that plays from a copy makes its files there, and not in the user's folder.
    fn could_create(&self, path: &Path) -> bool {
        !(self.is_copied && path.starts_with(&self.source.run.folder))
    }

    fn is_code(&self, path: &Path) -> bool {
        let main_file = self.source.source_files.first().and_then(|file| file.canonicalize().ok());
        source_files::is_code(path) || main_file.as_deref() == Some(path)
    }
}

impl Drop for ChangeDetector {
    fn drop(&mut self) {
        for output in &self.outputs {
            self.notes.end_writing(output);
        }
    }
}
