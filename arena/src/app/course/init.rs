//! Writes a course file, and a handout that matches it.

use std::path::{Path, PathBuf};

use super::job;
use crate::app::context::Context;
use crate::app::error::Error;
use crate::domain::course::Course;
use crate::report;
use crate::storage::files;

pub const COURSE_FILE: &str = "course.toml";

pub struct Written {
    pub course_file: PathBuf,
    /// Whether there was no course file before.
    pub is_new: bool,
    pub handout: PathBuf,
}

/// A course file that is already in `folder` is kept.
pub fn init(folder: &Path, context: &Context) -> Result<Written, Error> {
    let course_file = folder.join(COURSE_FILE);
    let is_new = !course_file.exists();
    if is_new {
        files::replace(&course_file, Course::EXAMPLE)?;
    }
    let mut course = Course::read(Some(&course_file))?;
    course.settings.sandbox = None;
    let baselines = job::baselines(&mut course, &[], context)?;
    let handout = folder.join("handout");
    for (name, content) in report::course::handout(&course, &baselines.tournament) {
        files::replace(&handout.join(name), content)?;
    }
    Ok(Written { course_file, is_new, handout })
}
