//! Reads a `course.json` of format 1, whose ids had no kinds.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::Deserialize;

use crate::domain::bad_input::BadInput;
use crate::domain::course::{
    Author, Bonus, Change, Class, Decisions, History, IdKind, Layout, Lists, Marked, Override,
    Scheme, Sender, Status, Student, Submission, Threshold, Verdict, is_same_id,
};
use crate::storage::input::TextFile;

#[derive(Deserialize)]
struct OldClass {
    title: String,
    secret: String,
    pseudonyms: BTreeMap<String, String>,
    baselines: usize,
    hides_baselines: bool,
    scheme: OldScheme,
    /// The path and the column.
    sheet: Option<(PathBuf, Option<String>)>,
    roster: Option<PathBuf>,
    submissions: Vec<OldSubmission>,
    students: Vec<OldStudent>,
    /// Each student's mark and hash.
    marked: BTreeMap<String, (f64, String)>,
    changes: Vec<Change>,
}

#[derive(Deserialize)]
struct OldScheme {
    thresholds: Vec<Threshold>,
    bonuses: Vec<Bonus>,
    overrides: BTreeMap<String, Override>,
}

#[derive(Deserialize)]
struct OldSubmission {
    id: String,
    authors: Vec<OldAuthor>,
    late: bool,
    moodle_folder: Option<String>,
    hash: String,
    content_hash: String,
    replaces: BTreeSet<String>,
    #[serde(flatten)]
    verdict: Verdict,
}

#[derive(Deserialize)]
struct OldAuthor {
    id: String,
    name: String,
}

#[derive(Deserialize)]
struct OldStudent {
    id: String,
    name: String,
    group: String,
    aliases: Vec<String>,
    submission: Option<String>,
    is_unlisted: bool,
}

/// Returns the same class in today's form. Its students have no rows of the sheet yet.
pub(super) fn read(file: &TextFile) -> Result<Class, BadInput> {
    let old: OldClass = file.versioned_json(1)?;
    let scheme = Scheme {
        thresholds: old.scheme.thresholds.clone(),
        bonuses: old.scheme.bonuses.clone(),
        ..Scheme::default()
    };
    let students: Vec<Student> = old.students.iter().map(|it| old.student(it)).collect();
    let marked = students.iter().filter_map(|it| Some((it.id.clone(), old.marked(it)?))).collect();
    let (sheet, sheet_column) = old.sheet.clone().unzip();
    let mut class = Class {
        submissions: old.submissions.iter().map(|it| old.submission(it)).collect(),
        students,
        title: old.title,
        secret: old.secret,
        pseudonyms: old.pseudonyms,
        baselines: old.baselines,
        hides_baselines: old.hides_baselines,
        lists: Lists {
            roster: old.roster,
            sheet,
            sheet_column: sheet_column.flatten(),
            ..Lists::default()
        },
        history: History { marked, scheme: scheme.clone(), changes: old.changes },
        scheme,
        is_numbered_by_id: !old.submissions.is_empty(),
        ..Class::default()
    };
    // Its marks were final without extra games for the bonus.
    class.bonus_games_chosen_for = Some(class.entrants_digest());
    Ok(class)
}

impl OldStudent {
    fn has_id(&self, id: &str) -> bool {
        is_same_id(&self.id, id) || self.aliases.iter().any(|alias| is_same_id(alias, id))
    }
}

impl OldClass {
    fn submission_of(&self, id: Option<&String>) -> Option<&OldSubmission> {
        self.submissions.iter().find(|submission| Some(&submission.id) == id)
    }

    fn student(&self, old: &OldStudent) -> Student {
        let decided = self.scheme.overrides.iter().find(|(id, _)| old.has_id(id));
        let own = self.submission_of(old.submission.as_ref()).filter(|it| old.has_id(&it.id));
        Student {
            id: old.id.clone(),
            name: old.name.clone(),
            group: old.group.clone(),
            submission: old.submission.clone(),
            basis: "matched by version 0.1".to_owned(),
            is_unlisted: old.is_unlisted,
            feedback_path: own.and_then(OldSubmission::feedback_path),
            decisions: Decisions {
                r#override: decided.map(|(_, it)| it.clone()),
                ..Decisions::default()
            },
            ..Student::default()
        }
    }

    fn marked(&self, student: &Student) -> Option<Marked> {
        let (mark, hash) = self.marked.get(&student.id)?.clone();
        let submission = self.submission_of(student.submission.as_ref());
        Some(Marked {
            mark: Some(mark),
            hash,
            status: submission.map_or(Status::Missing, |it| it.verdict.status),
            r#override: student.decisions.r#override.as_ref().map(|it| it.reason.clone()),
            ..Marked::default()
        })
    }

    fn submission(&self, old: &OldSubmission) -> Submission {
        Submission {
            id: old.id.clone(),
            sender: self.sender(old),
            hash: old.hash.clone(),
            content_hash: old.content_hash.clone(),
            replaces: old.replaces.clone(),
            verdict: old.verdict.clone(),
            ..Submission::default()
        }
    }

    /// A Moodle folder is read again by today's rules. Any other author gets the id of the student
    /// whom the first release took them for.
    fn sender(&self, old: &OldSubmission) -> Sender {
        let mut sender = Sender { entry: old.id.clone(), is_late: old.late, ..Sender::default() };
        for author in &old.authors {
            let is_author =
                |it: &&OldStudent| it.submission.as_ref() == Some(&old.id) && it.has_id(&author.id);
            let student = self.students.iter().find(is_author);
            if old.moodle_folder.is_some() {
                sender.layout = Layout::Moodle;
                sender.group = Some(author.name.clone());
                let author = Author::new(IdKind::MoodleParticipant, &author.id, &author.name);
                sender.authors.push(Author { feedback_path: old.feedback_path(), ..author });
            } else if let Some(student) = student {
                sender.authors.push(Author::new(IdKind::Shown, &student.id, &author.name));
            } else {
                let member =
                    self.students.iter().find(|it| it.submission.as_ref() == Some(&old.id));
                sender.group = member.map(|member| member.group.clone());
            }
        }
        sender
    }
}

impl OldSubmission {
    fn feedback_path(&self) -> Option<String> {
        self.moodle_folder.as_ref().map(|folder| format!("{folder}/feedback.html"))
    }
}
