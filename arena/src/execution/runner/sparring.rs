//! A game between a bot and a person, who moves in their own time and may take moves back.

use kalah::game::{BySeat, Game, Moves, Seat};
use kalah::protocol::{End, Outcome, Start, ToBot};
use tokio::runtime::Runtime;

use super::field::Field;
use super::player::Player;
use super::slot::{Halt, Slot};
use crate::domain::games::Forfeit;
use crate::domain::referee::{Referee, Starvation};
use crate::execution::process::{self, ProcessError};

/// The first bot of a field, in one seat.
pub struct Sparring<'a> {
    pub referee: Referee,
    seat: Seat,
    /// There is none until the bot is first to move.
    player: Option<Player<'a>>,
    slot: Slot<'a>,
    field: &'a Field<'a>,
    runtime: Runtime,
}

impl<'a> Sparring<'a> {
    pub fn new(field: &'a Field<'a>, seat: Seat) -> Result<Self, ProcessError> {
        let runtime = process::runtime()?;
        let slot = runtime.block_on(async { Slot::new(field) })?;
        Ok(Self {
            referee: referee(field, &Moves::default()),
            seat,
            player: None,
            slot,
            field,
            runtime,
        })
    }

    /// Goes back to the position after `moves`. To the bot that is a new game with this opening.
    pub fn rewind(&mut self, moves: &Moves) {
        self.player = None;
        self.referee = referee(self.field, moves);
    }

    /// Has the bot make one move, unless it forfeits.
    pub fn bot_moves(&mut self) -> Result<Option<Forfeit>, ProcessError> {
        let Self { referee, seat, player, slot, field, runtime } = self;
        runtime.block_on(async {
            let start = Start::new(
                1,
                *seat,
                field.tournament.setup,
                (field.tournament.rng_seed % (1 << 31)) as u32,
            );
            let seated = match player.take() {
                Some(seated) => Ok(seated),
                None => slot.seat(0, start, None, None).await?,
            };
            Ok(match seated {
                Err(forfeit) => Some(forfeit),
                Ok(mut seated) => match slot.play_move(referee, *seat, &mut seated, None).await {
                    Err(Halt::Forfeit(forfeit)) => Some(forfeit),
                    _ => {
                        seated.child.set_frozen(true);
                        *player = Some(seated);
                        None
                    }
                },
            })
        })
    }

    /// Tells the bot of a finished game's end, and lets it go.
    pub fn finish(mut self) -> Game {
        let (game, position) = (&self.referee.game, self.referee.game.position(self.seat));
        if let Some(mut player) = self.player.take().filter(|_| position.is_over()) {
            player.post(
                &ToBot::End(End::new(Outcome::of_margin(position.margin()), "finished", &position)),
                game,
            );
            self.runtime.block_on(async {
                self.slot.pool.release([player].into_iter()).await;
                self.slot.pool.close().await;
            });
        }
        game.clone()
    }
}

fn referee(field: &Field<'_>, moves: &Moves) -> Referee {
    let limits = BySeat::from_fn(|_| field.tournament.bots[0].limits);
    Referee::new(field.tournament.setup, moves, limits, Starvation::IsExcused)
}
