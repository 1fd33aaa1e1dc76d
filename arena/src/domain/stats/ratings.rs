//! Elo ratings, with intervals wherever the games support them.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::bounds::Bounds;
use super::covariance::Covariance;
use super::distributions::t_quantile;
use super::elo::ELO_PER_LOG_ODDS;
use super::estimate::Estimate;
use super::fit::{Fit, Prior};
use super::game_list::GameList;
use super::groups::Groups;
use super::matrix::Term;
use super::observations::{Clusters, Observations};

/// The fit of a list of games. Bots are known by their numbers in that list.
pub struct Ratings {
    pub distinct_games: u64,
    pub clusters: Clusters,
    groups: Groups,
    bounds: Bounds,
    /// In Elo: each bot's rating, and then the seat term.
    parameters: Vec<f64>,
    covariance: Covariance,
    /// [`t_quantile`] for each number of clusters met so far. It is slow to compute.
    quantiles: RefCell<FxHashMap<usize, Option<f64>>>,
}

impl Ratings {
    /// Fits the ratings. With [`Prior::None`] they mean something only if [`Self::all_bounded`].
    pub fn fit(list: &GameList, prior: Prior) -> Self {
        let observations = Observations::new(list);
        let groups = Groups::find(list.bots, &observations.matchups);
        let fit = Fit::new(&observations, &groups, prior);
        Self {
            distinct_games: observations.distinct_games,
            clusters: observations.clusters,
            bounds: Bounds::find(list.bots, &observations.matchups, groups.seat_is_known),
            parameters: fit.parameters.iter().map(|value| ELO_PER_LOG_ODDS * value).collect(),
            covariance: Covariance::new(&fit),
            groups,
            quantiles: RefCell::default(),
        }
    }

    /// The ratings without intervals, which is much less work. A bot with no result has none.
    pub fn values_only(list: &GameList) -> Vec<Option<f64>> {
        let observations = Observations::new(list);
        let groups = Groups::find(list.bots, &observations.matchups);
        let fit = Fit::new(&observations, &groups, Prior::Firth);
        let rating =
            |bot: usize| groups.of_bot[bot].map(|_| ELO_PER_LOG_ODDS * fit.parameters[bot]);
        (0..list.bots).map(rating).collect()
    }

    /// A label shared by the bots that have met, directly or not. A bot with no result has none.
    pub fn group(&self, bot: usize) -> Option<usize> {
        self.groups.of_bot[bot]
    }

    /// Whether the games bound the gap between two bots from both sides.
    pub fn share_a_tier(&self, a: usize, b: usize) -> bool {
        self.bounds.limits_lead(a, b) && self.bounds.limits_lead(b, a)
    }

    /// Whether the games bound every rating and the seat term.
    pub fn all_bounded(&self) -> bool {
        let seat_is_bounded = self.bounds.seat_has_lower_bound && self.bounds.seat_has_upper_bound;
        if self.seat_is_known() && !seat_is_bounded {
            return false;
        }
        (0..self.bots()).all(|bot| self.group(bot).is_none_or(|root| self.share_a_tier(bot, root)))
    }

    /// Whether the seat's effect can be told from the bots' strengths.
    pub fn seat_is_known(&self) -> bool {
        self.groups.seat_is_known
    }

    /// A bot's rating, relative to the mean of its group.
    pub fn rating(&self, bot: usize) -> Estimate {
        let group = || (0..self.bots()).filter(|&other| self.group(other) == self.group(bot));
        let has_opponents = group().count() > 1;
        let has_low = has_opponents && group().all(|other| self.bounds.limits_lead(other, bot));
        let has_high = has_opponents && group().all(|other| self.bounds.limits_lead(bot, other));
        self.estimate(&[Term { index: bot, factor: 1.0 }], has_low, has_high)
    }

    /// How far `a` is above `b`, a different bot of the same group.
    pub fn gap(&self, a: usize, b: usize) -> Estimate {
        let contrast = [Term { index: a, factor: 1.0 }, Term { index: b, factor: -1.0 }];
        self.estimate(&contrast, self.bounds.limits_lead(b, a), self.bounds.limits_lead(a, b))
    }

    /// What the first seat is worth.
    pub fn first_seat(&self) -> Estimate {
        let contrast = [Term { index: self.bots(), factor: 1.0 }];
        self.estimate(&contrast, self.bounds.seat_has_lower_bound, self.bounds.seat_has_upper_bound)
    }

    /// For each bot, the half-width of its interval relative to the mean of its tier. A bot that is
    /// alone in its tier has none. This changes the covariance, and so uses the ratings up.
    pub fn half_widths_within(mut self, tiers: &[Vec<usize>]) -> Vec<Option<f64>> {
        let mut half_widths = vec![None; self.bots()];
        for tier in tiers.iter().filter(|tier| tier.len() > 1) {
            self.covariance.centre_on(tier);
            for &bot in tier {
                half_widths[bot] = self.half_width(&[Term { index: bot, factor: 1.0 }]);
            }
        }
        half_widths
    }

    /// The number of bots, which is also the index of the seat term.
    fn bots(&self) -> usize {
        self.groups.of_bot.len()
    }

    /// A weighted sum of parameters, with those ends of its interval that the games bound.
    fn estimate(&self, contrast: &[Term], has_low: bool, has_high: bool) -> Estimate {
        let value = contrast.iter().map(|term| term.factor * self.parameters[term.index]).sum();
        let Estimate { low, high, .. } = Estimate::around(value, self.half_width(contrast));
        Estimate { value, low: low.filter(|_| has_low), high: high.filter(|_| has_high) }
    }

    /// The half-width of a 95% interval. The parameter that is in the fewest clusters decides the
    /// degrees of freedom.
    fn half_width(&self, contrast: &[Term]) -> Option<f64> {
        if self.clusters == Clusters::None {
            return None;
        }
        let counts = &self.covariance.cluster_counts;
        let clusters = contrast.iter().map(|term| counts[term.index]).min()?;
        let mut quantiles = self.quantiles.borrow_mut();
        let quantile = *quantiles.entry(clusters).or_insert_with(|| t_quantile(clusters));
        Some(ELO_PER_LOG_ODDS * quantile? * self.covariance.standard_error(contrast, clusters))
    }
}
