//! `arena course init`

use std::path::PathBuf;

use clap::Args;

use crate::cli::output;
use crate::domain::course::Course;
use crate::report;
use crate::storage::files;

/// Write a commented course file, and a handout for the students
///
/// A course file that is already there is kept, and the handout is made to match it.
#[derive(Args)]
#[command(after_help = "Example:\n  arena course init kalah-course")]
pub struct Init {
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Init {
    pub fn run(self) -> anyhow::Result<()> {
        let (path, handout) =
            (self.folder.join(super::job::COURSE_FILE), self.folder.join("handout"));
        let is_new = !path.exists();
        if is_new {
            files::replace(&path, Course::EXAMPLE)?;
        }
        let mut course = Course::read(Some(&path))?;
        course.settings.sandbox = None;
        let field = super::job::baselines(&mut course, &[])?;
        for (name, content) in report::course::handout(&course, &field) {
            files::replace(&handout.join(name), content)?;
        }
        let (verb, path, handout) =
            (if is_new { "Wrote" } else { "Kept" }, path.display(), handout.display());
        output::print(format!(
            "{verb} {path}, and wrote the students' {handout} to match. Run this again after any change.\nTo mark: arena course run SUBMISSIONS --course {path} --out marking\n"
        ))
    }
}
