use super::{Batch, JoinInput, Joined, join};
use crate::domain::bad_input::Location;
use crate::domain::course::IdKind::{self, *};
use crate::domain::course::layouts::{DownloadPath, Listing, divide};
use crate::domain::course::{
    Decisions, Directory, IdColumn, PeopleList, Person, Submission, SubmittedBy, WrittenDecisions,
};

/// A list whose rows are the ids of these kinds, a name and a group, with commas between them.
pub(super) fn list(kinds: &[IdKind], rows: &[impl AsRef<str>]) -> PeopleList {
    let person = |row: &str| {
        let cells: Vec<&str> = row.split(',').collect();
        let cell = |index: usize| cells.get(index).copied().unwrap_or("").to_owned();
        let ids = kinds.iter().zip(&cells).map(|(&kind, &id)| (kind, id.to_owned())).collect();
        Person {
            id: cell(0),
            ids,
            name: cell(kinds.len()),
            group: cell(kinds.len() + 1),
            submitted: None,
        }
    };
    PeopleList {
        id_columns: kinds
            .iter()
            .map(|&kind| IdColumn { title: format!("{kind:?}"), kind })
            .collect(),
        people: rows.iter().map(|row| person(row.as_ref())).collect(),
        ..PeopleList::default()
    }
}

/// A download of these files. A submission's hash is the name of its last file.
pub(super) fn listing(paths: &[impl AsRef<str>]) -> Listing {
    let path = |path: &str| DownloadPath { path: path.to_owned(), is_folder: false };
    Listing { paths: paths.iter().map(|it| path(it.as_ref())).collect(), ..Listing::default() }
}

#[derive(Clone, Default)]
pub(super) struct Setup {
    pub roster: Option<PeopleList>,
    pub sheet: Option<PeopleList>,
    pub id_column: Option<&'static str>,
    pub submitted_by: Option<SubmittedBy>,
    pub decisions: Vec<WrittenDecisions>,
    pub kept: Vec<Submission>,
}

impl Setup {
    fn with_roster(kinds: &[IdKind], rows: &[&str]) -> Self {
        Self { roster: Some(list(kinds, rows)), ..Self::default() }
    }

    fn decide(mut self, id: &str, decisions: Decisions) -> Self {
        self.decisions.push(WrittenDecisions {
            id: id.into(),
            decisions,
            location: Location::default(),
        });
        self
    }

    pub fn join(&self, downloads: &[Listing]) -> Result<Joined, String> {
        let directory = Directory::new(self.roster.as_ref(), self.sheet.as_ref(), self.id_column)
            .map_err(|error| error.to_string())?;
        let mut batches = vec![Batch { submissions: self.kept.clone(), ..Batch::default() }];
        for listing in downloads {
            let mut batch = Batch::default();
            for (sender, files) in divide(listing, None, &directory, self.submitted_by)?.submissions
            {
                let hash = files.into_iter().map(|file| file.path).max().unwrap_or_default();
                batch.submissions.push(Submission { sender, hash, ..Submission::default() });
            }
            batches.push(batch);
        }
        let (decisions, submitted_by) = (&self.decisions, self.submitted_by);
        let input =
            JoinInput { directory, batches, submitted_by, decisions, ..JoinInput::default() };
        join(input).map_err(|error| error.to_string())
    }

    /// Returns `id:work` for each student, with `0` for nothing sent and `?` for no mark.
    fn works(&self, downloads: &[&[&str]]) -> Result<String, String> {
        let joined =
            self.join(&downloads.iter().map(|paths| listing(paths)).collect::<Vec<_>>())?;
        let works = joined.students.iter().zip(works(&joined));
        Ok(works
            .map(|(student, work)| format!("{}:{work}", student.id))
            .collect::<Vec<_>>()
            .join(" "))
    }
}

pub(super) fn works(joined: &Joined) -> Vec<String> {
    let hash_of =
        |id: &String| &joined.submissions.iter().find(|(_, it)| it.id == *id).unwrap().1.hash;
    let work = |student: &crate::domain::course::Student| match &student.submission {
        Some(id) => hash_of(id).clone(),
        None if student.is_unmatched => "?".to_owned(),
        None => "0".to_owned(),
    };
    joined.students.iter().map(work).collect()
}

#[test]
fn a_moodle_number_is_a_participant_s_or_a_group_s_and_never_a_student_number() {
    let roster = ["7,11,Ann A,Red_1", "11,12,Ben B,Red_1", "12,13,Cy C,Green"];
    let setup = Setup::with_roster(&[StudentNumber, MoodleParticipant], &roster);
    assert_eq!(setup.works(&[&["Red 1_13_assignsubmission_file/r"]]).unwrap(), "7:r 11:r 12:0");
    assert_eq!(setup.works(&[&["Cy C_13_assignsubmission_file/c"]]).unwrap(), "7:0 11:0 12:c");
}

#[test]
fn a_moodle_name_that_is_nobody_s_is_refused_until_a_flag_settles_it() {
    let mut setup = Setup::with_roster(&[MoodleParticipant], &["12,Cy C"]);
    let download: &[&str] = &["Red_12_assignsubmission_file/r"];
    assert!(setup.works(&[download]).unwrap_err().contains("--group-column"));
    setup.submitted_by = Some(SubmittedBy::Students);
    assert_eq!(setup.works(&[download]).unwrap(), "12:r");
    setup.submitted_by = Some(SubmittedBy::Groups);
    assert_eq!(setup.works(&[download]).unwrap(), "12:? Red_12:r");
}

