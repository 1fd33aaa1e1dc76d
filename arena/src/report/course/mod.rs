//! The outputs of a course: for the staff, for everybody, and for each student alone.

mod feedback;
mod handout;
mod leaderboard;
mod staff;

pub use handout::handout;
pub use staff::{autograder_json, notices, terminal};

use std::path::Path;

use super::Report;
use crate::domain::analysis::Analysis;
use crate::domain::course::{Class, Mark};
use crate::domain::games::Games;
use crate::storage::StorageError;

/// Each rated bot's place in the tournament, and its Elo.
pub fn ratings(report: Option<&Report>) -> Vec<(usize, f64)> {
    report
        .iter()
        .flat_map(|report| &report.summary.ratings)
        .map(|standing| (standing.index, standing.elo.value))
        .collect()
}

/// Writes `marks.csv` and `changes.csv`, which have real names.
pub fn write_for_staff(
    class: &Class,
    marks: &[Mark<'_>],
    likenesses: &[(Vec<String>, String)],
    folder: &Path,
) -> Result<(), StorageError> {
    crate::storage::files::replace_with(&folder.join("marks.csv"), |file| {
        staff::marks_csv(class, marks, likenesses, file)
    })?;
    Ok(crate::storage::files::replace_with(&folder.join("changes.csv"), |file| {
        staff::changes_csv(class, file)
    })?)
}

/// Writes the leaderboard and the feedback. The results are given their pseudonyms first, so that
/// no page can reach a real name through them.
pub fn publish(
    class: &Class,
    played: Option<(Games, Analysis)>,
    folder: &Path,
) -> Result<(), StorageError> {
    let played = played.map(|(mut results, analysis)| {
        let students = results.header.tournament.bots.iter_mut().skip(class.baselines);
        students.for_each(|bot| {
            bot.name = class.pseudonyms.get(&bot.name).cloned().unwrap_or_default()
        });
        results.header.tournament.openings.forget_path();
        (results, analysis)
    });
    let report = played.map(|(results, analysis)| Report::new(results, analysis));
    leaderboard::write(class, report.as_ref(), &folder.join("public"))?;
    let marks =
        class.marks(report.as_ref().map(|report| &report.results), &ratings(report.as_ref()));
    feedback::write(class, report.as_ref(), &marks, folder)
}
