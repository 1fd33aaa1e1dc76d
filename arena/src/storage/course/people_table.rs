//! The people in a table, which may be a roster of the staff's or any system's grade sheet.

use std::collections::BTreeSet;

use csv::StringRecord;

use super::column_titles::{self as titles, is_any_of};
use crate::domain::bad_input::BadInput;
use crate::domain::course::layouts::PARTICIPANT_WORDS;
use crate::domain::course::{
    IdColumn, IdKind, Lists, PeopleList, Person, Timestamp, is_number, names,
};
use crate::domain::text::{self, unescape_formula};
use crate::storage::input::{Row, Table, TextFile};

pub(super) const MAX_STUDENTS: usize = 10_000;
/// Moodle's worksheet has at least this many columns, whatever is switched off.
const WORKSHEET_COLUMNS: usize = 5;

/// Which of a table's columns say what about a person.
pub(super) struct PeopleColumns {
    /// The first of these that a row has filled is that person's id in every output.
    ids: Vec<(usize, IdKind)>,
    /// The full name, or its parts.
    name: Vec<usize>,
    group: Option<usize>,
    submitted: Option<usize>,
    /// The column of Moodle's grading worksheet that holds `Participant 11`.
    participant: Option<usize>,
    /// Whether this is Brightspace's, whose ids begin with `#`.
    is_brightspace: bool,
}

/// Returns the table that was `found` by its titles, or else a Moodle worksheet in any language.
pub(super) fn or_worksheet<'a>(
    found: Result<Table<'a>, BadInput>,
    file: &'a TextFile,
) -> Result<Table<'a>, BadInput> {
    found.or_else(|refusal| {
        let is_wide = |header: &StringRecord| {
            header.iter().filter(|title| !title.trim().is_empty()).count() >= WORKSHEET_COLUMNS
        };
        match Table::find(file, "a worksheet", is_wide) {
            Ok(table) if participant_column(&table)?.is_some() => Ok(table),
            _ => Err(refusal),
        }
    })
}

/// Returns every cell of a column.
pub(super) fn cells_of(table: &Table<'_>, column: usize) -> Result<Vec<String>, BadInput> {
    let mut cells = Vec::new();
    table.for_each_row(|row| {
        cells.push(row.cell(column).to_owned());
        Ok(())
    })?;
    Ok(cells)
}

/// Returns the column of Moodle's participants, if this is a worksheet: most of its cells are one
/// word and a number. The word is translated, so in a language that is not known the table must
/// also be too wide for a roster like `id,name`.
fn participant_column(table: &Table<'_>) -> Result<Option<usize>, BadInput> {
    let titled = table.column("identifier")?;
    let column = titled.unwrap_or(0);
    let mut cells = cells_of(table, column)?;
    cells.retain(|cell| !cell.is_empty());
    let numbered =
        cells.iter().map(|cell| split_participant(cell)).filter(|(_, number)| !number.is_empty());
    let words: Vec<&str> = numbered.map(|(word, _)| word).collect();
    if 2 * words.len() <= cells.len() || words.iter().any(|word| *word != words[0]) {
        return Ok(None);
    }
    let word = words[0];
    let is_word = word.len() >= 5 && !word.starts_with(char::is_lowercase);
    let is_plain_roster = table.header.iter().any(|title| is_any_of(title, &["name"]));
    let is_wide = table.header.len() >= WORKSHEET_COLUMNS && !is_plain_roster;
    let is_worksheet = match titled {
        Some(_) => word.is_empty() || is_word,
        None => PARTICIPANT_WORDS.contains(&word) || is_word && is_wide,
    };
    Ok(is_worksheet.then_some(column))
}

/// Splits `Participant 11` into its word and its number.
fn split_participant(cell: &str) -> (&str, &str) {
    let cell = without_decimal(cell);
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    (word.trim(), &cell[word.len()..])
}

/// Returns an id without the `.0` that a program which took it for a number has added.
fn without_decimal(id: &str) -> &str {
    id.strip_suffix(".0").filter(|number| is_number(number)).unwrap_or(id)
}

impl PeopleColumns {
    /// `lists` has the titles that the user gave. Those need not be in this table.
    pub fn of(table: &Table<'_>, lists: &Lists) -> Result<Self, BadInput> {
        let has = |title: &str| table.header.iter().any(|own| is_any_of(own, &[title]));
        let mut columns = Self {
            ids: Vec::new(),
            name: Vec::new(),
            group: first_column(table, &titles::GROUP)?,
            submitted: first_column(table, &titles::SUBMITTED)?,
            participant: participant_column(table)?,
            is_brightspace: has("OrgDefinedId") || has("End-of-Line Indicator"),
        };
        if let Some(title) = &lists.group_column {
            columns.group = exact_column(table, title);
        }
        columns.find_name(table)?;
        columns.find_ids(table)?;
        if let Some(title) = &lists.id_column {
            columns.add_named_id(table, title);
        }
        Ok(columns)
    }

    pub fn is_worksheet(&self) -> bool {
        self.participant.is_some()
    }

