//! Writes a course file, and a handout that matches it.

use std::path::{Path, PathBuf};

use super::baselines;
use crate::app::context::Context;
use crate::app::error::Error;
use crate::report;
use crate::storage::course::course_file;
use crate::storage::files;

pub struct Written {
    pub course_file: PathBuf,
    /// Whether there was no course file before.
    pub is_new: bool,
    pub handout: PathBuf,
}

/// A course file that is already in `folder` is kept.
pub fn init(folder: &Path, context: &Context) -> Result<Written, Error> {
    let path = folder.join(course_file::FILE_NAME);
    let is_new = !path.exists();
    if is_new {
        files::replace(&path, course_file::EXAMPLE)?;
    }
    let mut course = course_file::read(Some(&path))?;
    course.apply_defaults()?;
    // The handout can be written on a machine that has no sandbox.
    course.settings.sandbox = None;
    let baselines = baselines::prepare(&course, course.plan().most_pairs(), None, &[], context)?;
    let handout = folder.join("handout");
    for (name, content) in report::course::handout(&course, &baselines.tournament) {
        files::replace(&handout.join(name), content)?;
    }
    Ok(Written { course_file: path, is_new, handout })
}
