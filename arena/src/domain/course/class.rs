//! `course.json`: the students, their submissions and the scheme. It is private to the staff.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Course, Scheme, pseudonyms};
use crate::domain::bad_input::BadInput;
use crate::domain::tournament::Bot;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Class {
    pub format: u32,
    pub title: String,
    /// What makes the pseudonyms impossible to guess.
    secret: String,
    /// By submission's id. One that was given stays.
    pub pseudonyms: BTreeMap<String, String>,
    /// How many of the tournament's first bots are baselines.
    pub baselines: usize,
    pub hides_baselines: bool,
    pub scheme: Scheme,
    /// The sheet to fill in, and its column for the mark.
    pub sheet: Option<(PathBuf, Option<String>)>,
    pub roster: Option<PathBuf>,
    pub submissions: Vec<Submission>,
    pub students: Vec<Student>,
    /// Each student's mark and submission's hash when marks were last written, and every change.
    pub marked: BTreeMap<String, (f64, String)>,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Submission {
    /// The id of whoever sent it, which is also its bot's name.
    pub id: String,
    /// All whom the download names as its authors.
    pub authors: Vec<Person>,
    pub late: bool,
    /// Its folder in a Moodle download, which names its feedback too.
    pub moodle_folder: Option<String>,
    /// The SHA-256 of its files' names and contents.
    pub hash: String,
    /// The same for the contents alone.
    pub content_hash: String,
    /// The hashes of the same student's earlier work.
    pub replaces: BTreeSet<String>,
    pub status: Status,
    pub reason: String,
    /// The build's output, or the evidence of a failed screening.
    pub log: String,
    /// How long a game against `easy` took in the screening.
    pub game_seconds: f64,
    /// There is one if the status is [`Status::Ok`].
    pub bot: Option<Bot>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    /// The student sent nothing.
    #[default]
    Missing,
    /// The files could not be unpacked safely.
    Refused,
    NoBot,
    BuildFailed,
    ScreenFailed,
}

/// Somebody who gets a mark.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Student {
    #[serde(flatten)]
    pub person: Person,
    pub group: String,
    /// The other ids that the roster has for them.
    pub aliases: Vec<String>,
    /// The id of their own submission or their group's.
    pub submission: Option<String>,
    /// Whether there is a roster, and it lacks them.
    pub is_unlisted: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub when: String,
    pub id: String,
    pub was: Option<f64>,
    pub now: f64,
    pub hash_was: String,
    pub hash_now: String,
}

impl Class {
    /// Checks that each override is for one of the students.
    pub fn of(
        course: &Course,
        baselines: usize,
        students: Vec<Student>,
        submissions: Vec<Submission>,
    ) -> Result<Self, BadInput> {
        if let Some(id) = course
            .scheme
            .overrides
            .keys()
            .find(|id| !students.iter().any(|student| student.has_id(id)))
        {
            return Err(course
                .settings
                .refuse("override", format!("no student has the id `{id}`")));
        }
        let whole = |path: &PathBuf| path.canonicalize().unwrap_or(path.clone());
        let sheet = course.sheet.as_ref().map(|path| (whole(path), course.sheet_column.clone()));
        let Course { title, hides_baselines, scheme, .. } = course.clone();
        Ok(Self {
            title,
            baselines,
            hides_baselines,
            scheme,
            sheet,
            roster: course.roster.as_ref().map(whole),
            submissions,
            students,
            ..Self::default()
        })
    }

    /// Gives a pseudonym to each submission that lacks one.
    pub fn assign_pseudonyms(&mut self) -> std::io::Result<()> {
        if self.secret.is_empty() {
            self.secret = pseudonyms::secret()?;
        }
        for submission in &self.submissions {
            if !self.pseudonyms.contains_key(&submission.id) {
                let name = pseudonyms::draw(&self.secret, &submission.id, |name| {
                    self.pseudonyms.values().any(|taken| taken == name)
                });
                self.pseudonyms.insert(submission.id.clone(), name);
            }
        }
        Ok(())
    }

    /// This class, with the pseudonyms and the marks of an earlier one in the same folder.
    pub fn going_on_from(self, earlier: Option<Self>) -> Self {
        let Some(Self { secret, pseudonyms, marked, changes, .. }) = earlier else { return self };
        Self { secret, pseudonyms, marked, changes, ..self }
    }

    /// Gives a course this class's roster and sheet, unless it names its own.
    pub fn remind(&self, course: &mut Course) {
        course.roster = course.roster.take().or(self.roster.clone());
        if let (None, Some((sheet, column))) = (&course.sheet, self.sheet.clone()) {
            course.sheet = Some(sheet);
            course.sheet_column = course.sheet_column.take().or(column);
        }
    }

    pub fn submission_of(&self, student: &Student) -> Option<&Submission> {
        self.submissions
            .iter()
            .find(|submission| Some(&submission.id) == student.submission.as_ref())
    }

    /// Notes the marks that are being written, and returns how many of [`Class::changes`] are new.
    pub fn note_marks(&mut self, marks: BTreeMap<String, (f64, String)>) -> usize {
        let when = humantime::format_rfc3339_seconds(std::time::SystemTime::now()).to_string();
        let known = self.changes.len();
        for (id, (now, hash_now)) in marks
            .iter()
            .filter(|&(id, mark)| !self.marked.is_empty() && self.marked.get(id) != Some(mark))
        {
            let (was, hash_was) = self.marked.get(id).cloned().unzip();
            let (when, id, hash_was, hash_now) =
                (when.clone(), id.clone(), hash_was.unwrap_or_default(), hash_now.clone());
            self.changes.push(Change { when, id, was, now: *now, hash_was, hash_now });
        }
        self.marked = marks;
        self.changes.len() - known
    }
}

impl Submission {
    /// The same submission, which cannot play.
    pub fn failed(self, status: Status, reason: impl fmt::Display) -> Self {
        Self {
            status,
            reason: crate::domain::text::excerpt(&reason.to_string(), 600),
            bot: None,
            ..self
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            ["ok", "missing", "refused", "no-bot", "build-failed", "screen-failed"][*self as usize],
        )
    }
}
