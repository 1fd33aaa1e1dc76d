//! A coursework competition: from a download of submissions to marks.

mod autograde;
mod estimate;
mod init;
mod intake;
mod job;
mod marking;
mod prepare;
mod run;

pub use autograde::{AutogradeRequest, autograde};
pub use init::{COURSE_FILE, init};
pub use marking::{Marking, write_marks};
pub use run::{RunOutcome, RunRequest, run};
