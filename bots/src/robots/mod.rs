//! The built-in robots.
//!
//! People are marked against them, so a robot's play follows from the game and its `rng_seed`
//! alone, never from the machine. Any change to that play raises [`Robot::version`].

mod evaluation;
mod perfect;
mod player;
mod robot;
mod rules_of_thumb;
mod search;
#[cfg(test)]
mod tests;

pub use perfect::Perfect;
pub use robot::Robot;
