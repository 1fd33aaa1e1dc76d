//! One seat's time: the limit on a move, the clock, and whose fault a late move is.

use std::time::Duration;

use super::Starvation;
use crate::domain::tournament::{Limits, Time};

/// How long an answer took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spent {
    pub wall: Duration,
    /// The part of `wall` in which the machine kept the bot from running.
    pub stolen: Duration,
}

impl Spent {
    /// The time that the bot itself used.
    pub fn own(self) -> Duration {
        self.wall.saturating_sub(self.stolen)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Timing {
    InTime,
    /// Late, but in time without the machine's delays.
    Starved,
    Late,
}

pub(super) struct SeatClock {
    move_time: Duration,
    /// What is left and what each move adds, under a clock.
    clock: Option<(Duration, Duration)>,
    /// The machine's delays that earlier moves were charged for.
    stolen: Duration,
}

impl SeatClock {
    pub(super) fn new(limits: Limits) -> Self {
        Self {
            move_time: limits.move_time.map_or(Time::MAX, |time| time.0),
            clock: limits.clock.map(|clock| (clock.base, clock.increment)),
            stolen: Duration::ZERO,
        }
    }

    /// The most that the next move may take.
    pub(super) fn allowance(&self) -> Duration {
        self.clock.map_or(self.move_time, |(left, _)| left.min(self.move_time))
    }

    /// The same, had the machine never been in the way.
    pub(super) fn fair_allowance(&self) -> Duration {
        self.clock.map_or(self.move_time, |(left, _)| (left + self.stolen).min(self.move_time))
    }

    pub(super) fn reading_ms(&self) -> Option<(u64, u64)> {
        self.clock.map(|(left, increment)| (left.as_millis() as u64, increment.as_millis() as u64))
    }

    /// Judges a move's time, takes it off the clock and adds the increment.
    pub(super) fn charge(&mut self, spent: Spent, starvation: Starvation) -> Timing {
        let charged = if starvation == Starvation::IsExcused { spent.own() } else { spent.wall };
        let timing = match () {
            () if charged <= self.allowance() => Timing::InTime,
            () if spent.own() <= self.fair_allowance() => Timing::Starved,
            () => Timing::Late,
        };
        self.stolen += charged - spent.own();
        if let Some((left, increment)) = &mut self.clock {
            *left = left.saturating_sub(charged) + *increment;
        }
        timing
    }
}
