//! `arena play`

use std::io;
use std::time::Duration;

use clap::{Args, ValueEnum};
use kalah::game::{Game, Move, Moves, Position, Seat};
use kalah::solver::{Situation, Solver, Watch, is_quick_to_solve};

use super::flags::{GameFlags, LimitFlags};
use super::{output, session, solving};
use crate::app::config::{self, BotEntry, Purpose, Settings};
use crate::app::venue::Venue;
use crate::domain::text;
use crate::domain::tournament::{OpeningSource, Protocol};
use crate::execution::runner::{Field, Interrupt, Sparring};
use crate::report::{self, board, figures};

const HINT_TIME: Duration = Duration::from_secs(10);

/// Play against a bot yourself
#[derive(Args)]
#[command(after_help = "\
Examples:
  arena play
  arena play my-bot/ --seat second")]
pub struct Play {
    /// Your opponent
    #[arg(default_value = "normal")]
    bot: String,
    /// Your seat
    #[arg(long, default_value = "first")]
    seat: YourSeat,
    /// The source of the bot's randomness [default: drawn]
    #[arg(long, value_name = "N")]
    rng_seed: Option<u64>,
    /// Where endgame tables are kept [default: ~/.cache/kalah-arena]
    #[arg(long, value_name = "DIR")]
    cache: Option<std::path::PathBuf>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum YourSeat {
    First,
    Second,
}

/// The person's side of the table.
struct Person<'a> {
    seat: Seat,
    opponent: &'a str,
    can_undo: bool,
    venue: &'a Venue,
    solver: Option<Solver>,
}

enum Wish {
    Play(Move),
    GoBackTo(Moves),
    Quit,
}

impl Play {
    pub fn run(self) -> anyhow::Result<()> {
        let mut settings = Settings::default();
        (settings.bots, settings.openings) =
            (vec![BotEntry::from_argument(&self.bot)], Some(OpeningSource::Start));
        (settings.rng_seed, settings.cache) = (self.rng_seed, self.cache);
        self.game.apply(&mut settings);
        self.limits.apply(&mut settings);
        let mut tournament = config::resolve(&settings, Purpose::Field, &[], &mut output::tell)?;
        tournament.bots.push(tournament.bots[0].twin());
        let (tournament, venue) = (config::go_on_from(&[], tournament)?, settings.venue());
        session::prepare_perfect(&tournament, &venue, &Interrupt::default())?;

        let (field, bot, seat) =
            (Field::new(&tournament, &venue), &tournament.bots[0], Seat::BOTH[self.seat as usize]);
        let mut person = Person {
            seat,
            opponent: &bot.name,
            can_undo: bot.protocol() != Protocol::Manchester,
            venue: &venue,
            solver: None,
        };
        let mut sparring = Sparring::new(&field, seat.other())?;
        output::print(format!(
            "You play {} at {}, from the {seat} seat. Your row is the near one, and your store is on the right.\n",
            bot.name, tournament.setup
        ))?;
        while let Some(mover) = sparring.referee.game.mover() {
            let before = sparring.referee.game.clone();
            if mover != seat {
                if let Some(forfeit) = sparring.bot_moves()? {
                    return output::print(format!(
                        "\nYou win, since {} forfeits. {}\n{}\n",
                        bot.name, forfeit.fault.message, forfeit.stderr
                    ));
                }
                narrate(&bot.name, before, &sparring.referee.game)?;
                continue;
            }
            match person.ask(&before)? {
                Wish::Quit => return Ok(()),
                Wish::GoBackTo(moves) => sparring.rewind(&moves),
                Wish::Play(choice) => {
                    sparring.referee.game.play(choice)?;
                    narrate("Your side", before, &sparring.referee.game)?;
                }
            }
        }
        let game = sparring.finish();
        let end = game.position(seat);
        let result = ["You lose", "A draw", "You win"][(end.margin().signum() + 1) as usize];
        if let Some(solver) = person.solver.take() {
            solving::finish(solver);
        }
        output::print(format!(
            "\n{}\n\n{result}, {} to {}. The moves: {}\n",
            person.board(&end),
            end.my_store(),
            end.their_store(),
            game.moves()
        ))
    }
}

