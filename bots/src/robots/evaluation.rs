//! Estimates of a position's worth for the player to move, in eighths of a seed.

use crate::game::Position;

/// The worth of one seed in the store.
pub(super) const SEED: i32 = 8;

/// The stores alone.
pub(super) fn stores(position: &Position) -> i32 {
    SEED * position.margin()
}

/// The stores, the seeds at home, and the captures that each side threatens. The mover's threat
/// counts for more, because the opponent's can still be answered.
pub(super) fn informed(position: &Position) -> i32 {
    let (mine, theirs) = (position.mine(), position.theirs());
    let at_home = |row: &[u16]| i32::from(row.iter().sum::<u16>());
    stores(position) + 2 * (at_home(mine) - at_home(theirs)) + 5 * threat(mine, theirs)
        - 2 * threat(theirs, mine)
}

/// The most seeds of `other` that a sowing from `row` would capture, within one lap.
fn threat(row: &[u16], other: &[u16]) -> i32 {
    let (pits, lap) = (row.len(), 2 * row.len() + 1);
    let capture = |(index, &seeds): (usize, &u16)| match usize::from(seeds) {
        0 => 0,
        seeds if seeds <= index && row[index - seeds] == 0 => other[pits - 1 - (index - seeds)],
        seeds if seeds > index + 1 + pits && seeds <= lap => {
            let landing = index + lap - seeds;
            if landing == index || row[landing] == 0 { other[pits - 1 - landing] + 1 } else { 0 }
        }
        _ => 0,
    };
    row.iter().enumerate().map(capture).max().unwrap_or(0).into()
}
