//! The five common mistakes. A name is a guess at why a move lost seeds, from comparing it with a
//! best move; that it lost them is exact.

use kalah::game::{Move, Next, Position, Rules, Sowing};

use super::Phase;

/// A capture of this many seeds, the landing seed included, is large.
const MANY: u16 = 4;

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

    pub fn name(self) -> &'static str {
        ["missed-free-turn", "exposed-seeds", "fed-opponent", "ran-out", "greedy-capture"]
            [self as usize]
    }

    /// What the move does, to follow "This move".
    pub fn description(self) -> &'static str {
        match self {
            Self::MissedFreeTurn => "overlooks a pit that would end in the store",
            Self::ExposedSeeds => "exposes many seeds to capture",
            Self::FedOpponent => "feeds the opponent's row in the endgame",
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
        let sow = |choice: Move| position.sow(choice.pit()?, rules).ok();
        let (played, best) = (sow(played)?, sow(best)?);
        let held = |row: &[u16]| row.iter().sum::<u16>();
        let at_home = |sowing: &Sowing| held(sowing.position.mine());
        let theirs =
            |sowing: &Sowing| held(sowing.position.theirs()) + sowing.position.their_store();
        let exposed = |sowing: &Sowing| {
            let replies =
                sowing.position.flipped().sowings(rules).map(|reply| reply.captured).max();
            replies.filter(|_| sowing.next == Next::Opponent).unwrap_or(0)
        };
        let misses_free_turn = best.next == Next::Again && played.next != Next::Again;
        let is_small_capture = (1..MANY).contains(&played.captured);
        let has_another = best.position.sowings(rules).any(|next| next.next == Next::Again);
        let runs_out = at_home(&played) <= 1 && at_home(&played) < at_home(&best);
        let signs = [
            (Self::GreedyCapture, misses_free_turn && is_small_capture && has_another),
            (Self::RanOut, runs_out && held(position.theirs()) >= MANY),
            (Self::MissedFreeTurn, misses_free_turn),
            (Self::ExposedSeeds, exposed(&played) >= MANY && exposed(&played) > exposed(&best)),
            (
                Self::FedOpponent,
                phase == Phase::Endgame
                    && theirs(&played)
                        > theirs(&best).max(held(position.theirs()) + position.their_store()),
            ),
        ];
        signs.into_iter().find(|&(_, fits)| fits).map(|(mistake, _)| mistake)
    }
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
