//! The charts, as SVG.
//!
//! Colour never carries a meaning alone, and the colours are Okabe and Ito's, which stay apart for
//! colour-blind readers.

mod advantage;
mod canvas;
mod heat_map;
mod lines;
mod rows;
mod run;

use std::path::Path;

pub(super) use advantage::of_section;
pub use heat_map::{MAX_BOTS as MAX_CROSSTABLE_BOTS, shade};
pub use run::{of_run, ratings};

use crate::storage::files::{self, FileError};

pub struct Chart {
    /// The file's name, without its extension.
    pub name: &'static str,
    /// What it shows, for those who cannot see it.
    pub description: String,
    pub svg: String,
}

impl Chart {
    pub fn write(&self, folder: &Path) -> Result<(), FileError> {
        files::replace(&folder.join(self.name).with_extension("svg"), &self.svg)
    }
}
