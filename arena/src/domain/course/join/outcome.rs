//! The join from its input to its result.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::assignment::{Assignment, Batch, Origin};
use super::doubts::hold_back_doubtful;
use crate::domain::bad_input::BadInput;
use crate::domain::course::decisions::{Decisions, WrittenDecisions};
use crate::domain::course::directory::{Directory, Member, Source};
use crate::domain::course::ids::{IdKind, is_number, is_same_id};
use crate::domain::course::layouts::moodle_feedback_path;
use crate::domain::course::ranking::Release;
use crate::domain::course::sender::{Layout, SubmittedBy};
use crate::domain::course::student::Student;
use crate::domain::course::submission::Submission;

/// All that the join depends on.
#[derive(Default)]
pub struct JoinInput<'a> {
    pub directory: Directory,
    /// In order: a later one replaces the work of an earlier one.
    pub batches: Vec<Batch>,
    pub submitted_by: Option<SubmittedBy>,
    pub decisions: &'a [WrittenDecisions],
    /// Names that no submission may have.
    pub baselines: &'a [&'a str],
    /// The students of the last run, whose places for feedback are kept.
    pub earlier_students: &'a [Student],
    /// Once there is one, those students keep the work that they have in the first batch.
    pub release: Option<&'a Release>,
}

/// Who gets whose work.
#[derive(Debug)]
pub struct Joined {
    /// Those on the roster, and then everybody else who has work.
    pub students: Vec<Student>,
    /// The work that counts, in order of id.
    pub submissions: Vec<(Origin, Submission)>,
    pub warnings: Vec<String>,
}

/// Joins the downloads to the people. Every student gets their own work or none, or this refuses.
pub fn join(input: JoinInput<'_>) -> Result<Joined, BadInput> {
    let mut assignment = Assignment {
        claimed: claimed_entries(&input.directory, input.decisions)?,
        excluded: excluded_people(&input.directory, input.decisions),
        released_bots: input.release.iter().flat_map(|it| it.ranks.keys().copied()).collect(),
        directory: input.directory,
        submitted_by: input.submitted_by,
        taken_ids: input.baselines.iter().map(|&name| name.to_owned()).collect(),
        ..Assignment::default()
    };
    for (index, Batch { path, submissions }) in input.batches.into_iter().enumerate() {
        assignment.add(index, submissions).map_err(|cause| BadInput::in_file(&path, cause))?;
        if index == 0 && input.release.is_some() {
            assignment.keep_released_work(input.earlier_students);
        }
    }
    let mut warnings = std::mem::take(&mut assignment.warnings);
    let decisions = decisions_by_person(&assignment, input.decisions, &mut warnings)?;
    let mut students = students(&assignment, decisions);
    hold_back_doubtful(&assignment, &mut students, &mut warnings);
    add_feedback_paths(&assignment, &mut students, input.earlier_students);
    Ok(Joined {
        submissions: submissions(&assignment, &students),
        students: students.into_values().collect(),
        warnings,
    })
}

fn claimed_entries(
    directory: &Directory,
    decisions: &[WrittenDecisions],
) -> Result<HashMap<String, Vec<usize>>, BadInput> {
    let mut claimed = HashMap::<String, Vec<usize>>::new();
    for WrittenDecisions { id, decisions, location } in decisions {
        let Some(entry) = &decisions.submission else { continue };
        let person = directory.find_student(id).map_err(|cause| location.refuse(cause))?;
        let person =
            person.ok_or_else(|| location.refuse(format!("`{id}` is not on the roster")))?;
        claimed.entry(entry.clone()).or_default().push(person);
    }
    Ok(claimed)
}

/// An id that fits nobody, or several, is dealt with in [`decisions_by_person`].
fn excluded_people(directory: &Directory, decisions: &[WrittenDecisions]) -> HashSet<usize> {
    let excluded = decisions.iter().filter(|written| written.decisions.is_excluded);
    excluded.filter_map(|written| directory.find_student(&written.id).ok()?).collect()
}

