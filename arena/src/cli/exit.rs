//! The exit statuses.

use std::process::ExitCode;

use super::output;
use crate::domain::bad_input::BadInput;
use crate::execution::runner::Interrupted;

/// `arena check` has found a fault, and has explained it.
#[derive(Debug, thiserror::Error)]
#[error("the bot has a fault")]
pub struct FaultFound;

const FAULT_FOUND: u8 = 1;
const BAD_INPUT: u8 = 2;
const ARENA_FAILED: u8 = 3;
/// Added to the number of the signal.
const INTERRUPTED: u8 = 128;

/// Reports an error, if there is one, and picks the status.
pub fn status_of(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    ExitCode::from(if let Some(Interrupted(signal)) = error.downcast_ref() {
        INTERRUPTED + signal
    } else if error.is::<FaultFound>() {
        FAULT_FOUND
    } else if let Some(refusal) = error.chain().find_map(|cause| cause.downcast_ref::<BadInput>()) {
        output::tell(format!("error: {refusal}"));
        BAD_INPUT
    } else {
        output::tell(format!("error: {error:#}"));
        ARENA_FAILED
    })
}
