//! Builds an endgame table: for each position, how many of the seeds in the pits the mover takes.
//!
//! No position is looked at alone. A move's effect on one row hardly depends on the other, so it
//! is worked out once and applied to a whole line of a block.
//!
//! A move that banks a seed leads to a finished layer of the table, with fewer seeds. Any other
//! move is *quiet*: it leads to the mirror block, where the rows have changed places, and brings
//! seeds nearer the store. So a block and its mirror are filled together, the nearest rows first.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use super::numbering::{Numbering, positions};
use super::rows::{Pattern, Row, Sower};
use super::transpose;

/// How many of the opponent's rows a move is tried against at once.
const LANES: usize = 32;

/// For each of the mover's rows, a byte for each of those.
type Lanes = Vec<[u8; LANES]>;

/// One thread's working memory.
#[derive(Default)]
struct Scratch {
    /// The mover's takes.
    takes: Lanes,
    /// The opponent's takes after one kind of move.
    replies: Lanes,
    turned: Vec<u8>,
}

/// The rows with some number of seeds, and their moves that pass the turn.
struct Side<R> {
    seeds: u8,
    rows: Vec<R>,
    kinds: Vec<Kind<R>>,
    /// The ranks in sets that no quiet move connects. Quiet moves lead to earlier sets.
    waves: Vec<Vec<usize>>,
    /// For each pit, all bits for the rows that have no seed there.
    is_empty: Vec<Vec<u8>>,
}

/// Moves that do the same to the opponent's row, and leave as many seeds in the mover's.
struct Kind<R> {
    gift: R,
    /// The opponent's pit that is open to capture, if any.
    opposite: R,
    seeds_left: u8,
    /// The rank of the mover's row before and after: without a capture, and with one.
    plain: Vec<(u32, u32)>,
    capturing: Vec<(u32, u32)>,
}

pub(super) struct Builder<'a, R, const PITS: usize> {
    sower: &'a Sower<R, PITS>,
    numbering: &'a Numbering<PITS>,
    sides: Vec<Side<R>>,
}

/// A block, where `near` is to move against `far`, and its mirror, unless that is the same.
struct Job<'a, R> {
    near: &'a Side<R>,
    far: &'a Side<R>,
    block: &'a mut [u8],
    mirror: Option<&'a mut [u8]>,
}

impl<'a, R: Row, const PITS: usize> Builder<'a, R, PITS> {
    pub fn new(sower: &'a Sower<R, PITS>, numbering: &'a Numbering<PITS>) -> Self {
        Self { sower, numbering, sides: Vec::new() }
    }

    /// Fills in the positions with one seed more than the last call did, beginning with none.
    pub fn add_layer(&mut self, table: &mut [u8], threads: usize) {
        let seeds = self.sides.len();
        self.sides.push(self.side(seeds as u8));
        let start = seeds.checked_sub(1).map_or(0, |fewer| positions(fewer, PITS));
        let (finished, mut rest) = table.split_at_mut(start as usize);
        let sizes = self.sides.iter().zip(self.sides.iter().rev());
        let mut blocks: Vec<&mut [u8]> = sizes
            .filter_map(|(mine, theirs)| rest.split_off_mut(..mine.rows.len() * theirs.rows.len()))
            .collect();
        let mut mirrors = blocks.split_off(seeds / 2 + 1);
        let job = |(near, block)| Job {
            near: &self.sides[near],
            far: &self.sides[seeds - near],
            block,
            mirror: mirrors.pop(),
        };
        // The largest jobs are last, and so are taken first.
        let jobs = Mutex::new(blocks.into_iter().enumerate().map(job).collect::<Vec<_>>());
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let work = || {
            let mut scratch = Scratch::default();
            while let Some(job) = next() {
                self.fill(job, finished, &mut scratch);
            }
        };
        std::thread::scope(|scope| {
            let helpers = if start < 100_000 { 0 } else { (threads - 1).min(seeds / 2) };
            (0..helpers).for_each(|_| drop(scope.spawn(work)));
            work();
        });
    }

