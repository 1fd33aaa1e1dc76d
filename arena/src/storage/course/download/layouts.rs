//! Tells from its names who sent each file of a download.
//!
//! The layouts of Moodle, Canvas and Gradescope are written from descriptions of them, and have
//! not been tried on real exports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use super::archive::{Archive, Kind, is_archive};
use super::{Parcel, Person};
use crate::domain::bad_input::{BadInput, Location};
use crate::domain::text;
use crate::storage::course::conventions::is_code;
use crate::storage::input::TextFile;

const GRADESCOPE: &str = "submission_metadata.yml";
const MOODLE: &str = "_assignsubmission_";

/// Whose an item is, and its path within their submission.
struct Claim {
    /// Items with the same key are one submission.
    key: String,
    parcel: Parcel,
    path: String,
    /// Of two items with one path, the higher wins.
    version: u64,
}

/// The submissions in order of id, and the names of the files that are nobody's.
pub(super) fn divide(
    archive: &mut Archive,
    source: &Path,
) -> Result<(Vec<Parcel>, Vec<String>), BadInput> {
    let wrapper = wrapper(archive, source);
    let paths: Vec<String> = archive
        .items
        .iter()
        .map(|item| item.path.get(wrapper..).unwrap_or("").to_owned())
        .collect();
    let metadata = paths
        .iter()
        .position(|path| path == GRADESCOPE)
        .map(|item| read_metadata(archive, item, source))
        .transpose()?;
    let tops: BTreeSet<&str> =
        paths.iter().map(|path| split(path).0).filter(|top| !top.is_empty()).collect();
    let is_moodle = tops.iter().any(|top| moodle(top).is_some());
    let is_canvas = 2 * paths.iter().filter(|path| canvas(path).is_some()).count() > tops.len();

    let (mut claims, mut strays) = (Vec::new(), BTreeSet::new());
    for (item, path) in
        paths.iter().enumerate().filter(|(_, path)| !path.is_empty() && *path != GRADESCOPE)
    {
        let claim = match &metadata {
            Some(metadata) => gradescope(path, metadata),
            None if is_moodle => moodle(path),
            None if is_canvas => canvas(path),
            None => plain(path, archive.items[item].kind),
        };
        match claim.filter(|claim| !claim.key.is_empty()) {
            Some(claim) => claims.push((item, claim)),
            None => drop(strays.insert(text::excerpt(
                if path.starts_with(['/', '.']) { path } else { split(path).0 },
                100,
            ))),
        }
    }
    claims.sort_by_key(|(_, claim)| claim.version);
    let mut parcels = BTreeMap::<String, Parcel>::new();
    for (item, Claim { key, parcel, path, .. }) in claims {
        let (late, folder) = (parcel.submission.late, parcel.submission.moodle_folder.clone());
        let parcel = parcels.entry(key).or_insert(parcel);
        parcel.submission.late |= late;
        parcel.submission.moodle_folder = parcel.submission.moodle_folder.take().or(folder);
        parcel.items.push((item, path));
    }
    Ok((parcels.into_values().collect(), strays.into_iter().collect()))
}

