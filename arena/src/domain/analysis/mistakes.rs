//! The five common mistakes. A name is a guess at why a move lost seeds, from comparing it with a
//! best move; that it lost them is exact.

use kalah::game::{Move, Next, Position, Rules, Sowing};

use super::phase::Phase;

/// This many seeds count as many: in a row, or in a capture with its landing seed.
const MANY_SEEDS: u16 = 4;

/// A common reason why a move loses seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mistake {
    MissedFreeTurn,
    ExposedSeeds,
    FedOpponent,
    RanOut,
    GreedyCapture,
}

impl Mistake {
    pub const ALL: [Self; 5] = [
        Self::MissedFreeTurn,
        Self::ExposedSeeds,
        Self::FedOpponent,
        Self::RanOut,
        Self::GreedyCapture,
    ];

    /// Its name in CSV and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissedFreeTurn => "missed-free-turn",
            Self::ExposedSeeds => "exposed-seeds",
            Self::FedOpponent => "fed-opponent",
            Self::RanOut => "ran-out",
            Self::GreedyCapture => "greedy-capture",
        }
    }

    /// What the move does, to follow "This move".
    pub fn description(self) -> &'static str {
        match self {
            Self::MissedFreeTurn => "misses a free turn: another pit would end in the store",
            Self::ExposedSeeds => "lets the opponent capture many seeds",
            Self::FedOpponent => "gives seeds to the opponent in the endgame",
            Self::RanOut => "runs out of seeds while the opponent holds many",
            Self::GreedyCapture => "captures a few seeds and gives up several free turns",
        }
    }

    /// The mistake in playing `played` rather than `best`, if it is one of the five.
    pub(super) fn of(
        position: &Position,
        rules: Rules,
        played: Move,
        best: Move,
        phase: Phase,
    ) -> Option<Self> {
        let played = position.sow(played.pit()?, rules).ok()?;
        let best = position.sow(best.pit()?, rules).ok()?;

        let misses_free_turn = best.next == Next::Again && played.next != Next::Again;
        let is_small_capture = (1..MANY_SEEDS).contains(&played.captured);
        let best_has_second_free_turn =
            best.position.sowings(rules).any(|sowing| sowing.next == Next::Again);
        if misses_free_turn && is_small_capture && best_has_second_free_turn {
            return Some(Self::GreedyCapture);
        }

        let seeds_left = seeds_in(played.position.mine());
        let runs_out = seeds_left <= 1 && seeds_left < seeds_in(best.position.mine());
        if runs_out && seeds_in(position.theirs()) >= MANY_SEEDS {
            return Some(Self::RanOut);
        }

        if misses_free_turn {
            return Some(Self::MissedFreeTurn);
        }

        let exposed = largest_capture_in_reply(&played, rules);
        if exposed >= MANY_SEEDS && exposed > largest_capture_in_reply(&best, rules) {
            return Some(Self::ExposedSeeds);
        }

        let unavoidable = opponents_seeds(&best.position).max(opponents_seeds(position));
        if phase == Phase::Endgame && opponents_seeds(&played.position) > unavoidable {
            return Some(Self::FedOpponent);
        }
        None
    }
}

fn seeds_in(row: &[u16]) -> u16 {
    row.iter().sum()
}

/// The seeds in the opponent's row and store.
fn opponents_seeds(position: &Position) -> u16 {
    seeds_in(position.theirs()) + position.their_store()
}

/// The most that the opponent can capture with its next move. It is 0 unless the turn passes.
fn largest_capture_in_reply(sowing: &Sowing, rules: Rules) -> u16 {
    if sowing.next != Next::Opponent {
        return 0;
    }
    sowing.position.flipped().sowings(rules).map(|reply| reply.captured).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(mine: [u16; 6], theirs: [u16; 6], played: &str, best: &str) -> Option<Mistake> {
        let position = Position::new(&mine, &theirs, 10, 10).unwrap();
        let phase = if position.seeds_in_pits() <= 16 { Phase::Endgame } else { Phase::Middle };
        Mistake::of(&position, Rules::Kalah, played.parse().unwrap(), best.parse().unwrap(), phase)
    }

    #[test]
    fn each_of_the_five_is_named_and_other_losses_are_not() {
        assert_eq!(named([3, 2, 1, 5, 1, 1], [2; 6], "5", "2"), Some(Mistake::MissedFreeTurn));
        assert_eq!(
            named([2, 7, 1, 1, 1, 1], [2, 2, 2, 2, 0, 1], "6", "2"),
            Some(Mistake::ExposedSeeds)
        );
        assert_eq!(
            named([5, 0, 0, 0, 1, 1], [1, 0, 0, 0, 0, 0], "1", "6"),
            Some(Mistake::FedOpponent)
        );
        assert_eq!(named([1, 0, 0, 0, 0, 0], [5; 6], "1", "1"), None);
        assert_eq!(named([3, 0, 0, 0, 0, 1], [5, 0, 0, 0, 0, 0], "1", "6"), Some(Mistake::RanOut));
        assert_eq!(
            named([1, 2, 5, 5, 0, 1], [3, 1, 3, 3, 3, 3], "6", "1"),
            Some(Mistake::GreedyCapture)
        );
        assert_eq!(named([3, 3, 5, 5, 1, 1], [2; 6], "5", "6"), None);
    }
}
