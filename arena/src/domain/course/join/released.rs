//! After release a student keeps the work that they were marked on, whatever a newer roster says.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::assignment::{Assignment, Holding, Origin};
use crate::domain::course::directory::Source;
use crate::domain::course::student::Student;
use crate::domain::text;

impl Assignment {
    /// Gives the work of earlier runs back to the `students` who had it then. Only a change of
    /// `submission` in the course file moves it. Call this before any download is added.
    pub fn keep_released_work(&mut self, students: &[Student]) {
        let origins: HashMap<String, Origin> =
            self.works.iter().map(|(&origin, work)| (work.id.clone(), origin)).collect();
        let reassigned = self.entries_with_changed_claims(students);
        let mut differing = Vec::new();
        for student in students.iter().filter(|student| !student.is_unmatched) {
            let Ok(Some(person)) = self.directory.find_student(&student.id) else { continue };
            let before = student.submission.as_ref().and_then(|id| origins.get(id)).copied();
            let now = self.holdings.get(&person).map(|holding| holding.work);
            let is_reassigned = |work: &Origin| reassigned.contains(&self.works[work].sender.entry);
            if student.is_unlisted || before.iter().chain(&now).any(is_reassigned) {
                continue;
            }
            self.released.insert(person);
            if before == now {
                continue;
            }
            differing.push(&student.id);
            self.feedback_paths.remove(&person);
            self.holdings.remove(&person);
            if let Some(work) = before {
                let basis = "as released".to_owned();
                self.holdings.insert(person, Holding { work, basis, is_shared: false });
            }
        }
        self.remove_second_holders(students);
        if !differing.is_empty() {
            self.warnings.push(format!(
                "The roster no longer fits who had which work at the release, for {}. They keep \
                 their marks. To change one, write submission = \"ENTRY\" under [student.ID].",
                text::list(differing)
            ));
        }
    }

    /// Returns the entries that the course file gives to other students than it did last time.
    fn entries_with_changed_claims(&self, students: &[Student]) -> HashSet<String> {
        let mut before = BTreeSet::new();
        for student in students {
            before.extend(student.decisions.submission.iter().map(|entry| (entry, &student.id)));
        }
        let mut now = BTreeSet::new();
        for (entry, people) in &self.claimed {
            now.extend(people.iter().map(|&person| (entry, &self.directory.person(person).id)));
        }
        before.symmetric_difference(&now).map(|&(entry, _)| entry.clone()).collect()
    }

    /// Work that the lists no longer match has been given to somebody who is in no list. If a
    /// released student has it back, that is the same person twice.
    fn remove_second_holders(&mut self, students: &[Student]) {
        let known_ids: HashSet<&str> = students.iter().map(|it| it.id.as_str()).collect();
        let holdings = self.released.iter().filter_map(|person| self.holdings.get(person));
        let held: BTreeSet<Origin> = holdings.map(|holding| holding.work).collect();
        let members = self.directory.members();
        self.holdings.retain(|&person, holding| {
            members[person].source != Source::Download
                || known_ids.contains(members[person].person.id.as_str())
                || !held.contains(&holding.work)
        });
    }
}