fn decisions_by_person(
    assignment: &Assignment,
    written: &[WrittenDecisions],
    warnings: &mut Vec<String>,
) -> Result<BTreeMap<usize, Decisions>, BadInput> {
    let mut by_person = BTreeMap::<usize, Decisions>::new();
    for WrittenDecisions { id, decisions, location } in written {
        let found =
            assignment.directory.find_student(id).map_err(|cause| location.refuse(cause))?;
        let has_work_of_that_id = |person: &usize| {
            assignment.work_of(*person).is_some_and(|work| is_same_id(&work.id, id))
        };
        let people: Vec<usize> = match found {
            Some(person) => vec![person],
            None => assignment.holdings.keys().copied().filter(has_work_of_that_id).collect(),
        };
        if people.is_empty() && decisions.is_excluded {
            warnings.push(format!("`exclude` names `{id}`, and no student has that id."));
        } else if people.is_empty() {
            return Err(location.refuse(format!("no student has the id `{id}`")));
        }
        if let Some(entry) = &decisions.submission
            && !assignment.works.values().any(|work| work.sender.entry == *entry)
        {
            warnings.push(format!(
                "The course file gives `{entry}` to {id}, but there is no such entry."
            ));
        }
        for person in people {
            let known = by_person.remove(&person).unwrap_or_default();
            by_person.insert(person, known.or(decisions.clone()));
        }
    }
    Ok(by_person)
}

/// Somebody who is only on the sheet, and has no work, is no student: their cell stays as it is.
fn students(
    assignment: &Assignment,
    mut decisions: BTreeMap<usize, Decisions>,
) -> BTreeMap<usize, Student> {
    let mut students = BTreeMap::new();
    for (index, member) in assignment.directory.members().iter().enumerate() {
        let Member { person, source, sheet_rows } = member.clone();
        let holding = assignment.holdings.get(&index);
        if source != Source::Roster && holding.is_none() && !decisions.contains_key(&index) {
            continue;
        }
        let student = Student {
            id: person.id,
            name: person.name,
            group: person.group,
            submission: assignment.work_of(index).map(|work| work.id.clone()),
            basis: holding.map_or("sent nothing".to_owned(), |holding| holding.basis.clone()),
            is_unlisted: assignment.directory.has_roster() && source != Source::Roster,
            sheet_rows,
            decisions: decisions.remove(&index).unwrap_or_default(),
            ..Student::default()
        };
        students.insert(index, student);
    }
    students
}

/// Moodle finds a student by their participant id, so those who are in no download get a path too.
/// In a team assignment it would take that number for a group's.
fn add_feedback_paths(
    assignment: &Assignment,
    students: &mut BTreeMap<usize, Student>,
    earlier: &[Student],
) {
    let earlier: HashMap<&str, &Student> = earlier.iter().map(|it| (it.id.as_str(), it)).collect();
    let mut moodle = assignment.works.values().filter(|it| it.sender.layout == Layout::Moodle);
    let is_individual = moodle.clone().next().is_some()
        && moodle.all(|work| work.sender.is_confirmed && work.sender.group.is_none());
    let kind = assignment.directory.kind_to_search(IdKind::MoodleParticipant);
    for (&index, student) in students {
        let number = assignment.directory.person(index).ids.get(&kind);
        let by_number = number
            .filter(|number| is_individual && is_number(number) && !student.is_unlisted)
            .map(|number| moodle_feedback_path(&student.name, number));
        let remembered = earlier
            .get(student.id.as_str())
            .filter(|earlier| earlier.group == student.group)
            .and_then(|earlier| earlier.feedback_path.clone());
        student.feedback_path =
            assignment.feedback_paths.get(&index).cloned().or(remembered).or(by_number);
    }
}

fn submissions(
    assignment: &Assignment,
    students: &BTreeMap<usize, Student>,
) -> Vec<(Origin, Submission)> {
    let mut are_all_excluded = BTreeMap::<Origin, bool>::new();
    for (person, holding) in &assignment.holdings {
        *are_all_excluded.entry(holding.work).or_insert(true) &=
            students[person].decisions.is_excluded;
    }
    let mut submissions = Vec::new();
    for (origin, is_excluded) in are_all_excluded {
        let mut submission = Submission { is_excluded, ..assignment.works[&origin].clone() };
        // Excluding a student for one run is the way to let their earlier work count again.
        if is_excluded {
            submission.may_return.append(&mut submission.replaces);
        }
        submissions.push((origin, submission));
    }
    submissions.sort_by(|(_, a), (_, b)| a.id.cmp(&b.id));
    submissions
}
