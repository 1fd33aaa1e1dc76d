//! Elo ratings, with intervals wherever the games support them.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::bounds::{Bounds, Contacts};
use super::cells::{Clusters, Evidence};
use super::fit::{Covariance, Fit};
use super::{ELO, Estimate, GameList, student};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prior {
    /// Firth's penalty, which keeps every figure finite.
    Firth,
    /// Plain maximum likelihood, which exists only if [`Ratings::all_bounded`].
    None,
}

pub struct Ratings {
    pub distinct_games: u64,
    pub clusters: Clusters,
    contacts: Contacts,
    bounds: Bounds,
    /// In Elo: each bot's rating, and then the seat term.
    values: Vec<f64>,
    covariance: Covariance,
    /// Student's t for each number of clusters met so far. It is slow to compute.
    quantiles: RefCell<FxHashMap<usize, Option<f64>>>,
}

impl Ratings {
    pub fn fit(list: &GameList, prior: Prior) -> Self {
        let evidence = Evidence::of(list);
        let contacts = Contacts::of(list.bots, &evidence.matchups);
        let bounds = Bounds::of(list.bots, &evidence.matchups, contacts.seat_is_known);
        let fit = Fit::new(&evidence, &contacts, prior);
        let (values, covariance) =
            (fit.values.iter().map(|value| ELO * value).collect(), fit.covariance());
        let Evidence { distinct_games, clusters, .. } = evidence;
        Self {
            distinct_games,
            clusters,
            contacts,
            bounds,
            values,
            covariance,
            quantiles: RefCell::default(),
        }
    }

    /// The ratings alone, which is much less work. A bot with no result has none.
    pub fn values_only(list: &GameList) -> Vec<Option<f64>> {
        let evidence = Evidence::of(list);
        let contacts = Contacts::of(list.bots, &evidence.matchups);
        let fit = Fit::new(&evidence, &contacts, Prior::Firth);
        contacts
            .group
            .iter()
            .zip(&fit.values)
            .map(|(group, value)| group.map(|_| ELO * value))
            .collect()
    }

    /// A label shared by the bots that have met, directly or not. A bot with no result has none.
    pub fn group(&self, bot: usize) -> Option<usize> {
        self.contacts.group[bot]
    }

    fn group_of(&self, bot: usize) -> impl Iterator<Item = usize> + Clone {
        (0..self.seat()).filter(move |&other| self.group(other) == self.group(bot))
    }

    /// Whether the games bound the gap between two bots from both sides.
    pub fn share_a_tier(&self, a: usize, b: usize) -> bool {
        self.bounds.limits_lead(a, b) && self.bounds.limits_lead(b, a)
    }

    /// Whether the games bound every rating and the seat term.
    pub fn all_bounded(&self) -> bool {
        let seat =
            !self.seat_is_known() || self.bounds.seat_has_floor && self.bounds.seat_has_ceiling;
        seat && (0..self.seat())
            .all(|bot| self.group(bot).is_none_or(|root| self.share_a_tier(bot, root)))
    }

    /// Whether the seat's effect can be told from the bots' strengths.
    pub fn seat_is_known(&self) -> bool {
        self.contacts.seat_is_known
    }

    /// A bot's rating, relative to the mean of its group.
    pub fn rating(&self, bot: usize) -> Estimate {
        let has_floor = self.group_of(bot).all(|other| self.bounds.limits_lead(other, bot));
        let has_ceiling = self.group_of(bot).all(|other| self.bounds.limits_lead(bot, other));
        let has_rivals = self.group_of(bot).count() > 1;
        self.estimate(&[(bot, 1.0)], has_floor && has_rivals, has_ceiling && has_rivals)
    }

    /// How far `a` is above `b`, a different bot of the same group.
    pub fn gap(&self, a: usize, b: usize) -> Estimate {
        self.estimate(
            &[(a, 1.0), (b, -1.0)],
            self.bounds.limits_lead(b, a),
            self.bounds.limits_lead(a, b),
        )
    }

    /// What the first seat is worth.
    pub fn first_seat(&self) -> Estimate {
        self.estimate(
            &[(self.seat(), 1.0)],
            self.bounds.seat_has_floor,
            self.bounds.seat_has_ceiling,
        )
    }

    /// For each tier, the half-width of each bot's interval relative to the mean of that tier.
    pub fn margins_within(mut self, tiers: &[Vec<usize>]) -> Vec<Option<f64>> {
        let mut margins = vec![None; self.seat()];
        for tier in tiers.iter().filter(|tier| tier.len() > 1) {
            self.covariance.centre_on(tier);
            tier.iter().for_each(|&bot| margins[bot] = self.margin(&[(bot, 1.0)]));
        }
        margins
    }

    fn seat(&self) -> usize {
        self.values.len() - 1
    }

    fn estimate(&self, contrast: &[(usize, f64)], has_floor: bool, has_ceiling: bool) -> Estimate {
        let value = contrast.iter().map(|&(at, sign)| sign * self.values[at]).sum();
        let Estimate { low, high, .. } = Estimate::around(value, self.margin(contrast));
        Estimate { value, low: low.filter(|_| has_floor), high: high.filter(|_| has_ceiling) }
    }

    /// The half-width of a 95% interval. A contrast is as well known as its least-seen parameter.
    fn margin(&self, contrast: &[(usize, f64)]) -> Option<f64> {
        let clusters = contrast.iter().map(|&(at, _)| self.covariance.clusters[at]).min()?;
        let quantile =
            (*self.quantiles.borrow_mut().entry(clusters).or_insert_with(|| student(clusters)))?;
        (self.clusters != Clusters::None)
            .then(|| ELO * quantile * self.covariance.standard_error(contrast, clusters))
    }
}
