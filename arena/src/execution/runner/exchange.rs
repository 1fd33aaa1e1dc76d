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
use crate::domain::referee::{Fault, Reason, Response, ResponseParser, Spent};
use crate::execution::process::{Closed, LimitExceeded, StealMeter};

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
    pub response: Option<Response>,
    pub spent: Spent,
    /// How the process ended, if it did.
    pub exit: Option<Exit>,
}

/// What can go wrong with a process, whatever it says.
enum ProcessFailure {
    Closed(Closed),
    LimitExceeded(LimitExceeded),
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
    parser: &'w mut ResponseParser,
    allowance: Duration,
    start: Instant,
    inspection: Instant,
    steal_meter: StealMeter,
    /// What the answer costs, if it was we who stopped the bot's thinking.
    charge: Option<Duration>,
}

/// Sends what is in the process's outbox and waits, until it has used `allowance` of its own time.
pub(super) async fn exchange(
    process: &mut BotProcess,
    opponent: Option<&mut BotProcess>,
    parser: &mut ResponseParser,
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
        parser,
        allowance,
        start,
        inspection,
        steal_meter: StealMeter::default(),
        charge: None,
    };
    let outcome = exchange.wait(waiter).await;
    let (response, spent) = exchange.conclude(outcome, &mut waiter.pace);
    let (response, exit) = match response {
        Ok(response) => (response, None),
        Err(failure) => Box::pin(explain(failure, process)).await,
    };
    if !matches!(response, Some(Response::Ready | Response::Move(_))) {
        parser.foreign_advice = process.adapter.as_ref().map(|adapter| adapter.advice());
        parser.note_unfinished_line(process.child.lines.remainder());
    }
    Reply { response, spent, exit }
}

impl Exchange<'_> {
    async fn wait(&mut self, waiter: &mut Waiter) -> Result<Option<Response>, ProcessFailure> {
        // A bot that has closed its stdin may still have answered, or said why not.
        let mut is_stdin_closed = self.process.child.flush().is_err();
        if waiter.pace.is_quick(self.start) && !self.process.child.collect_stdout() {
            std::thread::yield_now();
            self.process.child.collect_stdout();
        }
        let mut due = self.start + FREEZE_AFTER;
        loop {
            if let Some(response) = self.process.read_lines(self.parser) {
                return Ok(Some(response));
            }
            waiter.wake_by(due);
            let output = poll_fn(|context| match self.process.child.poll_output(context) {
                Poll::Pending if is_stdin_closed => Poll::Ready(Err(Closed::Stdin)),
                Poll::Pending => waiter.timer.as_mut().poll(context).map(Ok),
                ready => ready,
            });
            output.await.map_err(ProcessFailure::Closed)?;
            if let Some(response) = self.process.read_lines(self.parser) {
                return Ok(Some(response));
            }
            let now = Instant::now();
            if now >= due {
                self.supervise(now)?;
                if let Some(response) = self.implied_answer(now) {
                    return Ok(Some(response));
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
    fn implied_answer(&mut self, now: Instant) -> Option<Response> {
        let think_time = self.process.adapter.as_ref()?.think_time();
        let thought = self.spent(now).own();
        let response = self.process.implied_answer(self.parser, thought)?;
        self.charge = think_time;
        Some(response)
    }

    fn supervise(&mut self, now: Instant) -> Result<(), ProcessFailure> {
        if let Some(opponent) = self.opponent.take() {
            opponent.child.set_frozen(true);
        }
        if now >= self.inspection {
            self.steal_meter
                .read(&mut self.process.child.usage, now - self.inspection)
                .map_err(ProcessFailure::LimitExceeded)?;
            self.process.inspected_at = now;
            let think_time = self.process.adapter.as_ref().and_then(|adapter| adapter.think_time());
            let think_time = think_time.filter(|&time| time > self.spent(now).own());
            let deadline =
                self.start + think_time.unwrap_or(self.allowance) + self.steal_meter.stolen();
            self.inspection = deadline.min(now + INSPECTION_PERIOD);
        }
        Ok(())
    }

    /// Stops the clock. A move that took long enough to be supervised gets a last inspection.
    fn conclude(
        mut self,
        outcome: Result<Option<Response>, ProcessFailure>,
        pace: &mut Pace,
    ) -> (Result<Option<Response>, ProcessFailure>, Spent) {
        let now = Instant::now();
        pace.note(self.start, now);
        let outcome = outcome.and_then(|response| {
            if response.is_some() && (self.steal_meter.is_running() || now >= self.inspection) {
                self.inspection = self.inspection.min(now);
                self.supervise(now)?;
            }
            Ok(response)
        });
        (
            outcome,
            self.charge.map_or(self.spent(now), |wall| Spent { wall, stolen: Duration::ZERO }),
        )
    }

    fn spent(&self, now: Instant) -> Spent {
        let wall = now - self.start;
        Spent { wall, stolen: self.steal_meter.stolen().min(wall) }
    }
}

/// Returns the fault of a bot that has passed a limit.
pub(super) fn limit_fault(exceeded: LimitExceeded) -> Fault {
    let reason =
        if exceeded == LimitExceeded::Processes { Reason::Processes } else { Reason::Memory };
    Fault::new(reason, exceeded.to_string())
}

async fn explain(
    failure: ProcessFailure,
    process: &mut BotProcess,
) -> (Option<Response>, Option<Exit>) {
    let closed = match failure {
        ProcessFailure::LimitExceeded(exceeded) => {
            return (Some(Response::Fault(limit_fault(exceeded))), None);
        }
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
    (Some(Response::Fault(Fault::new(Reason::Crash, message))), exit)
}
