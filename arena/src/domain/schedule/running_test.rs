//! Gives a sequential test its pairs in schedule order, whatever the order in which games end.
//! Otherwise short games could decide the test by finishing first.

use std::collections::BTreeMap;

use kalah::protocol::Outcome;

use crate::domain::stats::{SequentialTest, Sprt};

/// The sequential test of a match that is being played.
#[derive(Clone)]
pub struct RunningTest {
    test: SequentialTest,
    /// The first seat's result in each game that the test has not had yet, by index in the schedule.
    waiting: BTreeMap<u32, Option<Outcome>>,
    next_index: u32,
}

impl RunningTest {
    pub fn new(sprt: Sprt) -> Self {
        Self { test: SequentialTest::new(sprt), waiting: BTreeMap::new(), next_index: 0 }
    }

    /// Takes the first seat's result in a game, which is `None` if neither bot could play.
    pub fn add(&mut self, index: u32, outcome: Option<Outcome>) {
        self.waiting.insert(index, outcome);
        while !self.is_decided()
            && let Some(&game) = self.waiting.get(&self.next_index)
            && let Some(&return_game) = self.waiting.get(&(self.next_index + 1))
        {
            let points = game.zip(return_game).map(|(a, b)| a.points() + b.flipped().points());
            self.test.take(points.map(|points| (2.0 * points) as usize));
            self.next_index += 2;
            self.waiting = self.waiting.split_off(&self.next_index);
        }
    }

    pub fn is_decided(&self) -> bool {
        self.test.verdict().is_some()
    }

    /// Returns the log-likelihood ratio so far.
    pub fn llr(&self) -> f64 {
        self.test.llr()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::stats::Model;

    #[test]
    fn later_games_wait_for_the_first() {
        let sprt = Sprt { elo0: 0.0, elo1: 100.0, alpha: 0.05, beta: 0.05, model: Model::Logistic };
        let mut test = RunningTest::new(sprt);
        for index in 1..200 {
            test.add(index, Some(if index % 2 == 0 { Outcome::Win } else { Outcome::Loss }));
        }
        assert_eq!((test.llr(), test.is_decided()), (0.0, false));
        test.add(0, Some(Outcome::Win));
        assert!(test.is_decided() && test.llr() > 0.0);
    }
}
