//! The answer of a match: is the first bot stronger than the second?

use std::collections::HashSet;

use kalah::game::Seat;
use serde::Serialize;

use super::figures;
use super::summary::as_optional_elo;
use crate::domain::games::Played;
use crate::domain::stats::{
    self, Estimate, Hypothesis, Mean, PairCounts, SequentialTest, Sprt, Tally,
};
use crate::domain::text;
use crate::domain::tournament::Tournament;

/// Every figure is from the first bot's side, and counts whole pairs only.
#[derive(Debug, Serialize)]
pub struct MatchSummary {
    pub bots: [String; 2],
    #[serde(flatten)]
    pub tally: Tally,
    pub score: Option<Estimate>,
    pub pairs: PairCounts,
    pub distinct_pairs: u64,
    #[serde(serialize_with = "as_optional_elo")]
    pub difference: Option<Estimate>,
    pub likelihood_of_superiority: Option<f64>,
    /// Over the pairs with no forfeit.
    pub seed_margin: Option<Estimate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtSummary>,
    pub verdict: String,
    /// The Elo difference as it stood after some of the pairs.
    #[serde(skip)]
    pub history: Vec<(u64, Estimate)>,
}

#[derive(Debug, Serialize)]
pub struct SprtSummary {
    #[serde(flatten)]
    pub sprt: Sprt,
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub accepted: Option<Hypothesis>,
}

/// Runs the test through the unbroken start of the schedule. If it decides, the games that were
/// still being played at that moment do not count, and are cut off.
pub(super) fn run_test(sprt: Sprt, games: &[Played]) -> (SequentialTest, &[Played]) {
    let mut test = SequentialTest::new(sprt);
    for ([game, return_game], number) in Played::pairs(games)
        .zip(1..)
        .take_while(|(pair, number)| pair[0].scheduled.pair() == *number)
    {
        test.take(game.pair_score(return_game));
        if test.verdict().is_some() {
            return (test, &games[..2 * number as usize]);
        }
    }
    (test, games)
}

impl MatchSummary {
    pub(super) fn new(
        tournament: &Tournament,
        games: &[Played],
        test: Option<SequentialTest>,
        is_partial: bool,
    ) -> Self {
        let (mut counts, mut tally, mut margin) =
            (PairCounts::default(), Tally::default(), Mean::default());
        let (mut seen, mut finished, mut history) = (HashSet::new(), 0, Vec::new());
        for [game, return_game] in Played::pairs(games) {
            let Some(score) = game.pair_score(return_game) else { continue };
            let is_new = seen.insert([&game.moves, &return_game.moves]);
            counts.0[score] += 1;
            [game.outcome_for(Seat::First), return_game.outcome_for(Seat::Second)]
                .into_iter()
                .flatten()
                .for_each(|own| tally.add(own));
            if let Some((there, back)) =
                game.margin(Seat::First).zip(return_game.margin(Seat::Second))
            {
                margin.add(f64::from(there + back) / 2.0);
                finished += usize::from(is_new);
            }
            if counts.total().is_multiple_of(1 + games.len() as u64 / 600) {
                history.extend(counts.elo(seen.len() as u64).map(|elo| (counts.total(), elo)));
            }
        }
        let distinct_pairs = seen.len() as u64;
        let difference = counts.elo(distinct_pairs);
        history.extend(difference.map(|elo| (counts.total(), elo)));
        let sprt = tournament.sprt().zip(test).map(|(sprt, test)| {
            let (lower, upper) = sprt.thresholds();
            let [llr, lower, upper] =
                [test.llr(), lower, upper].map(|ratio| (ratio * 1e6).round() / 1e6);
            SprtSummary { sprt, llr, lower, upper, accepted: test.verdict() }
        });
        let mut summary = Self {
            bots: [0, 1].map(|bot| tournament.bots[bot].name.clone()),
            tally,
            score: counts
                .score(distinct_pairs)
                .map(|score| score.map(|share| share.clamp(0.0, 1.0)).rounded()),
            pairs: counts,
            distinct_pairs,
            difference,
            likelihood_of_superiority: counts.superiority(distinct_pairs).map(stats::round),
            seed_margin: margin.estimate(finished).map(Estimate::rounded),
            sprt,
            verdict: String::new(),
            history,
        };
        summary.verdict =
            summary.sequential_verdict(is_partial).unwrap_or_else(|| summary.plain_verdict());
        summary
    }

