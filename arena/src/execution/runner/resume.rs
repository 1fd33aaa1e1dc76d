//! Plays the scheduled games that a journal lacks. A new run is the case where it lacks them all.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use super::{Field, Interrupt, RunError, play};
use crate::app::venue::Venue;
use crate::domain::games::{Games, Played, Timing};
use crate::domain::referee::Reason;
use crate::domain::schedule::ScheduledGame;
use crate::domain::stats::SequentialTest;
use crate::domain::tournament::Design;
use crate::storage::journal::Journal;

/// How often the bots' logs are written during a run.
const LOG_PERIOD: Duration = Duration::from_secs(10);

/// How far a run has come.
#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    /// The games that earlier runs played.
    pub earlier: u64,
    /// The games that this run has played, of the most that it may have to.
    pub played: u64,
    pub to_play: u64,
    pub forfeits: u64,
    /// The log-likelihood ratio of a sequential test.
    pub llr: Option<f64>,
}

/// Plays to the end of the tournament that `journal` has begun, or of its shard, or until its
/// sequential test decides or `interrupt` is raised.
pub fn play_missing(
    journal: &mut Journal,
    folder: &Path,
    venue: &Venue,
    interrupt: &Interrupt,
    mut show: impl FnMut(Progress),
) -> Result<Progress, RunError> {
    let Games { header, schedule, played: games, .. } = crate::storage::journal::load(folder)?;
    let tournament = &header.tournament;
    let mut test = tournament.sprt().map(|sprt| Tester {
        test: SequentialTest::new(sprt),
        waiting: BTreeMap::new(),
        next: 0,
    });
    let mut done = vec![false; schedule.games() as usize];
    let mut progress = Progress { earlier: games.len() as u64, ..Progress::default() };
    for game in games {
        done[game.scheduled.index as usize] = true;
        test.iter_mut().for_each(|test| test.take(game.clone()));
    }
    // Listed pairings are in the order in which their results are wanted.
    let stint = if matches!(tournament.design, Design::Listed(_)) {
        u32::MAX / 2
    } else {
        10.max(4 * venue.jobs as u32)
    };
    let missing = || {
        let is_ours = |scheduled: &ScheduledGame| {
            tournament
                .shard
                .is_none_or(|shard| scheduled.shard(tournament, shard.count) == shard.index)
        };
        schedule
            .order_of_play(stint)
            .filter(is_ours)
            .filter(|scheduled| !done[scheduled.index as usize])
    };
    let is_decided =
        |test: &Option<Tester>| test.as_ref().is_some_and(|tester| tester.test.verdict().is_some());
    progress.to_play = if is_decided(&test) { 0 } else { missing().count() as u64 };
    show(progress);
    if progress.to_play == 0 {
        return Ok(progress);
    }

    let mut venue = venue.clone();
    venue.private.push(folder.to_owned());
    let field = Field::new(tournament, &venue);
    field.load_logs(folder);
    let mut logs_saved = Instant::now();
    let jobs = venue.jobs.min(progress.to_play as usize);
    let outcome = play(&field, missing(), jobs, interrupt, |finished| {
        if let Some((scheduled, record)) = finished {
            journal.append(&record)?;
            progress.played += 1;
            progress.forfeits += u64::from(record.reason() != Reason::Finished);
            if let Some(tester) = &mut test {
                let played =
                    Played::of(&record, scheduled, tournament, &mut [Timing::default(); 2]);
                tester.take(played.expect("the referee's own record is sound"));
                progress.llr = Some(tester.test.llr());
            }
        }
        journal.sync_if_due()?;
        if logs_saved.elapsed() > LOG_PERIOD {
            field.save_logs(folder)?;
            logs_saved = Instant::now();
        }
        show(progress);
        Ok(!is_decided(&test))
    });
    outcome.and(journal.sync().and(field.save_logs(folder)).map_err(Into::into)).map(|()| progress)
}

/// Feeds a test in schedule order, so that short games cannot decide it by finishing first.
struct Tester {
    test: SequentialTest,
    waiting: BTreeMap<u32, Played>,
    next: u32,
}

impl Tester {
    fn take(&mut self, game: Played) {
        self.waiting.insert(game.scheduled.index, game);
        while self.waiting.contains_key(&self.next) && self.waiting.contains_key(&(self.next + 1)) {
            let games = [self.next, self.next + 1]
                .map(|index| self.waiting.remove(&index).expect("it was just seen"));
            self.test.take(games[0].pair_score(&games[1]));
            self.next += 2;
        }
    }
}
