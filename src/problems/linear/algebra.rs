//! Rank, determinant and inverse. Floats are used only where their error is known to be small.

use std::collections::{BTreeMap, BTreeSet};

use nalgebra::DMatrix;

use super::Matrix;
use crate::field::{Field, Rational, Rationals, Wide, WideFloats};
use crate::linalg::{self, Lifting, Lu, Pivoting, Refinement, SparseMatrix};
use crate::problems::Refusal;
use crate::solve::{self, Numbers, Options, Value};

impl Matrix {
    /// The matrix in one field, made square with zeros; `None` if the field cannot hold an entry.
    fn square<F: Field>(&self, field: F) -> Option<SparseMatrix<F::Number>> {
        let mut exact = SparseMatrix::default();
        for (i, row) in (0..).zip(self.by_rows(self.rows.max(self.columns)).iter()) {
            let diagonal = row.iter().filter(|(j, _)| *j == i).map(|(_, entry)| entry).sum();
            exact.push_row(diagonal, row.iter().filter(|(j, _)| *j != i).cloned());
        }
        exact.try_map(|_, entry| field.convert(entry))
    }

    fn too_large(&self, error: linalg::Error) -> Refusal {
        Refusal::from(solve::Error::Elimination(error)).in_file(&self.file)
    }

    /// The exact factors, or the rank if that is short.
    fn lifting(&self) -> Result<Result<Lifting, usize>, Refusal> {
        match Lifting::new(&self.square(Rationals).expect("fractions hold everything")) {
            Err(linalg::Error::Singular { rank, .. }) => Ok(Err(rank)),
            other => other.map(Ok).map_err(|error| self.too_large(error)),
        }
    }

    fn require_square(&self, what: &str) -> Result<(), Refusal> {
        let refusal = || {
            self.refuse(
                format!("a {} x {} matrix has no {what}", self.rows, self.columns),
                "give a square matrix, or ask for the rank",
            )
        };
        if self.rows == self.columns { Ok(()) } else { Err(refusal()) }
    }

    /// Factors in doubles that refinement is seen to work with, and the matrix in wide floats.
    fn refinement(&self) -> Result<Option<Refinement>, Refusal> {
        let wide = self.square(WideFloats).expect("wide floats hold everything");
        let mut random = fastrand::Rng::with_seed(1);
        let probe: Vec<Wide> = wide
            .times(WideFloats, &(0..self.rows).map(|_| random.f64().into()).collect::<Vec<_>>());
        let refinement = Refinement::new(&wide).map_err(|error| self.too_large(error))?;
        Ok(refinement.filter(|refinement| refinement.solve(&probe, &[]).is_some()))
    }

    /// The rank over the rationals, found modulo random large primes.
    ///
    /// # Errors
    /// If elimination would not fit in memory.
    pub fn rank(&self) -> Result<usize, Refusal> {
        let used = self.without_empty_lines();
        if used.entries.is_empty() {
            return Ok(0);
        }
        // Elimination pads a matrix to a square, which a long thin one cannot afford.
        let is_thin = used.rows.max(used.columns) > 1_000 + 2 * used.rows.min(used.columns);
        let compact = if is_thin { used.gram() } else { used };
        Ok(compact.lifting()?.err().unwrap_or(compact.rows))
    }

    /// The smaller of `A' A` and `A A'`. Over the rationals it has the rank of A.
    fn gram(mut self) -> Self {
        if self.columns > self.rows {
            (self.rows, self.columns) = (self.columns, self.rows);
            self.entries.iter_mut().for_each(|(i, j, _)| std::mem::swap(i, j));
        }
        let mut sums = BTreeMap::new();
        for row in self.by_rows(self.rows).iter() {
            for ((i, a), (j, b)) in row.iter().flat_map(|a| row.iter().map(move |b| (a, b))) {
                let sum = sums.entry((*i, *j)).or_insert(Rational::ZERO);
                *sum = &*sum + &(a * b);
            }
        }
        let entries = sums.into_iter().map(|((i, j), sum)| (i, j, sum)).collect();
        Self { rows: self.columns, entries, ..self }
    }

