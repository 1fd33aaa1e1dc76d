//! `--course`, which every command on a course takes.

use std::path::Path;

use crate::app::course::COURSE_FILE;
use crate::cli::flags::TournamentFlags;
use crate::cli::terminal::tell;
use crate::domain::bad_input::BadInput;
use crate::domain::course::Course;

/// Reads the course file that is named, or else the one in this folder, and applies the flags.
pub(super) fn read_course(
    named: Option<&Path>,
    flags: TournamentFlags,
) -> Result<Course, BadInput> {
    let mut path = named;
    if path.is_none() && Path::new(COURSE_FILE).is_file() {
        tell(format!("Using {COURSE_FILE}."));
        path = Some(Path::new(COURSE_FILE));
    }
    let mut course = Course::read(path)?;
    flags.apply(&mut course.settings);
    // The protocol is the students', and not the baselines'.
    course.protocol = course.settings.bot_options.protocol.take().or(course.protocol);
    Ok(course)
}
