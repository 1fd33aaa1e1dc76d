//! Packs a course's folder into one zip.

use std::fs::File;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use crate::storage::files::{self, FileError};

/// What can be made again from the rest, or is in the journal already.
const LEFT_OUT: [&str; 2] = ["work", "shards"];

/// Writes the files of `folder`, and a `README.txt`, under one top folder named after the zip.
/// Returns how many files that is.
pub fn write(folder: &Path, readme: &str, zip_path: &Path) -> Result<usize, FileError> {
    let top = zip_path.file_stem().unwrap_or_default().to_string_lossy();
    let own_path = zip_path.canonicalize().ok();
    let is_wanted = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_left_out =
            entry.depth() == 1 && (LEFT_OUT.contains(&&*name) || name == "README.txt");
        !is_left_out && !name.starts_with(".tmp")
    };
    let mut paths = Vec::new();
    for entry in
        WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter().filter_entry(is_wanted)
    {
        let entry = entry.map_err(|error| FileError::of("read", folder)(error.into()))?;
        if entry.file_type().is_file() && entry.path().canonicalize().ok() != own_path {
            paths.push(entry.into_path());
        }
    }
    files::replace_with(zip_path, |file| {
        let mut zip = zip::ZipWriter::new(file);
        zip.start_file(format!("{top}/README.txt"), SimpleFileOptions::default())?;
        io::copy(&mut readme.as_bytes(), &mut zip)?;
        for path in &paths {
            let mut file = File::open(path)?;
            let metadata = file.metadata()?;
            let options = SimpleFileOptions::default()
                .unix_permissions(metadata.permissions().mode())
                .large_file(metadata.len() > u64::from(u32::MAX / 2));
            let name = path.strip_prefix(folder).unwrap_or(path).to_string_lossy();
            zip.start_file(format!("{top}/{name}"), options)?;
            io::copy(&mut file, &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    })?;
    Ok(paths.len() + 1)
}
