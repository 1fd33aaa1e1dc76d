//! The sequential test of a match, run over its recorded games.

use serde::Serialize;

use crate::domain::games::Played;
use crate::domain::stats::{Hypothesis, SequentialTest, Sprt};

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtResult {
    #[serde(flatten)]
    pub settings: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is accepted.
    pub upper: f64,
    pub accepted: Option<Hypothesis>,
    /// How many of the games count. Those that were still being played at the decision do not.
    #[serde(skip)]
    pub counted_games: usize,
}

impl SprtResult {
    /// Gives the test the pairs in schedule order, until it decides or a pair is missing. So the
    /// result does not depend on the order in which the games finished.
    pub fn new(settings: Sprt, games: &[Played]) -> Self {
        let mut test = SequentialTest::new(settings);
        let mut counted_games = games.len();
        for ([game, return_game], pair_number) in Played::pairs(games).zip(1..) {
            if game.scheduled.pair() != pair_number {
                break;
            }
            test.take(game.pair_score(return_game));
            if test.verdict().is_some() {
                counted_games = 2 * pair_number as usize;
                break;
            }
        }
        let (lower, upper) = settings.thresholds();
        let round = |ratio: f64| (ratio * 1e6).round() / 1e6;
        Self {
            settings,
            llr: round(test.llr()),
            lower: round(lower),
            upper: round(upper),
            accepted: test.verdict(),
            counted_games,
        }
    }
}
