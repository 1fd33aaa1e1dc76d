//! Tries a bot in every situation that a tournament can bring, and then against the robots.

mod run;
mod trial;
mod trials;

pub use run::{Verdict, check};
