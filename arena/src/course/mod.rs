//! A coursework competition: from a download of submissions to marks.
//!
//! Every submission that works becomes an ordinary bot, named by its id, in an ordinary journal.
//! [`Class`] keeps what the journal does not know. Marks are derived from the two.

mod alike;
mod class;
mod conventions;
mod file;
pub mod import;
mod intake;
mod marks;
mod prepare;
mod pseudonyms;
mod roster;
pub mod schedule;
mod scheme;
mod sheet;

pub use alike::facts_of_likeness;
pub use class::{Class, Person, Status, Student, Submission};
pub use file::Course;
pub use intake::Intake;
pub use marks::{Mark, Test};
pub use prepare::Workshop;
pub use roster::{Roster, is_same_group};
pub use scheme::Scheme;
pub use sheet::GradeSheet;
