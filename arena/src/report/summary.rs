//! The standings of any list of games, with all that must be said about them: `summary.json`.

use std::cmp::Reverse;

use kalah::game::Seat;
use kalah::protocol::Outcome;
use serde::{Serialize, Serializer};

use super::accuracy::AnalysisSummary;
use super::figures;
use super::matches::MatchSummary;
use crate::domain::stats::{self, Clusters, Estimate, GameList, Ratings, Tally};
use crate::domain::text;

/// Intervals from fewer openings than this were too narrow in some simulated fields.
const FEW_OPENINGS: usize = 30;

#[derive(Debug, Serialize)]
pub struct Summary {
    format: u32,
    pub games: u64,
    pub distinct_games: u64,
    /// The games of the whole tournament, if some are still to be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scheduled_games: Option<u64>,
    /// By group, and the best first. A bot with no result is left out.
    pub ratings: Vec<Standing>,
    #[serde(serialize_with = "as_elo")]
    pub first_seat: Estimate,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub match_: Option<MatchSummary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub analysis: Option<AnalysisSummary>,
    pub notes: Vec<String>,
    /// What the ratings are relative to.
    #[serde(skip)]
    pub zero: String,
}

#[derive(Debug, Serialize)]
pub struct Standing {
    /// The bot's place in the list of games or the tournament.
    #[serde(skip)]
    pub index: usize,
    pub bot: String,
    /// Bots of different groups never met, even indirectly. Ranks and tiers count within a group.
    pub group: usize,
    #[serde(flatten, serialize_with = "as_elo")]
    pub elo: Estimate,
    pub rank: usize,
    /// The games do not bound the gap between bots of different tiers.
    pub tier: usize,
    /// The half-width of the 95% interval relative to the mean of the tier.
    pub margin: Option<f64>,
    /// The gap to the next bot of the group.
    #[serde(serialize_with = "as_optional_elo")]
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

#[derive(Serialize)]
struct Elo {
    elo: f64,
    low: Option<f64>,
    high: Option<f64>,
}

impl From<Estimate> for Elo {
    fn from(estimate: Estimate) -> Self {
        let Estimate { value, low, high } = estimate.rounded();
        Self { elo: value, low, high }
    }
}

pub(super) fn as_elo<S: Serializer>(estimate: &Estimate, serializer: S) -> Result<S::Ok, S::Error> {
    Elo::from(*estimate).serialize(serializer)
}

pub(super) fn as_optional_elo<S: Serializer>(
    estimate: &Option<Estimate>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    estimate.map(Elo::from).serialize(serializer)
}

impl Summary {
    /// `ratings` is the fit of `list`. No two anchors are in one group.
    pub fn new(names: &[&str], list: &GameList, ratings: Ratings, anchors: &[Anchor]) -> Self {
        let groups = ranked_groups(names, &ratings);
        let (mut standings, mut tiers) = (Vec::new(), Vec::<Vec<usize>>::new());
        for (group, number) in groups.iter().zip(1..) {
            let anchor = anchors.iter().find(|anchor| group.contains(&anchor.bot));
            let first_tier = tiers.len();
            for (place, &bot) in group.iter().enumerate() {
                let tier =
                    tiers[first_tier..].iter().position(|tier| ratings.share_a_tier(bot, tier[0]));
                let tier = tier.unwrap_or_else(|| {
                    tiers.push(Vec::new());
                    tiers.len() - 1 - first_tier
                });
                tiers[first_tier + tier].push(bot);
                let elo = match anchor {
                    None => ratings.rating(bot),
                    Some(anchor) if anchor.bot == bot => {
                        Estimate { value: anchor.elo, low: None, high: None }
                    }
                    Some(anchor) => ratings.gap(bot, anchor.bot).map(|gap| anchor.elo + gap),
                };
                standings.push(Standing {
                    index: bot,
                    bot: names[bot].to_owned(),
                    group: number,
                    elo: elo.rounded(),
                    rank: place + 1,
                    tier: tier + 1,
                    margin: None,
                    lead: group.get(place + 1).map(|&next| ratings.gap(bot, next)),
                    games: 0,
                    tally: Tally::default(),
                    forfeits: 0,
                });
            }
        }
        let anchored =
            anchors.iter().map(|anchor| format!("{} at {}", names[anchor.bot], anchor.elo));
        let mean =
            if groups.len() > 1 { "the mean of each group" } else { "the mean of these bots" };
        let mut summary = Self {
            format: 1,
            games: list.entries.len() as u64,
            distinct_games: ratings.distinct_games,
            scheduled_games: None,
            notes: notes(names, list, &ratings, groups.len(), tiers.len()),
            first_seat: ratings.first_seat().rounded(),
            ratings: standings,
            match_: None,
            analysis: None,
            zero: text::list(
                anchored.chain((anchors.len() < groups.len().max(1)).then(|| mean.to_owned())),
            ),
        };
        summary.count(list, &ratings.margins_within(&tiers));
        summary
    }

    fn count(&mut self, list: &GameList, margins: &[Option<f64>]) {
        let mut counts = vec![(0, Tally::default(), 0); list.bots];
        for (entry, seat) in
            list.entries.iter().flat_map(|entry| Seat::BOTH.map(|seat| (entry, seat)))
        {
            let (games, tally, forfeits) = &mut counts[usize::from(entry.bots[seat])];
            *games += 1;
            entry.outcome_for(seat).inspect(|&outcome| tally.add(outcome));
            *forfeits += u64::from(
                entry.forfeit && entry.outcome_for(seat).is_none_or(|own| own == Outcome::Loss),
            );
        }
        for standing in &mut self.ratings {
            (standing.games, standing.tally, standing.forfeits) = counts[standing.index];
            standing.margin = margins[standing.index].map(stats::round);
        }
    }

