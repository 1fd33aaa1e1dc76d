//! What a merge of shards does for a course, besides joining the games.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::app::error::Error;
use crate::domain::course::{Meeting, Numbering};
use crate::domain::tournament::{BotId, Design, Tournament};
use crate::storage::course::kept_inputs::KeptInputs;
use crate::storage::course::{SubmissionStore, class_file, machine_log};

/// Gives the folder `out` the shards' class, if they have one, with its inputs and submissions.
/// What `out` has given out already stays: pseudonyms, the release and the history of marks.
pub fn merge_class(shards: &[PathBuf], out: &Path) -> Result<(), Error> {
    let Some(mut class) = class_file::read(&shards[0])? else { return Ok(()) };
    if let Some(earlier) = class_file::read(out)? {
        class.resume_from(earlier);
        class.assign_pseudonyms();
    }
    KeptInputs::of(&shards[0]).copy_to(&KeptInputs::of(out))?;
    SubmissionStore::open(&shards[0]).copy_to(out)?;
    for shard in shards {
        machine_log::add_all_of(shard, out)?;
    }
    Ok(class_file::write(&class, out)?)
}

/// Makes a course's merged tournament keep the games and the numbers that its folder has from the
/// `earlier` tournaments, of which the shards know nothing.
pub fn number_merged_games(whole: &mut Tournament, earlier: &[&Tournament]) {
    let (Design::Listed(_), Some(&latest)) = (&whole.design, earlier.last()) else { return };
    let ids: Vec<BotId> = whole.bots.iter().map(|bot| bot.id).collect();
    let index: HashMap<BotId, usize> = ids.iter().copied().zip(0..).collect();
    let mut meetings = BTreeMap::<[usize; 2], Meeting>::new();
    for tournament in [&*whole, latest].into_iter().filter(|it| it.pairs == whole.pairs) {
        for pairing in tournament.pairings() {
            if let [Some(&a), Some(&b)] =
                pairing.bots.map(|bot| index.get(&tournament.bots[bot].id))
            {
                let new = Meeting { bots: [a, b], pairs: 0, reserved_pairs: 0 };
                let meeting = meetings.entry([a.min(b), a.max(b)]).or_insert(new);
                meeting.pairs = meeting.pairs.max(pairing.rounds().end);
            }
        }
    }
    let meetings: Vec<Meeting> = meetings.into_values().collect();
    whole.design =
        Design::Listed(Numbering::new(earlier.iter().copied()).pairings(&ids, &meetings));
}
