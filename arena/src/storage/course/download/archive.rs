//! A folder, a zip or a tar file, as a list of items that can be read up to a limit.

use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::domain::text;

const MAX_ITEMS: usize = 500_000;
/// What operating systems, editors and tools leave behind.
const JUNK: [&str; 11] = [
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
    ".git",
    ".idea",
    ".vscode",
    "__pycache__",
    ".venv",
    "venv",
    ".arena-build",
];

trait Stream: Read + Seek + Send {}
impl<T: Read + Seek + Send> Stream for T {}

pub(super) struct Archive {
    /// Without the junk.
    pub items: Vec<Item>,
    zip: Option<ZipArchive<Box<dyn Stream>>>,
}

pub(super) struct Item {
    /// With `/` between its parts. It may be hostile.
    pub path: String,
    pub kind: Kind,
    content: Content,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    /// Its content is where it points.
    Link,
}

enum Content {
    OnDisk(PathBuf),
    InZip(usize),
    Loaded(Vec<u8>),
}

fn is_junk(path: &str) -> bool {
    path.split('/').any(|part| JUNK.contains(&part) || part.starts_with("._"))
}

impl Archive {
    /// A folder or a zip on disk.
    pub fn open(path: &Path) -> Result<Self, String> {
        if path.is_dir() {
            return Self::folder(path).map_err(|error| format!("cannot be read: {error}"));
        }
        let file = File::open(path).map_err(|error| format!("cannot be read: {error}"))?;
        Self::zip(Box::new(BufReader::new(file)))
            .map_err(|error| format!("is neither a folder nor a sound zip file: {error}"))
    }

    /// The archive in a file, if its name says that it is one. A tar file is read whole, up to `limit` bytes.
    pub fn within(name: &str, bytes: &[u8], limit: u64) -> Option<io::Result<Self>> {
        let name = name.to_lowercase();
        if name.ends_with(".zip") {
            Some(Self::zip(Box::new(Cursor::new(bytes.to_vec()))))
        } else if !is_archive(&name) {
            None
        } else if bytes.starts_with(&[0x1f, 0x8b]) {
            Some(Self::tar(flate2::read::MultiGzDecoder::new(bytes), limit))
        } else {
            Some(Self::tar(bytes, limit))
        }
    }

    fn new(items: impl Iterator<Item = io::Result<Item>>) -> io::Result<Self> {
        let mut items = items.take(MAX_ITEMS + 1).collect::<io::Result<Vec<Item>>>()?;
        if items.len() > MAX_ITEMS {
            return Err(io::Error::other(format!(
                "it holds over {}",
                text::count(MAX_ITEMS, "file")
            )));
        }
        for item in &mut items {
            item.path = item
                .path
                .replace('\\', "/")
                .trim_start_matches("./")
                .trim_end_matches('/')
                .to_owned();
        }
        items.retain(|item| !is_junk(&item.path) && !["", "."].contains(&item.path.as_str()));
        Ok(Self { items, zip: None })
    }

    fn folder(root: &Path) -> io::Result<Self> {
        let entries = WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter();
        let entries = entries.filter_entry(|entry| !is_junk(&entry.file_name().to_string_lossy()));
        Self::new(entries.map(|entry| {
            // What cannot be listed fails when it is read, and so for its own student only.
            let (path, kind) = match entry {
                Ok(entry) if entry.file_type().is_symlink() => (entry.into_path(), Kind::Link),
                Ok(entry) if !entry.file_type().is_file() => (entry.into_path(), Kind::Folder),
                Ok(entry) => (entry.into_path(), Kind::File),
                Err(error) if error.depth() == 0 => return Err(error.into()),
                Err(error) => (error.path().unwrap_or(root).to_owned(), Kind::File),
            };
            let content = match kind {
                Kind::Link => {
                    Content::Loaded(fs::read_link(&path)?.into_os_string().into_encoded_bytes())
                }
                _ => Content::OnDisk(path.clone()),
            };
            Ok(Item {
                path: path.strip_prefix(root).unwrap_or(&path).to_string_lossy().into_owned(),
                kind,
                content,
            })
        }))
    }

    fn zip(stream: Box<dyn Stream>) -> io::Result<Self> {
        let zip = ZipArchive::new(stream)?;
        let archive = Self::new((0..zip.len()).map(|index| {
            let entry = zip.by_index_data(index)?;
            // Many programs write UTF-8 without saying so.
            let path = str::from_utf8(entry.name_raw())
                .map(str::to_owned)
                .or_else(|_| entry.name().map(Into::into))?;
            let kind = if entry.is_symlink() {
                Kind::Link
            } else if entry.is_dir() {
                Kind::Folder
            } else {
                Kind::File
            };
            Ok(Item { path, kind, content: Content::InZip(index) })
        }))?;
        Ok(Self { zip: Some(zip), ..archive })
    }

    fn tar(stream: impl Read, limit: u64) -> io::Result<Self> {
        let mut tar = tar::Archive::new(Cursor::new(read_up_to(stream, limit)?));
        let mut allowance = limit;
        Self::new(tar.entries()?.map(|entry| {
            let mut entry = entry?;
            let (path, kind) = (
                String::from_utf8_lossy(&entry.path_bytes()).into_owned(),
                entry.header().entry_type(),
            );
            let (kind, content) = match entry.link_name_bytes().map(|target| target.into_owned()) {
                // A hard link's target starts from the archive's top.
                Some(target) if kind.is_hard_link() => (
                    Kind::Link,
                    [
                        "../"
                            .repeat(path.trim_start_matches("./").matches('/').count())
                            .into_bytes(),
                        target,
                    ]
                    .concat(),
                ),
                Some(target) if kind.is_symlink() => (Kind::Link, target),
                _ if kind.is_file() || kind.is_gnu_sparse() => {
                    (Kind::File, read_up_to(&mut entry, allowance)?)
                }
                _ => (Kind::Folder, Vec::new()),
            };
            allowance = allowance.saturating_sub(content.len() as u64);
            Ok(Item { path, kind, content: Content::Loaded(content) })
        }))
    }

    /// An item's content, unless it is over `limit` bytes, whatever size the archive claims.
    pub fn read(&mut self, item: usize, limit: u64) -> io::Result<Vec<u8>> {
        match (&self.items[item].content, &mut self.zip) {
            (Content::OnDisk(path), _) => read_up_to(File::open(path)?, limit),
            (Content::Loaded(bytes), _) => read_up_to(bytes.as_slice(), limit),
            (Content::InZip(index), zip) => read_up_to(
                zip.as_mut().expect("the items of a zip come with it").by_index(*index)?,
                limit,
            ),
        }
    }
}

/// Whether a file's name is that of an archive that can be opened.
pub(super) fn is_archive(name: &str) -> bool {
    [".zip", ".tar", ".tar.gz", ".tgz"].iter().any(|ending| name.to_lowercase().ends_with(ending))
}

fn read_up_to(stream: impl Read, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}
