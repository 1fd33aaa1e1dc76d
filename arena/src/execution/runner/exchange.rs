//! One request and the wait for its answer, under one deadline that covers the write and the read.
//!
//! A quick answer costs a write, a read and perhaps a yield. All supervision waits for a timer
//! that such an answer never reaches.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;
use std::time::Duration;

use tokio::time::{Instant, Sleep, sleep, sleep_until};

use super::bot_process::{BotProcess, INSPECTION_PERIOD};
use super::pace::Pace;
use crate::domain::games::Exit;
use crate::domain::referee::{Fault, Heard, Listener, Reason, Spent};
use crate::execution::process::{Closed, Excess, Stopwatch};

/// The opponent is frozen once the mover has thought for this long.
const FREEZE_AFTER: Duration = Duration::from_millis(1);
/// The mover is first inspected after this long, or after an eighth of its time if that is less.
const FIRST_INSPECTION: Duration = Duration::from_millis(5);
/// How long a bot that has closed a pipe is given to exit, so that its status is known.
const EXIT_TIME: Duration = Duration::from_millis(500);

/// What a worker waits with.
pub(super) struct Waiter {
    /// It is allowed to fire early, which is cheaper than setting it again for each move.
    timer: Pin<Box<Sleep>>,
    pace: Pace,
}

/// What came of a request.
pub(super) struct Reply {
    /// Nothing, if the time ran out.
    pub heard: Option<Heard>,
    pub spent: Spent,
    /// How the process ended, if it did.
    pub exit: Option<Exit>,
}

/// What can go wrong with a process, whatever it says.
enum ProcessFailure {
    Closed(Closed),
    Excess(Excess),
}

impl Waiter {
    pub fn new() -> Self {
        Self { timer: Box::pin(sleep_until(Instant::now())), pace: Pace::default() }
    }

    fn wake_by(&mut self, due: Instant) {
        if self.timer.is_elapsed() || self.timer.deadline() > due {
            self.timer.as_mut().reset(due);
        }
    }
}

struct Exchange<'w> {
    process: &'w mut BotProcess,
    opponent: Option<&'w mut BotProcess>,
    listener: &'w mut Listener,
    allowance: Duration,
    start: Instant,
    inspection: Instant,
    stopwatch: Stopwatch,
    /// What the answer costs, if it was we who stopped the bot's thinking.
    charge: Option<Duration>,
}

/// Sends what is in the process's outbox and waits, until it has used `allowance` of its own time.
pub(super) async fn exchange(
    process: &mut BotProcess,
    opponent: Option<&mut BotProcess>,
    listener: &mut Listener,
    allowance: Duration,
    waiter: &mut Waiter,
) -> Reply {
    // A run of quick answers never waits, and must still let the worker be stopped.
    tokio::task::coop::consume_budget().await;
    process.child.set_frozen(false);
    let start = Instant::now();
    let inspection = start + FIRST_INSPECTION.min(allowance / 8);
    let mut exchange = Exchange {
        process,
        opponent,
        listener,
        allowance,
        start,
        inspection,
        stopwatch: Stopwatch::default(),
        charge: None,
    };
    let outcome = exchange.wait(waiter).await;
    let (heard, spent) = exchange.conclude(outcome, &mut waiter.pace);
    let (heard, exit) = match heard {
        Ok(heard) => (heard, None),
        Err(failure) => Box::pin(explain(failure, process)).await,
    };
    if !matches!(heard, Some(Heard::Ready | Heard::Move(_))) {
        listener.foreign_advice = process.adapter.as_ref().map(|adapter| adapter.advice());
        listener.hear_remainder(process.child.lines.remainder());
    }
    Reply { heard, spent, exit }
}

