//! One model of a run, and every output made from it: terminal, CSV, JSON, charts and HTML.

mod accuracy;
pub mod advantage;
pub mod board;
mod charts;
pub mod course;
mod csv_files;
pub mod figures;
mod html;
mod matches;
mod model;
mod replays;
mod summary;
mod table;
pub mod terminal;

pub use html::single_game_page;
pub use model::Report;
pub use replays::{Replay, describe_move};
pub use summary::{Anchor, Summary};
use table::Table;

use crate::storage::StorageError;
use crate::storage::files;

impl Report {
    /// Writes every derived file into the results folder.
    pub fn write(&self, folder: &std::path::Path) -> Result<(), StorageError> {
        let path = |name: &str| folder.join(name);
        files::replace_with(&path("games.csv"), |file| csv_files::games(self, file))?;
        files::replace_with(&path("standings.csv"), |file| {
            csv_files::standings(&self.summary, file)
        })?;
        files::replace_with(&path("crosstable.csv"), |file| csv_files::crosstable(self, file))?;
        files::replace(&path("summary.json"), self.summary.json())?;
        if let Some(analysis) = &self.summary.analysis {
            files::replace_with(&path("accuracy.csv"), |file| {
                accuracy::accuracy_csv(analysis, file)
            })?;
            files::replace_with(&path("moves.csv"), |file| accuracy::moves_csv(self, file))?;
            files::replace_with(&path("turning-points.csv"), |file| {
                accuracy::turning_points_csv(self, file)
            })?;
        }
        let charts = charts::of_run(self);
        charts.iter().try_for_each(|chart| chart.write(folder))?;
        html::write_page(self, &charts, &path("report.html"))
    }
}
