//! Who plays whom in a course: everyone against the baselines, and then against classmates.
//!
//! The bots are in an order that comes from their work and the `rng_seed`, never from the students'
//! ids, so that no game's number and no list of bots tells who is who.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::class::Class;
use super::marks::Mark;
use super::numbering::{Meeting, Numbering};
use super::plan::Plan;
use super::ranking::Release;
use super::submission::Submission;
use crate::domain::tournament::{Bot, BotId, Design, Tournament};

/// How many rivals on each side in the ranking a bot meets when its bonus is in doubt.
const RIVALS_EACH_SIDE: usize = 5;

/// The pairs that a course's bots are to play. Pairs can be added, and none is taken away.
#[derive(Clone)]
pub struct CourseSchedule<'a> {
    /// The game, with the baselines as its bots. Its `pairs` is the most that its openings allow.
    conditions: &'a Tournament,
    class: &'a Class,
    plan: Plan,
    /// The baselines, and then the students' bots.
    bots: Vec<Bot>,
    /// By the indices of two bots. The student comes before a baseline, or else the lower index.
    pairs: BTreeMap<[usize; 2], u32>,
}

impl<'a> CourseSchedule<'a> {
    /// Schedules what the plan and the appeals ask for. `earlier` are the folder's tournaments. The
    /// bots of the last one keep their order, and if `keeps_pairs`, all the pairs that they had.
    pub fn new(
        conditions: &'a Tournament,
        class: &'a Class,
        plan: Plan,
        earlier: &[&Tournament],
        keeps_pairs: bool,
    ) -> Self {
        let latest = earlier.last().copied();
        let bots = bots_in_order(conditions, class, latest);
        let mut schedule = Self { conditions, class, plan, bots, pairs: BTreeMap::new() };
        let mut is_new = vec![true; schedule.bots.len()];
        if keeps_pairs {
            schedule.keep_pairs_of(earlier, &mut is_new);
        }
        schedule.add_baseline_games();
        schedule.add_class_games(&is_new);
        schedule
    }

