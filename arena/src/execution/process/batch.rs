//! Runs a program to its end under limits, as for a build.

use std::future::poll_fn;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::{Child, Exit, Launch, Launcher, Log, ProcessError, SpawnRequest, runtime};

const INSPECTION_PERIOD: Duration = Duration::from_millis(50);

/// A program that has run.
#[derive(Default)]
pub struct Batch {
    /// What went wrong, if anything did.
    pub failure: Option<String>,
    /// Its stdout and stderr together.
    pub log: Log,
}

/// Runs a program with no input, for at most `limit`, or until `should_stop`.
pub fn run_batch(
    order: &SpawnRequest,
    limit: Duration,
    should_stop: &dyn Fn() -> bool,
) -> Result<Batch, ProcessError> {
    let launcher = Launcher::new()?;
    runtime()?.block_on(async {
        Ok(match launcher.launch(order).await? {
            Launch::Unrunnable(cause) => {
                Batch { failure: Some(format!("It cannot be run: {cause}.")), log: Log::default() }
            }
            Launch::Running(mut child) => {
                let failure = follow(&mut child, limit, should_stop).await.err();
                Batch { failure, log: std::mem::take(&mut child.log) }
            }
        })
    })
}

async fn follow(
    child: &mut Child,
    limit: Duration,
    should_stop: &dyn Fn() -> bool,
) -> Result<(), String> {
    let deadline = Instant::now() + limit;
    child.close_stdin();
    while Instant::now() < deadline && !should_stop() {
        let until = Instant::now() + INSPECTION_PERIOD;
        let mut closed = false;
        while !closed && Instant::now() < until {
            closed = matches!(
                timeout_at(until, poll_fn(|context| child.poll_output(context))).await,
                Ok(Err(_))
            );
            child.log.push(std::mem::take(&mut child.lines).remainder());
        }
        match if closed { child.exit(INSPECTION_PERIOD).await } else { None } {
            Some(Exit::Status(0)) => return Ok(()),
            Some(exit) => return Err(format!("It {exit}.")),
            None => child.usage.inspect().map_err(|excess| excess.to_string())?,
        }
    }
    Err(format!("It was still running after {}.", humantime::format_duration(limit)))
}
