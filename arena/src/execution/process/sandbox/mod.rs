//! What a sandboxed program may see, and which layers this machine has to enforce that.

mod installation;
mod view;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use view::Sandbox;

use super::{ProcessError, SpawnRequest, run_batch, system};
use crate::domain::tournament::{Command, Layers};

/// One program's sandbox.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confinement {
    pub(super) layers: Layers,
    pub(super) readable: Vec<PathBuf>,
    /// Folders that can be listed, though some of what they hold is hidden.
    pub(super) listable: Vec<PathBuf>,
    /// Where it may write besides its scratch folder. Only a build has such a place.
    pub(super) writable: Vec<PathBuf>,
    /// Whether it gets a network of its own, on which only its relay listens.
    pub(super) loopback: bool,
}

/// Finds the strongest sandbox that works here, by running a program in it.
pub fn probe() -> Result<Layers, ProcessError> {
    let landlock = system::landlock_version().map_err(ProcessError::NoSandbox)?;
    let words = ["/bin/sh", "-c", ":"].map(String::from).to_vec();
    let command = Command { words, folder: "/".into(), ..Command::default() };
    let attempt = |namespaces| {
        let layers = Layers { landlock, seccomp: true, namespaces };
        let confinement = Sandbox::new(layers, []).for_playing(&command);
        match run_batch(
            &SpawnRequest::command(&command, None, Some(confinement)),
            Duration::from_secs(30),
            &|| false,
        ) {
            Ok(batch) => batch.failure.map_or(Ok(layers), |failure| {
                Err(ProcessError::NoSandbox(format!("a shell does not run in it. {failure}")))
            }),
            Err(ProcessError::Keeper(cause)) => Err(ProcessError::NoSandbox(cause)),
            Err(other) => Err(other),
        }
    };
    attempt(true).or_else(|_| attempt(false))
}

/// The whole environment of a sandboxed program, before its own settings.
pub(super) fn environment(scratch: &Path) -> Vec<(&'static str, OsString)> {
    let mut environment =
        vec![("HOME", scratch.into()), ("TMPDIR", scratch.into()), ("LANG", "C.UTF-8".into())];
    environment.extend(installation::variables());
    environment
}
