//! Other people's programs: starting, watching, freezing and ending them.
//!
//! ```text
//! arena ── launcher ──┬─ keeper ── bot ── whatever the bot starts
//!                     └─ keeper ── bot
//! ```
//!
//! A [`Launcher`] is one small copy of the arena (`arena keep`) that forks a keeper for each
//! program. The keeper adopts the program's orphans, so the whole tree stays beneath it, and kills
//! that tree when its socket to the arena closes, which also happens when the arena is killed.

mod batch;
mod child;
mod descendants;
mod descriptors;
mod keeper;
mod launcher;
mod lines;
mod log;
mod messages;
mod program;
mod relay;
mod scratch;
mod stopwatch;
mod usage;

#[cfg(all(target_os = "linux", not(plain_unix)))]
mod linux;
#[cfg(all(target_os = "linux", not(plain_unix)))]
use linux as system;
#[cfg(not(all(target_os = "linux", not(plain_unix))))]
mod plain_unix;
#[cfg(not(all(target_os = "linux", not(plain_unix))))]
use plain_unix as system;

pub mod sandbox;

use crate::domain::games::Exit;
pub use batch::{Batch, run_batch};
pub use child::{Child, Closed};
pub use keeper::serve as keep;
pub use launcher::{IdleKeeper, Launch, Launcher, ProcessError, runtime};
pub use lines::MAX_LINE;
pub use log::Log;
pub use messages::SpawnRequest;
pub use stopwatch::Stopwatch;
pub use system::{WATCHES_MEMORY, cores_for, free_memory, pin_to};
pub use usage::Excess;
