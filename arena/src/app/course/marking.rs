//! Writes a course's marks, leaderboard and feedback from its folder alone.

use std::path::Path;

use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::steps::derived_files;
use crate::domain::course::{Class, Mark, facts_of_likeness, is_same_group};
use crate::domain::text;
use crate::report;
use crate::storage::course::{GradeSheet, class_file};
use crate::storage::files;

/// What has been written into a course's folder.
pub struct Marking {
    /// The marks and the list of files, as text.
    pub summary: String,
}

pub fn write_marks(mut class: Class, folder: &Path, context: &Context) -> Result<Marking, Error> {
    let has_players = class.submissions.iter().any(|submission| submission.bot.is_some());
    let results = has_players.then(|| crate::storage::journal::load(folder)).transpose()?;
    let report = results.map(|results| derived_files::report_on(results, folder)).transpose()?;
    report.as_ref().map(|report| report.write(folder)).transpose()?;
    let results = report.as_ref().map(|report| &report.results);
    if let Some(report) = report.as_ref().filter(|report| report.summary.scheduled_games.is_some())
    {
        return Ok(Marking {
            summary: format!("{} No marks are written until all are.\n", report.notes()[0]),
        });
    }

    let ratings = report::course::ratings(report.as_ref());
    let noted =
        |mark: Mark<'_>| (mark.student.person.id.clone(), (mark.total(), mark.hash().to_owned()));
    let changed = class.note_marks(class.marks(results, &ratings).into_iter().map(noted).collect());
    class_file::write(&mut class, folder)?;
    let (marks, likenesses) = (class.marks(results, &ratings), facts_of_likeness(&class, results));
    report::course::write_for_staff(&class, &marks, &likenesses, folder)?;
    let mut summary = report::course::terminal(&class, &marks);
    for (_, fact) in &likenesses {
        summary += &format!("A fact, not a verdict: {fact}\n");
    }
    for change in &class.changes[class.changes.len() - changed..] {
        let cause = if change.hash_was == change.hash_now {
            "the same submission"
        } else {
            "a new submission"
        };
        let was = change.was.map_or("no mark".to_owned(), |was| was.to_string());
        summary += &format!("Changed: {} from {was} to {}, with {cause}.\n", change.id, change.now);
    }
    let upload = fill_sheet(&class, &marks, folder, context)?;
    drop(marks);
    report::course::publish(
        &class,
        report.map(|report| (report.results, report.analysis)),
        folder,
    )?;
    summary += &format!(
        "\nIn {}:\n  marks.csv    the marks\n{upload}  public/      the leaderboard, with pseudonyms only\n  feedback/    a private page for each student\nAll else there is for the staff alone.\n",
        folder.display()
    );
    Ok(Marking { summary })
}

/// Writes `upload.csv` if there is a sheet, and returns a line about it.
fn fill_sheet(
    class: &Class,
    marks: &[Mark<'_>],
    folder: &Path,
    context: &Context,
) -> Result<String, Error> {
    let Some((path, column)) = &class.sheet else { return Ok(String::new()) };
    let (sheet, most) = (GradeSheet::read(path, column.as_deref())?, class.scheme.most());
    if let Some(theirs) = sheet.most.filter(|&theirs| theirs != most) {
        context.notify(format!(
            "Warning: the sheet is out of {theirs}, and the marks are out of {most}. They are not scaled."
        ));
    }
    let (filled, unmarked) = sheet.filled(|ids, group| {
        let own = ids.iter().find_map(|id| marks.iter().find(|mark| mark.student.has_id(id)));
        let is_their_groups = |mark: &&Mark<'_>| is_same_group(&mark.student.person.name, group);
        marks.iter().find(is_their_groups).or(own).map(Mark::total)
    });
    files::replace(&folder.join("upload.csv"), filled)?;
    let left = (unmarked > 0).then(|| {
        format!("; {} matched no student and are as they were", text::count(unmarked, "row"))
    });
    Ok(format!("  upload.csv   your sheet, filled in{}\n", left.unwrap_or_default()))
}
