//! All the layers of one sandbox, made ready by a keeper for its programs to enter.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use landlock::RulesetCreated;
use rustix::process::{self, Pid, Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::namespaces::Namespaces;
use super::{landlock_rules, seccomp};
use crate::execution::process::sandbox::Confinement;
use crate::execution::process::scratch;
use crate::execution::process::usage::MAX_THREADS;

const MAX_OPEN_FILES: u64 = 256;

pub struct Enclosure {
    namespaces: Option<Namespaces>,
    ruleset: RulesetCreated,
    filters: seccomp::Filters,
}

impl Enclosure {
    pub fn new(confinement: &Confinement, scratch: &Path) -> io::Result<Self> {
        let made = DirBuilder::new().recursive(true).mode(0o700).create(scratch);
        made.map_err(in_layer("the scratch folder"))?;
        let create = || Namespaces::create(scratch, confinement.loopback);
        let namespaces = confinement.layers.namespaces.then(create).transpose();
        let namespaces = namespaces.map_err(in_layer("namespaces"))?;
        let own_proc = namespaces.as_ref().map(Namespaces::own_proc);
        let ruleset = landlock_rules::ruleset(confinement, scratch, own_proc);
        let ruleset = ruleset.map_err(in_layer("Landlock"))?;
        let filters = seccomp::Filters::new(confinement).map_err(in_layer("seccomp"))?;
        Ok(Self { namespaces, ruleset, filters })
    }

    /// Process 1 of its namespace, if it has one.
    pub fn init(&self) -> Option<Pid> {
        self.namespaces.as_ref().map(|namespaces| namespaces.init)
    }

    /// Is done between fork and exec, and may change the current folder. Nothing can undo it.
    pub fn enter(&self) -> io::Result<()> {
        if let Some(namespaces) = &self.namespaces {
            namespaces.enter().map_err(in_layer("namespaces"))?;
            // Outside a user namespace, this would count all of the user's processes.
            limit(Resource::Nproc, 2 * MAX_THREADS as u64)?;
        }
        rustix::thread::set_no_new_privs(true)?;
        landlock_rules::enforce(&self.ruleset).map_err(in_layer("Landlock"))?;
        limit(Resource::Fsize, scratch::MAX_BYTES)?;
        limit(Resource::Nofile, MAX_OPEN_FILES)?;
        let none = CapabilitySet::empty();
        let capabilities = CapabilitySets { effective: none, permitted: none, inheritable: none };
        rustix::thread::set_capabilities(None, capabilities)?;
        self.filters.enforce().map_err(in_layer("seccomp"))
    }
}

fn limit(resource: Resource, most: u64) -> io::Result<()> {
    let most = Some(process::getrlimit(resource).maximum.map_or(most, |allowed| allowed.min(most)));
    Ok(process::setrlimit(resource, Rlimit { current: most, maximum: most })?)
}

fn in_layer<E: std::fmt::Display>(layer: &str) -> impl Fn(E) -> io::Error {
    move |error| io::Error::other(format!("{layer} failed: {error}"))
}
