//! Reads the metadata of a Gradescope export.

use std::collections::BTreeMap;
use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use super::archive::Archive;
use crate::domain::bad_input::{BadInput, Location};
use crate::domain::course::layouts::{GradescopeSubmission, METADATA_FILE};
use crate::domain::course::{Author, IdKind, Timestamp};
use crate::storage::input::TextFile;

const MAX_BYTES: u64 = 200_000_000;

/// Returns what the item with this index says of each folder. It can hold several YAML documents.
pub(super) fn read(
    archive: &mut Archive,
    index: usize,
    download: &Path,
) -> Result<BTreeMap<String, GradescopeSubmission>, BadInput> {
    let path = download.join(METADATA_FILE);
    let bytes = archive.read(index, MAX_BYTES);
    let bytes =
        bytes.map_err(|error| BadInput::in_file(&path, format!("cannot be read: {error}")))?;
    let documents = YamlLoader::load_from_str(&TextFile::decode(&path, &bytes)?.text)
        .map_err(|error| Location::line(&path, error.marker().line()).refuse(error.info()))?;
    let mut submissions = BTreeMap::new();
    for (folder, metadata) in documents.iter().filter_map(Yaml::as_hash).flatten() {
        let submitters = metadata[":submitters"].as_vec().into_iter().flatten();
        let submission = GradescopeSubmission {
            authors: submitters.map(author).filter(|author| !author.ids.is_empty()).collect(),
            submitted: Timestamp::parse(&as_text(&metadata[":created_at"])),
        };
        submissions.insert(as_text(folder), submission);
    }
    Ok(submissions)
}

fn author(submitter: &Yaml) -> Author {
    Author::new(IdKind::StudentNumber, &as_text(&submitter[":sid"]), &as_text(&submitter[":name"]))
        .with_id(IdKind::Email, &as_text(&submitter[":email"]))
}

fn as_text(value: &Yaml) -> String {
    match value {
        Yaml::String(text) | Yaml::Real(text) => text.clone(),
        Yaml::Integer(number) => number.to_string(),
        _ => String::new(),
    }
}
