//! Sets the tables up for a board, and runs searches over them on any number of threads.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::build::Builder;
use super::endgame::{Endgames, Shelf};
use super::numbering::{Numbering, positions};
use super::rows::{Row, Sower};
use super::search::{Busy, Search, Tables};
use super::transpositions::Transpositions;
use super::{Plan, Stage, Watch, machine};
use crate::game::{Position, Rules};

/// A question is first given to one thread for this many nodes, which is enough for most.
const SOLO_NODES: u64 = 4096;
/// A smaller table is built quicker than a file is opened, and a larger one about as quickly as
/// a disk would give it back. Neither is stored.
const STORED: std::ops::RangeInclusive<u64> = 100_000..=3_000_000_000;

/// The search, with its board's size hidden.
pub(super) trait Engine: Send + Sync {
    /// See [`super::search`]. The position is not over, and `need` is from 1 to its seeds.
    fn take(&self, position: &Position, need: u8, threads: usize, watch: &Watch) -> Option<u8>;
}

/// The thread that is storing a new table, if there is one.
pub(super) type Storing = Option<JoinHandle<io::Result<()>>>;
pub(super) type Started = (Box<dyn Engine>, Storing);

pub(super) fn start(rules: Rules, pits: usize, plan: &Plan, watch: &Watch) -> io::Result<Started> {
    let start = match pits {
        1 => start_for::<u64, 1>,
        2 => start_for::<u64, 2>,
        3 => start_for::<u64, 3>,
        4 => start_for::<u64, 4>,
        5 => start_for::<u64, 5>,
        6 => start_for::<u64, 6>,
        7 => start_for::<u64, 7>,
        8 => start_for::<u128, 8>,
        9 => start_for::<u128, 9>,
        10 => start_for::<u128, 10>,
        11 => start_for::<u128, 11>,
        _ => start_for::<u128, 12>,
    };
    start(rules, plan, watch)
}

fn start_for<R: Row, const PITS: usize>(
    rules: Rules,
    plan: &Plan,
    watch: &Watch,
) -> io::Result<Started> {
    let (sower, numbering) = (Sower::<R, PITS>::new(rules), Numbering::new());
    let mut builder = Builder::new(&sower, &numbering);
    let mut add_layer = |table: &mut [u8]| builder.add_layer(table, plan.threads);
    let (endgames, storing) = obtain(rules, PITS, plan, watch, &mut add_layer)?;
    let transpositions = Transpositions::new(plan.transposition_bytes)?;
    Ok((Box::new(Tables { sower, numbering, endgames, transpositions }), storing))
}

/// Loads the table, or builds it. If the watch stops that, the table is as large as it got.
fn obtain(
    rules: Rules,
    pits: usize,
    plan: &Plan,
    watch: &Watch,
    add_layer: &mut dyn FnMut(&mut [u8]),
) -> io::Result<(Arc<Endgames>, Storing)> {
    let (wanted, size) = (plan.table_seeds, positions(plan.table_seeds.into(), pits));
    let cache = plan.cache.as_deref().filter(|_| STORED.contains(&size));
    let shelf = cache.map(|cache| Shelf::new(cache, rules, pits));
    let mut lock = None;
    while let Some(shelf) = shelf.as_ref().filter(|_| watch.allows(0)) {
        // The lock is tried first, so that a table which is stored meanwhile is not missed.
        let locked = shelf.try_lock();
        match (shelf.load(wanted, plan.threads), locked) {
            (Some(endgames), _) => return Ok((endgames.into(), None)),
            (None, Ok(held)) => {
                lock = held;
                break;
            }
            (None, Err(_)) => watch.enter(Stage::Waiting),
        }
        thread::sleep(Duration::from_millis(100));
    }

    let (mut table, mut reached) = (machine::large_pages(size as usize)?, 0);
    for seeds in (0..=wanted).take_while(|&seeds| seeds == 0 || watch.allows(0)) {
        watch.enter(Stage::Building(seeds, wanted));
        add_layer(&mut table);
        reached = seeds;
    }
    let endgames = Arc::new(Endgames::new(reached, table.make_read_only()?));
    let storing = shelf.filter(|_| reached == wanted).map(|shelf| {
        let endgames = endgames.clone();
        thread::spawn(move || (shelf.store(&endgames), drop(lock)).0)
    });
    Ok((endgames, storing))
}

impl<R: Row, const PITS: usize> Engine for Tables<R, PITS> {
    fn take(&self, position: &Position, need: u8, threads: usize, watch: &Watch) -> Option<u8> {
        let seeds = position.seeds_in_pits() as u8;
        let node = self.node(R::of(position.mine()), R::of(position.theirs()), seeds);
        let spent = AtomicU64::new(0);
        let is_short = |nodes| threads == 1 || spent.fetch_add(nodes, Relaxed) < SOLO_NODES;
        let alone = Search::new(self, None, &|nodes| watch.allows(nodes) && is_short(nodes))
            .run(node, need);
        if alone.is_some() || !watch.allows(0) {
            return alone;
        }
        let (busy, answer) = (Busy::new(), OnceLock::new());
        let poll = |nodes| watch.allows(nodes) && answer.get().is_none();
        let work =
            || Search::new(self, Some(&busy), &poll).run(node, need).map(|take| answer.set(take));
        thread::scope(|scope| {
            (1..threads).for_each(|_| drop(scope.spawn(work)));
            work();
        });
        answer.into_inner()
    }
}
