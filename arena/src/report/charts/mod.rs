//! The charts, as SVG.
//!
//! Colour never carries a meaning alone, and the colours are Okabe and Ito's, which stay apart for
//! colour-blind readers.

mod canvas;
mod heat_map;
mod lines;
mod rows;
mod run;

pub use heat_map::{MAX_BOTS as MAX_CROSSTABLE_BOTS, shade};
pub use run::of_run;

pub struct Chart {
    /// The file's name, without its extension.
    pub name: &'static str,
    /// What it shows, for those who cannot see it.
    pub description: String,
    pub svg: String,
}
