//! Chooses each student's latest work, from some downloads and from what an earlier run had.

use std::collections::{BTreeMap, BTreeSet};

use crate::domain::course::Submission;
use crate::execution::{Cancellation, Cancelled};
use crate::storage::course::download::{Download, Files};
use crate::storage::course::roster::is_same_id;

pub struct Intake {
    downloads: Vec<Download>,
    /// The download and the parcel of each submission that is to be built, by id.
    waiting: BTreeMap<String, (usize, usize)>,
    /// The earlier run's submissions that nothing replaces.
    pub kept: Vec<Submission>,
}

impl Intake {
    /// A later download replaces an earlier one's work, and that of the earlier run. But work that
    /// has once been replaced does not come back.
    pub fn new(
        mut downloads: Vec<Download>,
        earlier: &[Submission],
        exclude: &[String],
        cancellation: &Cancellation,
    ) -> Result<Self, Cancelled> {
        let is_wanted = |id: &str| !exclude.iter().any(|other| is_same_id(other, id));
        let mut kept: Vec<Submission> =
            earlier.iter().filter(|old| is_wanted(&old.id)).cloned().collect();
        // For each id, the hash of its latest work and those of the work before.
        let history = |old: &Submission| (old.id.clone(), (old.hash.clone(), old.replaces.clone()));
        let mut histories: BTreeMap<String, (String, BTreeSet<String>)> =
            kept.iter().map(history).collect();
        let (mut waiting, count) = (BTreeMap::new(), downloads.len());
        for (at, download) in downloads.iter_mut().enumerate() {
            let known: Vec<String> = histories.keys().cloned().collect();
            for parcel in 0..download.parcels.len() {
                let sent = &mut download.parcels[parcel].submission;
                spell_as_before(sent, &known);
                if !is_wanted(&sent.id) {
                    continue;
                }
                let id = sent.id.clone();
                // Work that can neither replace nor be replaced here need not be unpacked yet.
                if at + 1 == count && !histories.contains_key(&id) {
                    waiting.insert(id, (at, parcel));
                    continue;
                }
                cancellation.check()?;
                let hash =
                    download.unpack(parcel).map(|files| files.hashes().0).unwrap_or_default();
                let (latest, replaced) =
                    histories.entry(id.clone()).or_insert((hash.clone(), BTreeSet::new()));
                if !replaced.contains(&hash) {
                    let before = std::mem::replace(latest, hash);
                    replaced.extend((before != *latest).then_some(before));
                    download.parcels[parcel].submission.replaces = replaced.clone();
                    waiting.insert(id, (at, parcel));
                }
            }
        }
        kept.retain(|old| !waiting.contains_key(&old.id));
        Ok(Self { downloads, waiting, kept })
    }

    /// The ids of the submissions that are still to be taken.
    pub fn waiting(&self) -> impl ExactSizeIterator<Item = &String> {
        self.waiting.keys()
    }

    /// The next submission, with its files or why they are refused.
    pub fn take(&mut self) -> Option<(Submission, Result<Files, String>)> {
        let (_, (at, parcel)) = self.waiting.pop_first()?;
        let download = &mut self.downloads[at];
        Some((download.parcels[parcel].submission.clone(), download.unpack(parcel)))
    }
}

/// Late work that comes as `7` replaces that of `007`.
fn spell_as_before(sent: &mut Submission, known: &[String]) {
    if let Some(id) = known.iter().find(|id| is_same_id(id, &sent.id))
        && !known.contains(&sent.id)
    {
        (sent.id, sent.authors[0].id) = (id.clone(), id.clone());
    }
}
