//! Fills the marks into the grade sheet, as `upload.csv`.

use std::path::Path;

use crate::app::context::Context;
use crate::app::error::Error;
use crate::domain::bad_input::BadInput;
use crate::domain::course::{
    Class, Directory, IdColumn, IdKind, Ids, Mark, PeopleList, Person, names,
};
use crate::domain::text;
use crate::report;
use crate::storage::course::GradeSheet;
use crate::storage::course::kept_inputs::{Input, KeptInputs};
use crate::storage::input::TextFile;

/// Returns the folder's copy of the sheet, whose rows the students were joined to.
pub(super) fn read_sheet(
    class: &mut Class,
    folder: &Path,
    context: &Context,
) -> Result<Option<GradeSheet>, Error> {
    let Some(original) = class.lists.sheet.clone() else { return Ok(None) };
    let kept = KeptInputs::of(folder);
    let copy = kept.path(Input::Sheet);
    if copy.exists() {
        let sheet = GradeSheet::parse(TextFile::read(&copy)?, &class.lists)?;
        let rows = class.students.iter().flat_map(|student| &student.sheet_rows);
        if rows.max().is_some_and(|&last| last >= sheet.row_count())
            || class.sheet_digest != Some(sheet.people.digest())
        {
            let cause = "has changed since the students were joined to it. Run `arena course run` on this folder.";
            return Err(BadInput::in_file(&copy, cause).into());
        }
        return Ok(Some(sheet));
    }
    if !original.exists() {
        context.notify(format!(
            "Warning: {} is gone, so there is no upload.csv. Give it to `arena course run` with --sheet.",
            original.display()
        ));
        return Ok(None);
    }
    // The first release kept neither the sheet nor the students' rows.
    let sheet = GradeSheet::parse(TextFile::read(&original)?, &class.lists)?;
    join_to_sheet(class, &sheet.people)?;
    kept.keep(Input::Sheet, Some(&original))?;
    Ok(Some(sheet))
}

/// Finds each student's rows by their id. A "student" who is named as a group has that group's.
fn join_to_sheet(class: &mut Class, sheet: &PeopleList) -> Result<(), BadInput> {
    let id_column = IdColumn { title: "id".to_owned(), kind: IdKind::Unspecified };
    let mut roster = PeopleList { id_columns: vec![id_column], ..PeopleList::default() };
    let mut listed = Vec::new();
    for student in &mut class.students {
        let is_theirs = |row: &usize| {
            let group = &sheet.people[*row].group;
            !group.is_empty() && names::group_key(group) == names::group_key(&student.name)
        };
        student.sheet_rows = (0..sheet.people.len()).filter(is_theirs).collect();
        if student.sheet_rows.is_empty() {
            let ids = Ids::from([(IdKind::Unspecified, student.id.clone())]);
            roster.people.push(Person { id: student.id.clone(), ids, ..Person::default() });
            listed.push(student);
        }
    }
    if !listed.is_empty() {
        let directory = Directory::new(Some(&roster), Some(sheet), None)?;
        for (student, member) in listed.into_iter().zip(directory.members()) {
            student.sheet_rows.clone_from(&member.sheet_rows);
        }
    }
    class.sheet_digest = Some(sheet.digest());
    Ok(())
}

/// Writes `upload.csv`, or removes it if there is no sheet. Returns a line about it.
pub(super) fn write(
    sheet: Option<&GradeSheet>,
    class: &Class,
    marks: &[Mark<'_>],
    folder: &Path,
    context: &Context,
) -> Result<Option<String>, Error> {
    let Some(sheet) = sheet else {
        report::course::write_upload(None, folder)?;
        return Ok(None);
    };
    let mut cells = vec![None; sheet.row_count()];
    let mut protected = Vec::new();
    let mut rowless = Vec::new();
    for mark in marks {
        let Some(total) = mark.total() else { continue };
        if mark.student.sheet_rows.is_empty() {
            rowless.push(&mark.student.id);
        }
        for &row in &mark.student.sheet_rows {
            match sheet.protected_cell(row) {
                Some(word) => protected.push(format!("{} ({word})", mark.student.id)),
                None => cells[row] = Some(class.scheme.scaled(total)),
            }
        }
    }
    report::course::write_upload(Some(&sheet.filled(&cells)), folder)?;

    let ours = class.scheme.scaled_maximum.unwrap_or(class.scheme.maximum());
    if let Some(theirs) = sheet.maximum.filter(|&theirs| theirs != ours) {
        context.notify(format!(
            "Warning: the sheet is out of {theirs}, and the marks are out of {ours}. To scale them, \
             write scale = \"sheet\" in the course file."
        ));
    }
    if !protected.is_empty() {
        context.notify(format!("The sheet keeps what it said for {}.", text::list(protected)));
    }
    if !rowless.is_empty() {
        context.notify(format!("Warning: the sheet has no row for {}.", text::list(rowless)));
    }
    let filled = text::number(cells.iter().flatten().count());
    Ok(Some(format!(
        "  upload.csv    your sheet, with {filled} of its {} filled in",
        text::count(cells.len(), "row")
    )))
}
