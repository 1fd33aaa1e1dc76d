//! Finds a download's layout, and the folders that lie around all of its submissions.

use std::collections::{BTreeMap, BTreeSet};

use super::claim::{DownloadPath, Listing, is_staff_file, split_top};
use super::{blackboard, brightspace, canvas, github, gradescope, ilias, moodle};
use crate::domain::course::file_kinds;
use crate::domain::course::sender::Layout;
use crate::domain::text;

/// The most folders that can lie around the submissions.
const MAX_DEPTH: usize = 20;

/// A folder of a download that may be the one with an entry for each submission.
pub(super) struct Level {
    /// The folder's own name.
    pub name: String,
    depth: usize,
    /// What is in it, with each path's index in the download.
    pub paths: Vec<(usize, DownloadPath)>,
}

/// Returns the layout and the folder that holds the entries. If a layout is `wanted`, the only
/// other one that can be returned is [`Layout::Folders`], when no name fits.
pub(super) fn detect(listing: &Listing, wanted: Option<Layout>) -> Result<(Layout, Level), String> {
    let mut levels = vec![Level::top(listing)];
    while let Some(inner) = levels[levels.len() - 1].only_folder() {
        levels.push(inner);
    }
    for (depth, level) in levels.iter().enumerate() {
        let mut fitting = Layout::ALL.to_vec();
        fitting.retain(|&layout| match wanted {
            Some(wanted) => layout == wanted && level.has_entry_of(layout),
            None => level.looks_like(layout),
        });
        match fitting[..] {
            [] => {}
            [layout] => return Ok((layout, levels.swap_remove(depth))),
            _ => {
                let fitting = text::list(fitting);
                return Err(format!(
                    "its names fit the layouts {fitting}. Choose one with --layout."
                ));
            }
        }
    }
    let is_wrapper = |depth: &usize| levels[*depth].holds_submissions(listing);
    let depth = (1..levels.len()).take_while(is_wrapper).count();
    let level = levels.swap_remove(depth);
    let is_github = wanted == Some(Layout::Github) && level.common_start().contains('-');
    Ok((if is_github { Layout::Github } else { Layout::Folders }, level))
}

impl Level {
    fn top(listing: &Listing) -> Self {
        let paths = listing.paths.iter().cloned().enumerate().collect();
        Self { name: listing.name.clone(), depth: 0, paths }
    }

    /// Returns the paths that can be part of somebody's work.
    fn work(&self) -> impl Iterator<Item = &DownloadPath> {
        self.paths.iter().map(|(_, entry)| entry).filter(|entry| !is_staff_file(entry))
    }

    fn entry_names(&self) -> BTreeSet<&str> {
        self.work().map(|entry| split_top(&entry.path).0).collect()
    }

    /// Returns what the names of all the entries begin with.
    pub fn common_start(&self) -> &str {
        let names = self.entry_names();
        let (Some(first), Some(last)) = (names.first(), names.last()) else { return "" };
        let same = first.chars().zip(last.chars()).take_while(|(a, b)| a == b);
        &first[..same.map(|(character, _)| character.len_utf8()).sum()]
    }

    /// Returns the one folder in this one, if there is nothing else but the staff's files.
    fn only_folder(&self) -> Option<Self> {
        let names = self.entry_names();
        let name = names.first().filter(|_| names.len() == 1 && self.depth < MAX_DEPTH)?;
        let mut paths = Vec::new();
        for (index, entry) in &self.paths {
            if let Some(rest) = entry.path.strip_prefix(name).and_then(|it| it.strip_prefix('/')) {
                paths.push((*index, DownloadPath { path: rest.to_owned(), ..*entry }));
            }
        }
        (!paths.is_empty()).then(|| Self { name: (*name).to_owned(), depth: self.depth + 1, paths })
    }

    fn has_entry_of(&self, layout: Layout) -> bool {
        self.paths.iter().any(|(_, DownloadPath { path, .. })| match layout {
            Layout::Folders => false,
            Layout::Moodle => moodle::read(path).is_some(),
            Layout::Canvas => canvas::fits(path),
            Layout::Gradescope => path == gradescope::METADATA_FILE,
            Layout::Blackboard => blackboard::fits(path),
            Layout::Brightspace => brightspace::read(path).is_some(),
            Layout::Ilias => ilias::fits(path),
            Layout::Github => github::prefix(&self.name).is_some_and(|it| path.starts_with(it)),
        })
    }

    /// Ordinary names can have the form of Canvas, ILIAS or GitHub, so those need more evidence.
    fn looks_like(&self, layout: Layout) -> bool {
        match layout {
            Layout::Canvas => {
                let is_canvas = |entry: &DownloadPath| {
                    !entry.is_folder
                        && canvas::fits(&entry.path)
                        && !blackboard::fits(&entry.path)
                        && moodle::read(&entry.path).is_none()
                };
                let count = self.paths.iter().filter(|(_, entry)| is_canvas(entry)).count();
                2 * count > self.entry_names().len()
            }
            Layout::Ilias => {
                let is_named_so = ["submissions", "abgaben"].contains(&&*self.name.to_lowercase());
                let mut files = self.work().filter(|entry| !entry.is_folder).peekable();
                (self.depth >= 2 || self.depth == 1 && is_named_so)
                    && files.peek().is_some()
                    && files.all(|entry| ilias::fits(&entry.path))
                    && !self.has_entry_of(Layout::Moodle)
            }
            _ => self.has_entry_of(layout),
        }
    }

    /// Whether this folder holds the submissions of a class, and is not itself one student's.
    fn holds_submissions(&self, listing: &Listing) -> bool {
        // For each name in it, whether it is a folder or an archive.
        let mut children = BTreeMap::new();
        for (_, entry) in &self.paths {
            let (name, rest) = split_top(&entry.path);
            children
                .insert(name, entry.is_folder || !rest.is_empty() || file_kinds::is_archive(name));
        }
        let is_named_so = listing.is_zip && self.name == listing.name
            || self.name.to_lowercase().contains("submissions");
        let is_one_bot = children.keys().any(|&name| file_kinds::is_source(name) || name == "src");
        let holds_many = children.values().filter(|&&is_container| is_container).count() > 1;
        !children.contains_key(file_kinds::MANIFEST) && (is_named_so || holds_many && !is_one_bot)
    }
}
