//! Makes classes for each layout, and checks that every student gets their own work.

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::tests::{Setup, list, listing, works};
use crate::domain::course::IdKind::{self, *};
use crate::domain::course::layouts::{GradescopeSubmission, Listing, METADATA_FILE};
use crate::domain::course::{Author, Layout};

const CLASSES_PER_LAYOUT: u64 = 300;
const NAMES: [&str; 8] =
    ["Ann Lee", "Ann Lee", "Zoë van_Dijk", "Bo O'Li", "李 明", "Red Team", "Late Anon", "Di - Ng"];
const LOGINS: [&str; 8] = ["lee", "a_lee", "7", "x-1", "red", "s3", "3", "b.li"];
const GROUPS: [&str; 4] = ["Red Team", "Team_1", "R&D: 2", "3"];

/// One person's ids. Each kind of number is drawn from the same few, so they collide.
struct Pupil {
    system_id: usize,
    student_number: usize,
    login: &'static str,
    name: &'static str,
    /// An index of [`GROUPS`].
    group: Option<usize>,
}

struct MadeClass {
    layout: Layout,
    pupils: Vec<Pupil>,
    group_ids: Vec<usize>,
    paths: Vec<String>,
    gradescope: Vec<(String, GradescopeSubmission)>,
    /// The work that each pupil must get.
    expected: Vec<String>,
}

impl MadeClass {
    fn new(layout: Layout, rng: &mut ChaCha8Rng) -> Self {
        let mut shuffled = || {
            let mut numbers: Vec<usize> = (0..8).collect();
            numbers.shuffle(rng);
            numbers
        };
        let [system_ids, numbers, logins, names, group_ids] = [(); 5].map(|()| shuffled());
        let has_groups = rng.random_bool(0.5);
        let pupil = |index: usize| Pupil {
            system_id: system_ids[index] + 1,
            student_number: numbers[index] + 1,
            login: LOGINS[logins[index]],
            name: NAMES[names[index]],
            group: has_groups.then_some(logins[index] % GROUPS.len()),
        };
        let pupils: Vec<Pupil> = (0..rng.random_range(2..=8)).map(pupil).collect();
        let expected = vec!["0".to_owned(); pupils.len()];
        Self { layout, pupils, group_ids, paths: Vec::new(), gradescope: Vec::new(), expected }
    }

    fn roster_row(&self, pupil: &Pupil) -> String {
        let group = pupil.group.map_or("", |group| GROUPS[group]);
        let system_id = match self.layout {
            Layout::Github => pupil.login.to_owned(),
            _ => pupil.system_id.to_string(),
        };
        format!("{},{system_id},{},{},{group}", pupil.student_number, pupil.login, pupil.name)
    }

    fn system_kind(&self) -> IdKind {
        match self.layout {
            Layout::Moodle => MoodleParticipant,
            Layout::Brightspace => BrightspaceUser,
            Layout::Ilias => IliasUser,
            Layout::Github => GithubUser,
            _ => CanvasUser,
        }
    }

    fn partners(&self, sender: usize) -> Vec<usize> {
        let group = self.pupils[sender].group;
        (0..self.pupils.len())
            .filter(|&it| it == sender || group.is_some() && self.pupils[it].group == group)
            .collect()
    }

    fn expect(&mut self, sender: usize, work: &str) {
        for partner in self.partners(sender) {
            self.expected[partner] = work.to_owned();
        }
    }

