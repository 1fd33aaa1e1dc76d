//! Whether a worker's bots are answering at once, so that it pays to hand them the core.
//!
//! Sleeping until an answer comes takes three system calls and a timer, and yielding takes one.
//! But a bot that thinks, or another program on the core, would keep it for a whole time slice. So one
//! slow answer puts a stop to yielding for a while.

use std::time::Duration;

use tokio::time::Instant;

const SLOW: Duration = Duration::from_millis(1);
const PAUSE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct Pace {
    /// When the last slow answer came.
    slow_at: Option<Instant>,
}

impl Pace {
    /// Whether no slow answer has come lately.
    #[inline]
    pub fn is_quick(&self, now: Instant) -> bool {
        self.slow_at.is_none_or(|then| now > then + PAUSE)
    }

    /// Records how long an answer took.
    #[inline]
    pub fn note(&mut self, asked: Instant, took: Duration) {
        if took > SLOW {
            self.slow_at = Some(asked + took);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_slow_answer_pauses_the_yielding() {
        let mut pace = Pace::default();
        let start = Instant::now();
        let at = |micros| start + Duration::from_micros(micros);
        pace.note(at(0), Duration::from_micros(900));
        assert!(pace.is_quick(at(900)));
        pace.note(at(1_000), Duration::from_micros(2_000));
        pace.note(at(3_000), Duration::from_micros(10));
        assert_eq!(
            [3_010, 102_000, 104_000].map(|now| pace.is_quick(at(now))),
            [false, false, true]
        );
    }
}
