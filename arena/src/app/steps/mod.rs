//! The steps that several use cases share.
//!
//! ```text
//! Settings ── prepare ──> PreparedTournament ── ResultsFolder::play ──> journal
//! ```

pub mod analysis;
mod bots;
mod change_watch;
pub mod derived_files;
mod missing_games;
mod openings;
mod prepare;
mod prepared_tournament;
mod results_folder;
pub mod solver;

pub use bots::{build_bot, new_builder};
pub use prepare::{Purpose, draw_rng_seed, prepare};
pub use prepared_tournament::{Builds, PreparedTournament};
pub use results_folder::{ResultsFolder, new_dated_folder};
