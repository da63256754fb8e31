//! Finds states by their unknown and indices, and hands them out in the order to build them.
//!
//! States that differ only in the low bits of their last index share a page, so the hash table is
//! small and neighbours are found in the same cache line.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hasher};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::trace::MAX_REACH;
use crate::graph::{Lists, NONE};

const PAGE_BITS: u32 = 4;
const PAGE: usize = 1 << PAGE_BITS;

/// Breadth first finds the nearest mistake; past this many states, depth first keeps neighbours
/// close in memory.
const BREADTH_FIRST: usize = 1 << 14;

/// A place for a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Slot(pub u32);

#[derive(Default)]
pub(super) struct States {
    /// For each page: the unknown, then the indices with the last one shifted.
    keys: Lists<i64>,
    pages: HashTable<u32>,
    marks: Vec<Marks>,
    /// The pages with a waiting state, and the one being emptied.
    queue: VecDeque<u32>,
    /// Those of them that are on the current line, and so go first.
    nearby: Vec<u32>,
    current: usize,
    /// The states taken so far; a state's number is its place here.
    pub taken: Vec<Slot>,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    /// A bit for each slot of a page.
    reached: u16,
    waiting: u16,
    /// A hash of all the indices but the last.
    line: u32,
}

#[inline]
fn hash(key: &[i64]) -> u64 {
    let mut hasher = FxBuildHasher.build_hasher();
    key.iter().for_each(|&part| hasher.write_i64(part));
    hasher.finish()
}

/// Keys of different lengths differ in their unknown.
#[inline(always)]
fn is_page(keys: &Lists<i64>, page: u32, key: &[i64]) -> bool {
    keys[page as usize].iter().zip(key).all(|(a, b)| a == b)
}

impl States {
    /// The memory that the table holds.
    pub fn bytes(&self) -> usize {
        size_of_val(self.keys.items()) + self.marks.len() * PAGE * size_of::<u32>()
    }

    /// The slot for an unknown followed by its indices. `hint` is the page last found at the same
    /// place in the program, which is usually the right one again.
    #[inline(always)]
    pub fn slot(&mut self, key: &mut [i64], hint: &mut u32) -> Slot {
        let mut offset = 0;
        if let [_, .., last] = key {
            (offset, *last) = (*last as usize % PAGE, *last >> PAGE_BITS);
        }
        if *hint == NONE || !is_page(&self.keys, *hint, key) {
            let found = self.pages.find(hash(key), |&page| is_page(&self.keys, page, key));
            *hint = found.copied().unwrap_or_else(|| self.add_page(key) as u32);
        }
        Slot(*hint * PAGE as u32 + offset as u32)
    }

    #[inline(never)]
    fn add_page(&mut self, key: &[i64]) -> usize {
        let page = self.keys.len();
        self.pages.insert_unique(hash(key), page as u32, |&page| hash(&self.keys[page as usize]));
        self.keys.push_list(key.iter().copied());
        let line = hash(key.get(1..key.len() - 1).unwrap_or_default()) as u32;
        self.marks.push(Marks { line, ..Marks::default() });
        page
    }

    /// Notes that a state is needed.
    #[inline]
    pub fn reach(&mut self, slot: Slot) {
        let (page, bit) = (slot.0 as usize / PAGE, 1 << (slot.0 as usize % PAGE));
        let marks = &mut self.marks[page];
        if marks.reached & bit == 0 {
            let (was_idle, line) = (marks.waiting == 0, marks.line);
            (marks.reached, marks.waiting) = (marks.reached | bit, marks.waiting | bit);
            if !was_idle || page == self.current {
                // The page is due already.
            } else if self.taken.len() >= BREADTH_FIRST && line == self.marks[self.current].line {
                self.nearby.push(page as u32);
            } else {
                self.queue.push_back(page as u32);
            }
        }
    }

    /// Gives the next number to a state that has been reached.
    #[inline]
    pub fn take(&mut self) -> Option<Slot> {
        while self.marks.get(self.current)?.waiting == 0 {
            self.current = match self.taken.len() {
                ..BREADTH_FIRST => self.queue.pop_front(),
                _ => self.nearby.pop().or_else(|| self.queue.pop_back()),
            }? as usize;
        }
        let waiting = &mut self.marks[self.current].waiting;
        let slot = Slot((self.current * PAGE) as u32 + waiting.trailing_zeros());
        *waiting &= *waiting - 1;
        self.taken.push(slot);
        Some(slot)
    }