    /// Adds a pupil's work as their system names it, with an earlier attempt where it keeps those.
    fn send(&mut self, sender: usize, work: &str) {
        self.expect(sender, work);
        let Pupil { system_id: id, student_number, login, name, group } = self.pupils[sender];
        let shown = group.map_or(name, |group| GROUPS[group]);
        let paths = match self.layout {
            Layout::Folders => vec![format!("{student_number}/{work}")],
            Layout::Moodle => {
                let number = group.map_or(id, |group| self.group_ids[group] + 1);
                let shown = shown.replace('_', " ").replace([':', '\'', '&'], "");
                vec![format!("{shown}_{number}_assignsubmission_file/{work}")]
            }
            Layout::Canvas => {
                let shown =
                    shown.to_lowercase().replace(|c: char| !c.is_alphanumeric() && c != '_', "");
                let late = if sender.is_multiple_of(3) { "_LATE" } else { "" };
                vec![format!("{shown}{late}_{id}_{}_{work}", 9 - sender)]
            }
            Layout::Gradescope => {
                let author = Author::new(StudentNumber, &student_number.to_string(), name);
                let folder = format!("submission_{id}");
                self.gradescope.push((
                    folder.clone(),
                    GradescopeSubmission { authors: vec![author], submitted: None },
                ));
                vec![METADATA_FILE.to_owned(), format!("{folder}/{work}")]
            }
            Layout::Blackboard => vec![
                format!("HW_1_{login}_attempt_2026-11-30-23-00-00_zz"),
                format!("HW_1_{login}_attempt_2026-12-01-09-00-00_{work}"),
            ],
            Layout::Brightspace => vec![
                format!("{id}-3 - {name} - Nov 30, 2026 1100 PM/zz"),
                format!("{id}-3 - {name} - Dec 1, 2026 900 AM/{work}"),
            ],
            Layout::Ilias => {
                let team = group
                    .map(|group| format!("Team {}/", self.group_ids[group]))
                    .unwrap_or_default();
                vec![format!("K/Submissions/{team}{}_{login}_{id}/{work}", name.replace(' ', "_"))]
            }
            Layout::Github => vec![format!("k-1-submissions/k-1-{login}/{work}")],
        };
        self.paths.extend(paths);
    }

    fn download(&self) -> Listing {
        Listing { gradescope: self.gradescope.iter().cloned().collect(), ..listing(&self.paths) }
    }
}

/// Returns whether the class was joined. It panics if that went wrong.
fn is_joined_rightly(layout: Layout, seed: u64) -> bool {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut class = MadeClass::new(layout, rng);
    for sender in 0..class.pupils.len() {
        if class.expected[sender] == "0" && (sender == 0 || rng.random_bool(0.7)) {
            class.send(sender, &format!("w{sender}"));
        }
    }
    let rows: Vec<String> = class.pupils.iter().map(|pupil| class.roster_row(pupil)).collect();
    let roster = list(&[StudentNumber, class.system_kind(), Login], &rows);
    let id_column = *[None, Some("StudentNumber")].choose(rng).unwrap();
    let mut setup = Setup { roster: Some(roster), id_column, ..Setup::default() };
    let Ok(first) = setup.join(&[class.download()]) else { return false };
    let context = format!("{layout} {seed}: {rows:?} {:?}", class.paths);
    assert_eq!(works(&first), class.expected, "{context}");

    // Late work comes in a later run, and then the first download is named once more.
    let late = rng.random_range(0..class.pupils.len());
    let late_folder = listing(&[format!("{}/x", class.pupils[late].student_number)]);
    class.expect(late, "x");
    setup.kept = first.submissions.into_iter().map(|(_, submission)| submission).collect();
    let Ok(second) = setup.join(&[late_folder]) else { return true };
    assert_eq!(works(&second), class.expected, "late {late}, {context}");
    setup.kept = second.submissions.into_iter().map(|(_, submission)| submission).collect();
    for downloads in [vec![], vec![class.download()]] {
        assert_eq!(works(&setup.join(&downloads).unwrap()), class.expected, "again, {context}");
    }
    true
}

#[test]
fn every_student_gets_their_own_work_or_the_join_refuses() {
    for layout in Layout::ALL {
        let joined =
            (0..CLASSES_PER_LAYOUT).filter(|&seed| is_joined_rightly(layout, seed)).count();
        // Refusing everything would be safe, and useless.
        assert!(joined as u64 > CLASSES_PER_LAYOUT / 3, "{layout}: {joined}");
    }
}
