//! Turns a user's bot into something that can play, and that stays the same while it does.

mod builder;
mod command;
mod finished_build;

pub use builder::{BuildError, Builder};
pub use command::run_build_command;
pub use finished_build::Build;
