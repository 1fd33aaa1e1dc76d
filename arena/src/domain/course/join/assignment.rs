//! Who has which work. Partners share it, and later work replaces earlier work.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use crate::domain::course::directory::{Directory, free_id};
use crate::domain::course::ids::IdKind;
use crate::domain::course::people::Person;
use crate::domain::course::sender::{Author, Layout, Sender, SubmittedBy};
use crate::domain::course::submission::Submission;
use crate::domain::tournament::BotId;

/// The submissions of one download, or those that the results folder has from earlier runs.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub path: PathBuf,
    /// Those of a download have no id yet.
    pub submissions: Vec<Submission>,
}

/// Where a submission is among the batches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    pub batch: usize,
    pub index: usize,
}

/// The work that a person has, and why.
#[derive(Clone, Debug)]
pub(super) struct Holding {
    pub work: Origin,
    pub basis: String,
    /// Whether they have it only because a partner sent it.
    pub is_shared: bool,
}

/// Who has which work so far. People are known by their index in the directory.
#[derive(Default)]
pub(super) struct Assignment {
    pub directory: Directory,
    pub submitted_by: Option<SubmittedBy>,
    /// For each entry that the course file names, the students who are to have it.
    pub claimed: HashMap<String, Vec<usize>>,
    pub taken_ids: HashSet<String>,
    pub works: BTreeMap<Origin, Submission>,
    pub holdings: BTreeMap<usize, Holding>,
    pub feedback_paths: HashMap<usize, String>,
    /// The people who were made up for entries that name nobody.
    pub stand_ins: HashMap<String, usize>,
    /// The people on the lists whom the course file excludes.
    pub excluded: HashSet<usize>,
    /// The people whose marks have been released.
    pub released: HashSet<usize>,
    /// The bots of the class as it was released.
    pub released_bots: HashSet<BotId>,
    pub warnings: Vec<String>,
}

impl Assignment {
    /// Gives people new work, and shares it with their partners.
    pub fn give(&mut self, mut new: BTreeMap<usize, Holding>) {
        self.share_within_groups(&mut new);
        self.share_with_coauthors(&mut new);
        self.replace_holdings(new);
    }

    pub fn work_of(&self, person: usize) -> Option<&Submission> {
        self.holdings.get(&person).map(|holding| &self.works[&holding.work])
    }

    /// Gives a group's one submission to all its members. If they sent different ones, each keeps
    /// their own, and those who sent none get none.
    fn share_within_groups(&mut self, new: &mut BTreeMap<usize, Holding>) {
        let groups: BTreeMap<usize, &[usize]> = new
            .keys()
            .filter_map(|&person| {
                let members = self.directory.group_of(person);
                Some((*members.first()?, members))
            })
            .collect();
        for members in groups.into_values() {
            let hashes = |holdings: &BTreeMap<usize, Holding>| -> BTreeSet<&str> {
                let works = members.iter().filter_map(|member| holdings.get(member));
                works.map(|holding| self.works[&holding.work].hash.as_str()).collect()
            };
            let Some(work) = members.iter().find_map(|it| new.get(it)).map(|it| it.work) else {
                continue;
            };
            if hashes(new).len() > 1 || hashes(&self.holdings).len() > 1 {
                for member in members {
                    if self.holdings.get(member).is_some_and(|it| it.is_shared) {
                        self.holdings.remove(member);
                    }
                }
                continue;
            }
            let basis = format!("partner in group {}", self.directory.person(members[0]).group);
            for &member in members {
                let shared = Holding { work, basis: basis.clone(), is_shared: true };
                // Identical copies from several members become one submission.
                new.entry(member).or_insert(shared).work = work;
            }
        }
    }

    /// Late work under one author's id replaces the work that they sent together with others.
    fn share_with_coauthors(&mut self, new: &mut BTreeMap<usize, Holding>) {
        let mut successors = BTreeMap::new();
        for (person, holding) in new.iter() {
            if let Some(old) = self.holdings.get(person)
                && self.works[&holding.work].sender.layout == Layout::Folders
                && self.directory.group_of(*person).is_empty()
            {
                successors.insert(old.work, holding.work);
            }
        }
        for (&person, old) in &self.holdings {
            let Some(&work) = successors.get(&old.work).filter(|_| !new.contains_key(&person))
            else {
                continue;
            };
            let basis = "co-author of the earlier work".to_owned();
            new.insert(person, Holding { work, basis, is_shared: true });
            let Person { ids, name, .. } = self.directory.person(person).clone();
            let ids = ids.into_iter().take(1).collect();
            if let Some(successor) = self.works.get_mut(&work) {
                successor.sender.authors.push(Author { ids, name, feedback_path: None });
            }
        }
    }

    /// Makes the new holdings count. Each new work takes over the id and the history of what it
    /// replaces.
    fn replace_holdings(&mut self, new: BTreeMap<usize, Holding>) {
        let mut predecessors = BTreeMap::<Origin, BTreeSet<Origin>>::new();
        let mut list_times = BTreeMap::new();
        for (person, holding) in new {
            let replaced = predecessors.entry(holding.work).or_default();
            if let Some(time) = self.directory.person(person).submitted {
                list_times.insert(holding.work, time);
            }
            replaced.extend(self.holdings.insert(person, holding).map(|old| old.work));
        }
        let mut in_use: BTreeSet<Origin> = self.holdings.values().map(|it| it.work).collect();
        for (origin, replaced) in predecessors {
            let mut work = self.works[&origin].clone();
            for old_origin in replaced {
                let old = &self.works[&old_origin];
                self.inherit(&mut work, old);
                if work.id.is_empty() && in_use.insert(old_origin) {
                    work.id.clone_from(&old.id);
                }
            }
            work.replaces.remove(&work.hash);
            if !self.is_released(&work) {
                work.take_listed_time(list_times.get(&origin).copied());
            }
            if work.id.is_empty() {
                work.id = free_id(&preferred_id(&work.sender), |id| self.taken_ids.contains(id));
            }
            self.taken_ids.insert(work.id.clone());
            self.works.insert(origin, work);
        }
    }

    /// Gives `work` the history of the `old` work that it replaces.
    fn inherit(&self, work: &mut Submission, old: &Submission) {
        work.replaces.extend(old.replaces.iter().chain([&old.hash]).cloned());
        work.may_return.extend(old.may_return.iter().cloned());
        if old.hash != work.hash {
            work.replaced_time = old.time_of_sending().or(old.replaced_time);
            return;
        }
        // The same files, named again, are no later than they were.
        work.replaced_time = old.replaced_time;
        work.listed_time = old.listed_time;
        if self.is_released(old) {
            work.sender.submitted = old.sender.submitted;
            work.verdict = old.verdict.clone();
        } else {
            work.sender.submitted = old.sender.submitted.or(work.sender.submitted);
        }
    }

    fn is_released(&self, work: &Submission) -> bool {
        work.verdict.bot.as_ref().is_some_and(|bot| self.released_bots.contains(&bot.id))
    }
}

/// Returns the first author's id, or else the entry's name.
fn preferred_id(sender: &Sender) -> String {
    match sender.authors.first().and_then(|author| author.ids.first_key_value()) {
        Some((IdKind::MoodleGroup, number)) => format!("group-{number}"),
        Some((_, id)) => id.clone(),
        None => sender.entry.clone(),
    }
}