fn split(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

/// The length of the folders around all the submissions, as when a folder was zipped.
fn wrapper(archive: &Archive, source: &Path) -> usize {
    let mut length = 0;
    loop {
        let inner = archive.items.iter().filter_map(|item| {
            Some((item.path.get(length..).filter(|path| !path.is_empty())?, item.kind))
        });
        let Some(top) = inner.clone().next().map(|(path, _)| split(path).0) else { return length };
        if inner.clone().any(|(path, _)| split(path).0 != top) || moodle(top).is_some() {
            return length;
        }
        let children = inner
            .map(|(path, kind)| (split(split(path).1), kind))
            .filter(|((name, _), _)| !name.is_empty());
        let children: BTreeMap<&str, bool> = children
            .map(|((name, rest), kind)| {
                (name, kind == Kind::Folder || !rest.is_empty() || is_archive(name))
            })
            .collect();
        let is_named_so = source.is_file() && source.file_stem().is_some_and(|stem| stem == top)
            || top.to_lowercase().contains("submissions");
        let is_from_a_system = children
            .keys()
            .any(|&name| name == GRADESCOPE || moodle(name).is_some() || canvas(name).is_some());
        let is_one_bot = children.keys().any(|&name| is_code(name) || name == "src");
        let holds_many =
            !is_one_bot && children.values().filter(|&&is_parcel| is_parcel).count() > 1;
        if children.is_empty()
            || children.contains_key("bot.toml")
            || !(is_named_so || is_from_a_system || holds_many)
        {
            return length;
        }
        length += top.len() + 1;
    }
}

fn claim(id: &str, name: &str, path: &str) -> Claim {
    let person = Person { id: text::excerpt(id, 80), name: text::excerpt(name, 200) };
    Claim { key: person.id.clone(), parcel: vec![person].into(), path: path.to_owned(), version: 0 }
}

/// A folder, an archive or a program for each student, named by their id.
fn plain(path: &str, kind: Kind) -> Option<Claim> {
    let (top, rest) = split(path);
    if top.starts_with('.') {
        return None;
    }
    if !rest.is_empty() || kind == Kind::Folder {
        return Some(claim(top, "", rest));
    }
    let (stem, extension) = top.rsplit_once('.').unwrap_or((top, ""));
    let is_for_staff = ["csv", "xlsx", "ods", "toml", "md", "txt", "html"]
        .contains(&extension.to_lowercase().as_str());
    (!is_for_staff).then(|| claim(stem.strip_suffix(".tar").unwrap_or(stem), "", top))
}

/// `<name>_<number>_assignsubmission_file`, and then a folder's files or one file's name.
fn moodle(path: &str) -> Option<Claim> {
    let (owner, rest) = path.split_once(MOODLE).filter(|(owner, _)| !owner.contains('/'))?;
    let (name, number) =
        owner.rsplit_once('_').filter(|(_, number)| number.parse::<u64>().is_ok())?;
    // Other plugins hold text that was typed into the page.
    let file = rest.strip_prefix("file").map(|file| file.strip_prefix('_').unwrap_or(file));
    let mut claim =
        claim(number, name, file.map_or("", |file| file.strip_prefix('/').unwrap_or(file)));
    claim.parcel.submission.moodle_folder = Some(format!("{owner}{MOODLE}file_"));
    Some(claim)
}

/// `<name>[_LATE]_<user id>_<file id>_<file>`, or with `anon_<id>` for the name and the user id.
fn canvas(path: &str) -> Option<Claim> {
    let parts: Vec<&str> = path.split('_').collect();
    let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
    let is_number = |part: &str| part.parse::<u64>().is_ok();
    let is_user =
        |at: &usize| (is_number(parts[*at]) || parts[at - 1] == "anon") && is_number(parts[at + 1]);
    let user =
        (1..parts.len().saturating_sub(2).min(4)).find(is_user).filter(|_| !path.contains('/'))?;
    let name: Vec<&str> = parts[..user].iter().copied().filter(|part| !is_late(part)).collect();
    let mut claim =
        claim(parts[user], &name.join("_"), &as_first_sent(&parts[user + 2..].join("_")));
    claim.parcel.submission.late = parts[..user].iter().any(is_late);
    claim.version = parts[user + 1].parse().ok()?;
    Some(claim)
}

/// Canvas renames a file that is sent again: `Bot-1.java`, `bot-2.tar.gz` or `bot.tar-2.gz`.
fn as_first_sent(name: &str) -> String {
    let plain = |part: &'_ str| match part.rsplit_once('-') {
        Some((before, number))
            if !before.is_empty() && number.len() < 3 && number.parse::<u8>().is_ok() =>
        {
            before.to_owned()
        }
        _ => part.to_owned(),
    };
    name.split('.').map(plain).collect::<Vec<_>>().join(".")
}

/// Folders `submission_<id>`, whose authors are in the metadata.
fn gradescope(path: &str, metadata: &Yaml) -> Option<Claim> {
    let (top, rest) = split(path);
    let number = top.strip_prefix("submission_")?;
    let written = |value: &Yaml| {
        value
            .as_str()
            .map(str::to_owned)
            .or(value.as_i64().map(|number| number.to_string()))
            .filter(|text| !text.trim().is_empty())
    };
    let author = |author: &Yaml| {
        let id = written(&author[":sid"]).or(written(&author[":email"]))?;
        Some(Person {
            id: text::excerpt(&id, 80),
            name: text::excerpt(&written(&author[":name"]).unwrap_or_default(), 200),
        })
    };
    let authors: Vec<Person> =
        metadata[top][":submitters"].as_vec().into_iter().flatten().filter_map(author).collect();
    let anonymous = claim(top, "", rest);
    Some(if authors.is_empty() {
        anonymous
    } else {
        Claim {
            key: authors[0].id.clone(),
            parcel: authors.into(),
            version: number.parse().unwrap_or(0),
            ..anonymous
        }
    })
}

fn read_metadata(archive: &mut Archive, item: usize, source: &Path) -> Result<Yaml, BadInput> {
    let path = source.join(GRADESCOPE);
    let bytes = archive
        .read(item, 200_000_000)
        .map_err(|error| BadInput::in_file(&path, format!("cannot be read: {error}")))?;
    let documents = YamlLoader::load_from_str(&TextFile::decode(&path, &bytes)?.text);
    let mut documents = documents
        .map_err(|error| Location::line(&path, error.marker().line()).refuse(error.info()))?;
    Ok(documents.pop().unwrap_or(Yaml::Null))
}
