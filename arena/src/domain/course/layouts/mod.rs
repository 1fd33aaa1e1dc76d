//! Tells from the names in a download who sent each file.
//!
//! Each layout is one small file, with a function that reads one path. `docs/learning-systems.md`
//! says what each was checked against.

mod blackboard;
mod brightspace;
mod canvas;
mod claim;
mod detect;
mod divide;
mod folders;
mod github;
mod gradescope;
mod ilias;
mod moodle;
#[cfg(test)]
mod tests;

pub use claim::{DownloadPath, GradescopeSubmission, Listing};
pub use divide::{FileRef, divide};
pub use gradescope::METADATA_FILE;
pub use moodle::{PARTICIPANT_WORDS, moodle_feedback_path};
