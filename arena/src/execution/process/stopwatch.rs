//! Measures how long the machine kept a program from running during one wait.
//!
//! A thread that wanted a core is either on it or queued for it. Take the thread that wanted one
//! longest, and subtract all the CPU time that the program's whole tree got and all that the arena
//! spent on it. What is left went to strangers. So a program gains nothing by crowding its own
//! core or by flooding the arena. One that lowers its priority, or whose processes come and go
//! and take their CPU time with them, is given no credit at all.
//!
//! If the arena itself wakes far too late, the whole machine stalled, and that counts too.

use std::time::Duration;

use rustc_hash::FxHashMap;
use rustix::time::{ClockId, clock_gettime};

use super::usage::{Census, Excess, Usage};

/// Waking this late is more than the timer's coarseness and the scheduler's usual delay.
const STALL: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Stopwatch {
    baseline: Option<Baseline>,
    /// The stalls before and after the baseline was taken.
    stalled_before: Duration,
    stalled_since: Duration,
    /// The most that any one thread has wanted a core since the baseline.
    wanted: Duration,
    stolen: Duration,
    discredited: bool,
}

/// The state at the first reading. Most moves are over before it is worth taking.
struct Baseline {
    threads: FxHashMap<i32, Duration>,
    cpu: Duration,
}

impl Stopwatch {
    /// Inspects the program, `late` after that was due.
    pub fn read(&mut self, usage: &mut Usage, late: Duration) -> Result<(), Excess> {
        let known: Vec<i32> = usage.latest.processes.keys().copied().collect();
        let cpu_before = usage.cpu();
        usage.inspect()?;
        let arena_cpu =
            Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
        let stall = if late > STALL { late } else { Duration::ZERO };
        if self.baseline.is_none() {
            self.stalled_before = stall.saturating_sub(usage.cpu().saturating_sub(cpu_before));
        } else {
            self.stalled_since += stall;
            self.discredited |= known.iter().any(|pid| !usage.latest.processes.contains_key(pid));
        }
        self.account(&usage.latest, usage.cpu() + arena_cpu);
        Ok(())
    }

    fn account(&mut self, census: &Census, cpu: Duration) {
        let baseline =
            self.baseline.get_or_insert_with(|| Baseline { threads: census.threads.clone(), cpu });
        for (thread, &total) in &census.threads {
            let before = baseline.threads.get(thread).copied().unwrap_or_default();
            self.wanted = self.wanted.max(total.saturating_sub(before));
        }
        self.discredited |= census.demoted;
        self.stolen =
            self.wanted.max(self.stalled_since).saturating_sub(cpu.saturating_sub(baseline.cpu));
    }

    /// Whether it has been read at all.
    pub fn is_running(&self) -> bool {
        self.baseline.is_some()
    }

    /// The time that the machine has taken, as of the last reading.
    pub fn stolen(&self) -> Duration {
        if self.discredited { Duration::ZERO } else { self.stalled_before + self.stolen }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds stolen, given how long each thread wanted a core and the CPU used in all.
    fn stolen(wanted: &[u64], cpu: u64, demoted: bool) -> u128 {
        let mut stopwatch = Stopwatch::default();
        let ms = Duration::from_millis;
        let census = |threads: Vec<u64>| Census {
            threads: (1..).zip(threads.into_iter().map(ms)).collect(),
            demoted,
            ..Census::default()
        };
        stopwatch.account(&census(vec![500]), ms(400));
        let later = wanted.iter().zip([500, 0, 0, 0]).map(|(since, before)| before + since);
        stopwatch.account(&census(later.collect()), ms(400 + cpu));
        stopwatch.stolen().as_millis()
    }

    #[test]
    fn only_time_that_went_to_strangers_is_stolen() {
        assert_eq!(stolen(&[100], 30, false), 70, "one thread on a crowded core");
        assert_eq!(stolen(&[0, 100], 30, false), 70, "a new thread does the work");
        assert_eq!(stolen(&[0], 0, false), 0, "asleep");
        assert_eq!(stolen(&[100; 4], 100, false), 0, "four threads crowd each other");
        assert_eq!(stolen(&[50; 4], 50, false), 0, "they crowd each other, then sleep");
        assert_eq!(stolen(&[100], 5, true), 0, "it gave way of its own accord");
    }
}
