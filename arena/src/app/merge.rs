//! Joins the journals of shards into one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::app::config;
use crate::domain::bad_input::BadInput;
use crate::domain::games::{Games, Header};
use crate::domain::schedule::Schedule;
use crate::domain::text;
use crate::domain::tournament::{Design, Shard, Tournament};
use crate::execution::process::Log;
use crate::execution::runner::log_path;
use crate::storage::StorageError;
use crate::storage::files::{self, FileError};
use crate::storage::journal::Journal;

/// The whole tournament of which these are shards.
pub fn whole(shards: &[Games], folders: &[std::path::PathBuf]) -> Result<Header, BadInput> {
    let mut header = shards[0].header.clone();
    header.tournament.shard = None;
    for (shard, folder) in shards.iter().zip(folders).skip(1) {
        let differences = differences(&header.tournament, shard.tournament());
        if !differences.is_empty() {
            let cause = format!(
                "is not a shard of the same tournament as {}:\n  {}",
                folders[0].display(),
                differences.join("\n  ")
            );
            return Err(BadInput::in_file(folder, cause));
        }
        // A course's shard gives more games to some of its own pairings.
        if let (Design::Listed(all), Design::Listed(its)) =
            (&mut header.tournament.design, &shard.tournament().design)
        {
            all.iter_mut()
                .zip(its)
                .for_each(|(pairing, its)| pairing.pairs = pairing.pairs.max(its.pairs));
        }
    }
    Ok(header)
}

fn differences(was: &Tournament, now: &Tournament) -> Vec<String> {
    let bots = |tournament: &Tournament| {
        tournament.bots.iter().map(|bot| (bot.name.clone(), bot.id)).collect::<BTreeSet<_>>()
    };
    let changed: BTreeSet<String> =
        bots(was).symmetric_difference(&bots(now)).map(|(name, _)| name.clone()).collect();
    let meetings = |tournament: &Tournament| {
        tournament
            .pairings()
            .iter()
            .map(|pairing| pairing.bots.map(|bot| tournament.bots[bot].id))
            .collect::<Vec<_>>()
    };
    let mut found = config::differences(was, now);
    found.extend(
        (was.pairs != now.pairs).then(|| format!("pairs: was {}, now {}", was.pairs, now.pairs)),
    );
    found.extend(
        (!changed.is_empty())
            .then(|| format!("bots that differ or are missing: {}", text::list(&changed))),
    );
    found.extend(
        (found.is_empty() && was.openings.list != now.openings.list)
            .then(|| "the openings differ".to_owned()),
    );
    found.extend(
        (found.is_empty() && meetings(was) != meetings(now))
            .then(|| "the pairings or the order of the bots differ".to_owned()),
    );
    found
}

/// Adds to `journal` each game that it lacks, and returns how many it had or met twice.
pub fn join(
    shards: &[Games],
    folders: &[std::path::PathBuf],
    journal: &mut Journal,
    folder: &Path,
) -> Result<u64, StorageError> {
    let merged = crate::storage::journal::load(folder)?;
    let (mut seen, mut repeats) = (vec![false; merged.schedule.games() as usize], 0);
    merged.played.iter().for_each(|game| seen[game.scheduled.index as usize] = true);
    for shard in shards {
        for game in &shard.played {
            let record = shard.record(game)?;
            match merged.schedule.find(record.bots, &record.opening, record.repeat) {
                Some(scheduled)
                    if !std::mem::replace(&mut seen[scheduled.index as usize], true) =>
                {
                    journal.append(&record)?
                }
                _ => repeats += 1,
            }
        }
    }
    journal.sync()?;
    join_logs(folders, merged.tournament(), folder)?;
    Ok(repeats)
}

fn join_logs(
    shards: &[std::path::PathBuf],
    tournament: &Tournament,
    folder: &Path,
) -> Result<(), FileError> {
    tournament.bots.iter().try_for_each(|bot| {
        let mut log = Log::default();
        shards
            .iter()
            .filter_map(|shard| fs::read(log_path(shard, bot)).ok())
            .for_each(|part| log.push(&part));
        if log.is_empty() { Ok(()) } else { files::replace(&log_path(folder, bot), log.text()) }
    })
}

/// Names the games that are still missing, and the shards that should have played them.
pub fn missing(merged: &Games, shards: Option<u32>) -> Option<String> {
    let (tournament, schedule): (_, &Schedule) = (merged.tournament(), &merged.schedule);
    let mut missing: Vec<_> = schedule
        .order_of_play(u32::MAX / 2)
        .filter(|scheduled| merged.game(scheduled.index).is_none())
        .collect();
    missing.sort_by_key(|scheduled| scheduled.index);
    let named = missing.iter().take(10).map(|scheduled| {
        let [first, second] =
            kalah::game::Seat::BOTH.map(|seat| &tournament.bots[scheduled.bot(seat)].name);
        format!(
            "\n  game {}: {first} against {second}, opening \"{}\"",
            scheduled.game(),
            scheduled.opening(tournament)
        )
    });
    let more =
        (missing.len() > 10).then(|| format!("\n  and {} more", text::number(missing.len() - 10)));
    let to_rerun = shards.map(|count| {
        let owners: BTreeSet<u32> =
            missing.iter().map(|scheduled| scheduled.shard(tournament, count)).collect();
        format!(
            "\nRun shard {} to its end, and merge again.",
            text::list(owners.into_iter().map(|index| Shard { index, count }))
        )
    });
    let (count, named) = (text::count(missing.len(), "game"), named.collect::<String>());
    (!missing.is_empty()).then(|| {
        format!(
            "the shards are missing {count}:{named}{}{}",
            more.unwrap_or_default(),
            to_rerun.unwrap_or_default()
        )
    })
}
