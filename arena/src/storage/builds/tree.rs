//! The shape of a copy on disk.
//!
//! A bot may reach out of its folder, as in `../common/rules.py`. So its copy keeps the folder's
//! name and sits under stand-ins for the three folders above it, which hold links to everything
//! else in the real ones.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::snapshot::FolderCopy;

const PARENT_LEVELS: usize = 3;
/// How many entries of each folder above the bot get a link.
const MAX_LINKS: usize = 1_000;

/// Returns where the copy of `original` lies within an entry of the cache.
pub(super) fn bot_folder(entry: &Path, original: &Path) -> PathBuf {
    let top = original.ancestors().take(PARENT_LEVELS + 1).last().unwrap_or(original);
    entry.join("tree").join(original.strip_prefix(top).unwrap_or(original))
}

/// Adds the links that a copy lacks: to what is not copied of its folder, and to what lies around.
pub(super) fn add_links(copy: &FolderCopy, bot_folder: &Path) -> io::Result<()> {
    for original in &copy.linked {
        add_link(original, &bot_folder.join(copy.relative(original)))?;
    }
    let parents = copy.folder.ancestors().zip(bot_folder.ancestors()).skip(1).take(PARENT_LEVELS);
    for (real_parent, stand_in) in parents {
        for entry in fs::read_dir(real_parent).into_iter().flatten().flatten().take(MAX_LINKS) {
            add_link(&entry.path(), &stand_in.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Makes a link, unless something is there already or the build has removed its folder.
pub(super) fn add_link(target: &Path, link: &Path) -> io::Result<()> {
    match symlink(target, link) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::AlreadyExists | io::ErrorKind::NotFound) =>
        {
            Ok(())
        }
        other => other,
    }
}

/// Copies a folder with its files' modes and times. Links stay links, and are never followed.
pub(super) fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let destination = to.join(entry.path().strip_prefix(from).unwrap_or(entry.path()));
        if entry.file_type().is_dir() {
            fs::create_dir_all(destination)?;
        } else if entry.file_type().is_symlink() {
            symlink(fs::read_link(entry.path())?, destination)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &destination)?;
            File::open(destination)?.set_modified(entry.metadata()?.modified()?)?;
        }
    }
    Ok(())
}

/// Returns the bytes of all the files beneath a folder.
pub(super) fn size_of(folder: &Path) -> u64 {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok()).map(|metadata| metadata.len()).sum()
}
