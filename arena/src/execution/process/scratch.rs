//! The one folder in which a sandboxed bot may write. Its limits count only what is in it.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::system;

/// The size of all its files together, and of any one file that a program writes.
pub(super) const MAX_BYTES: u64 = 64_000_000;
/// A folder counts as a file.
pub(super) const MAX_FILES: usize = 1_000;

/// Whether it holds too much. The program may be changing it meanwhile.
pub(super) fn is_overfull(scratch: &Path) -> bool {
    let (mut files, mut bytes) = (0, 0);
    walkdir::WalkDir::new(scratch).min_depth(1).into_iter().any(|entry| {
        match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => {
                files += 1;
                bytes += if metadata.is_dir() { 0 } else { metadata.len() };
                files > MAX_FILES || bytes > MAX_BYTES
            }
            // What is still there and cannot be read could hide anything.
            Err(error) => !error.io_error().is_some_and(|cause| {
                matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
            }),
        }
    })
}

/// Deletes it, even with folders that the program made unreadable.
pub(super) fn remove(scratch: &Path) {
    system::unmount(scratch);
    if fs::remove_dir_all(scratch).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
        let mut folders = vec![scratch.to_owned()];
        while let Some(folder) = folders.pop() {
            fs::set_permissions(&folder, Permissions::from_mode(0o700)).ok();
            let entries = fs::read_dir(folder).into_iter().flatten().flatten();
            folders.extend(
                entries.filter(|e| e.file_type().is_ok_and(|kind| kind.is_dir())).map(|e| e.path()),
            );
        }
        fs::remove_dir_all(scratch).ok();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_cannot_hide_beyond_the_longest_path() {
        let (scratch, name) = (tempfile::tempdir().unwrap(), "x".repeat(200));
        let [outer, inner] = ["outer", "inner"].map(|folder| scratch.path().join(folder));
        fs::create_dir(&inner).unwrap();
        fs::File::create(inner.join("file")).unwrap().set_len(MAX_BYTES).unwrap();
        assert!(!is_overfull(scratch.path()));
        fs::write(inner.join("more"), "x").unwrap();
        for _ in 0..30 {
            fs::create_dir(&outer).unwrap();
            fs::rename(&inner, outer.join(&name)).unwrap();
            fs::rename(&outer, &inner).unwrap();
        }
        assert!(is_overfull(scratch.path()));
    }
}
