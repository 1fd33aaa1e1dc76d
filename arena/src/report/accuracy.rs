//! The analysis of a run, for each output.

use std::io::{self, Write};

use csv::Writer;
use kalah::game::Seat;
use serde::Serialize;

use super::csv_files::figure;
use super::{Report, Table, figures};
use crate::domain::analysis::{Accuracy, BotAccuracy, Grade, Mistake, Verdict, turning_point};
use crate::domain::games::Played;
use crate::domain::text::{self, escape_formula};

#[derive(Debug, Serialize)]
pub struct AnalysisSummary {
    /// How many games are analysed.
    pub games: u64,
    /// In the order of the tournament's bots.
    pub bots: Vec<BotAccuracy>,
}

impl Report {
    /// The grades of a game's moves, if it is analysed.
    pub fn grades(&self, game: &Played) -> Option<Vec<Grade>> {
        Some(
            self.analysis
                .of(game)?
                .grades(self.tournament().setup, game.scheduled.opening(self.tournament()).len()),
        )
    }

    fn graded_games(&self) -> impl Iterator<Item = (&Played, Vec<Grade>)> {
        self.games().iter().filter_map(|game| Some((game, self.grades(game)?)))
    }

    pub(super) fn sum_up_analysis(&self) -> Option<AnalysisSummary> {
        let named = |bot: &crate::domain::tournament::Bot| BotAccuracy {
            bot: bot.name.clone(),
            ..BotAccuracy::default()
        };
        let mut summary =
            AnalysisSummary { games: 0, bots: self.tournament().bots.iter().map(named).collect() };
        for (game, grades) in self.graded_games() {
            summary.games += 1;
            grades.iter().for_each(|grade| summary.bots[game.scheduled.bot(grade.seat)].add(grade));
        }
        (summary.games > 0).then_some(summary)
    }

    /// The bots that have a graded move, in the order of the standings.
    pub(super) fn accuracies(&self) -> Vec<(usize, &BotAccuracy)> {
        let accuracy = |bot: usize| Some((bot, self.summary.analysis.as_ref()?.bots.get(bot)?));
        let ranked = self.summary.ratings.iter().filter_map(|standing| accuracy(standing.index));
        ranked.filter(|(_, bot)| bot.all.graded > 0).collect()
    }

    /// A bot's moves that lost most, one a game: first those that gave up a result.
    pub fn costliest_moves(
        &self,
        bot: usize,
        games: &[&Played],
        most: usize,
    ) -> Vec<(u32, Grade, Verdict)> {
        let cost = |verdict: &Verdict| (verdict.thrown_away().is_some(), verdict.seeds_lost());
        let worst = |game: &&Played| {
            let own = self
                .grades(game)?
                .into_iter()
                .filter(|grade| game.scheduled.bot(grade.seat) == bot);
            let own = own.filter_map(|grade| Some((game.scheduled.game(), grade, grade.verdict?)));
            own.filter(|(.., verdict)| verdict.seeds_lost() > 0)
                .max_by_key(|(.., verdict)| cost(verdict))
        };
        let mut moves: Vec<_> = games.iter().filter_map(worst).collect();
        moves.sort_by_key(|(.., verdict)| std::cmp::Reverse(cost(verdict)));
        moves.truncate(most);
        moves
    }

    /// The table of the bots' accuracy, if any move is graded.
    pub(super) fn accuracy_sheet(&self) -> Option<Table> {
        let lost = |accuracy: &Accuracy| figure(accuracy.seeds_lost_per_move(), 2);
        let row = |(bot, accuracy): (usize, &BotAccuracy)| {
            let all = &accuracy.all;
            let mut cells = vec![self.label(bot)];
            cells.extend(accuracy.parts().map(|(_, part)| lost(part)));
            cells.push(all.perfect_share().map(figures::percent).unwrap_or_default());
            cells.extend([all.wins_thrown, all.draws_thrown].map(text::number));
            cells
                .push(all.commonest_mistakes().first().map_or("", |made| made.0.name()).to_owned());
            cells
        };
        let rows: Vec<_> = self.accuracies().into_iter().map(row).collect();
        (!rows.is_empty()).then(|| Table {
            header: vec!["Bot", "Lost", "Opening", "Middle", "Endgame", "Perfect", "Wins thrown", "Draws thrown", "Commonest mistake"],
            words: &[0, 8],
            rows,
            legend: "Lost is the seeds of final margin lost per move against perfect play, in all and by phase.".to_owned(),
        })
    }

