//! The rules of Kalah. Pit 1 is next to its owner's store, and is first in their row.

/// The board as one player sees it.
#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub mine: Vec<i32>,
    pub theirs: Vec<i32>,
    pub my_store: i32,
    pub their_store: i32,
}

impl Position {
    /// The pits that I may sow. There are none once the game is over.
    pub fn legal(&self) -> Vec<usize> {
        (1..=self.mine.len()).filter(|pit| self.mine[pit - 1] > 0).collect()
    }

    pub fn margin(&self) -> i32 {
        self.my_store - self.their_store
    }

    /// The same board as the opponent sees it.
    #[allow(dead_code, reason = "a strategy that looks ahead needs it")]
    pub fn flipped(self) -> Self {
        let Self { mine, theirs, my_store, their_store } = self;
        Self { mine: theirs, theirs: mine, my_store: their_store, their_store: my_store }
    }

    /// The position after I sow a pit, still from my side, and whether I move again.
    pub fn sow(&self, pit: usize, rules: &str) -> (Self, bool) {
        let pits = self.mine.len();
        // The holes against the order of sowing: their row from pit 1, my store, then my row.
        let mut holes = [&self.theirs[..], &[self.my_store], &self.mine].concat();
        let mut hole = pits + pit;
        for _ in 0..std::mem::take(&mut holes[hole]) {
            hole = hole.checked_sub(1).unwrap_or(2 * pits);
            holes[hole] += 1;
        }

        let opposite = 2 * pits - hole;
        if hole > pits && holes[hole] == 1 && (holes[opposite] > 0 || rules == "bantumi") {
            holes[pits] += 1 + std::mem::take(&mut holes[opposite]);
            holes[hole] = 0;
        }

        let (mine, theirs) = (holes[pits + 1..].to_vec(), holes[..pits].to_vec());
        let mut after = Self { mine, theirs, my_store: holes[pits], their_store: self.their_store };
        let (my_seeds, their_seeds): (i32, i32) =
            (after.mine.iter().sum(), after.theirs.iter().sum());
        if my_seeds > 0 && their_seeds > 0 {
            return (after, hole == pits);
        }
        after.my_store += my_seeds;
        after.their_store += their_seeds;
        after.mine.fill(0);
        after.theirs.fill(0);
        (after, false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn board(mine: [i32; 3], theirs: [i32; 3], my_store: i32, their_store: i32) -> Position {
        Position { mine: mine.to_vec(), theirs: theirs.to_vec(), my_store, their_store }
    }

    #[test]
    fn a_last_seed_in_my_store_earns_a_free_turn() {
        let after = board([2, 0, 1], [1, 1, 1], 1, 0);
        assert_eq!(board([1, 2, 1], [1, 1, 1], 0, 0).sow(2, "kalah"), (after, true));
    }

    #[test]
    fn a_whole_lap_skips_their_store_and_captures() {
        let after = board([0, 1, 2], [2, 1, 0], 5, 0);
        assert_eq!(board([7, 0, 1], [1, 0, 2], 0, 0).sow(1, "kalah"), (after, false));
    }

    #[test]
    fn only_bantumi_captures_opposite_an_empty_pit() {
        let position = board([0, 1, 3], [5, 0, 0], 0, 0);
        assert_eq!(position.sow(2, "kalah").0.my_store, 0);
        assert_eq!(position.sow(2, "bantumi").0.my_store, 1);
    }

    #[test]
    fn an_empty_row_ends_the_game() {
        let after = board([0, 0, 0], [0, 0, 0], 1, 6);
        assert_eq!(board([1, 0, 0], [1, 2, 3], 0, 0).sow(1, "kalah"), (after, false));
    }
}