    fn side(&self, seeds: u8) -> Side<R> {
        let rows = self.numbering.every_row(seeds);
        let mut kinds = BTreeMap::new();
        for (&row, before) in rows.iter().zip(0..) {
            for (pattern, after) in self.moves(row).filter(|(pattern, _)| !pattern.is_free_turn) {
                let lands_alone = pattern.lands_alone(after);
                let opposite = if lands_alone { pattern.opposite } else { R::default() };
                let (gift, seeds_left) = (pattern.theirs, after.seeds());
                let kind = kinds.entry((gift, opposite, seeds_left)).or_insert_with(|| Kind {
                    gift,
                    opposite,
                    seeds_left,
                    plain: Vec::new(),
                    capturing: Vec::new(),
                });
                let step = |after| (before, self.numbering.rank(after).1 as u32);
                kind.plain.push(step(after));
                kind.capturing.extend(lands_alone.then(|| step(after - pattern.landing)));
            }
        }
        let mut waves = vec![Vec::new(); usize::from(seeds) * (PITS - 1) + 1];
        for (rank, row) in rows.iter().enumerate() {
            waves[(0..PITS).map(|index| index * usize::from(row.pit(index))).sum::<usize>()]
                .push(rank);
        }
        let is_empty =
            |index| rows.iter().map(|row| if row.pit(index) == 0 { 0xff } else { 0 }).collect();
        let is_empty = (0..PITS).map(is_empty).collect();
        Side { seeds, rows, kinds: kinds.into_values().collect(), waves, is_empty }
    }

    fn moves(&self, row: R) -> impl Iterator<Item = (&Pattern<R>, R)> {
        let pits = (0..PITS).filter(move |&index| row.pit(index) > 0);
        pits.map(move |index| self.sower.scatter(row, index))
    }

    fn fill(&self, job: Job<'_, R>, finished: &[u8], scratch: &mut Scratch) {
        let Job { near, far, block, mut mirror } = job;
        if near.seeds == 0 {
            // The game is over, and each keeps their own row.
            return mirror.unwrap_or_default().fill(far.seeds);
        }
        let (height, width) = (near.rows.len(), far.rows.len());
        // The mirror is worked on in the block's shape, beginning with its free turns.
        let mut turned = std::mem::take(&mut scratch.turned);
        turned.resize(block.len(), 0);
        let spare = mirror.as_deref_mut().unwrap_or(block);
        for (&row, line) in far.rows.iter().zip(spare.chunks_exact_mut(height)) {
            self.free_turns(row, near, finished, line);
        }
        transpose::matrix(spare, height, &mut turned);

        for (opponents, column) in far.rows.chunks(LANES).zip((0..).step_by(LANES)) {
            scratch.takes.clear();
            scratch.takes.resize(height, [0; LANES]);
            self.passing_moves(near, opponents, finished, None, scratch);
            for (line, takes) in block.chunks_exact_mut(width).zip(&scratch.takes) {
                match line[column..].first_chunk_mut() {
                    Some(whole) => *whole = *takes,
                    None => line[column..].copy_from_slice(&takes[..opponents.len()]),
                }
            }
        }

        for ranks in near.waves.iter().flat_map(|wave| wave.chunks(LANES)) {
            for &rank in ranks {
                let line = &mut block[rank * width..][..width];
                self.free_turns(near.rows[rank], far, finished, line);
                self.quiet_moves(near.rows[rank], far, &turned, line);
            }
            let opponents: Vec<R> = ranks.iter().map(|&rank| near.rows[rank]).collect();
            let start = |lane: usize| ranks[lane.min(ranks.len() - 1)] * width;
            gather(&mut scratch.takes, width, |lane| &turned[start(lane)..]);
            self.passing_moves(far, &opponents, finished, Some(block), scratch);
            // The spare lanes repeat the last row, so writing them does no harm.
            let lanes = ranks.len().next_multiple_of(16);
            transpose::lines(width, lanes, |row| &scratch.takes[row], &mut turned, start);
        }
        if let Some(mirror) = mirror {
            transpose::matrix(&turned, width, mirror);
        }
        scratch.turned = turned;
    }

    /// Raises `takes`, those of the mover's row `mine` against each row of `side`, by its free turns.
    fn free_turns(&self, mine: R, side: &Side<R>, finished: &[u8], takes: &mut [u8]) {
        for (pattern, after) in self.moves(mine).filter(|(pattern, _)| pattern.is_free_turn) {
            if pattern.theirs.is_empty() {
                let later = &finished[self.numbering.line(after, side.seeds)];
                raise(takes, later.iter().map(|take| take + pattern.banked));
            } else {
                let number = |&theirs: &R| self.numbering.number(after, theirs + pattern.theirs);
                raise(
                    takes,
                    side.rows.iter().map(|row| finished[number(row) as usize] + pattern.banked),
                );
            }
        }
    }

