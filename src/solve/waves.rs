//! Shares blocks that do not depend on each other among threads.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::analysis::{Solved, optimize};
use super::arithmetic::Arithmetic;
use super::block::Block;
use super::solver::Solver;
use crate::graph::Lists;
use crate::linalg::THREADS;
use crate::system::Goal;

/// The blocks worth handing to a thread. Larger ones start threads of their own.
const SHARED_SIZES: std::ops::Range<usize> = 2..20_000;
/// The states in such blocks that repay finding the waves, and that repay starting a thread.
const MIN_STATES: usize = 50_000;
const THREAD_STATES: usize = 1_000;
/// A wave ends after this many states, which bounds the results that wait to be recorded.
const WAVE_STATES: usize = 1 << 15;

impl<F: Arithmetic> Solver<'_, F> {
    /// The components' numbers, in lists that each depend only on earlier lists. `None` if threads
    /// would not help.
    pub fn waves(
        &self,
        components: &Lists<u32>,
        level_of: impl Fn(u32) -> u32,
    ) -> Option<Lists<u32>> {
        let shared = shared_states(components.iter());
        if shared < MIN_STATES.max(components.items().len() / 2) || self.strategy.rounds.is_some() {
            return None;
        }
        let levels: Vec<u32> = components.iter().map(|states| level_of(states[0])).collect();
        let count = levels.iter().max().map_or(0, |&deepest| deepest as usize + 1);
        let mut waves = Lists::default();
        for level in Lists::grouped(count, levels.iter().copied().zip(0..)).iter() {
            let mut states = 0;
            for &component in level {
                if states > WAVE_STATES {
                    waves.finish();
                    states = 0;
                }
                waves.push(component);
                states += components[component as usize].len();
            }
            waves.finish();
        }
        Some(waves)
    }

    /// Solves the plain blocks of a wave side by side, and leaves the rest pending.
    pub fn solve_side_by_side(&mut self, components: &Lists<u32>, wave: &[u32]) {
        let blocks = wave.iter().map(|&component| &components[component as usize]);
        let blocks: Vec<_> = blocks.filter(|states| SHARED_SIZES.contains(&states.len())).collect();
        let total = shared_states(blocks.iter().copied());
        let threads = THREADS.min(blocks.len()).min(total / THREAD_STATES + 1);
        if threads < 2 {
            return;
        }
        blocks.iter().for_each(|states| self.number(states));
        // Tiny blocks are claimed many at a time.
        let batch = (100 * blocks.len()).div_ceil(total);
        let (next, solver) = (AtomicUsize::new(0), &*self);
        let work = || {
            let (mut block, mut strategy) = (Block::default(), solver.strategy.fresh());
            let claim = || blocks.chunks(batch).nth(next.fetch_add(1, Ordering::Relaxed));
            let solve = |&states| {
                solver.cut_out(states, &mut block).ok().filter(|()| solver.is_plain(&block))?;
                let solved = optimize(solver.field, &block, None, Goal::Max, &mut strategy).ok()?;
                Some((states, solved.in_system(&block)))
            };
            let solved: Vec<(_, Solved<_>)> =
                std::iter::from_fn(claim).flatten().filter_map(solve).collect();
            (solved, strategy.stats)
        };
        let shares: Vec<_> = std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..threads).map(|_| scope.spawn(work)).collect();
            let helpers = helpers.into_iter().map(|helper| helper.join().expect("no panic"));
            [work()].into_iter().chain(helpers).collect()
        });
        for (solved, stats) in shares {
            self.strategy.stats.merge(stats);
            solved.into_iter().for_each(|(states, solved)| self.record_states(states, solved));
        }
    }
}

fn shared_states<'a>(components: impl Iterator<Item = &'a [u32]>) -> usize {
    components.map(<[u32]>::len).filter(|size| SHARED_SIZES.contains(size)).sum()
}