    /// The matrix without its rows and columns of zeros, however many the header claims.
    fn without_empty_lines(&self) -> Self {
        let rows: BTreeSet<u32> = self.entries.iter().map(|entry| entry.0).collect();
        let columns: BTreeSet<u32> = self.entries.iter().map(|entry| entry.1).collect();
        let [rows, columns] = [rows, columns].map(Vec::from_iter);
        let place = |used: &[u32], line: &u32| used.partition_point(|other| other < line) as u32;
        let entries = self
            .entries
            .iter()
            .map(|(i, j, entry)| (place(&rows, i), place(&columns, j), entry.clone()));
        Self {
            file: self.file.clone(),
            rows: rows.len(),
            columns: columns.len(),
            entries: entries.collect(),
        }
    }

    /// Whether there are too few entries for each row to have one.
    pub(super) fn is_plainly_singular(&self) -> bool {
        self.entries.len() < self.rows
    }

    /// The determinant.
    ///
    /// # Errors
    /// If the matrix is not square, or elimination would not fit in memory.
    pub fn determinant(&self, options: &Options) -> Result<Value, Refusal> {
        self.require_square("determinant")?;
        if self.is_plainly_singular() {
            return Ok(Value::Exact(Rational::ZERO).into_kind(options.numbers)?);
        }
        let quick = match options.numbers {
            Numbers::Modulo(field) => self.square(field).map(|matrix| {
                match Lu::sparse(field, &matrix, Pivoting::Partial) {
                    Err(linalg::Error::Singular { .. }) => Ok(Value::Residue(0, field)),
                    other => other.map(|factors| Value::Residue(factors.determinant(), field)),
                }
            }),
            Numbers::Decimal => self.refinement()?.map(|refinement| {
                refinement.determinant().map(|(value, error)| Value::Decimal { value, error })
            }),
            Numbers::Exact => None,
        };
        match quick.transpose().map_err(|error| self.too_large(error))? {
            Some(value) if value.is_accurate() => Ok(value),
            _ => {
                let exact =
                    self.lifting()?.map_or(Ok(Rational::ZERO), |lifting| lifting.determinant());
                Ok(Value::Exact(exact.map_err(|error| self.too_large(error))?)
                    .into_kind(options.numbers)?)
            }
        }
    }

    /// The inverse.
    ///
    /// # Errors
    /// If the matrix is singular or not square, or has more than `options.max_states` entries.
    pub fn inverse(&self, options: &Options) -> Result<DMatrix<Value>, Refusal> {
        self.require_square("inverse")?;
        let size = self.rows;
        if size * size > options.max_states {
            return Err(self.refuse(
                format!("the inverse has more than {} entries", options.max_states),
                "solve with --rhs instead, or raise the limit with --max-states",
            ));
        }
        let residues = match options.numbers {
            Numbers::Modulo(field) => self.square(field).and_then(|matrix| {
                Some((field, Lu::sparse(field, &matrix, Pivoting::Partial).ok()?))
            }),
            _ => None,
        };
        let refinement =
            if options.numbers == Numbers::Decimal { self.refinement()? } else { None };
        let (mut lifting, mut entries) = (None, Vec::with_capacity(size * size));
        for column in 0..size {
            let unit = || (0..size).map(|row| Rational::from(i32::from(row == column)));
            let in_decimals = |refinement: &Refinement| {
                let (values, error) = refinement
                    .solve(&unit().map(|entry| (&entry).into()).collect::<Vec<_>>(), &[])?;
                Some(
                    values
                        .into_iter()
                        .map(|value| Value::Decimal { value, error })
                        .collect::<Vec<_>>(),
                )
                .filter(|values| values.iter().all(Value::is_accurate))
            };
            if let Some((field, factors)) = &residues {
                let values =
                    factors.solve(unit().flat_map(|entry| field.convert(&entry)).collect());
                entries.extend(values.into_iter().map(|residue| Value::Residue(residue, *field)));
            } else if let Some(values) = refinement.as_ref().and_then(in_decimals) {
                entries.extend(values);
            } else {
                let singular = |rank| {
                    self.refuse(
                        format!("the matrix is singular: it has {size} rows but rank {rank}"),
                        "a singular matrix has no inverse",
                    )
                };
                let exact = match &lifting {
                    Some(lifting) => lifting,
                    None => lifting.insert(self.lifting()?.map_err(singular)?),
                };
                for value in exact.solve(&unit().collect::<Vec<_>>()) {
                    entries.push(Value::Exact(value).into_kind(options.numbers)?);
                }
            }
        }
        Ok(DMatrix::from_vec(size, size, entries))
    }
}
