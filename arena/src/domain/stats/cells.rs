//! Turns games into evidence: repeats count once, and games that are not independent are clustered.

use rustc_hash::FxHashMap;

use super::{Entry, GameList};

/// What the error bars take as independent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clusters {
    /// This many openings.
    Openings(usize),
    /// Distinct pairs of games, since there is one opening or none is known.
    Pairs,
    /// Nothing: one opening, and bots that always play it the same way.
    None,
}

/// All the games of one bot in the first seat against one other in the second.
#[derive(Clone, Copy, Debug)]
pub(super) struct Matchup {
    pub first: usize,
    pub second: usize,
    /// Whether these games say anything about the seat. Forfeits do not.
    pub seated: bool,
    /// The number of distinct games, and the first seat's points from them.
    pub weight: f64,
    pub points: f64,
    pub first_scored: bool,
    pub second_scored: bool,
}

/// One game's share of the evidence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share {
    pub cluster: u64,
    pub matchup: u32,
    pub points: f32,
    pub weight: f64,
}

pub(super) struct Evidence {
    pub matchups: Vec<Matchup>,
    /// Sorted by cluster.
    pub shares: Vec<Share>,
    pub clusters: Clusters,
    pub distinct_games: u64,
}

impl Evidence {
    pub fn of(list: &GameList) -> Self {
        let matchup_key = |entry: &Entry| {
            (entry.outcome.is_none(), entry.bots.first, entry.bots.second, entry.forfeit)
        };
        let mut entries = list.entries.clone();
        entries.sort_unstable_by_key(|entry| (matchup_key(entry), entry.opening, entry.line));
        let openings = count_openings(&entries);
        let pair_labels = if openings > 1 { FxHashMap::default() } else { label_pairs(&entries) };

        let (mut matchups, mut shares) = (Vec::new(), Vec::with_capacity(entries.len()));
        let (mut distinct_games, mut varied) = (0, false);
        for games in entries.chunk_by(|a, b| matchup_key(a) == matchup_key(b)) {
            let mut matchup = Matchup::between(&games[0]);
            for cell in games.chunk_by(|a, b| a.opening == b.opening) {
                let distinct = cell.chunk_by(|a, b| a.line == b.line).count();
                let weight = distinct as f64 / cell.len() as f64;
                distinct_games += distinct as u64;
                varied |= distinct > 1;
                for (entry, points) in
                    cell.iter().filter_map(|entry| Some((entry, entry.outcome?.points())))
                {
                    let cluster =
                        pair_labels.get(&entry.pair).copied().unwrap_or(entry.opening.into());
                    shares.push(Share {
                        cluster,
                        matchup: matchups.len() as u32,
                        points: points as f32,
                        weight,
                    });
                    matchup.add(points, weight);
                }
            }
            matchups.extend((matchup.weight > 0.0).then_some(matchup));
        }
        shares.sort_unstable_by_key(|share| share.cluster);
        let clusters = match openings {
            2.. => Clusters::Openings(openings),
            _ if !varied && (list.knows_openings || distinct_games < entries.len() as u64) => {
                Clusters::None
            }
            _ => Clusters::Pairs,
        };
        Self { matchups, shares, clusters, distinct_games }
    }
}

impl Matchup {
    fn between(entry: &Entry) -> Self {
        let (first, second) = (entry.bots.first.into(), entry.bots.second.into());
        Self {
            first,
            second,
            seated: !entry.forfeit,
            weight: 0.0,
            points: 0.0,
            first_scored: false,
            second_scored: false,
        }
    }

    fn add(&mut self, points: f64, weight: f64) {
        self.weight += weight;
        self.points += weight * points;
        self.first_scored |= points > 0.0;
        self.second_scored |= points < 1.0;
    }
}

fn count_openings(entries: &[Entry]) -> usize {
    let scored = entries.iter().filter(|entry| entry.outcome.is_some());
    scored.map(|entry| entry.opening).collect::<rustc_hash::FxHashSet<_>>().len()
}

/// Gives pairs that repeat each other the same label.
fn label_pairs(entries: &[Entry]) -> FxHashMap<u32, u64> {
    let mut labels = FxHashMap::<u32, u64>::default();
    for entry in entries {
        let label = labels.entry(entry.pair).or_default();
        *label = label.wrapping_add(Entry::line_of((entry.bots, entry.line)));
    }
    labels
}
