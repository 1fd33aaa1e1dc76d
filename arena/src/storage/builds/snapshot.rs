//! What a bot consists of at one moment.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::file_notes::{FileNotes, LARGE_FILE};
use super::file_version::FileVersion;
use super::listing::{self, BUILD_STAMP, Kind, Listed, RunFiles};
use super::references;
use crate::domain::tournament::BotId;
use crate::storage::bots::{BotSource, Extent, source_files};
use crate::storage::files::{self, FileError};

/// A folder with more to copy than this is used where it is.
const MAX_COPIED_BYTES: u64 = 1_000_000_000;

/// A bot's files and their digest.
pub struct Snapshot {
    /// Covers the commands, the environment and every file that is part of the bot. It does not
    /// depend on where the bot is.
    pub digest: BotId,
    /// There is none if the bot has to run in the user's folder.
    pub copy: Option<FolderCopy>,
    /// The bot's files that are not copied.
    pub(super) in_place: Vec<FileVersion>,
    /// The file of the bot that was modified last.
    pub newest_file: Option<PathBuf>,
}

/// How to make a copy of a bot's folder. All paths are those of the original.
#[derive(Default)]
pub struct FolderCopy {
    pub(super) folder: PathBuf,
    pub(super) subfolders: Vec<PathBuf>,
    pub(super) files: Vec<FileVersion>,
    /// The copy has a link to each of these, so that the bot still finds them.
    pub(super) linked: Vec<PathBuf>,
    /// Each of the folder's own links, and where it points.
    pub(super) symlinks: Vec<(PathBuf, PathBuf)>,
}

impl Snapshot {
    /// Reads a bot's files. With `may_copy` false, the bot will run where it is.
    pub fn take(
        source: &BotSource,
        run_files: &RunFiles,
        notes: &FileNotes,
        may_copy: bool,
    ) -> Self {
        let listed = list_own_folder(source, run_files);
        let mut versions = Vec::new();
        let mut named_digests = Vec::new();
        for path in paths_of(source, listed.as_deref(), run_files, notes) {
            let name = name_in_digest(&path, &source.run.folder);
            let is_listed_source = lists_sources(source) && source.source_files.contains(&path);
            if let Some(output) = notes.output(&path).filter(|_| !is_listed_source) {
                named_digests.extend(output.counted_as.map(|digest| (name, digest)));
                continue;
            }
            // A file that the arena cannot read is of no use to the bot either.
            if let Ok(version) = notes.version_of(&path) {
                named_digests.push((name, version.digest));
                versions.push(version);
            }
        }

        let copy = listed
            .filter(|listed| may_copy && can_be_copied(source, listed))
            .map(|listed| FolderCopy::plan(source, &listed, &versions, notes))
            .filter(|copy| copy.bytes() <= MAX_COPIED_BYTES);
        let newest_file = versions.iter().max_by_key(|file| file.stamp.modified);
        let newest_file = newest_file.map(|file| file.path.clone());
        let copied: BTreeSet<&Path> =
            copy.iter().flat_map(|copy| &copy.files).map(|file| file.path.as_path()).collect();
        versions.retain(|file| !copied.contains(file.path.as_path()));
        Self { digest: digest_of(source, named_digests), copy, in_place: versions, newest_file }
    }

    /// Whether the last build in the user's own folder was of this very bot.
    pub fn is_built_in(&self, folder: &Path) -> bool {
        fs::read_to_string(folder.join(BUILD_STAMP))
            .is_ok_and(|text| text == self.digest.to_string())
    }

    /// Records that this bot has been built in the user's own folder.
    pub fn mark_as_built_in(&self, folder: &Path) -> Result<(), FileError> {
        files::replace(&folder.join(BUILD_STAMP), self.digest.to_string())
    }
}

/// Returns the path of every file that is now part of a bot, or is its output.
pub(super) fn current_paths(
    source: &BotSource,
    run_files: &RunFiles,
    notes: &FileNotes,
) -> BTreeSet<PathBuf> {
    paths_of(source, list_own_folder(source, run_files).as_deref(), run_files, notes)
}

fn lists_sources(source: &BotSource) -> bool {
    matches!(source.extent, Extent::Folder { lists_sources: true, .. })
}

/// Returns `None` if the bot has no folder of its own, or if that has too many entries.
fn list_own_folder(source: &BotSource, run_files: &RunFiles) -> Option<Vec<Listed>> {
    match source.extent {
        Extent::Folder { .. } => listing::list(&source.run.folder, run_files),
        Extent::Command => None,
    }
}

