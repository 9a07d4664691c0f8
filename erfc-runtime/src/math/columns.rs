//! Coarse tables on the bounds 2^(n/K) − 1: few pieces of high degree, stored by coefficient so
//! that one coefficient of every piece fits in a few registers.

use super::log::split_exponent;
use super::polynomial;
use super::wide::Factored;
use crate::lanes::Lanes;
use crate::real::Real;

/// A generated table on `0..hi`. Its columns are the centres, the short scales, and then the
/// coefficients of the excess in rising order.
pub(crate) struct Columns<T: 'static> {
    /// K, from 1 to 64.
    pub(crate) per_octave: u32,
    pub(crate) hi: T,
    pub(crate) pieces: usize,
    pub(crate) data: &'static [T],
}

impl<T: Real> Columns<T> {
    /// The piece that holds `x`, which is the exponent of (x + 1)^K. Rounding moves a bound by
    /// less than 4ε(x + 1), and the generator fits each piece over that much more.
    #[inline(always)]
    pub(crate) fn piece<V: Lanes<Real = T>>(&self, x: V) -> V {
        let base = x + x.number(1.0);
        if self.pieces < T::BIAS as usize {
            return self.exponent_of_power(base);
        }
        // The power could overflow, so count whole octaves apart.
        let (octaves, fraction) = split_exponent(base);
        let whole = octaves.mul_add(x.number(self.per_octave as f32), x.splat(T::rounder(0)));
        whole.add_bits(self.exponent_of_power(fraction))
    }

    #[inline(always)]
    fn exponent_of_power<V: Lanes<Real = T>>(&self, base: V) -> V {
        let mut power = base;
        for bit in (0..self.per_octave.ilog2()).rev() {
            power = power * power;
            if self.per_octave >> bit & 1 == 1 {
                power = power * base;
            }
        }
        let unbias = base.pattern(-i64::from(T::BIAS) as u64);
        power.shr_bits(T::FRACTION).add_bits(unbias)
    }

    /// The table's function at `x`, which lies in `piece`.
    #[inline(always)]
    pub(crate) fn value<V: Lanes<Real = T>>(&self, x: V, piece: &V) -> Factored<V> {
        let column = {
            #[inline(always)]
            |j: usize| piece.lookup(&self.data[j * self.pieces..][..self.pieces])
        };
        let excess = polynomial::evaluate(
            x - column(0),
            self.data.len() / self.pieces - 2,
            #[inline(always)]
            |j| column(j + 2),
        );
        Factored {
            scale: column(1),
            excess,
        }
    }
}
