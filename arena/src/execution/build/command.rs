//! Runs one build command.

use std::fs::{File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use walkdir::WalkDir;

use crate::domain::tournament::{Command, Memory};
use crate::execution::Cancellation;
use crate::execution::process::sandbox::Sandbox;
use crate::execution::process::{Completion, ProcessError, SpawnRequest, run_to_completion};
use crate::storage::bots::preflight;
use crate::storage::bots::source_files::MAX_FILES;
use crate::storage::files;

const BUILD_TIME: Duration = Duration::from_secs(120);
const BUILD_MEMORY: Memory = Memory(4 * bytesize::GB);

/// Runs a build command in its folder, under the limits for builds. A build that fails is a
/// result and not an error. One that is cancelled counts as failed.
pub fn run_build_command(
    command: &Command,
    sandbox: Option<&Sandbox>,
    cancellation: &Cancellation,
) -> Result<Completion, ProcessError> {
    if let Err(cause) = preflight::check(command) {
        let failure = Some(format!("The build command is wrong: {cause}"));
        return Ok(Completion { failure, ..Completion::default() });
    }
    let policy = sandbox.map(|sandbox| sandbox.for_building(command));
    let request = SpawnRequest::command(command, Some(BUILD_MEMORY), policy);
    let completion = run_to_completion(&request, BUILD_TIME, &|| cancellation.is_cancelled())?;
    if completion.failure.is_none() && sandbox.is_some() {
        make_programs_executable(&command.folder);
    }
    Ok(completion)
}

/// A sandboxed build cannot change a file's mode, which is how linkers make a program executable.
/// Where this fails, so does the check of the run command, with its own explanation.
fn make_programs_executable(folder: &Path) {
    let entries = WalkDir::new(folder).into_iter().take(MAX_FILES).flatten();
    for entry in entries.filter(|entry| entry.file_type().is_file()) {
        let Ok(mut file) = File::open(entry.path()) else { continue };
        let mut start = [0; 4];
        if file.read_exact(&mut start).is_ok() && files::is_program(&start) {
            let mode = file.metadata().map_or(0o600, |metadata| metadata.permissions().mode());
            file.set_permissions(Permissions::from_mode(mode & 0o777 | 0o100)).ok();
        }
    }
}
