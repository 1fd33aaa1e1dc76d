//! Measures stolen time: how long the machine kept a program from running during one wait.
//!
//! A thread that wants a core is either on it or queued for it. Take the thread that wanted one
//! longest, and subtract all the CPU time that the program's whole tree got and all that the arena
//! spent on it. What is left went to other programs. So a program gains nothing by overloading its
//! own core or by flooding the arena. One that lowers its priority, or whose processes end and take
//! their CPU time with them, is given no stolen time at all.
//!
//! If the arena itself wakes far too late, the whole machine stalled, and that counts too.

use std::time::Duration;

use rustc_hash::FxHashMap;
use rustix::time::{ClockId, clock_gettime};

use super::limits::LimitExceeded;
use super::snapshot::Snapshot;
use super::usage::Usage;

/// Waking this late is more than the timer's resolution and the scheduler's usual delay.
const STALL: Duration = Duration::from_millis(10);

/// The stolen time of one wait, from repeated readings.
#[derive(Default)]
pub struct StealMeter {
    baseline: Option<Baseline>,
    /// How long the machine stalled before the baseline was taken.
    stalled_before: Duration,
    stalled_since: Duration,
    /// The most that any one thread has wanted a core since the baseline.
    wanted: Duration,
    stolen_since: Duration,
    /// Whether the program has done something that could fake stolen time.
    is_unreliable: bool,
}

/// The state at the first reading. Most moves are over before it is worth taking.
struct Baseline {
    threads: FxHashMap<i32, Duration>,
    cpu: Duration,
}

impl StealMeter {
    /// Inspects the program and takes a reading. `late` is how long ago that was due.
    pub fn read(&mut self, usage: &mut Usage, late: Duration) -> Result<(), LimitExceeded> {
        let pids_before: Vec<i32> = usage.latest.processes.keys().copied().collect();
        let cpu_before = usage.cpu();
        usage.inspect()?;
        let stall = if late > STALL { late } else { Duration::ZERO };
        if self.baseline.is_none() {
            let cpu_used = usage.cpu().saturating_sub(cpu_before);
            self.stalled_before = stall.saturating_sub(cpu_used);
        } else {
            self.stalled_since += stall;
            if pids_before.iter().any(|pid| !usage.latest.processes.contains_key(pid)) {
                self.is_unreliable = true;
            }
        }
        self.update(&usage.latest, usage.cpu() + own_cpu_time());
        Ok(())
    }

    /// `cpu` is the CPU time so far of the program and of the arena's thread together.
    fn update(&mut self, snapshot: &Snapshot, cpu: Duration) {
        let baseline = self
            .baseline
            .get_or_insert_with(|| Baseline { threads: snapshot.threads.clone(), cpu });
        for (thread, &total) in &snapshot.threads {
            let before = baseline.threads.get(thread).copied().unwrap_or_default();
            self.wanted = self.wanted.max(total.saturating_sub(before));
        }
        if snapshot.has_low_priority {
            self.is_unreliable = true;
        }
        let cpu_used = cpu.saturating_sub(baseline.cpu);
        self.stolen_since = self.wanted.max(self.stalled_since).saturating_sub(cpu_used);
    }

    /// Whether it has been read at all.
    pub fn is_running(&self) -> bool {
        self.baseline.is_some()
    }

    /// The stolen time, as of the last reading.
    pub fn stolen(&self) -> Duration {
        if self.is_unreliable { Duration::ZERO } else { self.stalled_before + self.stolen_since }
    }
}

/// The CPU time of the calling thread.
fn own_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds stolen, given how long each thread wanted a core and the CPU used in all.
    fn stolen(wanted: &[u64], cpu: u64, has_low_priority: bool) -> u128 {
        let mut meter = StealMeter::default();
        let ms = Duration::from_millis;
        let snapshot = |threads: Vec<u64>| Snapshot {
            threads: (1..).zip(threads.into_iter().map(ms)).collect(),
            has_low_priority,
            ..Snapshot::default()
        };
        meter.update(&snapshot(vec![500]), ms(400));
        let later = wanted.iter().zip([500, 0, 0, 0]).map(|(since, before)| before + since);
        meter.update(&snapshot(later.collect()), ms(400 + cpu));
        meter.stolen().as_millis()
    }

    #[test]
    fn only_time_that_went_to_other_programs_is_stolen() {
        assert_eq!(stolen(&[100], 30, false), 70, "one thread on a crowded core");
        assert_eq!(stolen(&[0, 100], 30, false), 70, "a new thread does the work");
        assert_eq!(stolen(&[0], 0, false), 0, "asleep");
        assert_eq!(stolen(&[100; 4], 100, false), 0, "four threads crowd each other");
        assert_eq!(stolen(&[50; 4], 50, false), 0, "they crowd each other, then sleep");
        assert_eq!(stolen(&[100], 5, true), 0, "it lowered its own priority");
    }
}
