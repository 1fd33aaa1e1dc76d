//! A folder with a `bot.toml`, and building it when its sources have changed.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use globset::{Glob, GlobSet};
use serde::Deserialize;
use walkdir::WalkDir;

use super::settings::FORMAT;
use super::{ConfigError, entrants, preflight, sources};
use crate::domain::bad_input::BadInput;
use crate::domain::tournament::{BotId, Command, Memory, Protocol};
use crate::execution::process::sandbox::Sandbox;
use crate::execution::process::{Batch, SpawnRequest, run_batch};
use crate::storage::files::{self, FileError};
use crate::storage::input::TextFile;

pub const MANIFEST: &str = "bot.toml";
/// Holds the id of the sources that were last built.
const STAMP: &str = ".arena-build";
const BUILD_TIME: Duration = Duration::from_secs(120);
const BUILD_MEMORY: Memory = Memory(4 * bytesize::GB);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    format: Option<u32>,
    name: Option<String>,
    build: Option<String>,
    run: String,
    protocol: Option<Protocol>,
    sources: Option<Vec<String>>,
    #[serde(default)]
    env: BTreeMap<String, String>,
}

#[derive(Clone, Debug)]
pub struct BotFolder {
    pub name: Option<String>,
    pub run: Command,
    pub id: BotId,
    pub protocol: Option<Protocol>,
    build: Option<Command>,
}

impl BotFolder {
    /// Reads a folder's `bot.toml`, and adds `env` to the variables that it sets.
    pub fn read(folder: &Path, env: &BTreeMap<String, String>) -> Result<Self, BadInput> {
        let file = TextFile::read(&folder.join(MANIFEST))?;
        let (mut manifest, places): (Manifest, _) = (file.toml()?, file.toml_keys());
        let refuse =
            |key: &str, cause: String| places.get(key).cloned().unwrap_or_default().refuse(cause);
        if let Some(format) = manifest.format.filter(|&format| format != FORMAT) {
            return Err(refuse(
                "format",
                format!("format {format} is not one that this arena knows"),
            ));
        }
        manifest
            .name
            .as_deref()
            .map_or(Ok(()), entrants::check_name)
            .map_err(|cause| refuse("name", cause))?;
        manifest.env.extend(env.clone());
        let folder = folder.canonicalize().map_err(|error| BadInput::in_file(folder, error))?;
        let command = |key, text: &str| {
            let words = preflight::split(text).map_err(|cause| refuse(key, cause))?;
            Ok(Command {
                words,
                folder: folder.clone(),
                env: manifest.env.clone(),
                owns: vec![folder.clone()],
                protocol: Protocol::Arena,
            })
        };
        let run = command("run", &manifest.run)?;
        let build = manifest
            .build
            .as_deref()
            .filter(|text| !text.trim().is_empty())
            .map(|text| command("build", text))
            .transpose()?;

        let patterns = manifest.sources.map(|patterns| {
            GlobSet::new(patterns.iter().map(|p| Glob::new(p)).collect::<Result<Vec<_>, _>>()?)
        });
        let patterns =
            patterns.transpose().map_err(|error| refuse("sources", error.to_string()))?;
        let mut files = sources::in_folder(&folder, patterns.as_ref())?;
        if build.is_none() {
            files.extend(
                sources::named_by(&run)?.into_iter().filter(|file| file.starts_with(&folder)),
            );
        }
        let build_words = build.iter().flat_map(|build| build.words.clone());
        let id = BotId::of(
            [sources::identify(&run, &files)?.to_string()].into_iter().chain(build_words),
        );
        Ok(Self { name: manifest.name, run, id, protocol: manifest.protocol, build })
    }

    /// The build command, if any, and the run command.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.build.iter().chain([&self.run])
    }

    /// Says why the bot could not even start.
    pub fn check(&self) -> Result<(), String> {
        preflight::check(&self.run)
    }

    pub fn needs_build(&self) -> bool {
        let is_current = fs::read(self.run.folder.join(STAMP))
            .is_ok_and(|stamp| stamp == self.id.to_string().as_bytes());
        self.build.is_some() && !(is_current && preflight::check(&self.run).is_ok())
    }

    /// Runs the build command. Only one arena at a time builds a folder.
    pub fn build(
        &self,
        sandbox: Option<&Sandbox>,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Batch, ConfigError> {
        let folder = &self.run.folder;
        let lock = File::open(folder).map_err(FileError::of("read", folder))?;
        // Some network file systems cannot lock a folder, and building twice does little harm.
        lock.lock().ok();
        let Some(command) = self.build.as_ref().filter(|_| self.needs_build()) else {
            return Ok(Batch::default());
        };
        if let Err(cause) = preflight::check(command) {
            return Ok(Batch {
                failure: Some(format!("The build command is wrong: {cause}")),
                ..Batch::default()
            });
        }
        let confinement = sandbox.map(|sandbox| sandbox.for_building(command));
        let batch = run_batch(
            &SpawnRequest::command(command, Some(BUILD_MEMORY), confinement),
            BUILD_TIME,
            should_stop,
        )?;
        if batch.failure.is_none() {
            if sandbox.is_some() {
                allow_running(folder);
            }
            files::replace(&folder.join(STAMP), self.id.to_string())?;
        }
        Ok(batch)
    }
}

/// A sandboxed build cannot change a file's mode, which is how linkers make a program executable.
/// Where this fails, so does the check of the run command, with its own explanation.
fn allow_running(folder: &Path) {
    let entries = WalkDir::new(folder).into_iter().take(sources::MAX_FILES).flatten();
    let plain = entries.filter(|entry| entry.file_type().is_file());
    for mut file in plain.filter_map(|entry| File::open(entry.path()).ok()) {
        let mut start = [0; 4];
        if file.read_exact(&mut start).is_ok() && files::is_program(&start) {
            let mode = file.metadata().map_or(0o600, |metadata| metadata.permissions().mode());
            file.set_permissions(Permissions::from_mode(mode & 0o777 | 0o100)).ok();
        }
    }
}
