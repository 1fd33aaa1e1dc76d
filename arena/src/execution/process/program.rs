//! How a keeper starts its program: the environment, and the last steps between fork and exec.

use std::io;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use rustix::process::{self, Resource, Rlimit};

use super::messages::KeeperEvent;
use super::system::{self, Enclosure};
use super::{SpawnRequest, sandbox};

/// The command of an order. A failure to enter the sandbox is told to `socket`.
#[allow(unsafe_code, reason = "pre_exec has no safe form")]
pub(super) fn command(
    order: &SpawnRequest,
    enclosure: Option<Arc<Enclosure>>,
    scratch: &Path,
    socket: UnixStream,
) -> Command {
    let mut command = Command::new(&order.program);
    command.arg0(order.words.first().map_or("", String::as_str)).args(order.words.iter().skip(1));
    command.current_dir(&order.folder);
    set_environment(&mut command, order, scratch);
    let folder = order.folder.clone();
    let settle = move || -> io::Result<()> {
        process::setsid()?;
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        if let Some(enclosure) = &enclosure {
            enclosure
                .enter()
                .inspect_err(|error| KeeperEvent::Broken(error.to_string()).tell(&socket))?;
            process::chdir(&folder)?;
        }
        system::die_with_parent()
    };
    // SAFETY: a keeper has one thread, so a fork of it may do anything.
    unsafe { command.pre_exec(settle) };
    command
}

fn set_environment(command: &mut Command, order: &SpawnRequest, scratch: &Path) {
    let mut java_options = Vec::new();
    if order.confinement.is_some() {
        command.env_clear().envs(sandbox::environment(scratch));
        java_options.push(format!("-XX:-UsePerfData -Djava.io.tmpdir=\"{}\"", scratch.display()));
    }
    // A JVM sizes its heap from the whole machine, and would pass the limit with mere garbage.
    java_options.extend(order.memory.map(|memory| format!("-Xmx{}m", (memory.0 / 5 * 3) >> 20)));
    if order.confinement.is_some() || std::env::var_os("JAVA_TOOL_OPTIONS").is_none() {
        command.env("JAVA_TOOL_OPTIONS", java_options.join(" "));
    }
    if order.connects {
        // The organiser's own token for a public server is no bot's business.
        command.env_remove("TOKEN");
    }
    command.envs(&order.env);
}
