//! `<name>_<number>_assignsubmission_file`, and then a folder's files or one file's name.
//!
//! For a team the name is the group's and the number is the group's id, which can equal some
//! participant's. The default group has no number.

use super::claim::Claim;
use crate::domain::course::ids::{IdKind, is_number};
use crate::domain::course::sender::{Author, Layout, Sender};
use crate::domain::text;

const MARKER: &str = "_assignsubmission_";

/// The word that stands for a name under blind marking, and before the number in a worksheet.
pub const PARTICIPANT_WORDS: [&str; 6] =
    ["Participant", "Teilnehmer/in", "Teilnehmerin", "Participante", "Partecipante", "Deelnemer"];

pub(super) fn read(path: &str) -> Option<Claim> {
    let (owner, rest) = path.split_once(MARKER).filter(|(owner, _)| !owner.contains('/'))?;
    let sender = match owner.rsplit_once('_').filter(|(_, number)| is_number(number)) {
        Some((name, number)) => {
            let mut author = Author::new(IdKind::MoodleParticipant, number, name);
            author.feedback_path = Some(moodle_feedback_path(name, number));
            let group = Some(author.name.clone());
            Sender { group, ..Sender::person(Layout::Moodle, owner, author) }
        }
        None => {
            let entry = text::excerpt(owner, 200);
            Sender {
                layout: Layout::Moodle,
                group: Some(entry.clone()),
                entry,
                ..Sender::default()
            }
        }
    };
    // Plugins other than `file` hold text that was typed into the page.
    let file = rest.strip_prefix("file").unwrap_or("");
    let file = file.strip_prefix('_').unwrap_or(file);
    Some(Claim::new(sender, file.strip_prefix('/').unwrap_or(file)))
}

/// Returns where Moodle looks for feedback. It reads the number after the first `_`.
pub fn moodle_feedback_path(name: &str, number: &str) -> String {
    let name = text::excerpt(&name.replace(['_', '/', '\\'], " "), 100);
    format!("{name}_{number}{MARKER}file_/feedback.html")
}
