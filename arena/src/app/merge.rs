//! Joins the journals of shards into one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kalah::game::Seat;

use super::context::Context;
use super::course;
use super::error::Error;
use super::report::{self, FolderReport};
use crate::domain::bad_input::BadInput;
use crate::domain::games::{Games, Header};
use crate::domain::schedule::ScheduledGame;
use crate::domain::text;
use crate::domain::tournament::{Shard, Tournament, continuity, merging};
use crate::execution::process::Log;
use crate::storage::bot_logs;
use crate::storage::journal::{self, Journal};

/// How many of the missing games are named.
const NAMED_GAMES: usize = 10;

pub struct Request {
    /// The shards' results folders. There is at least one.
    pub shards: Vec<PathBuf>,
    /// The folder for the whole. Games that it already holds are kept.
    pub out: PathBuf,
}

pub struct Merged {
    pub report: FolderReport,
    /// Names the games that no shard has played, and the shards to run again, if there are any.
    pub missing: Option<BadInput>,
}

/// Refuses shards of different tournaments before it writes anything.
pub fn merge(request: &Request, context: &Context) -> Result<Merged, Error> {
    let out = &request.out;
    let shards =
        request.shards.iter().map(|folder| journal::load(folder)).collect::<Result<Vec<_>, _>>()?;
    let mut header = header_of_whole(&shards, &request.shards)?;
    let shard_count = shards[0].tournament().shard.map(|shard| shard.count);

    let mut journal = Journal::open(out)?;
    let earlier: Vec<&Tournament> =
        journal.headers.iter().map(|header| &header.tournament).collect();
    continuity::check(&header.tournament, &earlier).map_err(BadInput::new)?;
    course::number_merged_games(&mut header.tournament, &earlier);
    journal.begin(header.clone())?;
    let repeats = copy_games(shards, &mut journal, out)?;
    if repeats > 0 {
        context.notify(format!("Ignored {} that came twice.", text::count(repeats, "game")));
    }
    join_logs(&request.shards, &header.tournament, out)?;
    course::merge_class(&request.shards, out)?;

    let report = report::write(out, context)?;
    let missing = describe_missing(&journal::load(out)?, shard_count).map(BadInput::new);
    Ok(Merged { report, missing })
}

fn header_of_whole(shards: &[Games], folders: &[PathBuf]) -> Result<Header, BadInput> {
    let mut header = shards[0].header.clone();
    header.tournament.shard = None;
    for (shard, folder) in shards.iter().zip(folders).skip(1) {
        merging::add_shard(&mut header.tournament, shard.tournament()).map_err(|differences| {
            let cause = format!(
                "is not a shard of the same tournament as {}:\n  {}",
                folders[0].display(),
                differences.join("\n  ")
            );
            BadInput::in_file(folder, cause)
        })?;
    }
    Ok(header)
}

/// Adds to the journal each game that it lacks. Returns how many it had already or met twice.
fn copy_games(shards: Vec<Games>, journal: &mut Journal, out: &Path) -> Result<u64, Error> {
    let merged = journal::load(out)?;
    let mut is_stored = vec![false; merged.schedule.games() as usize];
    for game in &merged.played {
        is_stored[game.scheduled.index as usize] = true;
    }
    let mut repeats = 0;
    for shard in shards {
        for game in &shard.played {
            let record = shard.record(game)?;
            match merged.schedule.find(record.bots, &record.opening, record.repeat) {
                Some(scheduled) if !is_stored[scheduled.index as usize] => {
                    is_stored[scheduled.index as usize] = true;
                    journal.append(&record)?;
                }
                _ => repeats += 1,
            }
        }
    }
    journal.sync()?;
    Ok(repeats)
}

fn join_logs(shards: &[PathBuf], tournament: &Tournament, out: &Path) -> Result<(), Error> {
    for bot in &tournament.bots {
        let mut log = Log::default();
        for shard in shards {
            log.push(&bot_logs::read(shard, bot));
        }
        bot_logs::write(out, bot, &log.text())?;
    }
    Ok(())
}

fn describe_missing(merged: &Games, shard_count: Option<u32>) -> Option<String> {
    let tournament = merged.tournament();
    let missing: Vec<ScheduledGame> =
        merged.schedule.in_order().filter(|game| merged.game(game.index).is_none()).collect();
    if missing.is_empty() {
        return None;
    }
    let mut lines = vec![format!("the shards are missing {}:", text::count(missing.len(), "game"))];
    for game in missing.iter().take(NAMED_GAMES) {
        let [first, second] = Seat::BOTH.map(|seat| &tournament.bots[game.bot(seat)].name);
        let opening = game.opening(tournament);
        lines.push(format!(
            "  game {}: {first} against {second}, opening \"{opening}\"",
            game.game()
        ));
    }
    if missing.len() > NAMED_GAMES {
        lines.push(format!("  and {} more", text::number(missing.len() - NAMED_GAMES)));
    }
    if let Some(count) = shard_count {
        let indices: BTreeSet<u32> =
            missing.iter().map(|game| game.shard(tournament, count)).collect();
        let shards = text::list(indices.into_iter().map(|index| Shard { index, count }));
        lines.push(format!("Run shard {shards} to its end, and merge again."));
    }
    Some(lines.join("\n"))
}