/// Tells of the move that led from `before` to `after`.
fn narrate(who: &str, mut before: Game, after: &Game) -> anyhow::Result<()> {
    let Some(&played) = after.moves().get(before.moves().len()) else { return Ok(()) };
    output::print(format!("{who} {}.\n", report::describe_move(before.play(played)?)))
}

impl Person<'_> {
    fn board(&self, position: &Position) -> String {
        board::draw(position, "you", self.opponent)
    }

    fn ask(&mut self, game: &Game) -> anyhow::Result<Wish> {
        let legal: Vec<String> = game.legal_moves().map(|choice| choice.to_string()).collect();
        output::print(format!("\n{}\n\n", self.board(&game.position(self.seat))))?;
        loop {
            output::print(format!("Your move ({}), or hint, undo, quit > ", legal.join(" ")))?;
            let mut answer = Vec::new();
            if io::BufRead::read_until(&mut io::stdin().lock(), b'\n', &mut answer)? == 0 {
                return output::print("\n").map(|()| Wish::Quit);
            }
            let reply = match String::from_utf8_lossy(&answer).trim().to_lowercase().as_str() {
                "" => continue,
                "q" | "quit" | "exit" => return Ok(Wish::Quit),
                "h" | "hint" => self.hint(game)?,
                "u" | "undo" if !self.can_undo => {
                    "This bot's protocol cannot take a move back.".to_owned()
                }
                "u" | "undo" => match self.before_last_move(game) {
                    Some(moves) => return Ok(Wish::GoBackTo(moves)),
                    None => "You have not moved yet.".to_owned(),
                },
                word => match word
                    .parse::<Move>()
                    .map(|choice| game.clone().play(choice).map(|_| choice))
                {
                    Ok(Ok(choice)) => return Ok(Wish::Play(choice)),
                    Ok(Err(cause)) => format!("No: {cause}. Pit 1 is next to your store."),
                    Err(_) => format!(
                        "`{}` is not a pit's number, hint, undo or quit.",
                        text::excerpt(word, 20)
                    ),
                },
            };
            output::print(reply + "\n")?;
        }
    }

    fn before_last_move(&self, game: &Game) -> Option<Moves> {
        let earlier = (0..game.moves().len())
            .rev()
            .filter_map(|moves| Game::after(game.setup(), &game.moves()[..moves]).ok());
        earlier
            .into_iter()
            .find(|earlier| earlier.mover() == Some(self.seat))
            .map(|earlier| earlier.moves().clone())
    }

    fn hint(&mut self, game: &Game) -> anyhow::Result<String> {
        let (situation, interrupt, mut resources) =
            (Situation::of(game), Interrupt::default(), self.venue.resources(None));
        resources.budget = (!is_quick_to_solve(&situation.position)).then_some(HINT_TIME);
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => none.insert(solving::prepare(
                game.setup().rules,
                &situation.position,
                4,
                &resources,
                &interrupt,
            )?),
        };
        let watch = Watch::new(resources.budget);
        let task = solver.task(resources.threads, &watch);
        Ok(solving::watched(&watch, &interrupt, || match task.value(situation) {
            Err(bounds) => format!(
                "Too hard to solve in {HINT_TIME:?}. Your final margin under perfect play is {}.",
                solving::range(bounds)
            ),
            Ok(value) => {
                let best = task
                    .best_move(situation, value)
                    .ok()
                    .flatten()
                    .map(|best| format!(" Play {best}."));
                format!(
                    "With perfect play your final margin is {}.{}",
                    figures::value(value),
                    best.unwrap_or_default()
                )
            }
        }))
    }
}
