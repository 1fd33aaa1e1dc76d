//! `feedback.zip`: every page, under the name at which its learning system looks for it.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io;
use std::path::Path;

use zip::write::SimpleFileOptions;

use super::feedback::FeedbackFile;
use crate::domain::course::Student;
use crate::report::folder::remove_if_present;
use crate::storage::files::{self, FileError};

/// The folder for pages that the learning system is not to pick up.
const BY_HAND: &str = "send-by-hand";

/// Writes the zip. If some pages have a place in a learning system, returns the ids of the
/// students whose page has none.
pub(super) fn write(
    pages: &[FeedbackFile<'_>],
    students: &[Student],
    path: &Path,
) -> Result<Vec<String>, FileError> {
    if pages.is_empty() {
        return remove_if_present(path).map(|()| Vec::new());
    }
    // Partners without a page count too, since they can read what is in their team's folder.
    let mut readers = HashMap::<&str, usize>::new();
    for place in students.iter().filter_map(|student| student.feedback_path.as_deref()) {
        *readers.entry(place).or_default() += 1;
    }
    let mut entries = BTreeMap::new();
    let mut by_hand = Vec::new();
    for page in pages {
        let own_name = page.path.file_name().unwrap_or_default().to_string_lossy();
        let name = match page.student.feedback_path.as_deref() {
            None if readers.is_empty() => own_name.into_owned(),
            Some(place) if !is_private_from_partners(page.student, readers[place]) => {
                match readers[place] {
                    1 => place.to_owned(),
                    _ => format!("{}-{own_name}", place.trim_end_matches(".html")),
                }
            }
            _ => {
                by_hand.push(page.student.id.clone());
                format!("{BY_HAND}/{own_name}")
            }
        };
        entries.insert(name, &page.path);
    }
    files::replace_with(path, |file| {
        let mut zip = zip::ZipWriter::new(file);
        for (name, page) in entries {
            zip.start_file(name, SimpleFileOptions::default())?;
            io::copy(&mut File::open(page)?, &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    })?;
    Ok(by_hand)
}

/// Whether a page has an override, and a learning system might show it to the student's partners.
fn is_private_from_partners(student: &Student, readers: usize) -> bool {
    student.decisions.r#override.is_some() && (readers > 1 || !student.group.is_empty())
}
