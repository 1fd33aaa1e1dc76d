//! One model of a run, and every output made from it: terminal, CSV, JSON, charts and HTML.

pub mod board;
mod charts;
mod csv_files;
mod figures;
mod html;
mod matches;
mod model;
mod replays;
mod summary;
pub mod terminal;

pub use csv_files::unguarded;
pub use html::single_game_page;
pub use model::Report;
pub use replays::Replay;
pub use summary::{Anchor, Summary};

use crate::files;
use crate::journal::JournalError;

impl Report<'_> {
    /// Writes every derived file into the results folder.
    pub fn write(&self) -> Result<(), JournalError> {
        let path = |name: &str| self.results.folder.join(name);
        files::replace_with(&path("games.csv"), |file| csv_files::games(self, file))?;
        files::replace_with(&path("standings.csv"), |file| {
            csv_files::standings(&self.summary, file)
        })?;
        files::replace_with(&path("crosstable.csv"), |file| csv_files::crosstable(self, file))?;
        files::replace(&path("summary.json"), self.summary.json())?;
        let charts = charts::of_run(self);
        for chart in &charts {
            files::replace(&path(&format!("{}.svg", chart.name)), &chart.svg)?;
        }
        html::write_page(self, &charts, &path("report.html"))
    }
}