impl Exchange<'_> {
    async fn wait(&mut self, waiter: &mut Waiter) -> Result<Option<Heard>, ProcessFailure> {
        // A bot that has closed its stdin may still have answered, or said why not.
        let mut is_stdin_closed = self.process.child.flush().is_err();
        if waiter.pace.is_quick(self.start) && !self.process.child.collect_stdout() {
            std::thread::yield_now();
            self.process.child.collect_stdout();
        }
        let mut due = self.start + FREEZE_AFTER;
        loop {
            if let Some(heard) = self.process.read_lines(self.listener) {
                return Ok(Some(heard));
            }
            waiter.wake_by(due);
            let output = poll_fn(|context| match self.process.child.poll_output(context) {
                Poll::Pending if is_stdin_closed => Poll::Ready(Err(Closed::Stdin)),
                Poll::Pending => waiter.timer.as_mut().poll(context).map(Ok),
                ready => ready,
            });
            output.await.map_err(ProcessFailure::Closed)?;
            if let Some(heard) = self.process.read_lines(self.listener) {
                return Ok(Some(heard));
            }
            let now = Instant::now();
            if now >= due {
                self.supervise(now)?;
                if let Some(heard) = self.implied_answer(now) {
                    return Ok(Some(heard));
                }
                if self.spent(now).own() > self.allowance {
                    return Ok(None);
                }
                is_stdin_closed = self.process.child.flush().is_err()
                    || now > self.start + INSPECTION_PERIOD
                        && self.process.child.has_closed_stdin();
                due = self.inspection;
            }
        }
    }

    /// Asks an adapter for an answer that is due. One that is taken at the deadline is on time.
    fn implied_answer(&mut self, now: Instant) -> Option<Heard> {
        let think_time = self.process.adapter.as_ref()?.think_time();
        let thought = self.spent(now).own();
        let heard = self.process.implied_answer(self.listener, thought)?;
        self.charge = think_time;
        Some(heard)
    }

    fn supervise(&mut self, now: Instant) -> Result<(), ProcessFailure> {
        if let Some(opponent) = self.opponent.take() {
            opponent.child.set_frozen(true);
        }
        if now >= self.inspection {
            self.stopwatch
                .read(&mut self.process.child.usage, now - self.inspection)
                .map_err(ProcessFailure::Excess)?;
            self.process.inspected_at = now;
            let think_time = self.process.adapter.as_ref().and_then(|adapter| adapter.think_time());
            let think_time = think_time.filter(|&time| time > self.spent(now).own());
            let deadline =
                self.start + think_time.unwrap_or(self.allowance) + self.stopwatch.stolen();
            self.inspection = deadline.min(now + INSPECTION_PERIOD);
        }
        Ok(())
    }

    /// Stops the clock. A move that took long enough to be supervised gets a last inspection.
    fn conclude(
        mut self,
        outcome: Result<Option<Heard>, ProcessFailure>,
        pace: &mut Pace,
    ) -> (Result<Option<Heard>, ProcessFailure>, Spent) {
        let now = Instant::now();
        pace.note(self.start, now);
        let outcome = outcome.and_then(|heard| {
            if heard.is_some() && (self.stopwatch.is_running() || now >= self.inspection) {
                self.inspection = self.inspection.min(now);
                self.supervise(now)?;
            }
            Ok(heard)
        });
        (
            outcome,
            self.charge.map_or(self.spent(now), |wall| Spent { wall, stolen: Duration::ZERO }),
        )
    }

    fn spent(&self, now: Instant) -> Spent {
        let wall = now - self.start;
        Spent { wall, stolen: self.stopwatch.stolen().min(wall) }
    }
}

/// Returns the fault of a bot that has passed a limit.
pub(super) fn excess_fault(excess: Excess) -> Fault {
    let reason = if excess == Excess::Processes { Reason::Processes } else { Reason::Memory };
    Fault::new(reason, excess.to_string())
}

async fn explain(
    failure: ProcessFailure,
    process: &mut BotProcess,
) -> (Option<Heard>, Option<Exit>) {
    let closed = match failure {
        ProcessFailure::Excess(excess) => return (Some(Heard::Fault(excess_fault(excess))), None),
        ProcessFailure::Closed(closed) => closed,
    };
    let exit = process.child.exit(EXIT_TIME).await;
    if exit.is_some_and(Exit::was_asked_for) {
        // If the arena is being stopped too, this game must end unscored.
        sleep(EXIT_TIME).await;
    }
    let message = match (exit, closed) {
        (Some(exit), _) => format!("It {exit} instead of answering."),
        (None, Closed::Stdin) => "It closed its stdin.".to_owned(),
        (None, Closed::Stdout) => "It closed its stdout.".to_owned(),
    };
    (Some(Heard::Fault(Fault::new(Reason::Crash, message))), exit)
}
