//! Solves a general system in floats to a known accuracy, or admits that it cannot.

use super::{Error, Lu, Pivoting, SparseMatrix};
use crate::field::{Field, Floats, Wide, WideFloats};

/// Factors are trusted while the condition number times the rounding error stays below this.
const MAX_CONDITION: f64 = 1e-3 / f64::EPSILON;
/// Hager's estimate of a norm is rarely low by more than a factor of 3.
const ESTIMATE_MARGIN: f64 = 100.0;
const MAX_CORRECTIONS: usize = 30;

/// Factors in doubles, with corrections computed against a wider copy of the matrix.
pub(crate) struct Refinement {
    /// The matrix, each row scaled so that its largest entry is 1.
    matrix: SparseMatrix<Wide>,
    row_scales: Vec<Wide>,
    factors: Lu<Floats>,
    inverse_norm: f64,
}

impl Refinement {
    /// `None` if the matrix is singular, or too near it for doubles to tell.
    pub fn new(matrix: &SparseMatrix<Wide>) -> Result<Option<Self>, Error> {
        let largest = |row| largest(matrix.row(row).map(|(_, entry)| entry));
        let scale = |size: Wide| if size == Wide::ZERO { size } else { Wide::ONE / size };
        let row_scales: Vec<Wide> = (0..matrix.size()).map(largest).map(scale).collect();
        let matrix = matrix.try_map(|row, entry| Some(*entry * row_scales[row])).expect("total");
        let rounded = matrix.try_map(|_, entry| Some(entry.to_f64())).expect("total");
        let factors = match Lu::sparse(Floats, &rounded, Pivoting::Partial) {
            Err(Error::Singular { .. }) => return Ok(None),
            other => other?,
        };
        let inverse_norm = inverse_norm(&factors);
        let trusted = inverse_norm * row_norm(&rounded) < MAX_CONDITION;
        Ok(trusted.then_some(Self { matrix, row_scales, factors, inverse_norm }))
    }

    /// The determinant and its error. The factors are trusted only if doubles move the matrix by
    /// less than its distance from a singular one. Wide floats move it so much less that each pivot
    /// keeps 14 digits.
    pub fn determinant(&self) -> Result<(Wide, Wide), Error> {
        let scaled = Lu::sparse(WideFloats, &self.matrix, Pivoting::Partial)?.determinant();
        let value = self.row_scales.iter().fold(scaled, |value, &scale| value / scale);
        let share = self.matrix.size() as f64 * WideFloats::ROUNDING / f64::EPSILON;
        Ok((value, value.abs() * share.into()))
    }

    /// The solution, and a bound on its largest error given a bound on each error of `b`.
    /// `None` if the corrections do not shrink, as when the factors grew.
    pub fn solve(&self, b: &[Wide], b_errors: &[Wide]) -> Option<(Vec<Wide>, Wide)> {
        let scaled = |b: &[Wide]| b.iter().zip(&self.row_scales).map(|(b, s)| *b * *s).collect();
        let (b, b_errors): (Vec<Wide>, Vec<Wide>) = (scaled(b), scaled(b_errors));
        let longest = self.matrix.rows.iter().map(<[_]>::len).max().unwrap_or(0) as f64 + 4.0;
        let rounding = Wide::from(longest * longest * WideFloats::ROUNDING);
        let mut x = vec![Wide::ZERO; b.len()];
        let mut residual = b.clone();
        for _ in 0..MAX_CORRECTIONS {
            let (size, noise) = (largest(&residual), rounding * largest(&x));
            if size <= noise {
                let slack = size + noise + largest(&b_errors);
                return Some((x, slack * Wide::from(ESTIMATE_MARGIN * self.inverse_norm)));
            }
            let step = self.factors.solve(residual.iter().map(|r| (*r / size).to_f64()).collect());
            for (x, step) in x.iter_mut().zip(step) {
                *x = *x + Wide::from(Some(step).filter(|step| step.is_finite())?) * size;
            }
            let product = self.matrix.times(WideFloats, &x);
            residual = b.iter().zip(product).map(|(b, product)| *b - product).collect();
        }
        None
    }
}

fn largest<'a>(values: impl IntoIterator<Item = &'a Wide>) -> Wide {
    let sizes = values.into_iter().map(|value| value.abs());
    sizes.fold(Wide::ZERO, |most, size| if size > most { size } else { most })
}

/// The largest sum of a row's magnitudes.
pub(crate) fn row_norm(matrix: &SparseMatrix<f64>) -> f64 {
    let sum = |row| matrix.row(row).map(|(_, entry)| entry.abs()).sum();
    (0..matrix.size()).map(sum).fold(0.0, f64::max)
}

/// Hager's estimate of the inverse's [`row_norm`]: climb from row to larger row of the inverse.
pub(crate) fn inverse_norm(factors: &Lu<Floats>) -> f64 {
    let size = factors.size();
    let mut random = fastrand::Rng::with_seed(1);
    let mut signs: Vec<f64> = (0..size).map(|_| 2.0 * random.f64() - 1.0).collect();
    let mut estimate = 0.0;
    for _ in 0..5 {
        let x = factors.solve(signs);
        let Some(row) = (0..size).max_by(|&i, &j| x[i].abs().total_cmp(&x[j].abs())) else { break };
        let inverse_row =
            factors.solve_transposed((0..size).map(|i| f64::from(i == row)).collect());
        let sum: f64 = inverse_row.iter().map(|entry| entry.abs()).sum();
        if !sum.is_finite() {
            return f64::INFINITY;
        } else if sum <= estimate {
            break;
        }
        (estimate, signs) = (sum, inverse_row.into_iter().map(f64::signum).collect());
    }
    estimate
}
