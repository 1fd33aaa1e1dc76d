//! The derived files of a course's folder. Each is written again or removed whenever the marks
//! are, so that none shows a mark that no longer holds.

use std::path::Path;

use super::{feedback, feedback_zip, leaderboard, staff_files};
use crate::domain::analysis::Analysis;
use crate::domain::course::{Class, Likeness, Mark, Ranks};
use crate::domain::games::Games;
use crate::report::Report;
use crate::report::folder::remove_if_present;
use crate::storage::StorageError;
use crate::storage::files::{self, FileError};

const MARKS: &str = "marks.csv";
const UPLOAD: &str = "upload.csv";
const FEEDBACK: &str = "feedback";
const FEEDBACK_ZIP: &str = "feedback.zip";
const PUBLIC: &str = "public";

/// Writes `matches.csv`, which says who has which work and why.
pub fn write_matches(class: &Class, folder: &Path) -> Result<(), FileError> {
    files::replace_with(&folder.join("matches.csv"), |file| staff_files::matches(class, file))
}

/// Writes the files that have real names.
pub fn write_for_staff(
    class: &Class,
    marks: &[Mark<'_>],
    likenesses: &[Likeness],
    folder: &Path,
) -> Result<(), FileError> {
    files::replace_with(&folder.join(MARKS), |file| {
        staff_files::marks(class, marks, likenesses, file)
    })?;
    files::replace_with(&folder.join("changes.csv"), |file| staff_files::changes(class, file))?;
    write_matches(class, folder)
}

/// Writes the filled sheet, or removes the last one if there is none now.
pub fn write_upload(filled: Option<&str>, folder: &Path) -> Result<(), FileError> {
    match filled {
        Some(filled) => files::replace(&folder.join(UPLOAD), filled),
        None => remove_if_present(&folder.join(UPLOAD)),
    }
}

/// Writes the leaderboard and the feedback. The bots get their pseudonyms first, so that no page
/// can reach an id through them. Returns the students whose page has to be sent by hand.
pub fn publish(
    class: &Class,
    marks: &[Mark<'_>],
    ranks: &Ranks,
    played: Option<(Games, Analysis)>,
    folder: &Path,
) -> Result<Vec<String>, StorageError> {
    let mut report = played.map(|(mut games, analysis)| {
        let tournament = &mut games.header.tournament;
        for bot in &mut tournament.bots[class.baselines..] {
            bot.name.clone_from(&class.pseudonyms[&bot.name]);
        }
        tournament.openings.forget_path();
        Report::new(games, analysis)
    });
    if let Some(report) = &mut report {
        leaderboard::show_ranked_elo(report, ranks);
    }
    leaderboard::write(class, ranks, report.as_ref(), &folder.join(PUBLIC))?;
    if let Some(report) = report.as_mut().filter(|_| class.is_numbered_by_id) {
        // A page lists every bot, and these are in the order of the ids.
        for bot in &mut report.results.header.tournament.bots[class.baselines..] {
            bot.name = "your bot".to_owned();
        }
    }
    let pages = feedback::write(class, marks, ranks, report.as_ref(), &folder.join(FEEDBACK))?;
    Ok(feedback_zip::write(&pages, &class.students, &folder.join(FEEDBACK_ZIP))?)
}

/// Removes all that shows marks, for a course that has games still to play.
pub fn remove_marks(folder: &Path) -> Result<(), FileError> {
    for name in [MARKS, UPLOAD, FEEDBACK_ZIP] {
        remove_if_present(&folder.join(name))?;
    }
    for name in leaderboard::FILES {
        remove_if_present(&folder.join(PUBLIC).join(name))?;
    }
    feedback::remove_pages_other_than(&[], &folder.join(FEEDBACK))
}
