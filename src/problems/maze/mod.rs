//! The maze with hidden traps (SDOI 2011).
//!
//! All cells of one letter are harmful, or all are harmless, and a step onto one shows which. Each
//! step onto a harmful cell costs 1 health. The answer is the best chance of reaching an exit alive.
//!
//! ```
//! use cyclic_dp::problems::maze::{Maze, Method};
//! use cyclic_dp::{Options, Source};
//!
//! let maze = Maze::parse(&Source::new("corridor", "1 3 1 1\n$A@\n3 1"))?;
//! assert_eq!(maze.solve(Method::Auto, &Options::default())?.to_string(), "3/4");
//! # Ok::<(), cyclic_dp::Refusal>(())
//! ```

mod compile;
mod damage;
mod knowledge;
mod parse;
mod plan;
mod regions;
mod search;

pub use compile::Position;
pub use knowledge::Knowledge;
pub use plan::{Ending, Outcome, Plan};

use super::Refusal;
use crate::field::Rational;
use crate::solve::{self, Numbers, Options};
use search::Search;

/// The most trap letters.
pub const MAX_LETTERS: usize = 20;
/// The most cells.
pub const MAX_CELLS: usize = 16_000_000;
/// The most cells times 2^K.
pub const MAX_CELL_WORLDS: usize = 1 << 28;

/// What one cell holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    /// `.`, or the start.
    Floor,
    /// `#`.
    Wall,
    /// `@`.
    Exit,
    /// A letter, with `A` as 0.
    Trap(u8),
}

/// A step to a neighbouring cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// `up`, `down`, `left` or `right`.
    pub fn name(self) -> &'static str {
        ["up", "down", "left", "right"][self as usize]
    }
}

/// How to solve a maze.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The same as `Regions`.
    #[default]
    Auto,
    /// Collapses each freely walkable region to one state, which leaves no cycle.
    Regions,
    /// Sweeps the cells of each (knowledge, health) layer until nothing changes.
    ValueIteration,
    /// Evaluates policies by elimination.
    PolicyIteration,
}

/// One maze, with the weight of each world.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    /// Row by row, inside a border of walls.
    cells: Vec<Cell>,
    /// The length of a row, with its border.
    stride: usize,
    start: usize,
    health: u32,
    /// In world t, letter i is harmful just when bit i of t is set.
    weights: Vec<u128>,
}

impl Maze {
    /// The number of rows and of columns.
    pub fn size(&self) -> (usize, usize) {
        (self.cells.len() / self.stride - 2, self.stride - 2)
    }

    /// The number of trap letters, K.
    pub fn letters(&self) -> usize {
        self.weights.len().ilog2() as usize
    }

    /// The health at the start, H.
    pub fn health(&self) -> u32 {
        self.health
    }

    /// The weight of each world. In world t, letter i is harmful just when bit i of t is set.
    pub fn weights(&self) -> &[u128] {
        &self.weights
    }

    /// The row and column of the start, counted from 1.
    pub fn start(&self) -> (usize, usize) {
        self.place(self.start)
    }

    /// The cell at a row and column counted from 1. Everything outside the grid is wall.
    pub fn cell(&self, (row, column): (usize, usize)) -> Cell {
        let inside = self.cells.get(row * self.stride + column).filter(|_| column < self.stride);
        inside.copied().unwrap_or(Cell::Wall)
    }

    fn place(&self, cell: usize) -> (usize, usize) {
        (cell / self.stride, cell % self.stride)
    }

    /// The cells one step away, in the order of [`Direction::ALL`].
    #[inline]
    fn neighbours(&self, cell: usize) -> [usize; 4] {
        [cell - self.stride, cell + self.stride, cell - 1, cell + 1]
    }

    /// The total weight of the worlds that agree with what is known.
    pub(crate) fn weight(&self, knowledge: Knowledge) -> u128 {
        knowledge.worlds(self.letters()).map(|world| self.weights[world]).sum()
    }

    /// `part / whole`, for weights.
    fn share(part: u128, whole: u128) -> Rational {
        Rational::from(part as i128) / Rational::from(whole as i128)
    }

    /// The best chance of escaping. It is exact whatever `options.numbers` says, because it is a
    /// sum of weights over their total.
    ///
    /// # Errors
    /// If the method needs more than `options.max_states` states.
    pub fn solve(&self, method: Method, options: &Options) -> Result<Rational, Refusal> {
        let total = self.weight(Knowledge::default());
        let method = match method {
            Method::Auto | Method::Regions => {
                return Ok(Self::share(Search::new(self, options).best()?, total));
            }
            Method::ValueIteration => solve::Method::ValueIteration,
            Method::PolicyIteration => solve::Method::PolicyIteration,
        };
        // While the total is small, a decimal within the tolerance pins the sum of weights down.
        let pinned = (total as f64) * solve::TOLERANCE < 0.25;
        let numbers = if pinned { Numbers::Decimal } else { Numbers::Exact };
        let options = Options { numbers, method, ..options.clone() };
        let value =
            solve::solve(&self.compile(&options)?.0.system, &[0], &options)?.values.swap_remove(0);
        let rounded =
            || Self::share((value.to_f64().unwrap_or(0.0) * total as f64).round() as u128, total);
        Ok(value.as_exact().cloned().unwrap_or_else(rounded))
    }

    /// A plan that achieves the best chance.
    ///
    /// # Errors
    /// If the search needs more than `options.max_states` states.
    pub fn plan(&self, options: &Options) -> Result<Plan, Refusal> {
        Search::new(self, options).plan(Knowledge::default(), self.start, self.health)
    }
}

/// A chance as the judge prints it: three decimals, rounded half up.
pub fn three_decimals(chance: &Rational) -> String {
    let thousandths = (chance * &Rational::from(1000) + Rational::new(1, 2)).floor();
    format!("{:.3}", thousandths.to_f64() / 1000.0)
}

fn too_many_states(options: &Options) -> Refusal {
    Refusal::new(format!("this maze needs more than {} states", options.max_states)).remedy(
        "raise the limit with --max-states; `cyclic maze` with its default method needs the fewest",
    )
}
