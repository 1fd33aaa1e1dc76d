//! Files: what users write, and what the arena keeps. All of it is validated here, as it is read.

pub mod analysis_cache;
pub mod course;
mod error;
pub mod files;
pub mod game_list;
pub mod input;
pub mod journal;
pub mod position_list;
pub mod study_file;

pub use error::StorageError;
