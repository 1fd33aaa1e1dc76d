//! Gives a course's games numbers that never change.
//!
//! The journal's headers record which numbers each pairing's rounds have had. Those rounds keep
//! them, and any other round gets numbers that no game has ever had.

use std::collections::{BTreeMap, HashMap};

use crate::domain::tournament::{BotId, Pairing, Tournament};

/// Two bots that are to meet.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// Their indices in the tournament.
    pub bots: [usize; 2],
    pub pairs: u32,
    /// For how many pairs numbers are set aside. Extra pairs within this follow on without a gap,
    /// and shards that each decide on some agree about all the numbers.
    pub reserved_pairs: u32,
}

/// Rounds of one pairing that have consecutive numbers.
#[derive(Clone, Copy)]
struct Block {
    bots: [BotId; 2],
    first_round: u32,
    pairs: u32,
}

/// Every number that has been given out, by the first number of its block.
pub struct Numbering(BTreeMap<u32, Block>);

impl Numbering {
    /// `earlier` are the journal's tournaments, the oldest first. The first release numbered each
    /// one afresh, so of those only the last counts.
    pub fn new<'a>(earlier: impl IntoIterator<Item = &'a Tournament>) -> Self {
        let mut blocks = BTreeMap::<u32, Block>::new();
        for tournament in earlier {
            let pairings = tournament.pairings();
            if pairings.iter().any(|pairing| pairing.first_game.is_none()) {
                blocks.clear();
            }
            let mut next = 1;
            for Pairing { bots, pairs, first_round, first_game } in pairings {
                let first_game = first_game.unwrap_or(next);
                let bots = bots.map(|bot| tournament.bots[bot].id);
                let block = blocks.entry(first_game).or_insert(Block { bots, first_round, pairs });
                block.pairs = block.pairs.max(pairs);
                next = first_game + 2 * pairs;
            }
        }
        Self(blocks)
    }

    /// Returns the pairings for some meetings of the bots with these ids, in order of number.
    pub fn pairings(&self, ids: &[BotId], meetings: &[Meeting]) -> Vec<Pairing> {
        let mut blocks_of = HashMap::<[BotId; 2], Vec<(u32, Block)>>::new();
        for (&first_game, &block) in &self.0 {
            blocks_of.entry(unordered(block.bots)).or_default().push((first_game, block));
        }
        let mut next = self.0.last_key_value().map_or(1, |(first, block)| first + 2 * block.pairs);
        let mut pairings = Vec::new();
        let mut unnumbered = Vec::new();
        for meeting in meetings {
            let [a, b] = meeting.bots;
            let blocks = blocks_of.get(&unordered([ids[a], ids[b]])).map_or(&[][..], Vec::as_slice);
            let is_reversed = blocks.first().is_some_and(|(_, block)| block.bots[0] != ids[a]);
            let bots = if is_reversed { [b, a] } else { [a, b] };
            let mut round = 0;
            for (place, &(first_game, block)) in blocks.iter().enumerate() {
                let room = match blocks.get(place + 1) {
                    Some((_, following)) => following.first_round - block.first_round,
                    None => self.room_at(first_game),
                };
                let pairs = room.min(meeting.pairs - round);
                if pairs > 0 {
                    pairings.push(Pairing {
                        bots,
                        pairs,
                        first_round: round,
                        first_game: Some(first_game),
                    });
                    next = next.max(first_game + 2 * pairs);
                    round += pairs;
                }
            }
            if round < meeting.pairs {
                unnumbered.push((Meeting { bots, ..*meeting }, round));
            }
        }
        for (Meeting { bots, pairs, reserved_pairs }, first_round) in unnumbered {
            let first_game = Some(next);
            pairings.push(Pairing { bots, pairs: pairs - first_round, first_round, first_game });
            next = next.saturating_add(2 * (pairs.max(reserved_pairs) - first_round));
        }
        pairings.sort_by_key(|pairing| pairing.first_game);
        pairings
    }

    /// Returns how many pairs fit between this number and the next block.
    fn room_at(&self, first_game: u32) -> u32 {
        let following = self.0.range(first_game + 1..).next();
        following.map_or(u32::MAX, |(&next, _)| (next - first_game) / 2)
    }
}

fn unordered([a, b]: [BotId; 2]) -> [BotId; 2] {
    [a.min(b), a.max(b)]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::domain::schedule::Schedule;
    use crate::domain::test_data::{program_bot, tournament_of};
    use crate::domain::tournament::Design;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        /// Bots come, go and change places, and pairings grow and shrink.
        #[test]
        fn a_game_keeps_its_number_and_a_number_its_game(
            runs in prop::collection::vec(
                (Just(vec![1_u64, 2, 3, 4]).prop_shuffle(), prop::collection::vec((0..5_u32, 0..5_u32), 3)),
                1..7,
            ),
        ) {
            let mut journal: Vec<Tournament> = Vec::new();
            let (mut number_of, mut game_of) = (HashMap::new(), HashMap::new());
            for (ids, sizes) in runs {
                let ids: Vec<BotId> = ids[..3].iter().copied().map(BotId).collect();
                let meeting = |(bots, (pairs, reserved_pairs))| Meeting { bots, pairs, reserved_pairs };
                let meetings: Vec<_> = [[1, 0], [2, 0], [1, 2]].into_iter().zip(sizes).map(meeting).collect();
                let tournament = Tournament {
                    design: Design::Listed(Numbering::new(&journal).pairings(&ids, &meetings)),
                    ..tournament_of(ids.iter().map(|id| program_bot(&id.to_string(), id.0)).collect())
                };
                let schedule = Schedule::new(&tournament);
                prop_assert_eq!(schedule.games(), meetings.iter().map(|it| 2 * it.pairs).sum::<u32>());
                for game in schedule.in_order() {
                    let seats = game.ids(&tournament);
                    let identity = (seats.first, seats.second, game.round);
                    prop_assert_eq!(*number_of.entry(identity).or_insert(game.game()), game.game());
                    prop_assert_eq!(*game_of.entry(game.game()).or_insert(identity), identity);
                }
                journal.push(tournament);
            }
        }
    }
}
