//! Unpacks one submission in memory, so that nothing reaches the disk until all of it is sound.

use std::io::{self, ErrorKind};

use super::archive::{Archive, Kind};
use super::submitted_files::SubmittedFiles;
use crate::domain::course::layouts::FileRef;
use crate::domain::text;

pub(super) const MAX_BYTES: u64 = 100_000_000;
pub(super) const MAX_FILES: usize = 5_000;
const MAX_NESTING: usize = 4;
const MAX_PATH: usize = 1_000;
const MAX_NAME: usize = 255;

#[derive(Default)]
struct Unpacker {
    files: SubmittedFiles,
    links: Vec<Link>,
    /// All that has been read, the archives included.
    bytes: u64,
    file_count: usize,
}

/// A link, with both paths relative to the submission.
struct Link {
    path: String,
    target: String,
}

/// Returns the files with inner archives opened and links replaced by copies, or why they are
/// refused. The student reads that reason.
pub(super) fn unpack(archive: &mut Archive, files: &[FileRef]) -> Result<SubmittedFiles, String> {
    let mut unpacker = Unpacker::default();
    for file in files {
        unpacker.add_item(archive, file, "", 0)?;
    }
    unpacker.copy_link_targets()?;
    let mut files = unpacker.files;
    for path in files.0.keys() {
        if path.match_indices('/').any(|(end, _)| files.0.contains_key(&path[..end])) {
            return Err(format!("The path `{path}` leads through a file."));
        }
    }
    files.strip_top_folders();
    Ok(files)
}

impl Unpacker {
    /// Adds an item of an archive that lies in `folder` of the submission, `depth` archives deep.
    fn add_item(
        &mut self,
        archive: &mut Archive,
        file: &FileRef,
        folder: &str,
        depth: usize,
    ) -> Result<(), String> {
        let name = text::excerpt(&file.path, 100);
        if file.path.starts_with('/') || file.path.split('/').any(|part| part == "..") {
            return Err(format!("The path `{name}` leads outside the submission."));
        }
        let kind = archive.items[file.index].kind;
        let path = resolve(folder, &file.path).unwrap_or_default();
        if kind == Kind::Folder || path.is_empty() {
            return Ok(());
        }
        self.file_count += 1;
        if self.file_count > MAX_FILES {
            return Err(format!("It holds over {}.", text::count(MAX_FILES, "file")));
        }
        let content =
            archive.read(file.index, self.bytes_left()).map_err(|it| unreadable(&name, it))?;
        self.bytes += content.len() as u64;
        let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent).to_owned();
        if kind == Kind::Link {
            let target = resolve(&parent, &String::from_utf8_lossy(&content))
                .ok_or_else(|| format!("The link `{name}` points outside the submission."))?;
            self.links.push(Link { path, target });
            return Ok(());
        }
        let Some(inner) = Archive::from_file(&file.path, &content, self.bytes_left()) else {
            return self.add_file(path, content);
        };
        if depth == MAX_NESTING {
            return Err(format!("Archives are nested more than {MAX_NESTING} deep."));
        }
        let mut inner = inner.map_err(|error| unreadable(&name, error))?;
        for file in inner.all_files() {
            self.add_item(&mut inner, &file, &parent, depth + 1)?;
        }
        Ok(())
    }

    fn bytes_left(&self) -> u64 {
        MAX_BYTES.saturating_sub(self.bytes)
    }

    /// A link to anything but a file is dropped.
    fn copy_link_targets(&mut self) -> Result<(), String> {
        for Link { path, target } in std::mem::take(&mut self.links) {
            if let Some(content) = self.files.0.get(&target).cloned() {
                self.bytes += content.len() as u64;
                self.add_file(path, content)?;
            }
        }
        Ok(())
    }

    fn add_file(&mut self, path: String, content: Vec<u8>) -> Result<(), String> {
        let has_long_name = path.split('/').any(|part| part.len() > MAX_NAME);
        if path.len() > MAX_PATH || has_long_name || path.contains('\0') {
            let path = text::excerpt(&path, 100);
            return Err(format!("The path `{path}` is too long or holds a null character."));
        }
        self.files.0.insert(path, content);
        if self.bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }
}

fn unreadable(name: &str, error: io::Error) -> String {
    match error.kind() {
        ErrorKind::FileTooLarge => too_large(),
        _ => format!("`{name}` cannot be unpacked: {error}."),
    }
}

fn too_large() -> String {
    format!("It unpacks to over {} MB.", MAX_BYTES / 1_000_000)
}

/// Returns the plain form of a path that starts from `folder`, unless it leaves the submission.
fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            _ => parts.push(part),
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_made_plain_unless_it_leaves_the_submission() {
        assert_eq!(resolve("a/b", ".././c//d").as_deref(), Some("a/c/d"));
        assert_eq!(resolve("a", "../../c"), None);
        assert_eq!(resolve("a", "/etc/passwd"), None);
    }
}
