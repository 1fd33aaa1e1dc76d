//! How a supervisor starts its program: the environment, and the steps between fork and exec.

use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use rustix::process::{self, Resource, Rlimit};

use crate::execution::process::events::SupervisorEvent;
use crate::execution::process::request::SpawnRequest;
use crate::execution::process::sandbox;
use crate::execution::process::system::{self, PreparedSandbox};

/// The command for a request, without its pipes. The program gets a session and a process group of
/// its own. A failure to enter the sandbox is reported on `socket`.
#[allow(unsafe_code, reason = "pre_exec has no safe form")]
pub(super) fn build(
    request: &SpawnRequest,
    sandbox: Option<Arc<PreparedSandbox>>,
    scratch: &Path,
    socket: UnixStream,
) -> Command {
    let mut command = Command::new(&request.program);
    if let Some((name, arguments)) = request.words.split_first() {
        command.arg0(name).args(arguments);
    }
    command.current_dir(&request.folder);
    set_environment(&mut command, request, scratch);

    let folder = request.folder.clone();
    let before_exec = move || -> io::Result<()> {
        process::setsid()?;
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        if let Some(sandbox) = &sandbox {
            if let Err(error) = sandbox.enter() {
                SupervisorEvent::Failed(error.to_string()).send(&socket);
                return Err(error);
            }
            process::chdir(&folder)?;
        }
        system::die_with_parent()
    };
    // SAFETY: a supervisor has one thread, so a fork of it may do anything.
    unsafe { command.pre_exec(before_exec) };
    command
}

fn set_environment(command: &mut Command, request: &SpawnRequest, scratch: &Path) {
    let is_sandboxed = request.sandbox.is_some();
    if is_sandboxed {
        command.env_clear().envs(sandbox::environment(scratch));
    }
    if is_sandboxed || std::env::var_os("JAVA_TOOL_OPTIONS").is_none() {
        command.env("JAVA_TOOL_OPTIONS", java_options(request, scratch));
    }
    if request.uses_tcp {
        // KGP clients send this to the server. It would be the organiser's own, for a public one.
        command.env_remove("TOKEN");
    }
    command.envs(&request.env);
}

fn java_options(request: &SpawnRequest, scratch: &Path) -> String {
    let mut options = Vec::new();
    if request.sandbox.is_some() {
        options.push(format!("-XX:-UsePerfData -Djava.io.tmpdir=\"{}\"", scratch.display()));
    }
    if let Some(limit) = request.memory {
        // A JVM sizes its heap from the whole machine, and would pass the limit with garbage alone.
        let heap_mebibytes = (limit.0 / 5 * 3) >> 20;
        options.push(format!("-Xmx{heap_mebibytes}m"));
    }
    options.join(" ")
}
