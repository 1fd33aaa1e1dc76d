//! Compares the names of people and groups, which each system spells in its own way.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::domain::text;

/// What people write in a cell that has no value.
const PLACEHOLDERS: [&str; 9] =
    ["n/a", "#n/a", "na", "nan", "none", "null", "no group", "unassigned", "tbd"];

/// Whether a cell says that there is no value, as `-` and `n/a` do.
pub fn is_placeholder(cell: &str) -> bool {
    let is_punctuation =
        |c: char| c.is_ascii_punctuation() || c.is_whitespace() || "–—".contains(c);
    cell.chars().all(is_punctuation) || PLACEHOLDERS.contains(&cell.to_lowercase().as_str())
}

/// Returns what is equal for two cells that name one group.
pub fn group_key(group: &str) -> String {
    text::normalized_name(group)
}

/// Returns a group's name as it is in a file name. Moodle makes `_` a space, and drops the
/// characters that file systems dislike.
pub fn group_key_in_file_name(group: &str) -> String {
    let spaced = group.replace("&amp;", "&").replace("amp;", "").replace('_', " ");
    let cleaned =
        spaced.replace(['&', '<', '>', '"', '`', '|', '\'', ':', '\\', '/', '*', '?'], "");
    group_key(&cleaned).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the words of a name in lower case, without accents or punctuation.
fn words(name: &str) -> Vec<String> {
    let plain: String = name.nfkd().filter(|&c| !is_combining_mark(c) && c != '\'').collect();
    let words = plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// Returns what is equal for `Doe, Jane` and `Jane Doe`.
pub fn sorted_words(name: &str) -> String {
    let mut words = words(name);
    words.sort();
    words.join(" ")
}

/// Whether two texts are one full name, even if one has its words run together, as `doejane`.
pub fn is_same_name(a: &str, b: &str) -> bool {
    let (a, b) = (words(a), words(b));
    let letters = |words: &[String]| {
        let mut letters: Vec<char> = words.concat().chars().collect();
        letters.sort_unstable();
        letters
    };
    let holds =
        |whole: &[String], parts: &[String]| parts.iter().all(|it| whole.concat().contains(it));
    !a.is_empty() && letters(&a) == letters(&b) && (holds(&a, &b) || holds(&b, &a))
}

/// Whether both names are known, and cannot be one person's: they do not even share a word.
pub fn are_different_names(a: &str, b: &str) -> bool {
    let (words_a, words_b) = (words(a), words(b));
    if words_a.is_empty() || words_b.is_empty() || is_same_name(a, b) {
        return false;
    }
    let run_together = words_a.concat();
    let is_shared = |word: &String| match word.chars().count() {
        0 | 1 => false,
        2 => words_a.contains(word),
        _ => {
            words_a.contains(word) || run_together.starts_with(word) || run_together.ends_with(word)
        }
    };
    !words_b.iter().any(is_shared)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dash_is_no_group_but_a_number_or_a_symbol_is() {
        for cell in ["", "-", "—", "?", "N/A", "None"] {
            assert!(is_placeholder(cell), "{cell}");
        }
        for cell in ["0", "A", "🦀"] {
            assert!(!is_placeholder(cell), "{cell}");
        }
    }

    #[test]
    fn a_group_is_found_as_moodle_writes_it() {
        for (group, in_file) in [("Team_1: Red", "Team 1 Red"), ("R&D", "Ramp;D"), ("a/b", "ab")] {
            assert_eq!(group_key_in_file_name(group), group_key_in_file_name(in_file));
        }
        assert_ne!(group_key_in_file_name("Team 1.1"), group_key_in_file_name("Team 11"));
    }

    #[test]
    fn names_agree_across_spellings_and_not_across_people() {
        assert!(is_same_name("doejane", "Jane Doe"));
        assert!(is_same_name("Zoe van Dijk", "van_Dijk, Zoë"));
        assert!(!are_different_names("Robert Quux", "Bob Quux"));
        assert!(!are_different_names("Red", ""));
        assert!(are_different_names("Red", "Ed E"));
        assert!(are_different_names("redteam", "A, Ann"));
    }
}