#[test]
fn a_column_called_id_stands_for_another_kind_only_while_the_names_agree() {
    let mut setup = Setup::with_roster(&[Unspecified], &["11,Ann A", "12,Ben B"]);
    assert_eq!(setup.works(&[&["Ann A_11_assignsubmission_file/a"]]).unwrap(), "11:a 12:0");
    let swapped: &[&str] = &["Ben B_11_assignsubmission_file/b"];
    assert!(setup.works(&[swapped]).unwrap_err().contains("--id-column Unspecified"));
    setup.sheet = Some(list(&[MoodleParticipant, StudentNumber], &["11,12,Ben B", "10,11,Ann A"]));
    assert!(setup.works(&[swapped]).unwrap_err().contains("--id-column"));
    setup.id_column = Some("StudentNumber");
    assert_eq!(setup.works(&[swapped]).unwrap(), "11:0 12:b");
}

#[test]
fn folder_names_take_the_one_column_that_fits_them() {
    let mut setup =
        Setup::with_roster(&[CanvasUser, StudentNumber, Login], &["1,2,ann", "2,3,ben"]);
    assert_eq!(setup.works(&[&["ANN/a", "ben/b"]]).unwrap(), "1:a 2:b");
    assert!(setup.works(&[&["2/x"]]).unwrap_err().contains("--id-column"));
    setup.id_column = Some("studentnumber");
    assert_eq!(setup.works(&[&["2/x"]]).unwrap(), "1:x 2:0");
}

#[test]
fn a_download_whose_kind_of_id_is_in_no_column_is_refused() {
    let setup = Setup::with_roster(&[StudentNumber], &["7,Ann Lee"]);
    let refusal = setup.works(&[&["7-55 - Bo Li - Dec 1, 2026 105 AM/b"]]).unwrap_err();
    assert!(
        refusal.contains("Brightspace user") && refusal.contains("--id-column name"),
        "{refusal}"
    );
}

#[test]
fn unmatched_work_holds_back_the_zeros_until_it_is_given_to_somebody_or_excluded() {
    let setup = Setup::with_roster(&[Unspecified], &["1", "2", "3"]);
    let download: &[&str] = &["1/a", "bob/b"];
    assert_eq!(setup.works(&[download]).unwrap(), "1:a 2:? 3:? bob:b");
    let given = Decisions { submission: Some("bob".into()), ..Decisions::default() };
    assert_eq!(setup.clone().decide("2", given).works(&[download]).unwrap(), "1:a 2:b 3:0");
    let excluded = Decisions { is_excluded: true, ..Decisions::default() };
    assert_eq!(setup.decide("bob", excluded).works(&[download]).unwrap(), "1:a 2:0 3:0 bob:b");
}

#[test]
fn a_canvas_team_without_known_members_holds_back_the_zeros() {
    let mut setup = Setup::with_roster(&[CanvasUser], &["41,Ann A", "42,Ben B"]);
    assert_eq!(setup.works(&[&["aann_41_900_a"]]).unwrap(), "41:a 42:0");
    assert_eq!(setup.works(&[&["redteam_41_900_a"]]).unwrap(), "41:a 42:?");
    setup.submitted_by = Some(SubmittedBy::Students);
    assert_eq!(setup.works(&[&["redteam_41_900_a"]]).unwrap(), "41:a 42:0");
}

#[test]
fn a_group_has_one_submission_or_is_pointed_out() {
    let setup = Setup::with_roster(&[Unspecified], &["1,,X", "2,,x", "3,,X"]);
    assert_eq!(setup.works(&[&["1/a"], &["2/b"]]).unwrap(), "1:b 2:b 3:b");
    assert_eq!(setup.works(&[&["1/a"], &["2/b"], &["1/a"]]).unwrap(), "1:b 2:b 3:b");
    assert_eq!(setup.works(&[&["1/a", "2/b"]]).unwrap(), "1:a 2:b 3:?");
    let divided = setup.join(&[listing(&["1/a", "2/b"])]).unwrap();
    assert!(divided.warnings[0].starts_with("The group X has different submissions: `1` and `2`."));
    assert_eq!(setup.join(&[listing(&["1/a", "2/a"])]).unwrap().submissions.len(), 1);
    let chosen = Decisions { submission: Some("2".into()), ..Decisions::default() };
    assert_eq!(setup.decide("1", chosen).works(&[&["1/a", "2/b"]]).unwrap(), "1:b 2:b 3:b");
}

#[test]
fn late_work_inherits_the_id_and_the_place_for_feedback() {
    let downloads = [listing(&["Ann_007_assignsubmission_file/a"]), listing(&["7/b"])];
    let joined = Setup::default().join(&downloads).unwrap();
    let (student, (_, submission)) = (&joined.students[0], &joined.submissions[0]);
    assert_eq!((joined.students.len(), &*submission.id, &*submission.hash), (1, "007", "b"));
    assert_eq!(
        student.feedback_path.as_deref(),
        Some("Ann_007_assignsubmission_file_/feedback.html")
    );
}

#[test]
fn two_entries_for_one_student_are_refused() {
    let setup = Setup::with_roster(&[Unspecified], &["7"]);
    assert!(setup.works(&[&["7/a", "007/b"]]).unwrap_err().contains("both `007` and `7`"));
}
