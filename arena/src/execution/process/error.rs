//! Failures to run a program that are not the program's fault.

use std::io;

/// A failure of the arena or the machine. No bot is to blame for it.
#[derive(Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("the system refused a resource that the arena needs to run bots (try fewer --jobs)")]
    Shortage(#[from] io::Error),
    #[error("the arena cannot start a program: {0}")]
    Supervisor(String),
    #[error("the sandbox is not available: {0}. To run bots unprotected, use --no-sandbox")]
    NoSandbox(String),
}
