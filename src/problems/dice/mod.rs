//! The dice game with a reset (ZOJ 3329).
//!
//! A counter starts at 0. Three dice are rolled; one chosen roll resets the counter, and any other
//! adds its sum. The answer is the expected number of rolls until the counter exceeds n:
//! `E[i] = 1 + q E[0] + sum p[j] E[i + j]`, with `E[i] = 0` for `i > n`.
//!
//! ```
//! use cyclic_dp::problems::dice::{self, Game, Method};
//! use cyclic_dp::Options;
//!
//! let game = Game::new(0, [2, 2, 2], [1, 1, 1])?;
//! let rolls: Vec<_> = dice::solve(&[game], Method::Auto, &Options::exact())?.collect();
//! assert_eq!(rolls[0].to_string(), "8/7");
//! # Ok::<(), cyclic_dp::Refusal>(())
//! ```

mod coefficients;
mod compile;
mod doubling;
mod exact;
mod parse;
mod table;

use rustc_hash::FxHashMap;

pub use parse::parse;

use super::Refusal;
use crate::field::{Field, Floats};
use crate::graph::Lists;
use crate::solve::{Numbers, Options, Value};

/// The most faces that a die may have.
pub const MAX_FACES: u32 = 10_000;
/// The largest n.
pub const MAX_N: u64 = 1_000_000_000_000_000_000;

/// One case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, packed(4))]
pub struct Game {
    n: u64,
    faces: [u16; 3],
    reset: [u16; 3],
}

/// How to solve a game.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The coefficient trick, skipping ahead by doubling wherever that is quicker.
    #[default]
    Auto,
    /// Writes each `E[i]` as `A[i] + B[i] E[0]` from n down; it doubles only where n is huge.
    Coefficients,
    /// Builds the system of n + 1 unknowns and factors it.
    Lu,
}

/// All that the answer depends on apart from n, so that cases can share their work.
#[derive(Clone, Copy)]
struct Dice {
    sorted_faces: [u32; 3],
    reset_sum: u32,
}

impl Game {
    /// The game that ends once the counter exceeds `n`, with dice of so many `faces`.
    ///
    /// # Errors
    /// If `reset` is not a roll of these dice, or a size is past [`MAX_N`] or [`MAX_FACES`].
    pub fn new(n: u64, faces: [u32; 3], reset: [u32; 3]) -> Result<Self, Refusal> {
        if n > MAX_N || faces.iter().any(|&count| count > MAX_FACES) {
            return Err(Refusal::new(format!(
                "n is limited to {MAX_N}, and a die to {MAX_FACES} faces"
            )));
        } else if !reset.iter().zip(faces).all(|(face, count)| (1..=count).contains(face)) {
            return Err(Refusal::new(format!("dice with {faces:?} faces cannot show {reset:?}")));
        }
        Ok(Self { n, faces: faces.map(|count| count as u16), reset: reset.map(|face| face as u16) })
    }

    /// The game ends once the counter exceeds this.
    pub fn n(&self) -> u64 {
        self.n
    }

    /// The number of faces of each die.
    pub fn faces(&self) -> [u32; 3] {
        self.faces.map(u32::from)
    }

    /// The roll that resets the counter.
    pub fn reset(&self) -> [u32; 3] {
        self.reset.map(u32::from)
    }

    #[inline]
    fn dice(&self) -> Dice {
        let [a, b, c] = self.faces();
        let sorted_faces = [a.min(b).min(c), c.clamp(a.min(b), a.max(b)), a.max(b).max(c)];
        Dice { sorted_faces, reset_sum: self.reset().iter().sum() }
    }
}

/// The judge's line: `n K1 K2 K3 a b c`.
impl std::fmt::Display for Game {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}", self.n())?;
        self.faces.iter().chain(&self.reset).try_for_each(|number| write!(out, " {number}"))
    }
}

impl Dice {
    /// One word, which hashes much faster than the parts do.
    fn key(self) -> u64 {
        let append = |key: u64, &faces: &u32| key * u64::from(MAX_FACES + 1) + u64::from(faces);
        self.sorted_faces.iter().fold(self.reset_sum.into(), append)
    }

    fn rolls(self) -> u64 {
        self.sorted_faces.iter().map(|&faces| u64::from(faces)).product()
    }

    fn longest_step(self) -> usize {
        self.sorted_faces.iter().sum::<u32>() as usize
    }

