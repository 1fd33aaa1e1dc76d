//! How long the games that a course still lacks will take.
//!
//! A game is taken to last as long as both its bots' trial games against `easy` together.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use super::prepare::Workshop;
use crate::app::error::Error;
use crate::domain::course::{Class, Course, schedule};
use crate::domain::text;
use crate::domain::tournament::{BotId, Tournament};

/// The estimate for a tournament, of which `folder` may hold some games already.
pub fn line(
    folder: &Path,
    workshop: &Workshop<'_>,
    tournament: &Tournament,
    class: &Class,
    course: &Course,
) -> Result<String, Error> {
    let (played, seconds) = (games_played(folder)?, trial_seconds(workshop, class)?);
    let (jobs, shards) = (workshop.context.jobs, tournament.shard.map_or(1, |shard| shard.count));
    let left_of = |tournament: &Tournament| {
        let (mut games, mut time) = (0, 0.0);
        for pairing in tournament.pairings() {
            let done = played.get(&pairing.bots.map(|bot| tournament.bots[bot].id));
            let left = (2 * pairing.pairs).saturating_sub(done.copied().unwrap_or(0));
            games += u64::from(left);
            time += f64::from(left) * pairing.bots.iter().map(|&bot| seconds[bot]).sum::<f64>();
        }
        let time = roughly(time / jobs as f64 / f64::from(shards));
        (text::count(games / u64::from(shards), "game"), time)
    };
    let (games, time) = left_of(tournament);
    let line =
        format!("Estimate: {games} to play, about {time} with {}.", text::count(jobs, "job"));
    Ok(
        match left_of(&schedule::at_its_longest(tournament, &workshop.baselines.tournament, course))
        {
            (most, _) if most == games => line,
            (most, time) => {
                format!("{line} If everyone is near every threshold: {most}, about {time}.")
            }
        },
    )
}

fn games_played(folder: &Path) -> Result<HashMap<[BotId; 2], u32>, Error> {
    let mut played = HashMap::new();
    if let Some(results) = crate::storage::journal::load_if_begun(folder)? {
        for game in &results.played {
            let ids = game.scheduled.pairing().map(|bot| results.tournament().bots[bot].id);
            *played.entry(ids).or_default() += 1;
        }
    }
    Ok(played)
}

/// For each of the tournament's bots: the baselines, and then the students.
fn trial_seconds(workshop: &Workshop<'_>, class: &Class) -> Result<Vec<f64>, Error> {
    let mut seconds = Vec::new();
    for baseline in &workshop.baselines.tournament.bots {
        seconds.push(workshop.trial(baseline.clone())?.map_or(0.0, |(seconds, _)| seconds));
    }
    let playing = class.submissions.iter().filter(|submission| submission.bot.is_some());
    seconds.extend(playing.map(|submission| submission.game_seconds));
    Ok(seconds)
}

fn roughly(seconds: f64) -> humantime::FormattedDuration {
    let seconds = seconds as u64;
    let rounded = if seconds < 600 { seconds.max(1) } else { seconds / 60 * 60 };
    humantime::format_duration(Duration::from_secs(rounded))
}
