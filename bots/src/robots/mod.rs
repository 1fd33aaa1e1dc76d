//! The built-in robots.
//!
//! People are marked against them, so a robot's play follows from the game and its `rng_seed`
//! alone, never from the machine. Any change to that play raises [`Robot::version`].

mod evaluation;
mod perfect;
mod rules_of_thumb;
mod search;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};
use std::{fmt, io};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use crate::game::{Game, Position, Seat};
use crate::protocol::{Answer, Start, Strategy, YourMove};
use crate::solver::{Pie, Resources, Situation, Watch};
pub use perfect::Perfect;
use search::Searcher;

/// A built-in robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Robot {
    /// A uniformly random pit.
    Easy,
    /// A free turn, else the largest capture, else a random pit.
    Normal,
    /// Free turns, then defence, then attack.
    Priorities,
    /// A search of a fixed number of positions, with an informed evaluation.
    Hard,
    /// Plain alpha-beta on the store margin, this many moves deep.
    Search(u8),
    /// A random one of the moves that keep the exact value.
    Perfect,
}

impl Robot {
    /// The robots that play when no bot is named, from weakest to strongest.
    pub const LADDER: [Self; 4] = [Self::Easy, Self::Normal, Self::Priorities, Self::Hard];

    /// The deepest `search:N`.
    pub const MAX_DEPTH: u8 = 20;

    /// The robot called `name`.
    pub fn named(name: &str) -> Option<Self> {
        let searchers = (1..=Self::MAX_DEPTH).map(Self::Search);
        Self::LADDER
            .into_iter()
            .chain(searchers)
            .chain([Self::Perfect])
            .find(|robot| robot.to_string() == name)
    }

    /// The version of this robot's play.
    pub fn version(self) -> u32 {
        match self {
            Self::Easy
            | Self::Normal
            | Self::Priorities
            | Self::Hard
            | Self::Search(_)
            | Self::Perfect => 1,
        }
    }

    /// The robot, ready to be served. Only `perfect` needs the resources.
    pub fn strategy(self, resources: Resources) -> impl Strategy {
        Player {
            robot: self,
            rng: ChaCha8Rng::seed_from_u64(0),
            first_turn: None,
            resources,
            perfect: None,
        }
    }
}

impl fmt::Display for Robot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Easy => f.pad("easy"),
            Self::Normal => f.pad("normal"),
            Self::Priorities => f.pad("priorities"),
            Self::Hard => f.pad("hard"),
            Self::Perfect => f.pad("perfect"),
            Self::Search(depth) => write!(f, "search:{depth}"),
        }
    }
}

struct Player {
    robot: Robot,
    rng: ChaCha8Rng,
    /// The game so far, while this robot may still be playing the turn that offers the pie.
    first_turn: Option<Game>,
    resources: Resources,
    perfect: Option<Perfect>,
}

impl Player {
    fn pie(&mut self, request: &YourMove) -> Pie {
        self.first_turn = self.first_turn.take().and_then(|mut game| {
            let followed = request.new_moves.iter().all(|&pit| game.play(pit.into()).is_ok());
            (followed && game.turns() == 0).then_some(game)
        });
        match self.first_turn {
            _ if request.can_swap => Pie::Offered,
            Some(_) => Pie::Coming,
            None => Pie::Gone,
        }
    }
}

impl Strategy for Player {
    fn start(&mut self, start: &Start) -> io::Result<()> {
        self.rng = ChaCha8Rng::seed_from_u64(start.rng_seed.into());
        if self.robot == Robot::Perfect
            && !self.perfect.as_ref().is_some_and(|ready| ready.plays(start.setup))
        {
            self.perfect = Some(Perfect::new(start.setup, &self.resources, &Watch::default())?);
        }
        let offers_pie = start.setup.pie && start.seat == Seat::First;
        self.first_turn = offers_pie.then(|| Game::new(start.setup));
        Ok(())
    }

    fn choose(&mut self, start: &Start, request: &YourMove) -> Answer {
        let pie = self.pie(request);
        let (position, setup, rng): (&Position, _, _) =
            (&request.position, start.setup, &mut self.rng);
        let searcher = match self.robot {
            Robot::Easy => return rules_of_thumb::easy(position, rng).into(),
            Robot::Normal => return rules_of_thumb::normal(position, setup.rules, rng).into(),
            Robot::Priorities => return rules_of_thumb::priorities(position, setup, rng).into(),
            Robot::Perfect => {
                let perfect = self.perfect.as_ref().expect("a game starts before its moves");
                return perfect.choose(Situation { position: *position, pie }, rng);
            }
            Robot::Hard => Searcher::hard(setup.rules),
            Robot::Search(depth) => Searcher::plain(setup.rules, depth),
        };
        searcher.choose(position, pie, Instant::now().checked_add(spare_time(request)), rng)
    }
}

/// How long a search may run before the robot risks losing on time.
fn spare_time(request: &YourMove) -> Duration {
    let increment = request.increment_ms.unwrap_or(0);
    let clock_share = request.clock_ms.map_or(u64::MAX, |clock| clock / 8 + increment / 2);
    Duration::from_millis(request.time_ms).div_f32(2.0).min(Duration::from_millis(clock_share))
}
