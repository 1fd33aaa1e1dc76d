//! A board drawn in text.

use kalah::game::Position;

use crate::domain::text;

/// Draws a position with its viewer's row at the bottom and their store on the right.
pub fn draw(position: &Position, viewer: &str, opponent: &str) -> String {
    let pits = position.mine().len();
    let border = |joint: &str| vec!["────"; pits].join(joint);
    let theirs: Vec<String> = position.theirs().iter().map(|&seeds| pit(seeds)).collect();
    let mine: Vec<String> = position.mine().iter().rev().map(|&seeds| pit(seeds)).collect();
    let lines = [
        format!("        {}       {}", pit_numbers(1..=pits), text::shorten(opponent, 30)),
        format!("  ┌────┬{}┬────┐", border("┬")),
        format!("  │    │{}│    │", theirs.join("│")),
        format!("  │{:>3} ├{}┤{:>3} │", position.their_store(), border("┼"), position.my_store()),
        format!("  │    │{}│    │", mine.join("│")),
        format!("  └────┴{}┴────┘", border("┴")),
        format!("        {}       {}", pit_numbers((1..=pits).rev()), text::shorten(viewer, 30)),
    ];
    lines.join("\n")
}

fn pit(seeds: u16) -> String {
    if seeds == 0 { "  · ".to_owned() } else { format!("{seeds:>3} ") }
}

fn pit_numbers(numbers: impl Iterator<Item = usize>) -> String {
    numbers.map(|number| format!("{number:>3}  ")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_runs_towards_its_owners_store() {
        let position = Position::new(&[1, 0], &[3, 14], 5, 6).unwrap();
        let expected = "          1    2         them
  ┌────┬────┬────┬────┐
  │    │  3 │ 14 │    │
  │  6 ├────┼────┤  5 │
  │    │  · │  1 │    │
  └────┴────┴────┴────┘
          2    1         me";
        assert_eq!(draw(&position, "me", "them"), expected);
    }
}
