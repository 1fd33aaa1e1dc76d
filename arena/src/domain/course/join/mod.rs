//! Who gets whose work: the downloads, the roster, the sheet and the staff's decisions, joined once.
//!
//! `matching` finds the people whom one sender's name stands for. `batches` picks each person's
//! entry of a download. `assignment` shares work among partners, and replaces earlier work.
//! `outcome` turns all that into students, and `doubts` holds back the zeros that may be wrong.
//! `released` keeps who had which work at the release. What is ambiguous is refused.

mod assignment;
mod batches;
mod doubts;
mod matching;
mod outcome;
mod released;
#[cfg(test)]
mod test_properties;
#[cfg(test)]
mod tests;

pub use assignment::Batch;
pub use outcome::{JoinInput, Joined, join};
