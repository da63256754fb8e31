//! What the solver needs from each number type, beyond the operations of a field.

use super::error::Stop;
use super::{Error, Method, Stats, Value};
use crate::field::{Field, Floats, Modulo, Rational, Rationals, Wide, WideFloats};
use crate::linalg::{
    self, Krylov, Lifting, Lu, MAX_FACTOR_BYTES, Pivoting, Refinement, SparseMatrix,
};

/// The most memory that the exact values of one solve may take.
pub const MAX_EXACT_BYTES: usize = 2 << 30;

/// Iteration is tried first once elimination needs this many multiplications for each entry.
const ITERATION_WORTHWHILE: f64 = 20_000.0;
/// Elimination is always used below this many multiplications: about 30 ms.
const CHEAP_WORK: f64 = 5e8;
/// The steps that iteration gets before elimination takes over, and when nothing else is left.
const TRIAL_STEPS: usize = 2_000;
const LAST_RESORT_STEPS: usize = 50_000;
/// Up to this size, eliminating in fractions beats lifting.
const SMALL_EXACT_BLOCK: usize = 12;

/// A way to solve `A x = b` for many b.
pub(super) trait Inverse<N> {
    /// The solution. Iteration may stop once each residual is within `tolerance` of that row of b.
    fn solve(&self, b: Vec<N>, tolerance: f64) -> Result<Vec<N>, Stop>;

    /// The number of entries in the factors; `None` if there are none.
    fn entries(&self) -> Option<usize> {
        None
    }
}

/// A solution, with a bound on each error unless the field is exact.
#[derive(Clone)]
pub(super) struct Estimates<N> {
    pub values: Vec<N>,
    pub errors: Vec<N>,
}

/// The method asked for, and the record of those used.
pub(super) struct Strategy {
    pub method: Method,
    /// Whether large blocks in doubles may still try iteration.
    pub may_iterate: bool,
    pub stats: Stats,
    /// If wanted, each round of policy iteration.
    pub rounds: Option<Vec<RawRound>>,
}

impl Strategy {
    /// The same method with an empty record, for another thread.
    pub fn fresh(&self) -> Self {
        Self { stats: Stats::default(), rounds: None, ..*self }
    }
}

/// A round's number, and for each state the row of the system that it takes and its value.
pub(super) type RawRound = (usize, Vec<(u32, (u32, Value))>);

pub(super) trait Arithmetic: Field {
    const NAME: &'static str;
    const EXACT: bool = Self::ROUNDING == 0.0;
    /// The time of one operation on short numbers, against that on doubles.
    const COST: f64 = 1.0;
    /// An absolute error that covers any underflow in one row.
    const UNDERFLOW: f64 = 0.0;
    /// Whether [`Self::solve_general`] gives error bounds.
    const REFINES: bool = false;

    /// A float as a number of this type. Exact types, which have no errors to weigh, give 0.
    fn float(self, _: f64) -> Self::Number {
        self.zero()
    }

    /// `None` if the number has overflowed.
    fn value(self, number: &Self::Number, error: &Self::Number) -> Option<Value>;

    /// The memory that the number holds beyond its own size.
    fn heap_bytes(self, _: &Self::Number) -> usize {
        0
    }

    /// Prepares to solve with a matrix whose diagonal dominates, or with any in an exact field.
    fn invert(
        self,
        matrix: SparseMatrix<Self::Number>,
        pivoting: Pivoting<Self::Number>,
        strategy: &mut Strategy,
    ) -> Result<Box<dyn Inverse<Self::Number>>, Stop> {
        Ok(Box::new(eliminate(self, &matrix, pivoting, strategy, f64::INFINITY)?))
    }

    /// Solves with any matrix, for each right-hand side.
    fn solve_general(
        self,
        matrix: SparseMatrix<Self::Number>,
        sides: Vec<Estimates<Self::Number>>,
        strategy: &mut Strategy,
    ) -> Result<Vec<Estimates<Self::Number>>, Stop> {
        if !Self::EXACT {
            return Err(Stop::Undecided);
        }
        let inverse = self.invert(matrix, Pivoting::Partial, strategy)?;
        let solve = |b: Estimates<_>| Ok(Estimates { values: inverse.solve(b.values, 0.0)?, ..b });
        sides.into_iter().map(solve).collect()
    }

    #[inline]
    fn exceeds(self, a: &Self::Number, b: &Self::Number) -> bool {
        self.compare(a, b).is_some_and(std::cmp::Ordering::is_gt)
    }

    #[inline]
    fn larger(self, a: Self::Number, b: Self::Number) -> Self::Number {
        if self.exceeds(&b, &a) { b } else { a }
    }

    #[inline]
    fn smaller(self, a: Self::Number, b: Self::Number) -> Self::Number {
        if self.exceeds(&a, &b) { b } else { a }
    }

    /// The error that `operations` roundings can leave in a sum of this magnitude.
    #[inline]
    fn noise(self, magnitude: &Self::Number, operations: usize) -> Self::Number {
        self.mul(magnitude, &self.float(operations as f64 * Self::ROUNDING))
    }
}

fn eliminate<F: Field>(
    field: F,
    matrix: &SparseMatrix<F::Number>,
    pivoting: Pivoting<F::Number>,
    strategy: &mut Strategy,
    max_work: f64,
) -> Result<Lu<F>, linalg::Error> {
    let size = matrix.size();
    if strategy.method != Method::Dense {
        let factors = Lu::sparse_within(field, matrix, pivoting, max_work)?;
        strategy.stats.used("sparse elimination");
        Ok(factors)
    } else if size * size * size_of::<F::Number>() <= MAX_FACTOR_BYTES {
        strategy.stats.used("dense elimination");
        Lu::dense(field, matrix.to_dense(field), pivoting)
    } else {
        Err(linalg::Error::TooMuchFill { size })
    }
}

