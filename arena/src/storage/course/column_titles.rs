//! The titles by which the columns of rosters and sheets are known.

use crate::domain::course::IdKind;

/// The columns that hold ids. The first that a row has filled names the student.
pub const IDS: [(&str, IdKind); 32] = [
    ("id", IdKind::Unspecified),
    ("student id", IdKind::StudentNumber),
    ("sid", IdKind::StudentNumber),
    ("id number", IdKind::StudentNumber),
    ("student number", IdKind::StudentNumber),
    ("identifier", IdKind::Unspecified),
    ("sis user id", IdKind::StudentNumber),
    ("sis login id", IdKind::Login),
    ("org defined id", IdKind::StudentNumber),
    ("username", IdKind::Login),
    ("email", IdKind::Email),
    ("participant", IdKind::MoodleParticipant),
    ("canvas user id", IdKind::CanvasUser),
    ("roster identifier", IdKind::Unspecified),
    ("user id", IdKind::Unspecified),
    ("matriculation number", IdKind::StudentNumber),
    ("matrikelnummer", IdKind::StudentNumber),
    ("id-nummer", IdKind::StudentNumber),
    ("numéro d'identification", IdKind::StudentNumber),
    ("login", IdKind::Login),
    ("login id", IdKind::Login),
    ("benutzername", IdKind::Login),
    ("anmeldename", IdKind::Login),
    ("nom d'utilisateur", IdKind::Login),
    ("email address", IdKind::Email),
    ("e-mail-adresse", IdKind::Email),
    ("adresse de courriel", IdKind::Email),
    ("github username", IdKind::GithubUser),
    ("student repository name", IdKind::Repository),
    ("usr id", IdKind::IliasUser),
    ("ilias id", IdKind::IliasUser),
    ("brightspace id", IdKind::BrightspaceUser),
];

/// Columns that, beside `ID`, only Canvas's gradebook has.
pub const CANVAS_GRADEBOOK: [&str; 4] =
    ["sis user id", "sis login id", "integration id", "section"];

pub const FULL_NAME: [&str; 5] =
    ["name", "full name", "student", "vollständiger name", "nom complet"];
pub const FIRST_NAME: [&str; 3] = ["first name", "vorname", "prénom"];
pub const LAST_NAME: [&str; 4] = ["last name", "surname", "nachname", "nom"];
pub const STATUS: [&str; 4] = ["status", "statut", "estado", "stato"];

pub const GROUP: [&str; 20] = [
    "group",
    "team",
    "group name",
    "gruppe",
    "groupe",
    "grupo",
    "gruppo",
    "groep",
    "grupa",
    "grupp",
    "grup",
    "ryhmä",
    "skupina",
    "csoport",
    "группа",
    "група",
    "グループ",
    "小组",
    "群組",
    "그룹",
];

pub const SUBMITTED: [&str; 5] = [
    "submitted",
    "submission timestamp",
    "last modified (submission)",
    "zuletzt geändert (abgabe)",
    "dernière modification (travail remis)",
];

/// The column for the mark. In English `note` is no such column, but in French it is.
pub const GRADE: [&str; 15] = [
    "grade",
    "mark",
    "bewertung",
    "note",
    "calificación",
    "valutazione",
    "cijfer",
    "nota",
    "ocena",
    "arvosana",
    "betyg",
    "karakter",
    "оценка",
    "成绩",
    "評点",
];

/// Whether a title is one of these, going by letters and digits alone.
pub fn is_any_of(title: &str, known: &[&str]) -> bool {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let title = letters(title);
    known.iter().any(|known| letters(known) == title)
}
