//! What one sandboxed program may do. `sandbox` works it out, and `system` enforces it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::domain::tournament::Layers;

/// The rules of one program's sandbox. Each path stands for all that is beneath it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SandboxPolicy {
    pub(super) layers: Layers,
    pub(super) readable: Vec<PathBuf>,
    /// Folders that can be listed, though some of what they hold is hidden.
    pub(super) listable: Vec<PathBuf>,
    /// Where it may write besides its scratch folder. Only a build has such a place.
    pub(super) writable: Vec<PathBuf>,
    /// Whether it gets a network of its own, on which only its relay listens.
    pub(super) loopback: bool,
}
