//! Reads a download of submissions. The originals are only ever read.

mod archive;
mod gradescope;
mod reader;
mod submitted_files;
mod unpack;

pub use reader::Download;
pub use submitted_files::SubmittedFiles;
