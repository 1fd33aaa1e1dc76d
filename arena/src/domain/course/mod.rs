//! A coursework competition: from a download of submissions to marks.
//!
//! Every submission that works becomes an ordinary bot, named by its id, in an ordinary journal.
//! [`Class`] keeps what the journal does not know. Marks are derived from the two.

mod class;
mod copies;
mod marks;
mod pseudonyms;
pub mod schedule;
pub mod scheme;

pub use crate::storage::course::course_file::Course;
pub use crate::storage::course::roster::is_same_group;
pub use class::{Class, Person, Status, Student, Submission};
pub use copies::facts_of_likeness;
pub use marks::{Mark, Test};
pub use scheme::Scheme;