    /// Says what the analysis leaves out, if anything.
    pub(super) fn analysis_notes(&self) -> Vec<String> {
        let Some(analysis) = &self.summary.analysis else { return Vec::new() };
        let not_graded: u64 = analysis.bots.iter().map(|bot| bot.all.not_graded).sum();
        let (done, all) = (text::number(analysis.games), text::count(self.games().len(), "game"));
        let notes = [
            (analysis.games < self.games().len() as u64).then(|| {
                format!("Only {done} of {all} are analysed. `arena analyze` does the rest.")
            }),
            (not_graded > 0).then(|| {
                format!(
                    "Not graded, being over the solver's budget: {}.",
                    text::count(not_graded, "move")
                )
            }),
        ];
        notes.into_iter().flatten().collect()
    }
}

pub(super) fn accuracy_csv(summary: &AnalysisSummary, file: impl Write) -> io::Result<()> {
    let mut csv = Writer::from_writer(file);
    let columns = "bot,phase,graded,not_graded,seeds_lost,seeds_lost_per_move,perfect_share,wins_thrown,draws_thrown";
    csv.write_record(
        columns
            .split(',')
            .map(str::to_owned)
            .chain(Mistake::ALL.map(|mistake| mistake.name().replace('-', "_"))),
    )?;
    for bot in &summary.bots {
        for (phase, part) in bot.parts() {
            let means =
                [part.seeds_lost_per_move(), part.perfect_share()].map(|mean| figure(mean, 4));
            let (counts, thrown) = (
                [part.graded, part.not_graded, part.seeds_lost],
                [part.wins_thrown, part.draws_thrown],
            );
            csv.serialize((escape_formula(&bot.bot), phase, counts, means, thrown, part.mistakes))?;
        }
    }
    csv.flush()
}

const MOVE_COLUMNS: &str =
    "game,move,bot,played,phase,value_before,value_after,seeds_lost,best,mistake";

/// Every move that a bot chose. One that is not graded has empty cells.
pub(super) fn moves_csv(report: &Report, file: impl Write) -> io::Result<()> {
    let mut csv = Writer::from_writer(file);
    csv.write_record(MOVE_COLUMNS.split(','))?;
    for (game, grades) in report.graded_games() {
        grades.into_iter().try_for_each(|grade| write_move(&mut csv, report, game, Some(grade)))?;
    }
    csv.flush()
}

/// Every game, with the move where its result turned, or empty cells if it never did.
pub(super) fn turning_points_csv(report: &Report, file: impl Write) -> io::Result<()> {
    let mut csv = Writer::from_writer(file);
    csv.write_record(MOVE_COLUMNS.split(','))?;
    for (game, grades) in report.graded_games() {
        write_move(&mut csv, report, game, turning_point(&grades).map(|(grade, _)| grade))?;
    }
    csv.flush()
}

fn write_move(
    csv: &mut Writer<impl Write>,
    report: &Report,
    game: &Played,
    grade: Option<Grade>,
) -> csv::Result<()> {
    let verdict = grade.and_then(|grade| grade.verdict);
    let name =
        |seat: Seat| escape_formula(&report.tournament().bots[game.scheduled.bot(seat)].name);
    csv.serialize((
        game.scheduled.game(),
        grade.map(|grade| grade.at + 1),
        grade.map(|grade| name(grade.seat)),
        grade.map(|grade| grade.played.to_string()),
        grade.map(|grade| grade.phase.name()),
        verdict.map(|verdict| verdict.before),
        verdict.map(|verdict| verdict.after),
        verdict.map(Verdict::seeds_lost),
        verdict.map(|verdict| verdict.best.to_string()),
        verdict.and_then(|verdict| verdict.mistake).map(Mistake::name),
    ))
}