    /// The same for its quiet moves.
    fn quiet_moves(&self, mine: R, side: &Side<R>, turned: &[u8], takes: &mut [u8]) {
        let seeds = mine.seeds() + side.seeds;
        for (pattern, after) in self.moves(mine).filter(|(pattern, _)| pattern.banked == 0) {
            let replies = &turned[self.numbering.rank(after).1 as usize * takes.len()..];
            let rest = replies.iter().map(|reply| seeds - reply);
            match (0..PITS).find(|&index| pattern.opposite.pit(index) > 0) {
                Some(_) if pattern.lands_alone(after) && self.sower.captures_from_empty => {}
                Some(opposite) if pattern.lands_alone(after) => {
                    raise(
                        takes,
                        rest.zip(&side.is_empty[opposite]).map(|(take, mask)| take & mask),
                    );
                }
                _ => raise(takes, rest),
            }
        }
    }

    /// Raises the takes of each row of `side` against each of `opponents` by the moves that pass
    /// the turn. Quiet ones count only if `block` has the opponents' own takes.
    fn passing_moves(
        &self,
        side: &Side<R>,
        opponents: &[R],
        finished: &[u8],
        block: Option<&[u8]>,
        Scratch { takes, replies, .. }: &mut Scratch,
    ) {
        let seeds = side.seeds + opponents[0].seeds();
        let opponents: [R; LANES] =
            std::array::from_fn(|lane| opponents[lane.min(opponents.len() - 1)]);
        let captures = |kind: &Kind<R>| {
            let has_prey = |row: R| !((row + kind.gift) & kind.opposite).is_empty();
            let may = !kind.capturing.is_empty();
            opponents.map(|row| may && (self.sower.captures_from_empty || has_prey(row)))
        };
        if let Some(block) = block {
            let starts = opponents.map(|row| self.numbering.rank(row).1 as usize * side.rows.len());
            gather(replies, side.rows.len(), |lane| &block[starts[lane]..]);
            for kind in side.kinds.iter().filter(|kind| kind.seeds_left == side.seeds) {
                apply(&kind.plain, captures(kind).map(|captures| !captures), seeds, replies, takes);
            }
        }
        for kind in &side.kinds {
            let mut bank = |steps, lanes: [bool; LANES], prey: R, seeds_left| {
                if lanes.contains(&true) {
                    let lines = opponents
                        .map(|row| self.numbering.line((row + kind.gift) & !prey, seeds_left));
                    gather(replies, lines[0].len(), |lane| &finished[lines[lane].start..]);
                    apply(steps, lanes, seeds, replies, takes);
                }
            };
            bank(&kind.capturing, captures(kind), kind.opposite, kind.seeds_left.saturating_sub(1));
            if kind.seeds_left < side.seeds {
                bank(
                    &kind.plain,
                    captures(kind).map(|captures| !captures),
                    R::default(),
                    kind.seeds_left,
                );
            }
        }
    }
}

/// Puts a line of `length` bytes into each lane.
fn gather<'a>(lanes: &mut Lanes, length: usize, line: impl Fn(usize) -> &'a [u8]) {
    if lanes.len() < length {
        lanes.resize(length, [0; LANES]);
    }
    let lines: [&[u8]; LANES] = std::array::from_fn(line);
    transpose::lines(
        LANES,
        length,
        |lane| lines[lane],
        lanes.as_flattened_mut(),
        |row| row * LANES,
    );
}

/// In the chosen lanes, raises the take before each step to what the reply after it leaves.
fn apply(
    steps: &[(u32, u32)],
    lanes: [bool; LANES],
    seeds: u8,
    replies: &Lanes,
    takes: &mut Lanes,
) {
    let seeds = lanes.map(|is_chosen| if is_chosen { seeds } else { 0 });
    for &(before, after) in steps {
        let (mut take, reply) = (takes[before as usize], replies[after as usize]);
        for lane in 0..LANES {
            take[lane] = take[lane].max(seeds[lane].saturating_sub(reply[lane]));
        }
        takes[before as usize] = take;
    }
}

fn raise(takes: &mut [u8], others: impl Iterator<Item = u8>) {
    takes.iter_mut().zip(others).for_each(|(take, other)| *take = other.max(*take));
}
