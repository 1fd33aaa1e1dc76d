//! The list of students, joined to the submissions by id and never by name.

use crate::domain::bad_input::BadInput;
use crate::domain::course::{Person, Student, Submission};
use crate::domain::text::{self, unescape_formula};
use crate::storage::input::{Table, TextFile};

/// The columns that may hold an id. The first that is there names the student, and all are matched.
const IDS: [&str; 10] = [
    "id",
    "student id",
    "sid",
    "id number",
    "student number",
    "identifier",
    "sis user id",
    "sis login id",
    "username",
    "email",
];
const NAMES: [&str; 3] = ["name", "full name", "student"];
const MAX_STUDENTS: usize = 10_000;

pub struct Roster(Vec<Student>);

/// Whether two ids are the same, even if a spreadsheet has dropped the zeros in front of one.
pub fn is_same_id(a: &str, b: &str) -> bool {
    let plain = |id: &str| {
        if id.bytes().all(|byte| byte.is_ascii_digit()) {
            id.trim_start_matches('0').to_owned()
        } else {
            id.to_lowercase()
        }
    };
    !a.is_empty() && !b.is_empty() && plain(a) == plain(b)
}

/// Whether two texts name one group.
pub fn is_same_group(a: &str, b: &str) -> bool {
    !a.is_empty() && !b.is_empty() && text::normalized_name(a) == text::normalized_name(b)
}

/// An id without the `.0` that a program which took it for a number has added.
pub(super) fn whole(id: &str) -> &str {
    id.strip_suffix(".0").filter(|number| number.parse::<u64>().is_ok()).unwrap_or(id)
}

/// The number in Moodle's `Participant 123`, in any language.
pub(super) fn participant(identifier: &str) -> &str {
    let number = &identifier[identifier.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    if number.is_empty() { identifier } else { number }
}

impl Roster {
    pub fn parse(file: &TextFile) -> Result<Self, BadInput> {
        let table = Table::with_any_column(file, &IDS, "a column `id`")?;
        let present = |names: &[&str]| {
            names
                .iter()
                .filter_map(|name| table.column(name).transpose())
                .collect::<Result<Vec<usize>, _>>()
        };
        let (ids, identifier, group) =
            (present(&IDS)?, table.column("identifier")?, present(&["group", "team"])?);
        let mut names = present(&NAMES)?;
        names.truncate(1);
        if names.is_empty() {
            names = present(&["first name", "last name", "surname"])?;
        }
        let mut students: Vec<Student> = Vec::new();
        table.for_each_row(|row| {
            let cell = |column: usize| text::excerpt(unescape_formula(row.cell(column)), 200);
            let id = |&column: &usize| {
                if Some(column) == identifier {
                    participant(whole(&cell(column))).to_owned()
                } else {
                    whole(&cell(column)).to_owned()
                }
            };
            let mut aliases: Vec<String> = ids.iter().map(id).filter(|id| !id.is_empty()).collect();
            let name = names.iter().map(|&column| cell(column)).collect::<Vec<_>>().join(" ");
            if aliases.is_empty() {
                // Canvas puts such rows above the students.
                let is_heading =
                    name.trim().is_empty() && students.is_empty() || name == "Points Possible";
                return if is_heading { Ok(()) } else { Err(row.refuse("this student has no id")) };
            }
            let id = aliases.remove(0);
            if students.len() == MAX_STUDENTS {
                return Err(row.refuse(format!(
                    "a roster can hold at most {}",
                    text::count(MAX_STUDENTS, "student")
                )));
            }
            if students.iter().any(|other| other.person.id.eq_ignore_ascii_case(&id)) {
                return Err(row.refuse(format!("the id `{id}` is on an earlier line too")));
            }
            let group = group.first().map(|&column| cell(column)).unwrap_or_default();
            students.push(Student {
                person: Person { id, name },
                group,
                aliases,
                submission: None,
                is_unlisted: false,
            });
            Ok(())
        })?;
        if students.is_empty() {
            Err(BadInput::in_file(&file.path, "holds no student"))
        } else {
            Ok(Self(students))
        }
    }

    /// Everyone on the roster, if there is one, and then every other author.
    pub fn join(roster: Option<Self>, submissions: &[Submission]) -> Vec<Student> {
        let (has_roster, mut students) =
            (roster.is_some(), roster.map_or_else(Vec::new, |roster| roster.0));
        for submission in submissions {
            for author in &submission.authors {
                let is_their_group = |student: &Student| {
                    [&author.id, &author.name]
                        .iter()
                        .any(|name| is_same_group(&student.group, name))
                };
                let own = students
                    .iter()
                    .position(|student| student.person.id == author.id)
                    .or_else(|| students.iter().position(|student| student.has_id(&author.id)));
                let found: Vec<usize> = own.map_or_else(
                    || (0..students.len()).filter(|&at| is_their_group(&students[at])).collect(),
                    |own| vec![own],
                );
                for &at in &found {
                    let student = &mut students[at];
                    student.submission = student
                        .submission
                        .take()
                        .filter(|_| own.is_none())
                        .or(Some(submission.id.clone()));
                    if student.person.name.trim().is_empty() && own.is_some() {
                        student.person.name = author.name.clone();
                    }
                }
                if found.is_empty() {
                    let (person, submission) = (author.clone(), Some(submission.id.clone()));
                    students.push(Student {
                        person,
                        group: String::new(),
                        aliases: Vec::new(),
                        submission,
                        is_unlisted: has_roster,
                    });
                }
            }
        }
        for at in 0..students.len() {
            if students[at].submission.is_none() {
                let mates =
                    students.iter().filter(|mate| is_same_group(&mate.group, &students[at].group));
                students[at].submission = mates.filter_map(|mate| mate.submission.clone()).next();
            }
        }
        students
    }
}

impl Student {
    pub fn has_id(&self, id: &str) -> bool {
        [&self.person.id].into_iter().chain(&self.aliases).any(|own| is_same_id(own, id))
    }
}
