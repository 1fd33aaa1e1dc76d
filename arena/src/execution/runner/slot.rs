//! One thread that plays one game after another.

use std::sync::mpsc::SyncSender;

use kalah::game::{BySeat, Game, Seat};
use kalah::protocol::{End, Outcome, Start, ToBot};
use tokio::sync::watch;

use super::Finished;
use super::exchange::{Reply, Waiter, excess_fault, exchange};
use super::field::{Field, MAX_FAILED_STARTS};
use super::player::Player;
use super::pool::Pool;
use crate::domain::games::Exit;
use crate::domain::games::{Forfeit, Record};
use crate::domain::referee::{Fault, Heard, Listener, Reason, Referee, Starvation, Stop};
use crate::domain::schedule::ScheduledGame;
use crate::domain::text;
use crate::execution::process::{self, ProcessError};

/// How often a game is begun again because the machine starved a bot. In the last attempt the
/// machine's delays are left off the clock instead.
const MAX_REPLAYS: u8 = 2;

/// Plays until the scheduled games run out, `stopped` changes, or the arena fails.
pub(super) fn work(
    field: &Field<'_>,
    core: Option<usize>,
    next: &impl Fn() -> Option<ScheduledGame>,
    report: &SyncSender<Result<Finished, ProcessError>>,
    mut stopped: watch::Receiver<()>,
) {
    if let Some(core) = core {
        process::pin_to(core);
    }
    let play_all = async {
        let mut slot = Slot::new(field)?;
        while let Some(scheduled) = next() {
            if report.send(Ok((scheduled, slot.play(scheduled).await?))).is_err() {
                break;
            }
        }
        slot.pool.close().await;
        Ok(())
    };
    let until_stopped = async {
        tokio::select! {
            biased;
            outcome = play_all => outcome,
            _ = stopped.changed() => Ok(()),
        }
    };
    if let Err(error) =
        process::runtime().map_err(Into::into).and_then(|runtime| runtime.block_on(until_stopped))
    {
        // If the dispatcher has gone, it has an error of its own.
        report.send(Err(error)).ok();
    }
}

pub(super) struct Slot<'a> {
    field: &'a Field<'a>,
    pub pool: Pool<'a>,
    waiter: Waiter,
}

/// Why the moves of a game came to an early end.
pub(super) enum Halt {
    Forfeit(Forfeit),
    Starved,
}

impl<'a> Slot<'a> {
    pub fn new(field: &'a Field<'a>) -> Result<Self, ProcessError> {
        Ok(Self { field, pool: Pool::new(field)?, waiter: Waiter::new() })
    }

    async fn play(&mut self, scheduled: ScheduledGame) -> Result<Record, ProcessError> {
        let mut starved = 0;
        loop {
            let starvation =
                if starved < MAX_REPLAYS { Starvation::Voids } else { Starvation::IsExcused };
            match self.attempt(scheduled, starvation).await? {
                Some(record) => return Ok(Record { starved, ..record }),
                None => starved += 1,
            }
        }
    }

    /// Plays a game, unless the machine starves a bot.
    async fn attempt(
        &mut self,
        scheduled: ScheduledGame,
        starvation: Starvation,
    ) -> Result<Option<Record>, ProcessError> {
        let tournament = self.field.tournament;
        let opening = scheduled.opening(tournament);
        let limits = BySeat::from_fn(|seat| tournament.bots[scheduled.bot(seat)].limits);
        let mut referee = Referee::new(tournament.setup, opening, limits, starvation);
        let (mut players, mut forfeits) = self.seat_both(scheduled).await?;
        let mut cpu_us = BySeat::default();

        if let BySeat { first: Some(first), second: Some(second) } = &mut players {
            let mut seated = BySeat { first, second };
            let before = BySeat::from_fn(|seat| seated[seat].child.usage.cpu_now());
            match self.play_moves(&mut referee, &mut seated).await {
                Ok(()) => {}
                Err(Halt::Forfeit(forfeit)) => forfeits.push(forfeit),
                Err(Halt::Starved) => return Ok(None),
            }
            let used = BySeat::from_fn(|seat| {
                seated[seat].child.usage.cpu_now().saturating_sub(before[seat])
            });
            cpu_us = used.map(|time| time.as_micros() as u64);
        }
        forfeits.iter().for_each(|forfeit| players[forfeit.seat] = None);

        let Referee { game, wall_us, notes, .. } = referee;
        let (bots, repeat, moves) =
            (scheduled.ids(tournament), scheduled.repeat(tournament), game.moves().clone());
        let record = Record {
            bots,
            opening: opening.clone(),
            repeat,
            moves,
            wall_us,
            cpu_us,
            notes,
            forfeits,
            starved: 0,
        };
        let outcome = record.outcome(game.stores()).unwrap_or(Outcome::Draw);
        let told = [
            (Seat::First, players.first, outcome),
            (Seat::Second, players.second, outcome.flipped()),
        ];
        let told = told.into_iter().filter_map(|(seat, player, outcome)| {
            let mut player = player?;
            player.post(
                &ToBot::End(End::new(outcome, record.reason().name(), &game.position(seat))),
                &game,
            );
            Some(player)
        });
        self.pool.release(told).await;
        Ok(Some(record))
    }