    fn sequential_verdict(&self, is_partial: bool) -> Option<String> {
        let ([bot, other], test) = (&self.bots, self.sprt.as_ref()?);
        let (Sprt { elo0, elo1, .. }, pairs) = (test.sprt, text::count(self.pairs.total(), "pair"));
        let is_behind = self.difference.and_then(|elo| elo.high).is_some_and(|high| high < 0.0);
        Some(match test.accepted {
            Some(Hypothesis::H1) if elo0 >= 0.0 => format!(
                "{bot} is stronger than {other}: the test accepted H1, a lead of more than {elo0} Elo, after {pairs}."
            ),
            Some(Hypothesis::H1) => format!(
                "{bot} is less than {} Elo weaker than {other}: the test accepted H1 after {pairs}.",
                -elo0
            ),
            Some(Hypothesis::H0) if elo1 > 0.0 && !is_behind => format!(
                "{bot} is not {elo1} Elo stronger than {other}: the test accepted H0 after {pairs}."
            ),
            Some(Hypothesis::H0) => format!(
                "{bot} is weaker than {other}: the test accepted H0, a lead of less than {elo1} Elo, after {pairs}."
            ),
            None if is_partial => format!("The test is inconclusive so far, after {pairs}."),
            None => format!(
                "The test is inconclusive: the openings or the pairs allowed ran out after {pairs}."
            ),
        })
    }

    fn plain_verdict(&self) -> String {
        let [bot, other] = &self.bots;
        let Some(difference) = self.difference else {
            return "There is no verdict, since no pair of games has a result.".to_owned();
        };
        let size = |lead: Estimate| figures::estimate(lead, |elo| format!("{elo:.0}"));
        let reversed = Estimate {
            value: -difference.value,
            low: difference.high.map(|e| -e),
            high: difference.low.map(|e| -e),
        };
        match self.distinct_pairs {
            1 => {
                "There is no verdict, since one distinct pair of games cannot show who is stronger."
                    .to_owned()
            }
            _ if difference.low > Some(0.0) => {
                format!("{bot} is stronger than {other}, by {} Elo.", size(difference))
            }
            _ if reversed.low > Some(0.0) => {
                format!("{bot} is weaker than {other}, by {} Elo.", size(reversed))
            }
            _ => {
                format!("These games do not show that either of {bot} and {other} is the stronger.")
            }
        }
    }

    /// The figures, each with its label.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let Tally { wins, draws, losses } = self.tally;
        let results = format!(
            "{} wins, {} draws, {} losses",
            text::number(wins),
            text::number(draws),
            text::number(losses)
        );
        let pairs = ["0", "½", "1", "1½", "2"]
            .iter()
            .zip(self.pairs.0)
            .map(|(points, count)| format!("{points}: {count}"));
        let lines = [
            ("Games", Some(results)),
            ("Score", self.score.map(|score| figures::estimate(score, figures::percent))),
            ("Pairs by points", Some(format!("{} ({} distinct)", pairs.collect::<Vec<_>>().join(", "), self.distinct_pairs))),
            ("Elo difference", self.difference.map(|elo| figures::estimate(elo, figures::elo))),
            ("Likelihood of superiority", self.likelihood_of_superiority.map(|los| figures::percent(los.clamp(0.001, 0.999)))),
            ("Seed margin", self.seed_margin.map(|margin| figures::estimate(margin, figures::seeds))),
            ("SPRT", self.sprt.as_ref().map(|SprtSummary { sprt, llr, lower, upper, .. }| {
                format!("H0 {} against H1 {} Elo: LLR {llr:.2}, stopping at {lower:.2} or {upper:.2}", sprt.elo0, sprt.elo1)
            })),
        ];
        lines.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}
