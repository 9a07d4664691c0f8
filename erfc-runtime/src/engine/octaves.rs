//! Coarse tables on the bounds 2^(n/K) − 1: few pieces, of high degree.

use super::lanes::Lanes;
use super::polynomial;
use super::real::Real;
use super::table::{Row, Shape};
use super::wide::Factored;

/// A table of a function on `0..=HI`. A row holds a piece's centre, its short scale, and then the
/// coefficients of the excess in rising order.
pub trait Octaves {
    /// The type of the numbers.
    type Real: Real;
    /// The type of the table.
    type Shape: Shape<Real = Self::Real>;
    /// The rows.
    const DATA: &'static Self::Shape;
    /// K, from 1 to 64.
    const PER_OCTAVE: u32;
    /// The high end.
    const HI: f64;
}

/// The pieces of the table `O` in which arguments lie.
pub struct Piece<V, O: Octaves>(Row<V, O::Shape>);

impl<V: Lanes, O: Octaves<Real = V::Real>> Piece<V, O> {
    /// The piece that holds `x`, or any piece if none does.
    ///
    /// It is the exponent of (x + 1)^K. Rounding moves a bound by less than 4ε(x + 1), and the
    /// generator fits each piece over that much more.
    #[inline(always)]
    pub fn of(x: V) -> Self {
        const {
            assert!(1 <= O::PER_OCTAVE && O::PER_OCTAVE <= 64, "an octave has 1 to 64 pieces");
            assert!(O::Shape::WIDTH >= 3, "a row has a centre, a scale and a coefficient");
        }
        let base = x + x.number(1.0);
        Self(Row::new(if O::Shape::ROWS < V::Real::BIAS as usize {
            exponent_of_power(base, O::PER_OCTAVE)
        } else {
            // The power could overflow, so count whole octaves apart.
            let (octaves, fraction) = base.split_exponent();
            let rounder = x.splat(V::Real::rounder(0));
            let whole = octaves.mul_add(x.number(O::PER_OCTAVE as f32), rounder);
            whole.add_bits(exponent_of_power(fraction, O::PER_OCTAVE))
        }))
    }

    /// The table's function at `x`, which lies in this piece.
    #[inline(always)]
    pub fn value(&self, x: V) -> Factored<V> {
        self.0.read_mostly_first(
            O::DATA,
            #[inline(always)]
            |row| {
                let excess = polynomial::evaluate_near_root(
                    x - row[0],
                    O::Shape::WIDTH - 2,
                    #[inline(always)]
                    |j| row[j + 2],
                );
                Factored { scale: row[1], excess }
            },
        )
    }
}

#[inline(always)]
fn exponent_of_power<V: Lanes>(base: V, k: u32) -> V {
    let mut power = base;
    for bit in (0..k.ilog2()).rev() {
        power = power * power;
        if k >> bit & 1 == 1 {
            power = power * base;
        }
    }
    let unbias = base.pattern(-i64::from(V::Real::BIAS) as u64);
    power.shr_bits(V::Real::FRACTION).add_bits(unbias)
}
