//! Works out which files one program may read.
//!
//! Landlock can only open a folder with all that is beneath it. So a folder that holds something
//! hidden is opened entry by entry, leaving that thing out.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Confinement, installation};
use crate::domain::tournament::{Command, Layers, Protocol};

/// The sandbox of a whole tournament.
pub struct Sandbox {
    layers: Layers,
    common: BTreeSet<PathBuf>,
    hidden: BTreeSet<PathBuf>,
    /// The arena and its tables, which nobody can own.
    forbidden: BTreeSet<PathBuf>,
}

impl Sandbox {
    /// A sandbox that hides these paths from all who do not own them, and the arena from everyone.
    pub fn new(layers: Layers, hidden: impl IntoIterator<Item = PathBuf>) -> Self {
        let arenas = which::which_all("arena").into_iter().flatten().chain(std::env::current_exe());
        let forbidden = real_paths(arenas.chain([crate::storage::files::default_cache()]));
        Self {
            layers,
            common: real_paths(installation::for_playing()),
            hidden: real_paths(hidden),
            forbidden,
        }
    }

    /// The program can read the system, its language and its own files.
    pub fn for_playing(&self, command: &Command) -> Confinement {
        self.confine(command, Vec::new())
    }

    /// The program can also read the compilers, and write to its own folder.
    pub fn for_building(&self, command: &Command) -> Confinement {
        Confinement {
            writable: vec![command.folder.clone()],
            ..self.confine(command, installation::for_building())
        }
    }

    fn confine(&self, command: &Command, extra: Vec<PathBuf>) -> Confinement {
        let own = real_paths(command.owns.iter().cloned());
        // Another bot may name the same file in this one's folder.
        let named = real_paths(command.words.iter().map(|word| command.folder.join(word)));
        let is_shared = |path: &PathBuf| path.is_file() && named.contains(path);
        let hidden = self.hidden.difference(&own).filter(|path| !is_shared(path));
        let hidden: Vec<&Path> = hidden.chain(&self.forbidden).map(PathBuf::as_path).collect();
        // An installation among a bot's files is that bot's work, and its links may point anywhere.
        let is_own = |prefix: &Path| own.iter().any(|own| prefix.starts_with(own));
        let is_foreign = |folder: &&&Path| !own.iter().any(|own| own.starts_with(folder));
        let is_theirs = |prefix: &Path| {
            hidden.iter().filter(is_foreign).any(|folder| prefix.starts_with(folder))
        };
        let prefixes = crate::storage::bots::find_program(command)
            .map(|program| installation::prefixes(&program))
            .unwrap_or_default();
        let prefixes = prefixes.into_iter().filter(|prefix| !is_own(prefix) && !is_theirs(prefix));
        let language = real_paths(prefixes.flat_map(installation::parts));
        let mut roots: BTreeSet<PathBuf> =
            self.common.iter().cloned().chain(language).chain(real_paths(extra)).collect();
        roots.extend(own.iter().cloned());

        let mut confinement = Confinement {
            layers: self.layers,
            readable: vec![],
            listable: vec![],
            writable: vec![],
            loopback: command.protocol == Protocol::Kgp && self.layers.namespaces,
        };
        for root in &roots {
            if !confinement.readable.iter().any(|open| root.starts_with(open)) {
                confinement.open(root, &hidden);
            }
        }
        confinement
    }
}

impl Confinement {
    fn open(&mut self, path: &Path, hidden: &[&Path]) {
        let within: Vec<&Path> =
            hidden.iter().copied().filter(|hidden| hidden.starts_with(path)).collect();
        if path.to_str().is_none() || within.contains(&path) {
            return;
        }
        if within.is_empty() {
            return self.readable.push(path.to_owned());
        }
        self.listable.push(path.to_owned());
        // A rule for a link would open whatever the link points to.
        let entries = fs::read_dir(path).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink()))
        {
            self.open(&entry.path(), &within);
        }
    }
}

/// Those of the paths that exist, with their links resolved.
fn real_paths(paths: impl IntoIterator<Item = PathBuf>) -> BTreeSet<PathBuf> {
    paths.into_iter().filter_map(|path| fs::canonicalize(path).ok()).collect()
}
