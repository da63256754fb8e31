//! The one elimination, in every field, against a naive oracle and against substitution.

use approx::assert_relative_eq;
use cyclic_dp::field::{Field, Floats, Modulo, Rational, Rationals, WideFloats};
use cyclic_dp::linalg::{Error, Lifting, Lu, Pivoting, SparseMatrix};
use fastrand::Rng;
use nalgebra::DMatrix;

/// Sizes on both sides of the panel width and of the smallest ordered core.
const SIZES: [usize; 9] = [0, 1, 2, 7, 8, 9, 23, 40, 90];

/// Small integers, about `per_row` to a row, with no promise of a diagonal.
fn random_matrix(random: &mut Rng, size: usize, per_row: usize) -> DMatrix<Rational> {
    let mut matrix = DMatrix::from_element(size, size, Rational::ZERO);
    let mut columns: Vec<usize> = (0..size).collect();
    random.shuffle(&mut columns);
    for (row, column) in columns.into_iter().enumerate() {
        matrix[(row, column)] = random.i32(1..9).into();
        for _ in 0..per_row {
            matrix[(row, random.usize(..size))] = random.i32(-9..=9).into();
        }
    }
    matrix
}

/// Rank and determinant by schoolbook row reduction.
fn naive<F: Field>(field: F, mut a: DMatrix<F::Number>) -> (usize, F::Number) {
    let (mut rank, mut determinant) = (0, field.one());
    for column in 0..a.ncols() {
        let Some(pivot) = (rank..a.nrows()).find(|&row| !field.is_zero(&a[(row, column)])) else {
            continue;
        };
        a.swap_rows(rank, pivot);
        determinant = field.mul(&determinant, &a[(rank, column)]);
        if pivot != rank {
            determinant = field.neg(&determinant);
        }
        for row in rank + 1..a.nrows() {
            let ratio = field.div(&a[(row, column)], &a[(rank, column)]);
            for j in 0..a.ncols() {
                a[(row, j)] = field.sub(&a[(row, j)], &field.mul(&ratio, &a[(rank, j)]));
            }
        }
        rank += 1;
    }
    (rank, determinant)
}

fn both_ways<F: Field>(field: F, dense: &DMatrix<F::Number>) -> [Result<Lu<F>, Error>; 2] {
    let sparse = SparseMatrix::from_dense(field, dense);
    [
        Lu::dense(field, dense.clone(), Pivoting::Partial),
        Lu::sparse(field, &sparse, Pivoting::Partial),
    ]
}

fn times<F: Field>(field: F, matrix: &DMatrix<F::Number>, x: &[F::Number]) -> Vec<F::Number> {
    SparseMatrix::from_dense(field, matrix).times(field, x)
}

fn check_exact_field<F: Field>(field: F, sizes: &[usize]) {
    let mut random = Rng::with_seed(4);
    for (&size, per_row) in sizes.iter().flat_map(|size| [1, 2, 3, 30].map(|count| (size, count))) {
        let matrix = random_matrix(&mut random, size, per_row).map(|x| field.convert(&x).unwrap());
        let b: Vec<_> = (0..size).map(|i| field.convert(&i.into()).unwrap()).collect();
        let (rank, determinant) = naive(field, matrix.clone());
        for outcome in both_ways(field, &matrix) {
            if rank < size {
                assert_eq!(outcome.err(), Some(Error::Singular { rank, size }));
                continue;
            }
            let lu = outcome.unwrap();
            assert_eq!(lu.determinant(), determinant);
            assert_eq!(times(field, &matrix, &lu.solve(b.clone())), b);
            assert_eq!(times(field, &matrix.transpose(), &lu.solve_transposed(b.clone())), b);
        }
    }
}

#[test]
fn fractions_are_solved_exactly() {
    check_exact_field(Rationals, &SIZES[..8]);
}

#[test]
fn residues_are_solved_exactly_and_small_primes_give_the_right_rank() {
    for prime in [2, 3, 7, 998_244_353, 4_294_967_291, (1 << 61) - 1] {
        check_exact_field(Modulo::new(prime).unwrap(), &[&SIZES[..], &[150]].concat());
    }
}

#[test]
fn stages_on_several_threads_give_the_same_factors_and_rank() {
    for prime in [2, 998_244_353] {
        check_exact_field(Modulo::new(prime).unwrap(), &[217, 340]);
    }
}

#[test]
fn a_product_of_doubles_is_right_at_every_edge_of_its_tiles() {
    let mut random = Rng::with_seed(7);
    for (rows, depth, columns) in [(1, 24, 24), (8, 23, 30), (47, 25, 29), (391, 1030, 37)] {
        let mut matrix = |m, n| DMatrix::from_fn(m, n, |_, _| f64::from(random.i32(-99..99)));
        let (a, b, mut c) = (matrix(rows, depth), matrix(depth, columns), matrix(rows, columns));
        let wanted = &c - &a * &b;
        Floats.update_block(c.as_view_mut(), a.as_view(), b.as_view());
        assert_eq!(c, wanted);
    }
}

