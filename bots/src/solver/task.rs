//! Values, best moves and lines, from many yes-or-no searches, as in Plaat's MTD(f).
//!
//! A value is the mover's final margin, stores included. All values of one game have the parity of
//! its seeds, so margins step by 2.

use super::engine::Engine;
use super::rows::MAX_SEEDS;
use super::situation::Sequel;
use super::{Pie, Situation, Stage, Stopped, Watch, is_within_reach};
use crate::game::{Move, Moves, Position, Rules};

/// What is proved of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// It is at least this.
    pub low: i32,
    /// It is at most this.
    pub high: i32,
}

impl Bounds {
    /// What needs no search: the seeds in the pits go to one side or the other.
    pub fn of(situation: &Situation) -> Self {
        let position = &situation.position;
        let position = if position.is_over() { position.swept() } else { *position };
        let (lead, open) = (position.margin(), i32::from(position.seeds_in_pits()));
        match situation.pie {
            Pie::Coming | Pie::Offered if open > 0 => {
                Self { low: -lead.abs() - open, high: lead.abs() + open }
            }
            _ => Self { low: lead - open, high: lead + open },
        }
    }

    /// The value, if it is known.
    pub fn exact(self) -> Option<i32> {
        (self.low == self.high).then_some(self.low)
    }

    fn learn(&mut self, margin: i32, answer: i32) {
        if answer >= margin {
            self.low = self.low.max(answer)
        } else {
            self.high = self.high.min(answer)
        }
    }

    /// The margin nearest to `guess` about which there is still something to learn.
    fn question(self, guess: i32) -> i32 {
        (guess + (guess - self.low).rem_euclid(2)).clamp(self.low + 2, self.high)
    }
}

/// A solver at work under one watch.
pub struct Task<'a> {
    pub(super) engine: &'a dyn Engine,
    pub(super) rules: Rules,
    pub(super) threads: usize,
    pub(super) watch: &'a Watch,
}