fn paths_of(
    source: &BotSource,
    listed: Option<&[Listed]>,
    run_files: &RunFiles,
    notes: &FileNotes,
) -> BTreeSet<PathBuf> {
    let folder = &source.run.folder;
    let mut named = references::named_files(&source.run, run_files);
    named.extend(source_files::named_by(&source.run).unwrap_or_default());
    let mut paths: BTreeSet<PathBuf> =
        named.iter().filter_map(|path| path.canonicalize().ok()).collect();
    if source.build.is_some() {
        // What the run command names in the folder is made by the build, or is listed below.
        paths.retain(|path| !path.starts_with(folder));
    }
    paths.extend(source.source_files.iter().filter_map(|path| path.canonicalize().ok()));
    match listed {
        _ if lists_sources(source) => {}
        None => references::add_referenced_files(&mut paths, folder, run_files, notes),
        Some(listed) => {
            let own =
                listed.iter().filter(|entry| matches!(entry.kind, Kind::File | Kind::Symlink));
            paths.extend(own.flat_map(|entry| listing::files_at(&entry.path, run_files)));
        }
    }
    paths
}

/// A file outside the bot's folder goes by its own name alone.
fn name_in_digest(path: &Path, folder: &Path) -> String {
    let name = path.strip_prefix(folder).ok().map(Path::as_os_str).or(path.file_name());
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn digest_of(source: &BotSource, mut files: Vec<(String, BotId)>) -> BotId {
    files.sort();
    let build_words = source.build.as_ref().map(|build| &build.words);
    let all = (&source.run.words, build_words, &source.run.env, files);
    BotId::of([serde_json::to_vec(&all).expect("these are plain data")])
}

/// Whether the bot would work the same from a copy of its folder.
fn can_be_copied(source: &BotSource, listed: &[Listed]) -> bool {
    let arguments =
        source.commands().flat_map(|command| &command.words).chain(source.run.env.values());
    let paths: Vec<&Path> =
        arguments.flat_map(|word| source_files::possible_paths(word)).map(Path::new).collect();
    let names_own_folder = paths.iter().any(|path| path.starts_with(&source.run.folder));
    let goes_up =
        paths.iter().any(|path| path.components().any(|part| part == Component::ParentDir));
    // CMake records absolute paths, and refuses to build anywhere else.
    let is_configured_here = listed.iter().any(|entry| entry.path.ends_with("CMakeCache.txt"));
    let builds_only_here = source.build.is_some() && (goes_up || is_configured_here);
    matches!(source.extent, Extent::Folder { copy: true, .. })
        && !names_own_folder
        && !builds_only_here
}

impl FolderCopy {
    /// `known` has the versions of the files that have been read already.
    fn plan(
        source: &BotSource,
        listed: &[Listed],
        known: &[FileVersion],
        notes: &FileNotes,
    ) -> Self {
        let version_of = |path: &PathBuf| match known.binary_search_by(|file| file.path.cmp(path)) {
            Ok(index) => Some(known[index].clone()),
            Err(_) if notes.output(path).is_some() => None,
            Err(_) => notes.version_of(path).ok(),
        };
        let mut copy = Self { folder: source.run.folder.clone(), ..Self::default() };
        for Listed { path, kind } in listed {
            match kind {
                Kind::Folder => copy.subfolders.push(path.clone()),
                Kind::File => match version_of(path) {
                    Some(version) if version.stamp.size <= LARGE_FILE => copy.files.push(version),
                    _ => copy.linked.push(path.clone()),
                },
                Kind::Symlink => {
                    copy.symlinks.extend(fs::read_link(path).map(|target| (path.clone(), target)));
                }
                // The build makes its own, in the workspace.
                Kind::BuildOutput if source.build.is_some() => {}
                Kind::Bytecode => {}
                Kind::BuildOutput | Kind::Foreign => copy.linked.push(path.clone()),
            }
        }
        copy
    }

    fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.stamp.size).sum()
    }

    /// Returns a digest of all that is copied, which may be more than is part of the bot.
    pub(super) fn digest(&self) -> BotId {
        let files: Vec<_> =
            self.files.iter().map(|file| (&file.path, file.mode, file.digest)).collect();
        BotId::of([format!("{:?}", (&self.folder, &self.subfolders, files, &self.symlinks))])
    }

    /// Returns the path of one of its entries within the folder.
    pub(super) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.folder).expect("a folder's listing stays within it")
    }
}