    pub fn has_ids(&self) -> bool {
        !self.ids.is_empty()
    }

    /// Takes the first column for ids of unspecified kind.
    pub fn use_first_column(&mut self) {
        self.ids.push((0, IdKind::Unspecified));
    }

    /// Returns a list with these columns and nobody on it.
    pub fn empty_list(&self, file: &TextFile, table: &Table<'_>, lists: &Lists) -> PeopleList {
        let title = |column: usize| table.header[column].trim().to_owned();
        let id_column = |&(column, kind): &(usize, IdKind)| match kind {
            IdKind::Name => IdColumn { title: lists.id_column.clone().unwrap_or_default(), kind },
            _ => IdColumn { title: title(column), kind },
        };
        PeopleList {
            path: file.path.clone(),
            id_columns: self.ids.iter().map(id_column).collect(),
            group_column: self.group.map(title),
            people: Vec::new(),
        }
    }

    /// Reads a row. The person's `id` is empty if the row has none.
    pub fn person(&self, row: &Row<'_>) -> Person {
        let cell = |column: usize| text::excerpt(unescape_formula(row.cell(column)), 200);
        let name = self.name.iter().map(|&column| cell(column)).collect::<Vec<_>>().join(" ");
        let group = self.group.map(cell).filter(|group| !names::is_placeholder(group));
        let mut person = Person {
            name: name.trim().to_owned(),
            group: group.map(|group| without_decimal(&group).to_owned()).unwrap_or_default(),
            submitted: self.submitted.and_then(|column| Timestamp::parse(row.cell(column))),
            ..Person::default()
        };
        for &(column, kind) in &self.ids {
            let cell = if kind == IdKind::Name { person.name.clone() } else { cell(column) };
            let id = match kind {
                IdKind::MoodleParticipant => split_participant(&cell).1,
                _ if self.is_brightspace => cell.trim_start_matches('#'),
                _ => without_decimal(&cell),
            };
            if id.chars().any(char::is_alphanumeric) && !is_any_of(id, &["n/a"]) {
                if person.id.is_empty() {
                    person.id = id.to_owned();
                }
                person.ids.insert(kind, id.to_owned());
            }
        }
        person
    }

    fn find_name(&mut self, table: &Table<'_>) -> Result<(), BadInput> {
        if let Some(column) = first_column(table, &titles::FULL_NAME)? {
            self.name.push(column);
        } else if self.participant == Some(0) && table.header.len() >= WORKSHEET_COLUMNS {
            // Under blind marking the second column is the status, which repeats.
            let cells = cells_of(table, 1)?;
            let is_distinct = 2 * cells.iter().collect::<BTreeSet<_>>().len() > cells.len();
            if is_distinct && !is_any_of(&table.header[1], &titles::STATUS) {
                self.name.push(1);
            }
        } else {
            self.name.extend(first_column(table, &titles::FIRST_NAME)?);
            self.name.extend(first_column(table, &titles::LAST_NAME)?);
        }
        Ok(())
    }

    fn find_ids(&mut self, table: &Table<'_>) -> Result<(), BadInput> {
        let is_canvas_gradebook = is_any_of(&table.header[0], &["student", "last name"])
            && table.header.iter().any(|title| is_any_of(title, &titles::CANVAS_GRADEBOOK));
        for &(title, kind) in &titles::IDS {
            let column = match title {
                "identifier" if self.is_worksheet() => self.participant,
                _ => table.column(title)?,
            };
            let Some(column) = column else { continue };
            let kind = match title {
                _ if Some(column) == self.participant => IdKind::MoodleParticipant,
                "id" if is_canvas_gradebook => IdKind::CanvasUser,
                "user id" if table.column("canvas user id")?.is_some() => IdKind::StudentNumber,
                "user id" if self.is_brightspace => IdKind::BrightspaceUser,
                _ => kind,
            };
            if self.ids.iter().all(|&(_, known)| known != kind) {
                self.ids.push((column, kind));
            }
        }
        Ok(())
    }

    /// Makes an id of the column that `--id-column` names, unless it is one already.
    fn add_named_id(&mut self, table: &Table<'_>, title: &str) {
        let column = exact_column(table, title);
        let is_name =
            title.eq_ignore_ascii_case("name") || column.is_some_and(|it| self.name == [it]);
        match (column, self.name.first()) {
            (_, Some(&name)) if is_name => self.ids.push((name, IdKind::Name)),
            (Some(column), _) if self.ids.iter().all(|&(known, _)| known != column) => {
                self.ids.push((column, IdKind::Other));
            }
            _ => {}
        }
    }
}

/// Returns the column of the first of these titles that the table has.
fn first_column(table: &Table<'_>, titles: &[&str]) -> Result<Option<usize>, BadInput> {
    for title in titles {
        if let Some(column) = table.column(title)? {
            return Ok(Some(column));
        }
    }
    Ok(None)
}

fn exact_column(table: &Table<'_>, title: &str) -> Option<usize> {
    table.header.iter().position(|own| own.trim().to_lowercase() == title.trim().to_lowercase())
}
