//! The one folder in which a sandboxed bot may write. Its limits count only what is in it.

use std::fs::{self, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use walkdir::WalkDir;

use super::limits::{MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES};
use super::system;

/// Whether the folder holds too much. The program may be changing it meanwhile.
pub(super) fn is_over_limit(scratch: &Path) -> bool {
    let mut files = 0;
    let mut bytes = 0;
    for entry in WalkDir::new(scratch).min_depth(1) {
        let metadata = match entry.and_then(|entry| entry.metadata()) {
            Ok(metadata) => metadata,
            Err(error) if was_deleted(&error) => continue,
            // What is still there and cannot be read could hide anything.
            Err(_) => return true,
        };
        files += 1;
        if !metadata.is_dir() {
            bytes += metadata.len();
        }
        if files > MAX_SCRATCH_FILES || bytes > MAX_SCRATCH_BYTES {
            return true;
        }
    }
    false
}

fn was_deleted(error: &walkdir::Error) -> bool {
    let kind = error.io_error().map(|cause| cause.kind());
    matches!(kind, Some(ErrorKind::NotFound | ErrorKind::NotADirectory))
}

/// Whether the folder can be read, and has nothing in it.
pub(super) fn is_empty(scratch: &Path) -> bool {
    fs::read_dir(scratch).is_ok_and(|mut entries| entries.next().is_none())
}

/// Deletes the folder, even if the program made parts of it unreadable.
pub(super) fn remove(scratch: &Path) {
    system::unmount(scratch);
    if let Err(error) = fs::remove_dir_all(scratch)
        && error.kind() == ErrorKind::PermissionDenied
    {
        restore_permissions(scratch);
        fs::remove_dir_all(scratch).ok();
    }
}

/// `WalkDir` cannot do this, since it opens a folder before it yields it.
fn restore_permissions(scratch: &Path) {
    let mut folders = vec![scratch.to_owned()];
    while let Some(folder) = folders.pop() {
        fs::set_permissions(&folder, Permissions::from_mode(0o700)).ok();
        let Ok(entries) = fs::read_dir(folder) else { continue };
        for entry in entries.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_cannot_hide_beyond_the_longest_path() {
        let scratch = tempfile::tempdir().unwrap();
        let name = "x".repeat(200);
        let [outer, inner] = ["outer", "inner"].map(|folder| scratch.path().join(folder));
        fs::create_dir(&inner).unwrap();
        fs::File::create(inner.join("file")).unwrap().set_len(MAX_SCRATCH_BYTES).unwrap();
        assert!(!is_over_limit(scratch.path()));
        fs::write(inner.join("more"), "x").unwrap();
        for _ in 0..30 {
            fs::create_dir(&outer).unwrap();
            fs::rename(&inner, outer.join(&name)).unwrap();
            fs::rename(&outer, &inner).unwrap();
        }
        assert!(is_over_limit(scratch.path()));
    }
}
