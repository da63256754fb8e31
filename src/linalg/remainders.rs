//! Recovers integers from their residues modulo many primes (Garner).

use dashu_base::{BitTest, RemEuclid};
use dashu_int::IBig;

use crate::field::{Field, Modulo};

/// The `count` integers of at most `bits` bits whose residues `solve` gives, for each of enough
/// random primes of `prime_bits` bits. Apart from `solve`, the time is quadratic in the length.
pub(crate) fn from_residues<E>(
    count: usize,
    bits: usize,
    prime_bits: u32,
    mut solve: impl FnMut(Modulo) -> Result<Vec<u64>, E>,
) -> Result<Vec<IBig>, E> {
    let (mut values, mut modulus) = (vec![IBig::ZERO; count], IBig::ONE);
    while modulus.bit_len() <= bits + 1 {
        let field = Modulo::random(prime_bits);
        let step = residue(&modulus, field);
        if step == 0 {
            continue;
        }
        let inverse = field.recip(&step);
        for (value, wanted) in values.iter_mut().zip(solve(field)?) {
            let gap = field.sub(&wanted, &residue(value, field));
            *value += &modulus * field.mul(&gap, &inverse);
        }
        modulus *= field.prime();
    }
    let centred = |value: IBig| if value.bit_len() > bits { value - &modulus } else { value };
    Ok(values.into_iter().map(centred).collect())
}

pub(super) fn residue(value: &IBig, field: Modulo) -> u64 {
    match i64::try_from(value) {
        Ok(small) if small < 0 => field.neg(&(small.unsigned_abs() % field.prime())),
        Ok(small) => small as u64 % field.prime(),
        Err(_) => u64::try_from(value.rem_euclid(IBig::from(field.prime()))).expect("a residue"),
    }
}
