//! The number types, against identities and independently known values.

use approx::assert_relative_eq;
use cyclic_dp::field::{Decimal, Field, LiteralError, Modulo, Rational, Wide, WideFloats};
use fastrand::Rng;
use nalgebra::DMatrix;

fn exact(text: &str) -> Rational {
    text.parse().unwrap()
}

/// Sizes on both sides of the machine word and of the cheap gcd.
fn random_fraction(random: &mut Rng) -> Rational {
    let mut part = || {
        let length = [1, 2, 9, 18, 19, 20, 40, 90][random.usize(..8)];
        (0..length).map(|_| random.char('1'..='9')).collect::<String>()
    };
    let size = exact(&format!("{}/{}", part(), part()));
    if random.bool() { size } else { -size }
}

#[test]
fn decimals_are_read_exactly() {
    assert_eq!(exact("0.7") + exact("0.2") + exact("0.1"), Rational::ONE);
    for (text, value) in [("-1.25e1", "-25/2"), (".5", "1/2"), ("6/4", "3/2"), ("+3.", "3")] {
        assert_eq!(exact(text).to_string(), value);
    }
    assert_eq!(exact("3e-20").to_string(), "3/100000000000000000000");
    assert_eq!("1/0".parse::<Rational>(), Err(LiteralError::ZeroDenominator));
    assert_eq!("1e999999999".parse::<Rational>(), Err(LiteralError::TooLong));
    for text in ["", ".", "1e", "nan", "1.2.3", "--1", "1/2/3"] {
        assert_eq!(text.parse::<Rational>(), Err(LiteralError::Malformed), "{text}");
    }
}

#[test]
fn fractions_agree_with_their_residues_and_with_the_field_axioms() {
    let mut random = Rng::with_seed(1);
    for prime in [998_244_353, (1 << 61) - 1] {
        let field = Modulo::new(prime).unwrap();
        let residue = |value: &Rational| field.convert(value).unwrap();
        for _ in 0..500 {
            let [a, b, c] = [(); 3].map(|()| random_fraction(&mut random));
            let value = &(&(&a + &b) * &c) / &b;
            let top = field.mul(&field.add(&residue(&a), &residue(&b)), &residue(&c));
            assert_eq!(residue(&value), field.div(&top, &residue(&b)));
            assert_eq!((&(&(&value * &b) / &c) - &b).to_string(), a.to_string());
            assert_eq!(a.cmp(&b), (&a - &b).sign());
            assert!(a.floor() <= a && a < a.floor() + Rational::ONE);
        }
    }
}

#[test]
fn the_most_negative_word_does_not_wrap() {
    assert_eq!((-Rational::from(i64::MIN)).to_string(), "9223372036854775808");
    assert_eq!(Rational::new(i64::MIN, -1).to_string(), "9223372036854775808");
}

#[test]
fn only_primes_are_moduli() {
    let by_trial = |n: u64| n >= 2 && (2..n).all(|d| !n.is_multiple_of(d));
    assert!((0..2000).all(|n| Modulo::new(n).is_ok() == by_trial(n)));
    // A strong pseudoprime to the first nine prime bases.
    assert!(Modulo::new(3_825_123_056_546_413_051).is_err());
    assert!(Modulo::new(9_223_372_036_854_775_783).is_ok());
}

#[test]
fn wide_operations_stay_within_their_stated_rounding() {
    let mut random = Rng::with_seed(2);
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| Wide::from(&random_fraction(&mut random)));
        let (x, y) = (a.to_rational(), b.to_rational());
        for (got, wanted) in [(a + b, &x + &y), (a * b, &x * &y), (a / b, &x / &y)] {
            let error = (&got.to_rational() - &wanted).abs().to_f64();
            assert!(error <= WideFloats::ROUNDING * wanted.abs().to_f64());
        }
        assert_relative_eq!(a.to_f64(), x.to_f64());
    }
}

/// Shapes and spreads of exponents on both sides of where the vector kernel gives way.
#[test]
fn wide_block_products_stay_within_the_roundings_of_their_terms() {
    let mut random = Rng::with_seed(3);
    for (rows, depth, columns) in [(5, 3, 4), (5, 4, 4), (66, 5, 4), (3, 34, 5)] {
        for (base, spread) in [(0, 1), (-1500, 450), (700, 451), (0, 1200)] {
            let mut draw = |rows, columns, base: i64| {
                DMatrix::from_fn(rows, columns, |_, _| {
                    let exponent = base + [0, spread][random.usize(..2)];
                    let sign = Wide::from([-1.0, 0.0, 1.0][random.usize(..3)]);
                    let digits = Wide::ONE + Wide::from(random.f64()) / Wide::from(3.0);
                    sign * digits * Wide::from(2.0).powi(exponent)
                })
            };
            let (a, b) = (draw(rows, depth, base), draw(depth, columns, base));
            let mut c = draw(rows, columns, 2 * base);
            let [left, right, before] = [&a, &b, &c].map(|matrix| matrix.map(Wide::to_rational));
            WideFloats.update_block(c.as_view_mut(), a.as_view(), b.as_view());
            for (i, j) in (0..rows).flat_map(|i| (0..columns).map(move |j| (i, j))) {
                let products = (0..depth).map(|k| -(&left[(i, k)] * &right[(k, j)]));
                let terms: Vec<Rational> = products.chain([before[(i, j)].clone()]).collect();
                let error = c[(i, j)].to_rational() - terms.iter().sum::<Rational>();
                let size = terms.iter().fold(Wide::ZERO, |sum, term| sum + Wide::from(term).abs());
                let allowed = size * Wide::from((depth + 1) as f64 * WideFloats::ROUNDING);
                assert!(Wide::from(&error).abs() <= allowed, "{rows} x {depth}, spread {spread}");
            }
        }
    }
}

#[test]
fn decimals_print_at_any_size() {
    let print = |text: &str| Wide::from(&exact(text)).to_string();
    assert_eq!(print("1.46e406"), "1.46e406");
    assert_eq!(print("-2/3e-500"), "-6.66666666667e499");
    assert_eq!(print("1e-400"), "1e-400");
    assert_eq!(print("0.00025"), "0.00025");
    assert_eq!(print("9.9999999999999"), "10");
    assert_eq!(print("1200000"), "1200000");
    assert_eq!(print("0"), "0");
    let mut random = Rng::with_seed(3);
    for _ in 0..2000 {
        let value = (random.f64() * 80.0 - 40.0).exp();
        let ours = Decimal::new(value.into(), 16).to_string();
        let gap = (exact(&ours) - exact(&format!("{value:.15e}"))).abs();
        // An exact half may round either way.
        assert!(gap.is_zero() || (value > 1e9 && gap.to_f64() < value * 1e-15), "{value}");
    }
}
