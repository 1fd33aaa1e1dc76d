//! `arena check`

use std::time::{Duration, Instant};

use bytesize::ByteSize;
use clap::Args;
use kalah::game::Seat;
use kalah::robots::Robot;

use super::exit::FaultFound;
use super::flags::{GameFlags, LimitFlags};
use super::{output, session};
use crate::app::check::{self, Failure, Findings};
use crate::app::config::{self, BotEntry, ConfigError, Purpose, Settings};
use crate::app::venue::Venue;
use crate::domain::referee::Reason;
use crate::domain::schedule::Schedule;
use crate::domain::stats::Tally;
use crate::domain::text;
use crate::domain::tournament::{Design, Program, Protocol, Tournament};
use crate::execution::runner::{self, Field, Interrupt};
use crate::report::figures;

/// The quick score is from this many pairs against each robot, or as many as fit in the time.
const QUICK_PAIRS: u32 = 10;
const QUICK_TIME: Duration = Duration::from_secs(4);

/// Try a bot in every situation that a tournament can bring, and explain what goes wrong
///
/// The exit status is 1 if it finds a fault.
#[derive(Args)]
#[command(after_help = "\
Examples:
  arena check my-bot/
  arena check \"python3 bot.py\" --sandbox --move-time 100ms")]
pub struct Check {
    /// A command in quotes, or a bot's folder
    bot: String,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Check {
    pub fn run(self) -> anyhow::Result<()> {
        let mut settings = Settings::default();
        (settings.bots, settings.pairs, settings.rng_seed) =
            (vec![BotEntry::from_argument(&self.bot)], Some(QUICK_PAIRS), Some(1));
        self.game.apply(&mut settings);
        self.limits.apply(&mut settings);
        let mut field = match config::resolve(&settings, Purpose::Field, &[], &mut output::tell) {
            Err(ConfigError::Unbuilt(failure)) => return fail("build", &failure.to_string()),
            field => field?,
        };
        if let Program::Command(command) = &mut field.bots[0].program {
            // On the author's machine, this variable would hide a missing flush.
            command.env.entry("PYTHONUNBUFFERED".to_owned()).or_default();
        }
        for robot in [Robot::Easy, Robot::Normal, Robot::Hard] {
            let mut bot = config::robot_bot(robot, Default::default());
            bot.id = bot.twin().id;
            field.bots.push(bot);
        }
        let field =
            config::go_on_from(&[], Tournament { design: Design::Gauntlet(vec![0]), ..field })?;
        let (venue, interrupt, bot) = (settings.venue(), Interrupt::listen()?, &field.bots[0]);
        session::prepare_perfect(&field, &venue, &interrupt)?;
        let sandbox =
            field.sandbox.map(|layers| format!(", in the sandbox ({layers})")).unwrap_or_default();
        output::print(format!(
            "Checking {} at {}, with {}{sandbox}.\n\n",
            bot.name, field.setup, bot.limits
        ))?;

        let pair = Tournament { bots: field.bots[..2].to_vec(), ..field.clone() };
        let (mut findings, mut faults) = (Findings::default(), 0);
        for (number, trial) in check::trials(field.setup, bot.protocol()).into_iter().enumerate() {
            let failure = trial.run(&pair, &venue, &interrupt, &mut findings)?;
            interrupt.check()?;
            match &failure {
                Some(failure @ Failure::Forfeit(forfeit))
                    if number == 0 && forfeit.fault.reason == Reason::NoStart =>
                {
                    return fail("start-up", &explain(failure, ""));
                }
                _ if number == 0 => line(true, "start-up", "")?,
                _ => {}
            }
            match failure {
                None => line(true, trial.name, "")?,
                // Every later trial would fail in the same way.
                Some(failure) if number < 2 => {
                    return fail(trial.name, &explain(&failure, trial.hint));
                }
                Some(failure) => {
                    faults += 1;
                    line(false, trial.name, &explain(&failure, trial.hint))?;
                }
            }
        }
        if bot.protocol() == Protocol::Arena {
            let advice = "It was still running 3 s after its input ended. Leave the loop when a read finds nothing more, and stop any other threads.";
            faults += u32::from(findings.lingered);
            line(
                !findings.lingered,
                "exit at end of input",
                if findings.lingered { advice } else { "" },
            )?;
        }
        line(true, &usage(&findings), "")?;
        let has_forfeited = quick_score(&field, &venue, &interrupt)?;
        if faults > 0 || has_forfeited {
            Err(FaultFound.into())
        } else {
            output::print("\nNo fault found.\n")
        }
    }
}

fn line(has_passed: bool, name: &str, detail: &str) -> anyhow::Result<()> {
    let detail: String = detail.lines().map(|line| format!("          {line}\n")).collect();
    output::print(format!("  {}  {name}\n{detail}", if has_passed { "ok  " } else { "FAIL" }))
}

fn fail(name: &str, detail: &str) -> anyhow::Result<()> {
    line(false, name, detail)?;
    output::print("\nMend that, and check again: the other trials depend on it.\n")?;
    Err(FaultFound.into())
}

fn explain(failure: &Failure, hint: &str) -> String {
    let quoted = |label: &str, text: &str| {
        let lines: String = text.lines().map(|line| format!("  | {line}\n")).collect();
        if text.is_empty() { String::new() } else { format!("{label}:\n{lines}") }
    };
    match failure {
        Failure::Restarted(log) => format!(
            "It did not answer the start of a second game.\n{}{hint}",
            quoted("Its output", log)
        ),
        Failure::Forfeit(forfeit) => {
            let (sent, stderr) =
                (quoted("It was sent", &forfeit.sent), quoted("Its last output", &forfeit.stderr));
            format!(
                "{sent}{}\n{stderr}{}",
                forfeit.fault.message,
                forfeit.likely_cause().unwrap_or(hint)
            )
        }
    }
}

fn usage(findings: &Findings) -> String {
    let timing = findings.timing;
    let [mean, slowest] = [timing.wall_us / timing.moves.max(1), timing.slowest_us]
        .map(|time| figures::time(time as f64));
    let memory = (findings.peak_memory > 0)
        .then(|| format!("; {}", ByteSize(findings.peak_memory).display().si()));
    format!(
        "time and memory: {mean} a move on average, {slowest} at most{}",
        memory.unwrap_or_default()
    )
}

/// Says whether the bot forfeited a game.
fn quick_score(
    tournament: &Tournament,
    venue: &Venue,
    interrupt: &Interrupt,
) -> anyhow::Result<bool> {
    let (schedule, start) = (Schedule::new(tournament), Instant::now());
    let (mut tallies, mut forfeit) = (vec![Tally::default(); tournament.bots.len()], None);
    let field = Field::new(tournament, venue);
    runner::play(&field, schedule.order_of_play(1), venue.jobs, interrupt, |finished| {
        if let Some((scheduled, record)) = finished {
            let seat = if scheduled.bot(Seat::First) == 0 { Seat::First } else { Seat::Second };
            record
                .outcome_for(seat, tournament.setup)
                .inspect(|&outcome| tallies[scheduled.bot(seat.other())].add(outcome));
            forfeit =
                forfeit.take().or(record.forfeits.into_iter().find(|forfeit| forfeit.seat == seat));
        }
        Ok(start.elapsed() < QUICK_TIME)
    })?;
    interrupt.check()?;
    let has_forfeited = forfeit.is_some();
    if let Some(forfeit) = forfeit {
        line(false, "a game against the robots", &explain(&Failure::Forfeit(forfeit), ""))?;
    }
    output::print("\nA quick score; `arena run --bot BOT` gives a rating with error bars.\n")?;
    for (robot, tally) in tournament.bots.iter().zip(tallies).skip(1) {
        let score = tally.score().map(|score| {
            format!("{:.0}% of {}", 100.0 * score, text::count(tally.games(), "game"))
        });
        output::print(format!(
            "  against {:7} {}\n",
            robot.name,
            score.unwrap_or("no game ended in the time".to_owned())
        ))?;
    }
    Ok(has_forfeited)
}
