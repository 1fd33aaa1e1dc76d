//! The trials of `arena check`: short games against `easy` that each put a bot in one situation.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::{Duration, Instant};

use kalah::game::{Board, Game, Move, Moves, Next, Rules, Seat, Setup};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;

use crate::app::venue::Venue;
use crate::domain::games::{Forfeit, Timing};
use crate::domain::schedule::Schedule;
use crate::domain::tournament::{Bot, Openings, Protocol, Tournament};
use crate::execution::runner::{self, Direction, Field, Interrupt, ProcessStats, RunError};

/// A slow bot passes a trial once it has lasted this long and has been sent this many lines.
const ENOUGH: (Duration, u32) = (Duration::from_secs(1), 5);
/// How long a bot has to exit at the end of its input. A tournament is less patient.
const GRACE: Duration = Duration::from_secs(3);

pub struct Trial {
    pub name: &'static str,
    /// What a failure most likely means, if the fault itself does not say.
    pub hint: &'static str,
    /// Games that one process plays in a row: their setup, their opening and the bot's seats.
    rounds: Vec<(Setup, Moves, Vec<Seat>)>,
    adds_novelties: bool,
}

/// All that the trials so far have shown.
#[derive(Default)]
pub struct Findings {
    pub timing: Timing,
    pub peak_memory: u64,
    pub lingered: bool,
}

pub enum Failure {
    Forfeit(Forfeit),
    /// The process had to be replaced between two games. This is its log.
    Restarted(String),
}

/// The trials that fit a bot's protocol. The first two are whole games from each seat.
pub fn trials(setup: Setup, protocol: Protocol) -> Vec<Trial> {
    let trial = |name, hint, rounds| Trial { name, hint, rounds, adds_novelties: false };
    let from_start = |setup, seat| (setup, Moves::default(), vec![seat]);
    let mut trials = vec![
        trial("first seat", "", vec![from_start(setup, Seat::First)]),
        trial("second seat", "", vec![from_start(setup, Seat::Second)]),
    ];
    let first_turn = opening(setup.with_pie(true), |game| game.can_swap());
    if protocol == Protocol::Manchester {
        return trials;
    }
    let plain = setup.with_pie(false);
    let forced = |next| {
        let is_forced = |game: &Game| {
            game.position(game.mover().unwrap_or(Seat::First))
                .sowings(setup.rules)
                .all(|sowing| sowing.next == next)
        };
        opening(plain, is_forced).map(|(moves, seat)| (plain, moves, vec![seat]))
    };
    let twice = |(setup, moves, _)| (setup, moves, Seat::BOTH.to_vec());
    let others = [(2, 3, Rules::Kalah), (7, 7, Rules::Bantumi), (12, 2, Rules::Kalah)].map(
        |(pits, seeds, rules)| {
            let rules = if protocol == Protocol::Arena { rules } else { Rules::Kalah };
            from_start(
                Setup::new(rules, Board::new(pits, seeds).expect("it is a board")),
                Seat::First,
            )
        },
    );
    let pie = first_turn.into_iter().flat_map(|(moves, _)| {
        let swapped = moves.iter().copied().chain([Move::Swap]).collect();
        [
            (setup.with_pie(true), moves, vec![Seat::Second]),
            (setup.with_pie(true), swapped, vec![Seat::First]),
        ]
    });
    trials.extend([
        trial(
            "free turns",
            "A free turn is just another request: answer each with one move.",
            Vec::from_iter(forced(Next::Again)),
        ),
        trial(
            "the last move",
            "A search must cope with a move that ends the game.",
            Vec::from_iter(forced(Next::Over)),
        ),
        trial(
            "a second game",
            "One process plays many games: after \"end\", go on reading.",
            Vec::from_iter(forced(Next::Over).map(twice)),
        ),
        trial(
            "other boards",
            "Take the number of pits from the length of the rows.",
            others.to_vec(),
        ),
    ]);
    if protocol == Protocol::Arena {
        let hint = "Ignore message types and fields that you do not know.";
        trials.push(trial(
            "the pie rule",
            "With \"can_swap\":true a bot may swap or just move.",
            pie.collect(),
        ));
        trials.push(Trial {
            adds_novelties: true,
            ..trial("unknown fields", hint, vec![from_start(setup, Seat::First)])
        });
    }
    trials.retain(|trial| !trial.rounds.is_empty());
    trials
}

/// The moves to some unfinished position that is wanted, and its mover.
fn opening(setup: Setup, is_wanted: impl Fn(&Game) -> bool) -> Option<(Moves, Seat)> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..1000).find_map(|_| {
        let mut game = Game::new(setup);
        while !is_wanted(&game) {
            game.play(game.legal_moves().choose(&mut rng)?).ok()?;
        }
        Some((game.moves().clone(), game.mover()?))
    })
}

impl Trial {
    /// Tries the first bot of `pair` against the second.
    pub fn run(
        &self,
        pair: &Tournament,
        venue: &Venue,
        interrupt: &Interrupt,
        findings: &mut Findings,
    ) -> Result<Option<Failure>, RunError> {
        for (setup, opening, seats) in &self.rounds {
            let openings = Openings { list: vec![opening.clone()], ..pair.openings.clone() };
            let tournament = Tournament { setup: *setup, openings, pairs: 1, ..pair.clone() };
            let (start, lines) = (Instant::now(), AtomicU32::new(0));
            let count = |bot: &Bot, direction, _: &[u8]| {
                lines.fetch_add(
                    (bot.id == pair.bots[0].id && direction == Direction::ToBot).into(),
                    Relaxed,
                );
            };
            let mut field = Field::new(&tournament, venue);
            field.tap = Some(&count);
            (field.adds_novelties, field.grace) = (self.adds_novelties, GRACE);
            let schedule = Schedule::new(&tournament);
            let scheduled_games = schedule
                .order_of_play(1)
                .filter(|scheduled| seats.iter().any(|&seat| scheduled.bot(seat) == 0));
            let (mut forfeit, mut games) = (None, 0);
            runner::play(&field, scheduled_games, 1, interrupt, |finished| {
                if let Some((scheduled, mut record)) = finished {
                    games += 1;
                    record
                        .replay(*setup, |seat, wall_us| {
                            if scheduled.bot(seat) == 0 {
                                findings.timing.add_move(wall_us)
                            }
                        })
                        .ok();
                    record.forfeits.retain(|forfeit| scheduled.bot(forfeit.seat) == 0);
                    forfeit = forfeit.take().or(record.forfeits.pop());
                }
                let per_line = if self.adds_novelties { 2 } else { 1 };
                let is_enough = games == 0
                    && seats.len() == 1
                    && start.elapsed() > ENOUGH.0
                    && lines.load(Relaxed) >= ENOUGH.1 * per_line;
                Ok(!is_enough)
            })?;
            let ProcessStats { launches, lingered, peak_memory } = field.conduct_of(0);
            findings.lingered |= lingered;
            findings.peak_memory = findings.peak_memory.max(peak_memory);
            let restarted = (seats.len() > 1 && launches > 1 && !pair.bots[0].fresh)
                .then(|| Failure::Restarted(field.log_of(0)));
            if let Some(failure) = forfeit.map(Failure::Forfeit).or(restarted) {
                return Ok(Some(failure));
            }
        }
        Ok(None)
    }
}