#[test]
fn floats_and_wide_floats_agree_with_lifting() {
    let mut random = Rng::with_seed(5);
    for (size, per_row) in [(9, 9), (60, 3), (150, 4), (150, 150), (330, 900)] {
        let matrix = random_matrix(&mut random, size, per_row);
        let b: Vec<Rational> = (1..=size).map(|i| Rational::new(1, i as i64 % 5 + 1)).collect();
        let exact = Lifting::new(&SparseMatrix::from_dense(Rationals, &matrix)).unwrap().solve(&b);
        assert_eq!(times(Rationals, &matrix, &exact), b);
        for lu in both_ways(Floats, &matrix.map(|x| x.to_f64())) {
            let x = lu.unwrap().solve(b.iter().map(Rational::to_f64).collect());
            x.iter()
                .zip(&exact)
                .for_each(|(x, y)| assert_relative_eq!(*x, y.to_f64(), epsilon = 1e-7));
        }
        for lu in both_ways(WideFloats, &matrix.map(|x| (&x).into())) {
            let x = lu.unwrap().solve(b.iter().map(Into::into).collect());
            assert!(x.iter().zip(&exact).all(|(x, y)| (*x - y.into()).abs().to_f64() < 1e-22));
        }
    }
}

#[test]
fn lifting_handles_huge_entries_and_reports_rank() {
    let hilbert = DMatrix::from_fn(30, 30, |i, j| Rational::new(1, (i + j + 1) as i64).pow(3));
    let b = vec![Rational::from(10).pow(200); 30];
    let x = Lifting::new(&SparseMatrix::from_dense(Rationals, &hilbert)).unwrap().solve(&b);
    assert_eq!(times(Rationals, &hilbert, &x), b);

    let flat = DMatrix::from_fn(40, 40, |i, j| Rational::from((i + j) * (i + j)));
    let outcome = Lifting::new(&SparseMatrix::from_dense(Rationals, &flat));
    assert_eq!(outcome.err(), Some(Error::Singular { rank: 3, size: 40 }));
}

#[test]
fn the_subtraction_free_rule_keeps_every_digit_of_a_slow_leak() {
    let mut random = Rng::with_seed(6);
    for (size, per_row) in [(2, 1), (9, 2), (70, 2), (70, 70), (200, 5), (260, 9)] {
        let mut matrix = DMatrix::from_element(size, size, Rational::ZERO);
        let mut row_sums = vec![Rational::ZERO; size];
        row_sums[0] = "1e-40".parse().unwrap();
        for row in 0..size {
            for column in (0..per_row).map(|_| random.usize(..size)).chain([(row + 1) % size]) {
                matrix[(row, column)] = Rational::from(-1);
            }
            matrix[(row, row)] = Rational::ZERO;
            matrix[(row, row)] = &row_sums[row] - &matrix.row(row).iter().sum();
        }
        let lifting = Lifting::new(&SparseMatrix::from_dense(Rationals, &matrix)).unwrap();
        let exact = lifting.solve(&vec![Rational::ONE; size]);
        let rounded = matrix.map(|x| x.to_f64());
        let row_sums = row_sums.iter().map(Rational::to_f64).collect();
        let rule = Pivoting::SubtractionFree { row_sums };
        let sparse = Lu::sparse(Floats, &SparseMatrix::from_dense(Floats, &rounded), rule.clone());
        for lu in [sparse, Lu::dense(Floats, rounded, rule)] {
            for (x, y) in lu.unwrap().solve(vec![1.0; size]).into_iter().zip(&exact) {
                assert_relative_eq!(x, y.to_f64(), max_relative = 1e-13);
            }
        }
    }
}

#[test]
fn a_grid_fills_far_less_than_its_band() {
    // On both sides of the sizes for dissection and for a second thread.
    [50, 100, 200].into_iter().for_each(check_grid);
}

fn check_grid(side: i32) {
    let mut matrix = SparseMatrix::default();
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let near = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        let inside =
            near.into_iter().filter(|(i, j)| (0..side).contains(i) && (0..side).contains(j));
        matrix.push_row(4.0, inside.map(|(i, j)| ((i * side + j) as u32, -1.0)));
    }
    let row_sums = matrix.times(Floats, &vec![1.0; matrix.size()]);
    for rule in [Pivoting::Partial, Pivoting::SubtractionFree { row_sums }] {
        let lu = Lu::sparse(Floats, &matrix, rule).unwrap();
        assert!(lu.entries() < side.pow(3) as usize, "{} entries", lu.entries());
        let x = lu.solve(vec![1.0; matrix.size()]);
        matrix
            .times(Floats, &x)
            .into_iter()
            .for_each(|b| assert_relative_eq!(b, 1.0, epsilon = 1e-10));
    }
}