    /// Gives the extra pairs to each bot whose score against a baseline is borderline.
    pub fn add_threshold_games(&mut self, marks: &[Mark<'_>]) {
        for mark in marks {
            let Some(bot) = mark.bot.filter(|&bot| !self.is_released(bot)) else { continue };
            for result in mark.thresholds.iter().filter(|result| result.is_borderline()) {
                self.add_extra_pairs(bot, &result.threshold.against);
            }
        }
    }

    /// Returns this schedule as it would be if every score were borderline.
    pub fn at_its_longest(mut self) -> Self {
        for bot in self.students() {
            for threshold in &self.class.scheme.thresholds {
                if !self.is_released(bot) {
                    self.add_extra_pairs(bot, &threshold.against);
                }
            }
        }
        self
    }

    /// Lets the bots whose bonus is in doubt play their nearest rivals more. In a course without
    /// games between students, they get the extra pairs against every baseline.
    pub fn add_bonus_games(&mut self, marks: &[Mark<'_>]) {
        let mut ranked: Vec<(usize, usize, bool)> = Vec::new();
        for mark in marks {
            if let (Some(place), Some(bot)) = (mark.place(), mark.bot) {
                ranked.push((place, bot, mark.has_borderline_bonus() && !self.is_released(bot)));
            }
        }
        ranked.sort_unstable();
        ranked.dedup();
        for (position, &(_, bot, is_in_doubt)) in ranked.iter().enumerate() {
            if !is_in_doubt || self.plan.bonus_pairs == 0 {
                continue;
            }
            if self.plan.class_pairs == 0 {
                for baseline in 0..self.class.baselines {
                    self.want([bot, baseline], self.plan.most_baseline_pairs());
                }
                continue;
            }
            let near = ranked.iter().take(position + RIVALS_EACH_SIDE + 1);
            for &(_, rival, is_also_in_doubt) in
                near.skip(position.saturating_sub(RIVALS_EACH_SIDE))
            {
                if self.may_meet(bot, rival) && (is_also_in_doubt || self.is_released(rival)) {
                    self.want([bot, rival], self.plan.class_pairs + self.plan.bonus_pairs);
                }
            }
        }
    }

    /// Returns the tournament, with the game numbers that `numbering` has given out.
    pub fn tournament(&self, numbering: &Numbering) -> Tournament {
        let meeting = |(&bots, &pairs): (&[usize; 2], &u32)| {
            let is_against_baseline = bots[1] < self.class.baselines;
            let reserved_pairs =
                if is_against_baseline { self.plan.most_baseline_pairs() } else { 0 };
            Meeting { bots, pairs, reserved_pairs }
        };
        let mut meetings: Vec<Meeting> = self.pairs.iter().map(meeting).collect();
        meetings.sort_by_key(|meeting| meeting.bots[1] >= self.class.baselines);
        let ids: Vec<BotId> = self.bots.iter().map(|bot| bot.id).collect();
        Tournament {
            bots: self.bots.clone(),
            pairs: self.plan.pairs,
            design: Design::Listed(numbering.pairings(&ids, &meetings)),
            ..self.conditions.clone()
        }
    }

    fn students(&self) -> std::ops::Range<usize> {
        self.class.baselines..self.bots.len()
    }

    fn is_released(&self, bot: usize) -> bool {
        self.class.release.as_ref().is_some_and(|it| it.ranks.contains_key(&self.bots[bot].id))
    }

    /// After release, a late bot meets only released ones, and those meet nobody else.
    fn may_meet(&self, a: usize, b: usize) -> bool {
        a != b && (self.class.release.is_none() || self.is_released(a) != self.is_released(b))
    }

    /// Makes sure that two bots play at least this many pairs.
    fn want(&mut self, [a, b]: [usize; 2], pairs: u32) {
        let (low, high) = (a.min(b), a.max(b));
        let key = if low < self.class.baselines { [high, low] } else { [low, high] };
        let pairs = pairs.min(self.conditions.pairs);
        if pairs > 0 {
            let wanted = self.pairs.entry(key).or_default();
            *wanted = pairs.max(*wanted);
        }
    }

    fn add_extra_pairs(&mut self, bot: usize, baseline: &str) {
        if let Some(baseline) = self.conditions.bots.iter().position(|it| it.name == baseline) {
            self.want([bot, baseline], self.plan.most_baseline_pairs());
        }
    }

    /// Keeps the pairs of the last tournament. A bot that has a fixed rank and comes back, as after
    /// an exclusion, gets those of the last one in which it met each opponent.
    fn keep_pairs_of(&mut self, earlier: &[&Tournament], is_new: &mut [bool]) {
        let index: HashMap<BotId, usize> = self.bots.iter().map(|bot| bot.id).zip(0..).collect();
        let mut later_bots: Vec<HashSet<BotId>> = Vec::new();
        for tournament in earlier.iter().rev() {
            for pairing in tournament.pairings() {
                let ids = pairing.bots.map(|bot| tournament.bots[bot].id);
                let [Some(&a), Some(&b)] = ids.map(|id| index.get(&id)) else { continue };
                let met_later =
                    later_bots.iter().any(|bots| ids.iter().all(|id| bots.contains(id)));
                let are_fixed = self.has_fixed_games(a) && self.has_fixed_games(b);
                if later_bots.is_empty() || are_fixed && !met_later {
                    self.want([a, b], pairing.rounds().end);
                    is_new[a] = false;
                    is_new[b] = false;
                }
            }
            later_bots.push(tournament.bots.iter().map(|bot| bot.id).collect());
        }
    }

    /// Whether a bot is a baseline, or was ranked at the release or after it.
    fn has_fixed_games(&self, bot: usize) -> bool {
        let is_ranked_late =
            |release: &Release| release.late_ranks.contains_key(&self.bots[bot].id);
        bot < self.class.baselines
            || self.is_released(bot)
            || self.class.release.as_ref().is_some_and(is_ranked_late)
    }

    fn add_baseline_games(&mut self) {
        let authors = self.class.students_by_submission();
        for bot in self.students() {
            let authors = authors.get(self.bots[bot].name.as_str()).into_iter().flatten();
            let appeal = authors.filter_map(|author| author.decisions.pairs).max().unwrap_or(0);
            for baseline in 0..self.class.baselines {
                self.want([bot, baseline], self.plan.pairs.max(appeal));
            }
        }
    }

    /// Each new bot meets its neighbours on a ring, which is everybody unless `opponents` is set.
    fn add_class_games(&mut self, is_new: &[bool]) {
        let keys: HashMap<&str, BotId> = (self.class.submissions.iter())
            .map(|submission| (submission.id.as_str(), order_key(self.conditions, submission)))
            .collect();
        let mut ring: Vec<usize> = self.students().collect();
        ring.sort_by_key(|&bot| keys[self.bots[bot].name.as_str()]);
        let reach = self.plan.opponents.map_or(ring.len(), |opponents| opponents as usize / 2);
        for (place, &bot) in ring.iter().enumerate().filter(|&(_, &bot)| is_new[bot]) {
            let mut others: Vec<usize> = [&ring[place..], &ring[..place]].concat();
            others.retain(|&other| self.may_meet(bot, other));
            for &other in others.iter().take(reach).chain(others.iter().rev().take(reach)) {
                self.want([bot, other], self.plan.class_pairs);
            }
        }
    }
}

fn order_key(conditions: &Tournament, submission: &Submission) -> BotId {
    BotId::of([conditions.rng_seed.to_string(), submission.hash.clone()])
}

/// Returns the baselines, then the bots of the latest tournament in its order, then the new ones.
fn bots_in_order(conditions: &Tournament, class: &Class, latest: Option<&Tournament>) -> Vec<Bot> {
    let earlier = latest.into_iter().flat_map(|latest| &latest.bots);
    let places: HashMap<BotId, usize> = earlier.map(|bot| bot.id).zip(0..).collect();
    let mut submissions: Vec<&Submission> = class.submissions.iter().collect();
    submissions.sort_by_cached_key(|submission| {
        let place = submission.entrant().and_then(|bot| places.get(&bot.id).copied());
        (place.unwrap_or(usize::MAX), order_key(conditions, submission))
    });
    let entrants = submissions.into_iter().filter_map(Submission::entrant);
    conditions.bots.iter().chain(entrants).cloned().collect()
}
