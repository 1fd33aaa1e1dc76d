//! Whether a bot's folder can be copied, and what the copy holds.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::file_notes::{FileNotes, LARGE_FILE};
use super::file_version::FileVersion;
use super::listing::{Kind, Listed};
use crate::domain::tournament::Digest;
use crate::storage::bots::{BotSource, Extent, source_files};

/// A folder with more to copy than this is used where it is.
const MAX_COPIED_BYTES: u64 = 1_000_000_000;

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

impl FolderCopy {
    /// Returns `None` if the bot has to run where it is. `known` has the files that have been
    /// read already, sorted by path.
    pub(super) fn plan(
        source: &BotSource,
        listed: &[Listed],
        known: &[FileVersion],
        notes: &FileNotes,
    ) -> Option<Self> {
        if !works_from_a_copy(source, listed) {
            return None;
        }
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
                    Some(file) if file.size_and_time.size <= LARGE_FILE => copy.files.push(file),
                    _ => copy.linked.push(path.clone()),
                },
                Kind::Symlink => {
                    copy.symlinks.extend(fs::read_link(path).map(|target| (path.clone(), target)));
                }
                // The build makes its own.
                Kind::BuildOutput if source.build.is_some() => {}
                Kind::Bytecode => {}
                Kind::BuildOutput | Kind::Foreign => copy.linked.push(path.clone()),
            }
        }
        let bytes: u64 = copy.files.iter().map(|file| file.size_and_time.size).sum();
        (bytes <= MAX_COPIED_BYTES).then_some(copy)
    }

    /// Returns a digest of all that is copied, which may be more than is part of the bot.
    pub(super) fn digest(&self) -> Digest {
        let files: Vec<_> =
            self.files.iter().map(|file| (&file.path, file.mode, file.digest)).collect();
        Digest::of([format!("{:?}", (&self.folder, &self.subfolders, files, &self.symlinks))])
    }

    /// Returns the path of one of its entries within the folder.
    pub(super) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.folder).expect("a folder's listing stays within it")
    }
}

fn works_from_a_copy(source: &BotSource, listed: &[Listed]) -> bool {
    let words = source.commands().flat_map(|command| &command.words).chain(source.run.env.values());
    let paths: Vec<&Path> =
        words.flat_map(|word| source_files::possible_paths(word)).map(Path::new).collect();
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
