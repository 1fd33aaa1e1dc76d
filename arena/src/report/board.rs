//! A board drawn in text.

use kalah::game::Position;

use crate::domain::text;

/// Draws a position with its viewer's row at the bottom and their store on the right.
pub fn draw(position: &Position, viewer: &str, opponent: &str) -> String {
    let pits = position.mine().len();
    let seeds = |count: &u16| if *count == 0 { "  · ".to_owned() } else { format!("{count:>3} ") };
    let rule = |joint: &str| vec!["────"; pits].join(joint);
    let numbers = |numbers: &mut dyn Iterator<Item = usize>| {
        numbers.map(|pit| format!("{pit:>3}  ")).collect::<String>()
    };
    let theirs: Vec<String> = position.theirs().iter().map(seeds).collect();
    let mine: Vec<String> = position.mine().iter().rev().map(seeds).collect();
    let lines = [
        format!("        {}       {}", numbers(&mut (1..=pits)), text::shorten(opponent, 30)),
        format!("  ┌────┬{}┬────┐", rule("┬")),
        format!("  │    │{}│    │", theirs.join("│")),
        format!("  │{:>3} ├{}┤{:>3} │", position.their_store(), rule("┼"), position.my_store()),
        format!("  │    │{}│    │", mine.join("│")),
        format!("  └────┴{}┴────┘", rule("┴")),
        format!("        {}       {}", numbers(&mut (1..=pits).rev()), text::shorten(viewer, 30)),
    ];
    lines.join("\n")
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
