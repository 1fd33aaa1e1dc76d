//! The robots that do not search. None of them takes the pie.

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::game::{Pit, Position, Rules, Setup};

pub(super) fn easy(position: &Position, rng: &mut impl Rng) -> Pit {
    best_pit(position, rng, |_| 0)
}

pub(super) fn normal(position: &Position, rules: Rules, rng: &mut impl Rng) -> Pit {
    free_turn(position, rules)
        .unwrap_or_else(|| best_pit(position, rng, |pit| position.sow_legal(pit, rules).captured))
}

pub(super) fn priorities(position: &Position, setup: Setup, rng: &mut impl Rng) -> Pit {
    book_move(position, setup).or_else(|| free_turn(position, setup.rules)).unwrap_or_else(|| {
        best_pit(position, rng, |pit| {
            let facing = position.theirs()[position.theirs().len() - 1 - pit.index()];
            let exposed = if facing == 0 { position.mine()[pit.index()] } else { 0 };
            (exposed, facing)
        })
    })
}

/// Pit 1, after the free turn that opens the game: on 6x4, that is pit 4 and then pit 1.
fn book_move(position: &Position, setup: Setup) -> Option<Pit> {
    let start = Position::start(setup.board);
    let opened = start.sow_legal(free_turn(&start, setup.rules)?, setup.rules).position;
    position.legal_pits().next().filter(|_| *position == opened)
}

/// The pit nearest the store whose last seed lands in it, if the rules reward that.
fn free_turn(position: &Position, rules: Rules) -> Option<Pit> {
    let lap = 2 * position.mine().len() as u16 + 1;
    let rewarded = !(rules == Rules::Manchester && position.is_start());
    position
        .legal_pits()
        .find(|pit| rewarded && position.mine()[pit.index()] % lap == u16::from(pit.number()))
}

/// A random one of the legal pits with the highest merit.
fn best_pit<M: Ord>(position: &Position, rng: &mut impl Rng, merit: impl Fn(Pit) -> M) -> Pit {
    let highest = position.legal_pits().map(&merit).max();
    let best: Vec<Pit> = position.legal_pits().filter(|&pit| Some(merit(pit)) == highest).collect();
    *best.choose(rng).expect("a robot is asked to move only while the game is on")
}