impl Task<'_> {
    /// The value. If the watch stops the search, the error has what was proved.
    pub fn value(&self, situation: Situation) -> Result<i32, Bounds> {
        let mut bounds = Bounds::of(&situation);
        self.watch.enter(Stage::Searching(bounds));
        let mut show = |proved| {
            bounds = proved;
            self.watch.enter(Stage::Searching(proved));
        };
        let found = if !is_within_reach(&situation.position) {
            self.close_in(situation, &mut show)
        } else {
            self.walk(situation, Bounds::of(&situation), situation.position.margin(), &mut show)
        };
        found.map_err(|Stopped| bounds)
    }

    /// The value, when it is known to be at least `least`, and is likely to be near that.
    pub fn value_from(&self, situation: Situation, least: i32) -> Result<i32, Stopped> {
        self.walk(situation, Bounds { low: least, ..Bounds::of(&situation) }, least, &mut drop)
    }

    /// Steps from a guess to the value.
    fn walk(
        &self,
        situation: Situation,
        mut bounds: Bounds,
        mut guess: i32,
        show: &mut dyn FnMut(Bounds),
    ) -> Result<i32, Stopped> {
        while bounds.exact().is_none() {
            let margin = bounds.question(guess);
            guess = self.test(situation, margin)?;
            bounds.learn(margin, guess);
            show(bounds);
        }
        Ok(bounds.low)
    }

    /// Tightens whichever bound has cost less so far. Margins far from the value are quick to
    /// settle, so there is always something to show for the time spent.
    fn close_in(&self, situation: Situation, show: &mut dyn FnMut(Bounds)) -> Result<i32, Stopped> {
        let (mut bounds, mut costs) = (Bounds::of(&situation), [0, 0]);
        while bounds.exact().is_none() {
            let (step, side) = ((bounds.high - bounds.low) / 16, usize::from(costs[1] < costs[0]));
            let margin = bounds.question([bounds.low + step, bounds.high - step][side]);
            let nodes = self.watch.nodes();
            bounds.learn(margin, self.test(situation, margin)?);
            costs[side] += 1 + self.watch.nodes() - nodes;
            show(bounds);
        }
        Ok(bounds.low)
    }

    /// Whether the value is at least `margin`.
    pub fn reaches(&self, situation: Situation, margin: i32) -> Result<bool, Stopped> {
        let margin = margin + (margin - Bounds::of(&situation).low).rem_euclid(2);
        Ok(self.test(situation, margin)? >= margin)
    }

    /// The moves that keep `value`, the situation's own.
    /// They come in the order of [`Task::move_values`].
    pub fn best_moves(&self, situation: Situation, value: i32) -> Result<Vec<Move>, Stopped> {
        let mut best = Vec::new();
        for sequel in situation.sequels(self.rules) {
            best.extend((self.test_move(sequel, value)? >= value).then_some(sequel.choice));
        }
        Ok(best)
    }

    /// Every move's value: the pits from pit 1, and then the swap. `value` is the situation's.
    pub fn move_values(
        &self,
        situation: Situation,
        value: i32,
    ) -> Result<Vec<(Move, i32)>, Stopped> {
        let move_value = |Sequel { choice, situation, sign }| {
            let Bounds { low, high } = Bounds::of(&situation);
            let bounds = if sign > 0 {
                Bounds { low, high: high.min(value) }
            } else {
                Bounds { low: low.max(-value), high }
            };
            Ok((
                choice,
                sign * self.walk(situation, bounds, situation.position.margin(), &mut drop)?,
            ))
        };
        situation.sequels(self.rules).into_iter().map(move_value).collect()
    }

    /// One move that keeps `value`, the situation's own, unless the game is over.
    pub fn best_move(&self, situation: Situation, value: i32) -> Result<Option<Move>, Stopped> {
        Ok(self.best_sequel(situation, value)?.map(|sequel| sequel.choice))
    }

    /// A game of perfect play from a situation of this value.
    pub fn line(&self, mut situation: Situation, mut value: i32) -> Result<Moves, Stopped> {
        let mut line = Vec::new();
        while let Some(sequel) = self.best_sequel(situation, value)? {
            line.push(sequel.choice);
            (situation, value) = (sequel.situation, sequel.sign * value);
        }
        Ok(line.into_iter().collect())
    }

    /// Tries first the moves that earlier searches have settled, which costs nothing.
    fn best_sequel(&self, situation: Situation, value: i32) -> Result<Option<Sequel>, Stopped> {
        let spent = Watch::default();
        spent.stop();
        let (sequels, hasty) = (situation.sequels(self.rules), Task { watch: &spent, ..*self });
        let is_known =
            |sequel: &&Sequel| hasty.test_move(**sequel, value).is_ok_and(|found| found >= value);
        for &sequel in sequels.iter().find(is_known).into_iter().chain(&sequels) {
            if self.test_move(sequel, value)? >= value {
                return Ok(Some(sequel));
            }
        }
        Ok(None)
    }

    /// A lower bound on the value that is at least `margin`, or else an upper bound below it.
    fn test(&self, situation: Situation, margin: i32) -> Result<i32, Stopped> {
        let (Situation { position, pie }, bounds) = (situation, Bounds::of(&situation));
        if margin <= bounds.low || margin > bounds.high {
            return Ok(if margin <= bounds.low { bounds.low } else { bounds.high });
        }
        if pie == Pie::Gone && !(self.rules == Rules::Manchester && position.is_start()) {
            return self.search(&position, bounds.low, margin);
        }
        let mut best = bounds.low;
        for sequel in situation.sequels(self.rules) {
            best = best.max(self.test_move(sequel, margin)?);
            if best >= margin {
                break;
            }
        }
        Ok(best)
    }

    fn test_move(&self, sequel: Sequel, margin: i32) -> Result<i32, Stopped> {
        let margin = if sequel.sign > 0 { margin } else { 2 - margin };
        Ok(sequel.sign * self.test(sequel.situation, margin)?)
    }

    /// `worst` is the margin of a mover who takes no more seeds.
    fn search(&self, position: &Position, worst: i32, margin: i32) -> Result<i32, Stopped> {
        if usize::from(position.seeds_in_pits()) > MAX_SEEDS {
            return Err(Stopped);
        }
        let take =
            self.engine.take(position, ((margin - worst) / 2) as u8, self.threads, self.watch);
        Ok(worst + 2 * i32::from(take.ok_or(Stopped)?))
    }
}
