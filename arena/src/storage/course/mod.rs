//! A course's files: what the instructor writes and downloads, and the class record.

pub mod class_file;
pub mod conventions;
pub mod course_file;
pub mod download;
mod grade_sheet;
pub mod roster;

pub use grade_sheet::GradeSheet;
pub use roster::Roster;
