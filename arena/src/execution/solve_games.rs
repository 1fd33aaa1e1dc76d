//! Solves every position of some games.
//!
//! A game is taken from its end. The move that was played then gives a lower bound on each value,
//! and what was proved about later positions is at hand for earlier ones.

use std::sync::Mutex;
use std::sync::mpsc::Sender;
use std::time::Duration;

use kalah::game::{Game, Move, Moves, Position, Seat, Setup};
use kalah::solver::{Situation, Solver, Stopped, Watch};

use crate::domain::analysis::{Solved, movers_sign};

/// A game, and how many of its moves are its opening, which no bot chose.
pub type Wanted<'a> = (&'a Moves, usize);

/// The position with the most seeds among those to be solved.
pub fn hardest(setup: Setup, games: &[Wanted<'_>]) -> Option<Position> {
    let position = |&(moves, opening): &Wanted<'_>| {
        Some(Game::after(setup, &moves[..opening]).ok()?.position(Seat::First))
    };
    games.iter().filter_map(position).max_by_key(Position::seeds_in_pits)
}

/// Sends each game to `done` once it is solved, or once a position has taken longer than `budget`.
pub fn solve_games(
    solver: &Solver,
    setup: Setup,
    games: &[Wanted<'_>],
    (threads, budget): (usize, Duration),
    watch: &Watch,
    done: &Sender<Solved>,
) {
    let queue = Mutex::new(games.iter());
    let next = || queue.lock().ok()?.next();
    let threads_each = (threads / games.len().max(1)).max(1);
    let work = || {
        while let Some(&(moves, opening)) = next() {
            let solved = solve_game(setup, moves, opening, budget, |situation, played| {
                let part = watch.part(budget);
                let task = solver.task(threads_each, &part);
                let Some((played, least)) = played else {
                    return Ok((task.value(situation).map_err(|_| Stopped)?, None));
                };
                let value = task.value_from(situation, least)?;
                Ok((
                    value,
                    if value == least { Some(played) } else { task.best_move(situation, value)? },
                ))
            });
            if watch.is_stopped() || done.send(solved).is_err() {
                break;
            }
        }
    };
    std::thread::scope(|scope| (0..threads.min(games.len())).for_each(|_| drop(scope.spawn(work))));
}

/// `solve` gives the mover's value and a best move, given the move that was played and its value.
fn solve_game(
    setup: Setup,
    moves: &Moves,
    opening: usize,
    budget: Duration,
    solve: impl Fn(Situation, Option<(Move, i32)>) -> Result<(i32, Option<Move>), Stopped>,
) -> Solved {
    let (mut values, mut best) = (Vec::<i16>::new(), Vec::new());
    for played in (opening..=moves.len()).rev() {
        let game =
            Game::after(setup, &moves[..played]).expect("the game was checked when it was loaded");
        let sign = movers_sign(&game);
        let after = values.last().map(|&value| (moves[played], sign * i32::from(value)));
        let Ok((value, choice)) = solve(Situation::of(&game), after) else { break };
        values.push((sign * value) as i16);
        best.extend(choice);
    }
    values.reverse();
    Solved {
        moves: moves.clone(),
        values,
        best: best.into_iter().rev().collect(),
        budget_ms: budget.as_millis() as u64,
    }
}
