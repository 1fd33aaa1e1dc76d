//! The range in which a position's value is known to lie.

use super::situation::{Pie, Situation};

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
        let lead = position.margin();
        let open = i32::from(position.seeds_in_pits());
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

    /// Narrows the range with the result of a search for `margin`.
    pub(super) fn narrow(&mut self, margin: i32, answer: i32) {
        if answer >= margin {
            self.low = self.low.max(answer);
        } else {
            self.high = self.high.min(answer);
        }
    }

    /// The margin nearest to `guess` for which a search would narrow the range.
    pub(super) fn next_margin(self, guess: i32) -> i32 {
        (guess + (guess - self.low).rem_euclid(2)).clamp(self.low + 2, self.high)
    }
}
