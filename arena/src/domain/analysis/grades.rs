//! What each move of a solved game cost.

use std::fmt;

use kalah::game::{Game, Move, Seat, Setup};
use kalah::protocol::Outcome;

use super::{Mistake, Solved, movers_sign};
use crate::domain::text;

/// A part of a game, by the seeds still in the pits: over two thirds, over one third, or fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middle,
    Endgame,
}

/// A move that a bot chose.
#[derive(Clone, Copy, Debug)]
pub struct Grade {
    /// Its place in the game, from 0.
    pub at: usize,
    pub seat: Seat,
    pub played: Move,
    pub phase: Phase,
    /// There is none if the position was over the budget.
    pub verdict: Option<Verdict>,
}

/// The mover's value before and after a move.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    pub before: i32,
    pub after: i32,
    pub best: Move,
    pub mistake: Option<Mistake>,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middle, Self::Endgame];

    pub fn name(self) -> &'static str {
        ["opening", "middle", "endgame"][self as usize]
    }

    fn of(game: &Game) -> Self {
        let board = game.setup().board;
        let all = 2 * u16::from(board.pits()) * u16::from(board.seeds());
        match 3 * game.position(Seat::First).seeds_in_pits() {
            thirds if thirds > 2 * all => Self::Opening,
            thirds if thirds > all => Self::Middle,
            _ => Self::Endgame,
        }
    }
}

impl Solved {
    /// A grade for each move after the first `opening`.
    pub fn grades(&self, setup: Setup, opening: usize) -> Vec<Grade> {
        let mut game = Game::new(setup);
        let grade = |(at, &played): (usize, &Move)| {
            let (seat, phase) = (game.mover()?, Phase::of(&game));
            let sign = movers_sign(&game);
            let verdict =
                self.value_after(at).zip(self.value_after(at + 1)).map(|(before, after)| {
                    let (before, after, best) =
                        (sign * before, sign * after, self.best[at - self.unsolved()]);
                    let mistake = (after < before).then(|| {
                        Mistake::of(&game.position(seat), setup.rules, played, best, phase)
                    });
                    Verdict { before, after, best, mistake: mistake.flatten() }
                });
            game.play(played).ok()?;
            Some(Grade { at, seat, played, phase, verdict })
        };
        self.moves.iter().enumerate().filter_map(grade).skip(opening).collect()
    }
}

impl Verdict {
    pub fn seeds_lost(self) -> i32 {
        self.before - self.after
    }

    /// The result that the mover could have had, if the move gave it up.
    pub fn thrown_away(self) -> Option<Outcome> {
        let [before, after] = [self.before, self.after].map(Outcome::of_margin);
        (after < before).then_some(before)
    }
}

/// The last move that changed the result under perfect play.
pub fn turning_point(grades: &[Grade]) -> Option<(Grade, Verdict)> {
    let graded = grades.iter().filter_map(|grade| Some((*grade, grade.verdict?)));
    graded.rev().find(|(_, verdict)| verdict.thrown_away().is_some())
}

impl fmt::Display for Verdict {
    /// Says what a move that lost seeds cost, and what was better.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = match self.thrown_away() {
            Some(Outcome::Win) => " and the win",
            Some(_) => " and the draw",
            None => "",
        };
        let better = self.best.pit().map_or("The swap".to_owned(), |pit| format!("Pit {pit}"));
        write!(
            f,
            "It loses {}{result}. {better} was better.",
            text::count(self.seeds_lost(), "seed")
        )?;
        self.mistake.map_or(Ok(()), |mistake| write!(f, " This move {}.", mistake.description()))
    }
}
