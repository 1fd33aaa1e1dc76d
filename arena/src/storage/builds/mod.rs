//! What a bot consists of, and the copies of it that play. `docs/builds.md` has the rules.
//!
//! ```text
//! user's folder ── Snapshot ──> workspace ── build command ──> build, which never changes
//! ```
//!
//! A [`Snapshot`] lists a bot's files and gives their digest. A folder is copied into a
//! workspace, built there, and kept in the [`BuildCache`]. The files that cannot be copied are
//! used where they are, under a [`ChangeDetector`].

mod cache;
mod cached_build;
mod change_detector;
mod entry;
mod file_notes;
mod file_version;
mod listing;
mod references;
mod snapshot;
#[cfg(test)]
mod tests;
mod tree;
mod workspace;

pub use cache::BuildCache;
pub use cached_build::CachedBuild;
pub use change_detector::{ChangeDetector, EditedFile};
pub use file_notes::FileNotes;
pub use listing::RunFiles;
pub use snapshot::{FolderCopy, Snapshot};
