//! The bot's side of a Kalah tournament: the [`game`] and the arena's [`protocol`].
//!
//! A whole bot, which takes the pit that banks the most seeds:
//!
//! ```no_run
//! use kalah::protocol::{Start, YourMove, serve};
//!
//! fn main() -> std::io::Result<()> {
//!     serve(|start: &Start, request: &YourMove| {
//!         let sowings = request.position.sowings(start.setup.rules);
//!         let best = sowings.max_by_key(|sowing| sowing.position.my_store());
//!         best.expect("a request always has a legal pit").pit.into()
//!     })
//! }
//! ```
//!
//! Depend on `kalah-arena` with `default-features = false` to leave the referee out of the build.

pub mod game;
pub mod protocol;

// A door for the `arena` binary alone. It changes without notice.
#[doc(hidden)]
pub mod robots;
#[doc(hidden)]
pub mod solver;
