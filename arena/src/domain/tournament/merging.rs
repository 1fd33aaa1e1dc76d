//! Whether shards are parts of one tournament.

use std::collections::BTreeSet;

use super::{BotId, Design, Tournament, continuity};
use crate::domain::text;

/// Makes `whole` cover a further shard, or returns how that shard's tournament differs.
pub fn add_shard(whole: &mut Tournament, shard: &Tournament) -> Result<(), Vec<String>> {
    let differences = differences(whole, shard);
    if !differences.is_empty() {
        return Err(differences);
    }
    // A course's shard gives more games to some of its own pairings.
    if let (Design::Listed(all), Design::Listed(its)) = (&mut whole.design, &shard.design) {
        for (pairing, its) in all.iter_mut().zip(its) {
            pairing.pairs = pairing.pairs.max(its.pairs);
        }
    }
    Ok(())
}

fn differences(was: &Tournament, now: &Tournament) -> Vec<String> {
    let mut found = continuity::differences(was, now);
    if was.pairs != now.pairs {
        found.push(format!("pairs: was {}, now {}", was.pairs, now.pairs));
    }
    let changed: BTreeSet<&str> =
        named_ids(was).symmetric_difference(&named_ids(now)).map(|&(name, _)| name).collect();
    if !changed.is_empty() {
        found.push(format!("bots that differ or are missing: {}", text::list(&changed)));
    }
    // These two follow from the others, so they are said only if nothing else explains them.
    if found.is_empty() && was.openings.list != now.openings.list {
        found.push("the openings differ".to_owned());
    }
    if found.is_empty() && paired_ids(was) != paired_ids(now) {
        found.push("the pairings or the order of the bots differ".to_owned());
    }
    found
}

fn named_ids(tournament: &Tournament) -> BTreeSet<(&str, BotId)> {
    tournament.bots.iter().map(|bot| (bot.name.as_str(), bot.id)).collect()
}

fn paired_ids(tournament: &Tournament) -> Vec<[BotId; 2]> {
    let pairings = tournament.pairings();
    pairings.iter().map(|pairing| pairing.bots.map(|bot| tournament.bots[bot].id)).collect()
}
