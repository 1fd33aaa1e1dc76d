//! Freezes a course's marks, once they have been given out.

use std::path::Path;

use super::marking::{self, GamesState, Marking};
use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::steps::ResultsFolder;
use crate::domain::bad_input::BadInput;
use crate::domain::course::{Ranks, Release};
use crate::domain::text;
use crate::storage::course::class_file;

/// Records the ranks as they stand. Releasing again changes nothing.
pub fn release(folder: &Path, context: &Context) -> Result<Marking, Error> {
    class_file::read_existing(folder)?;
    let _lock = ResultsFolder::open(folder)?;
    let mut class = class_file::read_existing(folder)?;
    let ranks = match marking::report_on_games(&class, folder)? {
        GamesState::Complete(report) => report.map(|report| class.ranks(&report.results)),
        GamesState::Partial(note) => {
            return Err(
                BadInput::in_file(folder, format!("has no marks to release yet. {note}")).into()
            );
        }
    };
    let unmatched =
        class.students.iter().filter(|it| it.is_unmatched && it.decisions.r#override.is_none());
    let unmatched = text::list(unmatched.map(|student| &student.id));
    if !unmatched.is_empty() {
        context.notify(format!(
            "Warning: no work is matched to {unmatched} yet, so they have no mark."
        ));
    }
    let release = class.release.get_or_insert_with(|| Release {
        when: marking::now(),
        ranks: ranks.unwrap_or_default(),
        late_ranks: Ranks::new(),
    });
    let when = release.when.clone();
    let mut marking = marking::write_marks(class, folder, context)?;
    marking.summary += &format!(
        "Released at {when}. From then on, nobody's mark changes because of another's work.\n"
    );
    Ok(marking)
}
