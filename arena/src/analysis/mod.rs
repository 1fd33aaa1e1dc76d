//! The solver's verdicts on recorded games.
//!
//! A value here is a final margin under perfect play, so a move "loses" the amount by which it
//! lowers that margin for its player. Only the solving is stored; all else is derived from it.

mod accuracy;
mod grades;
mod mistakes;
mod solve;
mod store;

pub use accuracy::{Accuracy, BotAccuracy};
pub use grades::{Grade, Phase, Verdict, turning_point};
pub use mistakes::Mistake;
pub use solve::{hardest, movers_sign, solve_games};
pub use store::{Analysis, Solved};