impl<F: Field> Inverse<F::Number> for Lu<F> {
    fn solve(&self, b: Vec<F::Number>, _: f64) -> Result<Vec<F::Number>, Stop> {
        Ok(self.solve(b))
    }

    fn entries(&self) -> Option<usize> {
        Some(self.entries())
    }
}

impl Inverse<f64> for Krylov {
    fn solve(&self, b: Vec<f64>, tolerance: f64) -> Result<Vec<f64>, Stop> {
        self.solve(b, tolerance).ok_or(Stop::Undecided)
    }
}

impl Inverse<Rational> for Lifting {
    fn solve(&self, b: Vec<Rational>, _: f64) -> Result<Vec<Rational>, Stop> {
        let max_bits = MAX_EXACT_BYTES * 8 / (2 * b.len());
        Ok(self.solve_within(&b, max_bits).ok_or(Error::TooManyDigits)?)
    }
}

impl Arithmetic for Floats {
    const NAME: &'static str = "doubles";
    const UNDERFLOW: f64 = 1e-290;

    #[inline]
    fn float(self, value: f64) -> f64 {
        value
    }

    #[inline]
    fn exceeds(self, a: &f64, b: &f64) -> bool {
        a > b
    }

    fn value(self, &number: &f64, &error: &f64) -> Option<Value> {
        ((number + error).is_finite() && error >= 0.0)
            .then(|| Value::Decimal { value: number.into(), error: error.into() })
    }

    fn invert(
        self,
        matrix: SparseMatrix<f64>,
        pivoting: Pivoting<f64>,
        strategy: &mut Strategy,
    ) -> Result<Box<dyn Inverse<f64>>, Stop> {
        let max_work = match strategy.method {
            Method::Auto if strategy.may_iterate => {
                CHEAP_WORK.max(ITERATION_WORTHWHILE * matrix.entries() as f64)
            }
            _ => f64::INFINITY,
        };
        let steps = match strategy.method {
            Method::Iteration => LAST_RESORT_STEPS,
            method => match eliminate(self, &matrix, pivoting, strategy, max_work) {
                // A pivot this small has lost digits to underflow.
                Ok(lu) if lu.inverse_pivots().any(|x| x.abs() > Self::SAFE_RANGE.end) => {
                    return Err(Stop::Undecided);
                }
                Ok(lu) => return Ok(Box::new(lu)),
                Err(linalg::Error::TooMuchFill { .. }) if method == Method::Auto => {
                    if strategy.may_iterate { TRIAL_STEPS } else { LAST_RESORT_STEPS }
                }
                Err(error) => return Err(error.into()),
            },
        };
        strategy.stats.used(ITERATION);
        Ok(Box::new(Krylov::new(matrix, steps)))
    }
}

/// The name under which iteration is recorded.
pub(super) const ITERATION: &str = "iteration with proven bounds";

impl Arithmetic for WideFloats {
    const NAME: &'static str = "wide floats";
    const COST: f64 = 10.0;
    const REFINES: bool = true;

    #[inline]
    fn float(self, value: f64) -> Wide {
        value.into()
    }

    fn value(self, &value: &Wide, &error: &Wide) -> Option<Value> {
        Some(Value::Decimal { value, error })
    }

    fn solve_general(
        self,
        matrix: SparseMatrix<Wide>,
        sides: Vec<Estimates<Wide>>,
        strategy: &mut Strategy,
    ) -> Result<Vec<Estimates<Wide>>, Stop> {
        strategy.stats.used("pivoted elimination with refinement");
        let refinement = Refinement::new(&matrix)?.ok_or(Stop::Undecided)?;
        let solve = |b: Estimates<Wide>| {
            let (values, error) = refinement.solve(&b.values, &b.errors).ok_or(Stop::Undecided)?;
            Ok(Estimates { errors: vec![error; values.len()], values })
        };
        sides.into_iter().map(solve).collect()
    }
}

impl Arithmetic for Rationals {
    const NAME: &'static str = "fractions";
    const COST: f64 = 50.0;

    fn value(self, number: &Rational, _: &Rational) -> Option<Value> {
        Some(Value::Exact(number.clone()))
    }

    fn heap_bytes(self, number: &Rational) -> usize {
        number.heap_bytes()
    }

    fn invert(
        self,
        matrix: SparseMatrix<Rational>,
        pivoting: Pivoting<Rational>,
        strategy: &mut Strategy,
    ) -> Result<Box<dyn Inverse<Rational>>, Stop> {
        let lifts = match strategy.method {
            Method::Sparse | Method::Dense => false,
            method => method == Method::Lifting || matrix.size() > SMALL_EXACT_BLOCK,
        };
        if lifts {
            strategy.stats.used("lifting");
            return Ok(Box::new(Lifting::new(&matrix)?));
        }
        Ok(Box::new(eliminate(self, &matrix, pivoting, strategy, f64::INFINITY)?))
    }
}

impl Arithmetic for Modulo {
    const NAME: &'static str = "residues";

    fn value(self, &number: &u64, _: &u64) -> Option<Value> {
        Some(Value::Residue(number, self))
    }
}
