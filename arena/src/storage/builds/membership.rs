//! Which files are part of a bot. `docs/builds.md` gives the same rules to users.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::file_notes::FileNotes;
use super::file_version::is_compiled;
use super::listing::{self, Kind, Listed, RunFiles};
use super::references;
use crate::storage::bots::{BotSource, Extent, source_files};

/// Returns `None` if the bot has no folder of its own, or if that has too many entries.
pub(super) fn list_own_folder(source: &BotSource, run_files: &RunFiles) -> Option<Vec<Listed>> {
    match source.extent {
        Extent::Folder { .. } => listing::list(&source.run.folder, run_files),
        Extent::Command => None,
    }
}

/// Returns the real path of every file that is part of a bot, or is its output. `listed` is what
/// [`list_own_folder`] returned.
pub(super) fn paths_of(
    source: &BotSource,
    listed: Option<&[Listed]>,
    run_files: &RunFiles,
    notes: &FileNotes,
) -> BTreeSet<PathBuf> {
    let mut paths = BTreeSet::new();
    for path in named_by_run_command(source, run_files).iter().chain(&source.source_files) {
        paths.extend(path.canonicalize());
    }
    if source.lists_sources() {
        return paths;
    }
    match listed {
        Some(listed) => {
            for entry in
                listed.iter().filter(|entry| matches!(entry.kind, Kind::File | Kind::Symlink))
            {
                paths.extend(listing::files_at(&entry.path, run_files));
            }
            paths.extend(references::files_above(
                &source.run.folder,
                &source.source_files,
                run_files,
            ));
        }
        None => references::add_referenced_files(&mut paths, &source.run.folder, run_files, notes),
    }
    paths
}

/// A compiled program in the folder of a bot that has a build command is left out, since the
/// build makes it again.
fn named_by_run_command(source: &BotSource, run_files: &RunFiles) -> Vec<PathBuf> {
    let mut named = source_files::named_by(&source.run).unwrap_or_default();
    named.extend(references::named_files(&source.run, run_files));
    if source.build.is_some() {
        let is_in_folder = |path: &PathBuf| {
            path.canonicalize().is_ok_and(|path| path.starts_with(&source.run.folder))
        };
        named.retain(|path| !(is_in_folder(path) && is_compiled(path)));
    }
    named
}
