//! All the layers of one sandbox, in the order in which they are set up and entered.

use std::fmt::Display;
use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::Path;

use landlock::RulesetCreated;
use rustix::process::{self, Pid, Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::landlock_rules;
use super::namespaces::Namespaces;
use super::seccomp::Filters;
use crate::execution::process::limits::{MAX_SCRATCH_BYTES, MAX_THREADS};
use crate::execution::process::policy::SandboxPolicy;

const MAX_OPEN_FILES: u64 = 256;

/// A sandbox that a supervisor has set up, for each of its programs to enter.
pub struct PreparedSandbox {
    namespaces: Option<Namespaces>,
    ruleset: RulesetCreated,
    filters: Filters,
}

impl PreparedSandbox {
    /// Makes the scratch folder and all layers. An error names the layer that failed.
    pub fn new(policy: &SandboxPolicy, scratch: &Path) -> io::Result<Self> {
        let created = DirBuilder::new().recursive(true).mode(0o700).create(scratch);
        created.map_err(failed("the scratch folder"))?;
        let namespaces = if policy.layers.namespaces {
            Some(Namespaces::create(scratch, policy.loopback).map_err(failed("namespaces"))?)
        } else {
            None
        };
        let own_proc = namespaces.as_ref().map(Namespaces::own_proc);
        let ruleset =
            landlock_rules::ruleset(policy, scratch, own_proc).map_err(failed("Landlock"))?;
        let filters = Filters::new(policy).map_err(failed("seccomp"))?;
        Ok(Self { namespaces, ruleset, filters })
    }

    /// Process 1 of its namespace, if it has one.
    pub fn init(&self) -> Option<Pid> {
        self.namespaces.as_ref().map(|namespaces| namespaces.init)
    }

    /// Puts the calling process in the sandbox for good, between fork and exec. This may change the
    /// current folder.
    pub fn enter(&self) -> io::Result<()> {
        if let Some(namespaces) = &self.namespaces {
            namespaces.enter().map_err(failed("namespaces"))?;
            // Outside a user namespace, this would count all of the user's processes.
            lower_limit(Resource::Nproc, 2 * MAX_THREADS as u64)?;
        }
        rustix::thread::set_no_new_privs(true)?;
        landlock_rules::enforce(&self.ruleset).map_err(failed("Landlock"))?;
        lower_limit(Resource::Fsize, MAX_SCRATCH_BYTES)?;
        lower_limit(Resource::Nofile, MAX_OPEN_FILES)?;
        drop_capabilities()?;
        self.filters.enforce().map_err(failed("seccomp"))
    }
}

/// Sets a limit that the process cannot raise again. One that is already lower stays.
fn lower_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let allowed = process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let limit = Some(wanted.min(allowed));
    Ok(process::setrlimit(resource, Rlimit { current: limit, maximum: limit })?)
}

fn drop_capabilities() -> io::Result<()> {
    let none = CapabilitySet::empty();
    let capabilities = CapabilitySets { effective: none, permitted: none, inheritable: none };
    Ok(rustix::thread::set_capabilities(None, capabilities)?)
}

/// Adds the name of a layer to its error.
fn failed<E: Display>(layer: &str) -> impl Fn(E) -> io::Error {
    move |error| io::Error::other(format!("{layer} failed: {error}"))
}
