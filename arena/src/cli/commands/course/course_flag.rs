//! `--course`, which every command on a course takes.

use std::path::Path;

use crate::app::course;
use crate::cli::flags::TournamentFlags;
use crate::domain::bad_input::BadInput;
use crate::domain::course::Course;

/// Reads the course file that is named, or else the usual one, and applies the flags.
pub(super) fn read_course(
    named: Option<&Path>,
    flags: TournamentFlags,
) -> Result<Course, BadInput> {
    let mut course = course::read_course(named, flags.run.out.as_deref())?;
    flags.apply(&mut course.settings);
    Ok(course)
}
