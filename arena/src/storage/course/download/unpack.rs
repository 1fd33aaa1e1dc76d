//! Unpacks one submission in memory, so that nothing reaches the disk until all of it is sound.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::archive::{Archive, Kind};
use crate::domain::text;
use crate::storage::files;

const MAX_BYTES: u64 = 100_000_000;
const MAX_FILES: usize = 5_000;
const MAX_NESTING: usize = 4;
const MAX_PATH: usize = 1_000;
const MAX_NAME: usize = 255;

/// A submission's files, by their plain relative paths.
#[derive(Clone, Default)]
pub struct Files(pub BTreeMap<String, Vec<u8>>);

#[derive(Default)]
struct Unpacker {
    files: Files,
    /// Each link's path, and that of its target.
    links: Vec<(String, String)>,
    bytes: u64,
    count: usize,
}

pub(super) fn unpack(archive: &mut Archive, items: &[(usize, String)]) -> Result<Files, String> {
    let mut unpacker = Unpacker::default();
    unpacker.take(archive, items, "", 0)?;
    for (path, target) in std::mem::take(&mut unpacker.links) {
        if let Some(content) = unpacker.files.0.get(&target).cloned() {
            unpacker.bytes += content.len() as u64;
            unpacker.add(path, content)?;
        }
    }
    let mut files = unpacker.files;
    let is_in_a_file =
        |path: &&String| path.match_indices('/').any(|(at, _)| files.0.contains_key(&path[..at]));
    if let Some(path) = files.0.keys().find(is_in_a_file) {
        return Err(format!("The path `{path}` leads through a file."));
    }
    while files.strip_top_folder() {}
    Ok(files)
}

impl Unpacker {
    fn take(
        &mut self,
        archive: &mut Archive,
        items: &[(usize, String)],
        folder: &str,
        depth: usize,
    ) -> Result<(), String> {
        for (item, name) in items {
            let shown = text::excerpt(name, 100);
            if name.starts_with('/') || name.split('/').any(|part| part == "..") {
                return Err(format!("The path `{shown}` leads outside the submission."));
            }
            let (kind, path) =
                (archive.items[*item].kind, resolve(folder, name).unwrap_or_default());
            if kind == Kind::Folder || path.is_empty() {
                continue;
            }
            self.count += 1;
            let unreadable = |error: io::Error| match error.kind() {
                ErrorKind::FileTooLarge => too_large(),
                _ => format!("`{shown}` cannot be unpacked: {error}."),
            };
            let content =
                archive.read(*item, MAX_BYTES.saturating_sub(self.bytes)).map_err(unreadable)?;
            self.bytes += content.len() as u64;
            let parent = path.rsplit_once('/').map_or("", |(parent, _)| parent).to_owned();
            if kind == Kind::Link {
                let target = resolve(&parent, &String::from_utf8_lossy(&content));
                self.links.push((
                    path,
                    target.ok_or(format!("The link `{shown}` points outside the submission."))?,
                ));
            } else if let Some(inner) =
                Archive::within(name, &content, MAX_BYTES.saturating_sub(self.bytes))
            {
                if depth == MAX_NESTING {
                    return Err(format!("Archives are nested more than {MAX_NESTING} deep."));
                }
                let mut inner = inner.map_err(unreadable)?;
                let items: Vec<_> =
                    inner.items.iter().map(|item| item.path.clone()).enumerate().collect();
                self.take(&mut inner, &items, &parent, depth + 1)?;
            } else {
                self.add(path, content)?;
            }
            if self.count > MAX_FILES {
                return Err(format!("It holds over {}.", text::count(MAX_FILES, "file")));
            }
        }
        Ok(())
    }

    fn add(&mut self, path: String, content: Vec<u8>) -> Result<(), String> {
        if path.len() > MAX_PATH
            || path.contains('\0')
            || path.split('/').any(|part| part.len() > MAX_NAME)
        {
            return Err(format!(
                "The path `{}` is too long or holds a null character.",
                text::excerpt(&path, 100)
            ));
        }
        self.files.0.insert(path, content);
        if self.bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }
}

fn too_large() -> String {
    format!("It unpacks to over {} MB.", MAX_BYTES / 1_000_000)
}

/// The plain form of a path that starts from `folder`, unless it leaves the submission.
fn resolve(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')).filter(|part| !["", "."].contains(part)) {
        if part == ".." {
            parts.pop()?;
        } else {
            parts.push(part);
        }
    }
    (!path.starts_with('/')).then(|| parts.join("/"))
}

impl Files {
    fn strip_top_folder(&mut self) -> bool {
        let top = self.0.keys().next().and_then(|path| Some(path[..=path.find('/')?].to_owned()));
        let Some(top) = top.filter(|top| self.0.keys().all(|path| path.starts_with(top))) else {
            return false;
        };
        self.0 = std::mem::take(&mut self.0)
            .into_iter()
            .map(|(path, content)| (path[top.len()..].to_owned(), content))
            .collect();
        true
    }

    /// The SHA-256 of what `sha256sum` prints for the files in order of path, and the same for
    /// their contents alone.
    pub fn hashes(&self) -> (String, String) {
        let hash = |bytes: &[u8]| {
            Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        };
        let mut contents: Vec<String> = self.0.values().map(|content| hash(content)).collect();
        let listing: String = contents
            .iter()
            .zip(self.0.keys())
            .map(|(hash, path)| format!("{hash}  {path}\n"))
            .collect();
        contents.sort();
        (hash(listing.as_bytes()), hash(contents.concat().as_bytes()))
    }

    /// Writes the files into a new folder. Archives lose execute bits, so programs are told by
    /// their first bytes, and a script gets the line endings that its interpreter needs.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        for (path, content) in &self.0 {
            let path = folder.join(path);
            fs::create_dir_all(files::folder_of(&path))?;
            let script = str::from_utf8(content)
                .ok()
                .map(|text| text.trim_start_matches('\u{feff}'))
                .filter(|text| text.starts_with("#!"));
            let mode = if script.is_some() || files::is_program(content) { 0o755 } else { 0o644 };
            let script = script.map(|text| text.replace("\r\n", "\n"));
            File::options()
                .write(true)
                .create(true)
                .truncate(true)
                .mode(mode)
                .open(path)?
                .write_all(script.as_ref().map_or(content, |text| text.as_bytes()))?;
        }
        Ok(())
    }
}
