//! A recorded game, move by move, as the viewers show it.
//!
//! Every board in it comes from the referee's own rules, so a viewer has none to get wrong. The
//! sides stay put: south is the side that opened, and a swap exchanges who plays which.

use kalah::game::{Game, Move, Next, Position, Seat, Sowing};
use serde::Serialize;

use super::figures;
use crate::domain::analysis::{Analysis, turning_point};
use crate::domain::games::{Forfeit, Games, Played};
use crate::domain::referee::{Fault, Note, south};
use crate::domain::text;
use crate::storage::StorageError;

#[derive(Serialize)]
pub struct Replay {
    /// The start position, and then one for each move.
    pub steps: Vec<Step>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forfeits: Vec<Forfeit>,
}

#[derive(Serialize)]
pub struct Step {
    /// The board after the move, as south sees it.
    #[serde(rename = "b", serialize_with = "as_ring")]
    pub board: Position,
    #[serde(skip)]
    sowing: Option<Sowing>,
    /// The seat that moved, as 0 or 1.
    #[serde(rename = "s")]
    seat: u8,
    /// The pit that was sown, or 0.
    #[serde(rename = "p")]
    pit: u8,
    #[serde(rename = "c", skip_serializing_if = "is_default")]
    captured: u16,
    #[serde(rename = "f", skip_serializing_if = "is_default")]
    free_turn: bool,
    /// Whether the sides have been swapped, by this move or an earlier one.
    #[serde(rename = "w", skip_serializing_if = "is_default")]
    swapped: bool,
    #[serde(skip)]
    pub south: Seat,
    /// The move's time and the bot's notes, unless it is part of the opening.
    #[serde(rename = "t", skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// The first seat's exact value after the move, and what the move cost if it lost seeds.
    #[serde(rename = "v", skip_serializing_if = "Option::is_none")]
    value: Option<i32>,
    #[serde(rename = "g", skip_serializing_if = "Option::is_none")]
    pub grade: Option<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The holes in the order of sowing: south's row from its far end, its store, then north's.
fn as_ring<S: serde::Serializer>(board: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    let sides = [(board.mine(), board.my_store()), (board.theirs(), board.their_store())];
    serializer.collect_seq(
        sides.into_iter().flat_map(|(row, store)| row.iter().rev().copied().chain([store])),
    )
}

impl Replay {
    pub fn of(results: &Games, analysis: &Analysis, played: &Played) -> Result<Self, StorageError> {
        let record = results.record(played)?;
        let mut game = Game::new(results.tournament().setup);
        let mut steps = vec![Step::showing(&game)];
        for (at, &choice) in played.moves.iter().enumerate() {
            let seat = game.mover().expect("the game was checked when it was loaded");
            let sowing = game.play(choice).expect("the game was checked when it was loaded");
            let wall_us =
                at.checked_sub(record.opening.len()).and_then(|timed| record.wall_us.get(timed));
            steps.push(Step {
                sowing,
                seat: seat as u8,
                pit: if let Move::Sow(pit) = choice { pit.number() } else { 0 },
                captured: sowing.map_or(0, |sowing| sowing.captured),
                free_turn: sowing.is_some_and(|sowing| sowing.next == Next::Again),
                remark: wall_us.map(|&wall_us| {
                    remark(wall_us, record.notes.iter().find(|note| note.at == at))
                }),
                ..Step::showing(&game)
            });
        }
        if let Some(solved) = analysis.of(played) {
            steps
                .iter_mut()
                .enumerate()
                .for_each(|(moves, step)| step.value = solved.value_after(moves));
            let grades = solved.grades(game.setup(), record.opening.len());
            let turn = turning_point(&grades).map(|(grade, _)| grade.at);
            for grade in grades {
                let turned = if turn == Some(grade.at) { " The game turned here." } else { "" };
                let loss = grade.verdict.filter(|verdict| verdict.seeds_lost() > 0);
                steps[grade.at + 1].grade = loss.map(|verdict| format!("{verdict}{turned}"));
            }
        }
        Ok(Self { steps, forfeits: record.forfeits })
    }

    /// Leaves out all that the bot in `seat` printed, which is its author's alone.
    pub fn hide(&mut self, seat: Seat) {
        for step in self.steps.iter_mut().filter(|step| step.mover() == seat) {
            step.remark = step.remark.take().map(|_| "·".to_owned());
        }
        for forfeit in self.forfeits.iter_mut().filter(|forfeit| forfeit.seat == seat) {
            *forfeit =
                Forfeit::new(seat, Fault::new(forfeit.fault.reason, "The details are private."));
        }
    }
}

impl Step {
    fn showing(game: &Game) -> Self {
        Self {
            board: game.position(south(game)),
            south: south(game),
            sowing: None,
            seat: 0,
            pit: 0,
            captured: 0,
            free_turn: false,
            swapped: game.swapped(),
            remark: None,
            value: None,
            grade: None,
        }
    }

    pub fn mover(&self) -> Seat {
        Seat::BOTH[usize::from(self.seat)]
    }

    pub fn describe_move(&self) -> String {
        describe_move(self.sowing)
    }
}

/// What a move did, as in "sows pit 4 and moves again". One with no sowing is the swap.
pub fn describe_move(sowing: Option<Sowing>) -> String {
    match sowing {
        None => "swaps sides".to_owned(),
        Some(Sowing { pit, next: Next::Again, .. }) => format!("sows pit {pit} and moves again"),
        Some(Sowing { pit, captured: 0, .. }) => format!("sows pit {pit}"),
        Some(Sowing { pit, captured, .. }) => {
            format!("sows pit {pit} and captures {}", text::count(captured, "seed"))
        }
    }
}

fn remark(wall_us: u64, note: Option<&Note>) -> String {
    let Note { depth, score, comment, .. } = note.cloned().unwrap_or_default();
    let parts = [
        Some(figures::time(wall_us as f64)),
        depth.map(|depth| format!("depth {depth}")),
        score.map(|score| {
            if score.abs() < 1e9 {
                format!("score {}", crate::domain::stats::round(score))
            } else {
                format!("score {score:.2e}")
            }
        }),
        comment.map(|comment| format!("“{}”", text::excerpt(&comment, 400))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
