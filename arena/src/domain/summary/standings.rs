//! The bots of any list of games, ranked by their ratings.
//!
//! Bots that have met, directly or through others, form a *group*. Within a group, bots whose
//! rating differences the games bound from both sides form a *tier*.

use std::cmp::Reverse;

use kalah::game::Seat;
use serde::Serialize;

use super::elo_json::serialize_elo;
use crate::domain::stats::{self, Clusters, Estimate, GameList, Ratings, Tally};

/// The ranking, and what limits its meaning.
pub struct Standings {
    /// By group, and the best first. A bot with no result is left out.
    pub rows: Vec<Standing>,
    /// The names of the bots with no result, sorted.
    pub unrated: Vec<String>,
    pub groups: usize,
    pub distinct_games: u64,
    pub clusters: Clusters,
    /// What the first seat is worth, in Elo.
    pub first_seat: Estimate,
    /// Whether the seat's effect can be told from the bots' strengths.
    pub seat_is_known: bool,
}

/// One bot's row. Groups, ranks and tiers count from 1, and ranks and tiers within the group.
#[derive(Debug, Serialize)]
pub struct Standing {
    /// The bot's number in the list of games or the tournament.
    #[serde(skip)]
    pub index: usize,
    pub bot: String,
    pub group: usize,
    #[serde(flatten, serialize_with = "serialize_elo")]
    pub elo: Estimate,
    pub rank: usize,
    pub tier: usize,
    /// The half-width of the 95% interval, relative to the mean of the tier.
    #[serde(rename = "margin")]
    pub half_width_in_tier: Option<f64>,
    /// The gap to the next bot of the group.
    #[serde(serialize_with = "serialize_elo")]
    pub lead: Option<Estimate>,
    pub games: u64,
    #[serde(flatten)]
    pub tally: Tally,
    pub forfeits: u64,
}

/// Fixes one bot's rating, and makes the intervals of its group relative to that bot.
#[derive(Clone, Copy, Debug)]
pub struct Anchor {
    pub bot: usize,
    pub elo: f64,
}

/// What one bot's games add up to.
#[derive(Clone, Copy, Default)]
struct Totals {
    games: u64,
    tally: Tally,
    forfeits: u64,
}

impl Standings {
    /// `ratings` is the fit of `list`. No two anchors are in one group.
    pub fn new(names: &[&str], list: &GameList, ratings: Ratings, anchors: &[Anchor]) -> Self {
        let groups = ranked_groups(names, &ratings);
        let totals = totals_by_bot(list);
        let mut rows = Vec::new();
        let mut all_tiers = Vec::new();
        for (group, group_number) in groups.iter().zip(1..) {
            let anchor = anchors.iter().find(|anchor| group.contains(&anchor.bot));
            let mut tiers = Vec::new();
            for (place, &bot) in group.iter().enumerate() {
                rows.push(Standing {
                    index: bot,
                    bot: names[bot].to_owned(),
                    group: group_number,
                    elo: anchored_rating(&ratings, bot, anchor).rounded(),
                    rank: place + 1,
                    tier: add_to_tier(&mut tiers, bot, &ratings) + 1,
                    half_width_in_tier: None,
                    lead: group.get(place + 1).map(|&next| ratings.gap(bot, next)),
                    games: totals[bot].games,
                    tally: totals[bot].tally,
                    forfeits: totals[bot].forfeits,
                });
            }
            all_tiers.append(&mut tiers);
        }
        let mut standings = Self {
            rows,
            unrated: unrated_names(names, &ratings),
            groups: groups.len(),
            distinct_games: ratings.distinct_games,
            clusters: ratings.clusters,
            first_seat: ratings.first_seat().rounded(),
            seat_is_known: ratings.seat_is_known(),
        };
        let half_widths = ratings.half_widths_within(&all_tiers);
        for row in &mut standings.rows {
            row.half_width_in_tier = half_widths[row.index].map(stats::round);
        }
        standings
    }

    /// Whether some group has more than one tier.
    pub fn has_tiers(&self) -> bool {
        self.rows.iter().any(|row| row.tier > 1)
    }
}

impl Standing {
    /// Games, wins, draws, losses and forfeits, in the order of every table's columns.
    pub fn counts(&self) -> [u64; 5] {
        [self.games, self.tally.wins, self.tally.draws, self.tally.losses, self.forfeits]
    }

    /// The half-width to show beside the rating: that of its own interval if it has both ends, and
    /// else the one within its tier.
    pub fn shown_half_width(&self) -> Option<f64> {
        match (self.elo.low, self.elo.high) {
            (Some(low), Some(high)) => Some((high - low) / 2.0),
            (None, _) if self.tier == 1 => None,
            _ => self.half_width_in_tier,
        }
    }
}

/// The groups, the largest first, each from its best bot down. Ties are broken by name, so that the
/// order in which the bots were listed decides nothing.
fn ranked_groups(names: &[&str], ratings: &Ratings) -> Vec<Vec<usize>> {
    let mut bots: Vec<usize> =
        (0..names.len()).filter(|&bot| ratings.group(bot).is_some()).collect();
    bots.sort_by_cached_key(|&bot| {
        let hundredths = (ratings.rating(bot).value * 100.0).round() as i64;
        (ratings.group(bot), Reverse(hundredths), names[bot])
    });
    let mut groups: Vec<Vec<usize>> =
        bots.chunk_by(|&a, &b| ratings.group(a) == ratings.group(b)).map(<[_]>::to_vec).collect();
    groups.sort_by_key(|group| (Reverse(group.len()), names[group[0]]));
    groups
}

/// Puts a bot into its tier, which may be a new one, and returns that tier's index.
fn add_to_tier(tiers: &mut Vec<Vec<usize>>, bot: usize, ratings: &Ratings) -> usize {
    if let Some(index) = tiers.iter().position(|tier| ratings.share_a_tier(bot, tier[0])) {
        tiers[index].push(bot);
        return index;
    }
    tiers.push(vec![bot]);
    tiers.len() - 1
}

/// A bot's rating, relative to the anchor of its group if there is one.
fn anchored_rating(ratings: &Ratings, bot: usize, anchor: Option<&Anchor>) -> Estimate {
    match anchor {
        None => ratings.rating(bot),
        Some(anchor) if anchor.bot == bot => Estimate::around(anchor.elo, None),
        Some(anchor) => ratings.gap(bot, anchor.bot).map(|gap| anchor.elo + gap),
    }
}

fn totals_by_bot(list: &GameList) -> Vec<Totals> {
    let mut all_totals = vec![Totals::default(); list.bots];
    for game in &list.entries {
        for seat in Seat::BOTH {
            let totals = &mut all_totals[usize::from(game.bots[seat])];
            totals.games += 1;
            totals.forfeits += u64::from(game.forfeited(seat));
            if let Some(outcome) = game.outcome_for(seat) {
                totals.tally.add(outcome);
            }
        }
    }
    all_totals
}

fn unrated_names(names: &[&str], ratings: &Ratings) -> Vec<String> {
    let unrated = (0..names.len()).filter(|&bot| ratings.group(bot).is_none());
    let mut names: Vec<String> = unrated.map(|bot| names[bot].to_owned()).collect();
    names.sort_unstable();
    names
}
