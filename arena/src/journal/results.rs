//! The games that count, held compactly. Their notes and evidence stay on disk until asked for.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use kalah::game::{BySeat, Moves, Seat};
use kalah::protocol::Outcome;

use super::reader::Reader;
use super::{FILE_NAME, Header, JournalError, Record};
use crate::input::BadInput;
use crate::referee::Reason;
use crate::schedule::{Fixture, Schedule};
use crate::stats::Entry;
use crate::tournament::Tournament;

/// A results folder as its journal tells it.
pub struct Results {
    pub folder: PathBuf,
    pub header: Header,
    pub schedule: Schedule,
    /// In schedule order, each fixture at most once.
    pub games: Vec<Played>,
    /// Each bot's use of time, in the order of the tournament's bots.
    pub timings: Vec<Timing>,
    /// How many lines a crash has spoilt.
    pub spoilt: usize,
    reader: RefCell<Reader>,
}

/// A game's result.
#[derive(Clone, Debug)]
pub struct Played {
    pub fixture: Fixture,
    pub moves: Moves,
    /// A digest of the moves.
    pub line: u64,
    /// For the first seat. There is none if neither bot could play.
    pub outcome: Option<Outcome>,
    pub reason: Reason,
    pub stores: BySeat<u16>,
    pub starved: u8,
    /// Whether a seat that forfeited had been sent anything, so that there is evidence.
    pub was_asked: BySeat<bool>,
    offset: u64,
}

/// One bot's use of time over all its games, in microseconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    pub moves: u64,
    pub wall_us: u64,
    pub slowest_us: u64,
    pub cpu_us: u64,
}

impl Results {
    pub fn load(folder: &Path) -> Result<Self, JournalError> {
        let path = folder.join(FILE_NAME);
        let header = Reader::open(&path)?
            .headers()?
            .pop()
            .ok_or_else(|| BadInput::in_file(&path, "is empty"))?;
        let tournament = &header.tournament;
        let schedule = Schedule::new(tournament);
        let mut seen = vec![false; schedule.games() as usize];
        let mut timings = vec![Timing::default(); tournament.bots.len()];
        let mut games = Vec::new();
        let mut reader = Reader::open(&path)?;
        while reader.advance()? {
            if reader.is_header() {
                continue;
            }
            let record: Record = reader.parse()?;
            if let Some(fixture) = schedule.find(record.bots, &record.opening, record.repeat)
                && !std::mem::replace(&mut seen[fixture.index as usize], true)
            {
                let played = Played::of(&record, fixture, tournament, &mut timings)
                    .map_err(|c| reader.refuse(c))?;
                games.push(Played { offset: reader.offset, ..played });
            }
        }
        games.sort_unstable_by_key(|game| game.fixture.index);
        let spoilt = reader.spoilt;
        Ok(Self {
            folder: folder.to_owned(),
            header,
            schedule,
            games,
            timings,
            spoilt,
            reader: reader.into(),
        })
    }

    /// The results, unless the folder's journal is missing or has nothing in it yet.
    pub fn load_if_begun(folder: &Path) -> Result<Option<Self>, JournalError> {
        let has_begun =
            std::fs::metadata(folder.join(FILE_NAME)).is_ok_and(|journal| journal.len() > 0);
        has_begun.then(|| Self::load(folder)).transpose()
    }

    pub fn tournament(&self) -> &Tournament {
        &self.header.tournament
    }

    /// The game with this place in the schedule, if it has been played.
    pub fn game(&self, index: u32) -> Option<&Played> {
        self.games
            .binary_search_by_key(&index, |game| game.fixture.index)
            .ok()
            .map(|found| &self.games[found])
    }

    /// All that the journal has on a game.
    pub fn record(&self, game: &Played) -> Result<Record, JournalError> {
        let mut reader = self.reader.borrow_mut();
        reader.jump_to(game.offset)?;
        Ok(reader.parse()?)
    }
}

impl Timing {
    pub fn add_move(&mut self, wall_us: u64) {
        self.moves += 1;
        self.wall_us = self.wall_us.saturating_add(wall_us);
        self.slowest_us = self.slowest_us.max(wall_us);
    }
}

impl Played {
    /// The whole pairs among games that are in schedule order.
    pub fn pairs(games: &[Self]) -> impl Iterator<Item = &[Self; 2]> {
        games
            .chunk_by(|a, b| a.fixture.pair() == b.fixture.pair())
            .filter_map(|pair| pair.try_into().ok())
    }

    /// Checks a record against the rules, and adds its times to its bots' timings.
    pub fn of(
        record: &Record,
        fixture: Fixture,
        tournament: &Tournament,
        timings: &mut [Timing],
    ) -> Result<Self, String> {
        let game = record.replay(tournament.setup, |seat, wall_us| {
            timings[fixture.bot(seat)].add_move(wall_us)
        })?;
        for seat in Seat::BOTH {
            let timing = &mut timings[fixture.bot(seat)];
            timing.cpu_us = timing.cpu_us.saturating_add(record.cpu_us[seat]);
        }
        let (stores, moves) = (game.stores(), record.moves.clone());
        let was_asked = BySeat::from_fn(|seat| {
            record.forfeits.iter().any(|f| f.seat == seat && !f.sent.is_empty())
        });
        let (outcome, reason) = (record.outcome(stores), record.reason());
        Ok(Self {
            fixture,
            line: Entry::line_of(&moves),
            moves,
            outcome,
            reason,
            stores,
            starved: record.starved,
            was_asked,
            offset: 0,
        })
    }

    /// The result for the bot in `seat`.
    pub fn outcome_for(&self, seat: Seat) -> Option<Outcome> {
        self.outcome.map(|outcome| if seat == Seat::First { outcome } else { outcome.flipped() })
    }

    /// The half points, from 0 to 4, that this game's first seat took from it and the return game.
    pub fn pair_score(&self, return_game: &Self) -> Option<usize> {
        Some((2.0 * (self.outcome?.points() + return_game.outcome?.flipped().points())) as usize)
    }

    /// Whether the bot in `seat` forfeited.
    pub fn forfeited(&self, seat: Seat) -> bool {
        self.reason != Reason::Finished && self.outcome_for(seat) != Some(Outcome::Win)
    }

    /// How many seeds ahead the bot in `seat` finished, unless the game was forfeited.
    pub fn margin(&self, seat: Seat) -> Option<i32> {
        let margin = i32::from(self.stores[seat]) - i32::from(self.stores[seat.other()]);
        (self.reason == Reason::Finished).then_some(margin)
    }
}