    /// The line that parts a bot from the next one in a table, if they are not directly comparable.
    pub fn divider_after(&self, place: usize) -> Option<String> {
        let (above, below) = (&self.ratings[place], self.ratings.get(place + 1)?);
        match above.lead.map(|lead| lead.low.filter(|&low| low >= 1.0)) {
            None => Some(format!("group {}, which never met those above", below.group)),
            Some(_) if above.tier == below.tier => None,
            Some(Some(low)) => Some(format!("a gap of at least {low:.0} Elo")),
            Some(None) => above.margin.or(below.margin).map(|_| "a gap of unknown size".to_owned()),
        }
    }

    /// Whether some group has more than one tier.
    pub fn has_tiers(&self) -> bool {
        self.ratings.iter().any(|standing| standing.tier > 1)
    }

    /// How to read the Elo column and the margin beside it.
    pub fn legend(&self) -> String {
        let within = if self.has_tiers() { ", within the tier" } else { "" };
        format!("Elo is relative to {}; ± is the 95% interval{within}.", self.zero)
    }

    /// What moving first was worth, as a sentence without its end.
    pub fn first_seat_phrase(&self) -> String {
        match self.first_seat {
            Estimate { low: None, high: None, .. } => {
                "These games set no bound on what the first seat is worth".to_owned()
            }
            seat => format!(
                "The first seat is worth {} Elo in these games",
                figures::estimate(seat, figures::elo)
            ),
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a summary is plain data") + "\n"
    }
}

impl Standing {
    /// Games, wins, draws, losses and forfeits.
    pub fn counts(&self) -> [u64; 5] {
        [self.games, self.tally.wins, self.tally.draws, self.tally.losses, self.forfeits]
    }

    /// The interval to show beside the rating: the usual one if it is closed, else the tier's.
    pub fn shown_margin(&self) -> Option<f64> {
        self.elo
            .low
            .zip(self.elo.high)
            .map(|(low, high)| (high - low) / 2.0)
            .or(self.margin.filter(|_| self.tier > 1 || self.elo.low.is_some()))
    }
}

/// The groups, the largest first, each from its best bot down. The order in which the bots were
/// listed decides nothing.
fn ranked_groups(names: &[&str], ratings: &Ratings) -> Vec<Vec<usize>> {
    let mut bots: Vec<usize> =
        (0..names.len()).filter(|&bot| ratings.group(bot).is_some()).collect();
    bots.sort_by_cached_key(|&bot| {
        (
            ratings.group(bot),
            Reverse((ratings.rating(bot).value * 100.0).round() as i64),
            names[bot],
        )
    });
    let mut groups: Vec<Vec<usize>> =
        bots.chunk_by(|&a, &b| ratings.group(a) == ratings.group(b)).map(<[_]>::to_vec).collect();
    groups.sort_by_key(|group| (Reverse(group.len()), names[group[0]]));
    groups
}

fn notes(
    names: &[&str],
    list: &GameList,
    ratings: &Ratings,
    groups: usize,
    tiers: usize,
) -> Vec<String> {
    let games = list.entries.len() as u64;
    let void = list.entries.iter().filter(|entry| entry.outcome.is_none()).count();
    let mut unrated: Vec<&str> = (0..names.len())
        .filter(|&bot| ratings.group(bot).is_none())
        .map(|bot| names[bot])
        .collect();
    unrated.sort_unstable();
    let mut notes = Vec::new();
    let mut note = |applies: bool, text: String| notes.extend(applies.then_some(text));
    note(groups == 0, "No game has a result, so there is nothing to rate.".to_owned());
    note(
        void > 0,
        format!(
            "Neither bot could play in {}, left out of the ratings.",
            text::count(void, "game")
        ),
    );
    if groups == 0 {
        return notes;
    }
    let distinct = text::count(ratings.distinct_games, "distinct game");
    note(
        ratings.distinct_games < games,
        format!("Only {distinct}: a game repeated move for move counts once."),
    );
    match ratings.clusters {
        Clusters::None => note(true, "No error bars: there is one opening, and no pairing varied its play. Use more openings, as with --openings random:4.".to_owned()),
        Clusters::Pairs => note(list.knows_openings, "Every game began from one position, so the figures hold for that position only.".to_owned()),
        Clusters::Openings(few) => note(few < FEW_OPENINGS, format!("With only {few} openings the intervals are rough. Use {FEW_OPENINGS} or more.")),
    }
    note(
        groups > 1,
        format!(
            "There are {groups} groups of bots that never met. They are rated apart, and their ratings cannot be compared."
        ),
    );
    note(tiers > groups, "Some results are one-sided, so the games do not limit every gap. The bots fall into tiers: compare ratings within a tier, and read \"at least\" between tiers.".to_owned());
    note(!ratings.seat_is_known(), "These games cannot tell the first seat's effect from the bots' strength, so the ratings include it.".to_owned());
    note(!unrated.is_empty(), format!("No result and so no rating for {}.", text::list(&unrated)));
    notes
}