    /// The number of the state in each slot; [`NONE`] where there is none.
    pub fn numbers(&self) -> Vec<u32> {
        let mut numbers = vec![NONE; self.marks.len() * PAGE];
        (0..).zip(&self.taken).for_each(|(number, slot)| numbers[slot.0 as usize] = number);
        numbers
    }

    /// How far the last index moves between two slots, if nothing else does.
    #[inline]
    pub fn distance(&self, from: Slot, to: Slot) -> Option<i64> {
        let [start, end] = [from, to].map(|slot| &self.keys[slot.0 as usize / PAGE]);
        let ((first, line), (last, other)) = (start.split_last()?, end.split_last()?);
        let offset = |slot: Slot| i64::from(slot.0) % PAGE as i64;
        let is_in_line = line.iter().zip(other).all(|(a, b)| a == b);
        is_in_line.then(|| ((last - first) << PAGE_BITS) + offset(to) - offset(from))
    }

    #[inline]
    pub fn unknown(&self, slot: Slot) -> usize {
        self.keys[slot.0 as usize / PAGE][0] as usize
    }

    /// The unknown and the indices of a slot.
    #[inline]
    pub fn key(&self, slot: Slot) -> (usize, impl Iterator<Item = i64>) {
        let (key, offset) = (&self.keys[slot.0 as usize / PAGE], slot.0 as usize % PAGE);
        let index = move |place: usize| {
            if place + 1 == key.len() {
                key[place] << PAGE_BITS | offset as i64
            } else {
                key[place]
            }
        };
        (key[0] as usize, (1..key.len()).map(index))
    }
}

/// Finds the states whose indices are `start + distance * step`, mostly without hashing.
#[derive(Default)]
pub(super) struct Walker {
    /// The unknown and then each index, with its step.
    parts: Vec<(i64, i64)>,
    last: (i64, i64),
    stays_in_line: bool,
    /// The latest page, and its share of the last index.
    page: u32,
    share: i64,
    key: Vec<i64>,
}

impl Walker {
    /// Starts at `to`, having come from `from` in `gap` steps; `None` if an index could overflow.
    pub fn aim(&mut self, from: Slot, to: Slot, gap: i64, states: &States) -> Option<()> {
        let ((unknown, starts), (_, earlier)) = (states.key(to), states.key(from));
        self.parts.clear();
        self.parts.push((unknown as i64, 0));
        self.parts.extend(starts.zip(earlier).map(|(now, then)| (now, (now - then) / gap)));
        let [.., last] = self.parts[1..] else {
            (self.last, self.stays_in_line, self.page, self.share) =
                ((0, 0), true, to.0 / PAGE as u32, 0);
            return Some(());
        };
        self.stays_in_line = self.parts.iter().rev().skip(1).all(|&(_, step)| step == 0);
        (self.last, self.page, self.share) = (last, to.0 / PAGE as u32, last.0 >> PAGE_BITS);
        let is_modest = |&(start, step): &(i64, i64)| {
            start.abs() < 1 << 61 && step.abs() < (1 << 61) / MAX_REACH
        };
        self.parts.iter().all(is_modest).then_some(())
    }

    /// Whether it moves just as the state that mentions it does.
    pub fn keeps_pace(&self) -> bool {
        self.stays_in_line && self.last.1 == 1
    }

    #[inline(always)]
    pub fn slot(&mut self, distance: i64, states: &mut States) -> Slot {
        let last = self.last.0 + distance * self.last.1;
        if !self.stays_in_line || last >> PAGE_BITS != self.share {
            self.turn_page(distance, states);
            self.share = last >> PAGE_BITS;
        }
        Slot(self.page * PAGE as u32 + last as u32 % PAGE as u32)
    }

    #[inline(never)]
    fn turn_page(&mut self, distance: i64, states: &mut States) {
        self.key.clear();
        self.key.extend(self.parts.iter().map(|(start, step)| start + distance * step));
        self.page = states.slot(&mut self.key, &mut { NONE }).0 / PAGE as u32;
    }
}
