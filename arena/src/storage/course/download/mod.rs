//! Reads a download of submissions. The originals are only ever read.

mod archive;
mod layouts;
mod unpack;

use std::path::Path;

pub use unpack::Files;

use crate::domain::bad_input::BadInput;
use crate::domain::course::{Person, Submission};
use crate::storage::bots::MANIFEST;
use archive::Archive;

/// A folder or a zip, divided among those who sent its files.
pub struct Download {
    archive: Archive,
    pub parcels: Vec<Parcel>,
    /// The names of the files that are nobody's.
    pub strays: Vec<String>,
}

/// One submission's part of a download.
#[derive(Default)]
pub struct Parcel {
    /// Who sent it. The rest is still to be found out.
    pub submission: Submission,
    /// Each item's place in the download, and its path within the submission.
    items: Vec<(usize, String)>,
}

impl Download {
    pub fn open(path: &Path) -> Result<Self, BadInput> {
        let mut archive = Archive::open(path).map_err(|cause| BadInput::in_file(path, cause))?;
        if archive.items.iter().any(|item| item.path == MANIFEST) {
            let cause = format!(
                "has a {MANIFEST}, so it is one bot. Name the folder that holds an entry for each student."
            );
            return Err(BadInput::in_file(path, cause));
        }
        let (parcels, strays) = layouts::divide(&mut archive, path)?;
        if parcels.is_empty() {
            return Err(BadInput::in_file(
                path,
                "holds no submission. It should have one folder, archive or file for each student.",
            ));
        }
        Ok(Self { archive, parcels, strays })
    }

    /// A folder or a zip that is all one student's.
    pub fn of_one(path: &Path, id: &str) -> Result<Self, BadInput> {
        let archive = Archive::open(path).map_err(|cause| BadInput::in_file(path, cause))?;
        let items = archive.items.iter().map(|item| item.path.clone()).enumerate().collect();
        let parcel = Parcel {
            items,
            ..Parcel::from(vec![Person { id: id.to_owned(), name: String::new() }])
        };
        Ok(Self { archive, parcels: vec![parcel], strays: Vec::new() })
    }

    /// The files of a parcel with all archives opened, or why they are refused.
    pub fn unpack(&mut self, parcel: usize) -> Result<Files, String> {
        unpack::unpack(&mut self.archive, &self.parcels[parcel].items)
    }
}

impl From<Vec<Person>> for Parcel {
    fn from(authors: Vec<Person>) -> Self {
        Self {
            submission: Submission { id: authors[0].id.clone(), authors, ..Submission::default() },
            items: Vec::new(),
        }
    }
}