    /// Gets both bots ready, one after the other, since they share a core.
    async fn seat_both(
        &mut self,
        scheduled: ScheduledGame,
    ) -> Result<(BySeat<Option<Player<'a>>>, Vec<Forfeit>), ProcessError> {
        let mut players = BySeat::from_fn(|seat| self.pool.reuse(scheduled.bot(seat)));
        self.pool.freeze_idle();
        let rng_seeds = scheduled.rng_seeds(self.field.tournament);
        let mut forfeits = Vec::new();
        for seat in Seat::BOTH {
            let start = Start::new(
                scheduled.game().into(),
                seat,
                self.field.tournament.setup,
                rng_seeds[seat],
            );
            let used = players[seat].take();
            match self
                .seat(scheduled.bot(seat), start, used, players[seat.other()].as_mut())
                .await?
            {
                Ok(player) => players[seat] = Some(player),
                Err(forfeit) => forfeits.push(forfeit),
            }
        }
        Ok((players, forfeits))
    }

    /// Gets one bot ready. A used process that fails is replaced free of charge, since a bot may
    /// well exit after each game.
    pub async fn seat(
        &mut self,
        bot: usize,
        start: Start,
        used: Option<Player<'a>>,
        mut opponent: Option<&mut Player<'a>>,
    ) -> Result<Result<Player<'a>, Forfeit>, ProcessError> {
        if let Some(player) = used
            && let Ok(player) = self.greet(player, &start, opponent.as_deref_mut()).await
        {
            return Ok(Ok(player));
        }
        let entrant = &self.field.entrants[bot];
        let no_start =
            |message: String| Err(Forfeit::new(start.seat, Fault::new(Reason::NoStart, message)));
        if entrant.is_given_up() {
            return Ok(no_start(format!(
                "Not played: it had failed to start {MAX_FAILED_STARTS} times in a row."
            )));
        }
        let seated = match Box::pin(self.pool.launch(bot)).await? {
            Ok(player) => self.greet(player, &start, opponent).await,
            Err(cause) => no_start(format!("Its command cannot be run: {cause}.")),
        };
        entrant.note_start(seated.is_ok());
        Ok(seated)
    }

    async fn greet(
        &mut self,
        mut player: Player<'a>,
        start: &Start,
        opponent: Option<&mut Player<'a>>,
    ) -> Result<Player<'a>, Forfeit> {
        let is_new = player.game.replace(start.game as u32).is_none();
        let allowance = player.entrant.bot.limits.start_time.0;
        let mut listener = Listener::for_start();
        player.post(&ToBot::Start(start.clone()), &Game::new(start.setup));
        let Reply { heard, exit, .. } =
            exchange(&mut player, opponent, &mut listener, allowance, &mut self.waiter).await;
        let fault = match heard {
            // A first look finds the real bot behind a wrapper, whose CPU time is wanted.
            Some(Heard::Ready) if is_new => player.child.usage.inspect().err().map(excess_fault),
            Some(Heard::Ready) => None,
            Some(Heard::Fault(fault)) if fault.reason == Reason::Crash => {
                Some(Fault { reason: Reason::NoStart, ..fault })
            }
            Some(Heard::Fault(fault)) => Some(fault),
            Some(Heard::Move(_)) | None => Some(listener.silence(allowance)),
        };
        match fault {
            Some(fault) => Err(with_evidence(start.seat, fault, &mut player, exit)),
            None => Ok(player),
        }
    }

    /// Asks the bot in `seat` for one move, and has the referee rule on it.
    pub async fn play_move(
        &mut self,
        referee: &mut Referee,
        seat: Seat,
        player: &mut Player<'a>,
        opponent: Option<&mut Player<'a>>,
    ) -> Result<(), Halt> {
        player.requests += 1;
        player.post(&ToBot::YourMove(referee.request(seat, player.requests)), &referee.game);
        let mut listener = Listener::for_move(player.requests);
        let reply =
            exchange(player, opponent, &mut listener, referee.patience(seat), &mut self.waiter)
                .await;
        referee.rule(seat, reply.heard, listener, reply.spent).map_err(|stop| match stop {
            Stop::Fault(fault) => Halt::Forfeit(with_evidence(seat, fault, player, reply.exit)),
            Stop::Starved => Halt::Starved,
        })
    }

    async fn play_moves(
        &mut self,
        referee: &mut Referee,
        players: &mut BySeat<&mut Player<'a>>,
    ) -> Result<(), Halt> {
        while let Some(seat) = referee.game.mover() {
            let BySeat { first, second } = players;
            let (player, opponent) =
                if seat == Seat::First { (first, second) } else { (second, first) };
            self.play_move(referee, seat, player, Some(opponent)).await?;
        }
        Seat::BOTH.into_iter().try_for_each(|seat| {
            let excess = players[seat].inspect_if_due().err();
            excess.map_or(Ok(()), |excess| {
                Err(Halt::Forfeit(with_evidence(seat, excess_fault(excess), players[seat], None)))
            })
        })
    }
}

fn with_evidence(seat: Seat, fault: Fault, player: &mut Player<'_>, exit: Option<Exit>) -> Forfeit {
    player.child.collect_stderr();
    let sent = text::excerpt(&String::from_utf8_lossy(&player.sent), 1000);
    Forfeit { seat, fault, sent, stderr: player.child.log.ending(), exit }
}