    /// For each j up to the longest step, the number of rolls that add j.
    fn counts(self) -> Vec<i64> {
        let mut counts = vec![0; self.longest_step() + 1];
        counts[3] = 1;
        // A die multiplies the generating function by x (1 - x^faces) / (1 - x).
        for faces in self.sorted_faces.map(|faces| faces as usize) {
            (faces..counts.len()).rev().for_each(|j| counts[j] -= counts[j - faces]);
        }
        let mut sums = [0_i64; 3];
        for count in &mut counts {
            for sum in &mut sums {
                *sum += *count;
                *count = *sum;
            }
        }
        counts[self.reset_sum as usize] -= 1;
        counts
    }
}

/// The expected number of rolls in each game. It is infinite only if every die has one face.
///
/// # Errors
/// If the work is past a limit, or the modulus divides an answer's denominator.
pub fn solve<'a>(
    games: &'a [Game],
    method: Method,
    options: &Options,
) -> Result<Answers<'a>, Refusal> {
    let (groups, numbers) = same_dice(games);
    // This reuses their memory, as fresh memory costs as much here as the arithmetic.
    let mut doubles: Vec<f64> = numbers.into_iter().map(|_| 0.0).collect();
    let mut others = FxHashMap::default();
    for mut cases in groups.iter() {
        let game = |case: &u32| &games[*case as usize];
        let dice = game(&cases[0]).dice();
        if dice.rolls() == 1 {
            others.extend(cases.iter().map(|&case| (case, Value::Infinity)));
            continue;
        } else if method != Method::Lu && options.numbers == Numbers::Decimal {
            let values =
                coefficients::in_doubles(dice, cases.iter().map(|case| game(case).n), method);
            let found = values.zip(cases).map(|(value, &case)| doubles[case as usize] = value);
            cases = &cases[found.count()..];
        }
        if cases.is_empty() {
            continue;
        }
        let ends = cases.iter().map(|case| game(case).n);
        let values = match method {
            Method::Lu => cases.iter().map(|case| by_lu(game(case), options)).collect(),
            _ => coefficients::expectations(dice, ends, method, options.numbers),
        };
        let blame = |refusal: Refusal| {
            let longest = cases.iter().max_by_key(|case| game(case).n).unwrap_or(&cases[0]);
            refusal.note(format!(
                "this is with the dice of case {}: {}",
                longest + 1,
                game(longest)
            ))
        };
        others.extend(cases.iter().copied().zip(values.map_err(blame)?));
    }
    Ok(Answers { games, doubles, others, next: 0 })
}

/// The answers of [`solve`], as an iterator in the order of the games.
#[derive(Clone, Debug)]
pub struct Answers<'a> {
    games: &'a [Game],
    /// Most answers are plain doubles, and a long file is much quicker for storing only those.
    doubles: Vec<f64>,
    others: FxHashMap<u32, Value>,
    next: usize,
}

impl Answers<'_> {
    /// The remaining answers, if every one is a decimal that a double holds.
    pub fn as_doubles(&self) -> Option<&[f64]> {
        self.others.is_empty().then(|| &self.doubles[self.next..])
    }
}

impl Iterator for Answers<'_> {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let (case, game) = (self.next, self.games.get(self.next)?);
        self.next += 1;
        self.others.remove(&(case as u32)).or_else(|| {
            let value = self.doubles[case];
            let error = value * coefficients::roundings(game.dice(), game.n) * Floats::ROUNDING;
            Some(Value::Decimal { value: value.into(), error: error.into() })
        })
    }
}

/// The cases, in groups that can share their work, each in order of the table's pages; and the
/// group of each case.
fn same_dice(games: &[Game]) -> (Lists<u32>, Vec<usize>) {
    let (mut numbers, mut farthest) = (FxHashMap::default(), 0);
    let number = |game: &Game| {
        let next = numbers.len();
        farthest = farthest.max(game.n);
        *numbers.entry(game.dice().key()).or_insert(next)
    };
    let group_of: Vec<usize> = games.iter().map(number).collect();
    let cases = group_of.iter().map(|&group| group as u32).zip(0..);
    let mut groups = Lists::grouped(numbers.len(), cases);
    for group in (0..groups.len()).filter(|_| farthest >= table::PAGE) {
        let span = groups.span(group..group + 1);
        groups.items_mut()[span].sort_unstable_by_key(|&case| games[case as usize].n);
    }
    (groups, group_of)
}

fn by_lu(game: &Game, options: &Options) -> Result<Value, Refusal> {
    Ok(crate::solve(&game.compile(options)?.system, &[0], options)?.values.swap_remove(0))
}
