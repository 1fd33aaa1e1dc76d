//! Pits and rows as both protocols write them: counted from the end that is far from the store.

use kalah::game::{Pit, Position};

use crate::domain::referee::{Fault, Reason};

/// The legal pit that a bot means by `number`. The fault lists the legal pits in the bot's numbers.
pub(super) fn parse_pit(number: &str, position: &Position) -> Result<Pit, Fault> {
    let pits = position.mine().len() as u8;
    let their_number = |pit: Pit| pits + 1 - pit.number();
    if let Some(pit) = position.legal_pits().find(|&pit| number.parse() == Ok(their_number(pit))) {
        return Ok(pit);
    }
    let mut legal: Vec<u8> = position.legal_pits().map(their_number).collect();
    legal.reverse();
    let message = format!(
        "Illegal move. Counting from 1 at the far end, as its protocol does, the legal pits were \
         {legal:?}."
    );
    Err(Fault::new(Reason::IllegalMove, message))
}

pub(super) fn row_from_far_end(row: &[u16]) -> impl Iterator<Item = u16> {
    row.iter().rev().copied()
}

pub(super) fn comma_separated(numbers: &[u16]) -> String {
    let numbers: Vec<String> = numbers.iter().map(u16::to_string).collect();
    numbers.join(",")
}
