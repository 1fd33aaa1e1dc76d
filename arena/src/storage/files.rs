//! The arena's own files: writing them whole or not at all, and saying which one failed.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// A failure of the arena's own reading or writing.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}", path.display())]
pub struct FileError {
    action: &'static str,
    path: PathBuf,
    source: io::Error,
}

impl FileError {
    /// For `map_err`: names what was being done to which file.
    pub fn of(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self { action, path: path.to_owned(), source }
    }
}

/// Writes a file under a temporary name and renames it, so that no reader sees half of it.
pub fn replace_with(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> Result<(), FileError> {
    let attempt = || {
        let folder = folder_of(path);
        fs::create_dir_all(folder)?;
        let mut builder = tempfile::Builder::new();
        let draft = builder.permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        let mut writer = BufWriter::with_capacity(1 << 16, draft.as_file());
        write(&mut writer)?;
        writer.flush()?;
        drop(writer);
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(FileError::of("write", path))
}

/// As [`replace_with`], for content that is already at hand.
pub fn replace(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace_with(path, |file| file.write_all(content.as_ref()))
}

/// As [`replace`], for what could not be made again after a power cut.
pub fn replace_durably(path: &Path, content: impl AsRef<[u8]>) -> Result<(), FileError> {
    replace_with(path, |file| {
        file.write_all(content.as_ref())?;
        file.flush()?;
        file.get_ref().sync_data()
    })
}

/// Whether a file that begins so is a script or a compiled program.
pub fn is_program(start: &[u8]) -> bool {
    start.starts_with(b"#!") || start.starts_with(b"\x7fELF")
}

/// The folder that holds `path`: `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where endgame tables and proofs are kept unless `--cache` says otherwise.
pub fn default_cache() -> PathBuf {
    let named =
        std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let home = std::env::home_dir().map(|home| home.join(".cache"));
    named.or(home).unwrap_or_else(std::env::temp_dir).join("kalah-arena")
}
