//! Packs all that an examiner needs into one zip.

use std::path::Path;

use super::marking;
use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::steps::ResultsFolder;
use crate::domain::text;
use crate::storage::course::{SubmissionStore, class_file, folder_archive};

const README: &str = "\
This is the record of a course that was marked with arena. It holds real names.

  marks.csv      each mark, and what it rests on
  changes.csv    each change of a mark, with its reason
  matches.csv    whose work each student was marked on, and why
  report.html    the games; open it in a browser
  feedback/      what each student was told
  submissions/   all that was sent; a name ends with the start of the hash in marks.csv
  inputs/        the course file, the roster, the sheet and the staff's bots
  machines.txt   the machines and compilers that were used
  games.jsonl    every game, move by move
  course.json    the class; the marks follow from this and the games

With arena, in the folder above this one:

  arena report FOLDER              works out the marks and the pages again
  arena replay FOLDER GAME         shows a game; with --wire its bots play it again
";

/// Brings the folder's derived files up to date, and packs it without its builds. Returns how many
/// files the zip holds.
pub fn archive(folder: &Path, zip: &Path, context: &Context) -> Result<usize, Error> {
    class_file::read_existing(folder)?;
    let _lock = ResultsFolder::open(folder)?;
    let class = class_file::read_existing(folder)?;
    let store = SubmissionStore::open(folder);
    let mut lacking = Vec::new();
    for submission in class.submissions.iter().filter(|submission| !submission.hash.is_empty()) {
        if store.load(&submission.hash)?.is_none() {
            lacking.push(submission.id.clone());
        }
    }
    if !lacking.is_empty() {
        context.notify(format!(
            "Warning: the folder lacks the files of {}. To add them, run the course again with its downloads.",
            text::list(lacking)
        ));
    }
    marking::write_marks(class, folder, context)?;
    Ok(folder_archive::write(folder, README, zip)?)
}
