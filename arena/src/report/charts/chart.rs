//! A finished chart.

use std::path::{Path, PathBuf};

/// A picture that has no name yet.
pub struct Drawing {
    /// What it shows, for those who cannot see it.
    pub description: String,
    pub svg: String,
}

/// A picture that can be saved, or shown by the `chart` macro of `facts.html`.
pub struct Chart {
    /// The file's name, without its extension.
    pub name: String,
    pub description: String,
    pub svg: String,
}

impl Drawing {
    pub fn named(self, name: &str) -> Chart {
        Chart { name: name.to_owned(), description: self.description, svg: self.svg }
    }
}

/// Where the chart with this name is saved.
pub fn path(folder: &Path, name: &str) -> PathBuf {
    folder.join(name).with_extension("svg")
}
