//! Coarse tables on the bounds 2^(n/K) − 1: few pieces, of high degree.

use super::log::split_exponent;
use super::lookup::Lookup;
use super::polynomial;
use super::wide::Factored;
use crate::lanes::Lanes;
use crate::real::Real;
use crate::tables::Tables;

/// A generated table on `0..hi`. A row holds a piece's centre, its short scale, and then the
/// coefficients of the excess in rising order.
pub(crate) struct Octaves<T: 'static> {
    /// K, from 1 to 64.
    pub(crate) per_octave: u32,
    pub(crate) hi: T,
    pub(crate) width: usize,
    pub(crate) data: &'static [T],
}

/// The piece of the erfcx table that holds `x`, or any piece if none does.
///
/// It is the exponent of (x + 1)^K. Rounding moves a bound by less than 4ε(x + 1), and the
/// generator fits each piece over that much more.
#[inline(always)]
pub(crate) fn piece<V: Lanes>(x: V) -> V {
    let Octaves { per_octave, width, data, .. } = V::Real::ERFCX;
    let base = x + x.number(1.0);
    let pieces = data.len() / width;
    let piece = if pieces < V::Real::BIAS as usize {
        exponent_of_power(base, per_octave)
    } else {
        // The power could overflow, so count whole octaves apart.
        let (octaves, fraction) = split_exponent(base);
        let whole = octaves.mul_add(x.number(per_octave as f32), x.splat(V::Real::rounder(0)));
        whole.add_bits(exponent_of_power(fraction, per_octave))
    };
    piece.limit_index(pieces as u16 - 1)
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

/// erfcx at `x`, which lies in `piece`.
#[inline(always)]
pub(crate) fn erfcx<V: Lanes>(x: V, piece: &V) -> Factored<V> {
    let Octaves { width, data, .. } = V::Real::ERFCX;
    // Pieces that fill two registers take one permute for each coefficient; more take two.
    let (pieces, near) = (data.len() / width, 2 * V::LEN);
    if const { V::LEN >= 8 }
        && V::can_permute(pieces)
        && pieces > near
        && V::all(piece.lt(x.pattern(near as u64)))
    {
        from_first_pieces(x, piece, near)
    } else {
        from_first_pieces(x, piece, pieces)
    }
}

#[inline(always)]
fn from_first_pieces<V: Lanes>(x: V, piece: &V, count: usize) -> Factored<V> {
    const MAX_WIDTH: usize = 36;
    const { assert!(4 <= V::Real::ERFCX.width && V::Real::ERFCX.width <= MAX_WIDTH) };
    let Octaves { width, data, .. } = V::Real::ERFCX;
    let (data, lookup) = (&data[..count * width], Lookup::new(piece, count));
    let mut row = [x; MAX_WIDTH];
    // The compiler would not unroll a loop with so large a body.
    macro_rules! read {
        ($($start:literal)*) => {$(
            if const { V::LEN > 1 && $start < V::Real::ERFCX.width } {
                let start = usize::min($start, width - 4);
                row[start..start + 4].copy_from_slice(&lookup.four_columns(data, start));
            }
        )*};
    }
    read!(32 28 24 20 16 12 8 4 0);
    let column = {
        #[inline(always)]
        |j: usize| {
            if V::LEN > 1 { row[j] } else { lookup.column(data, j) }
        }
    };
    let excess = polynomial::evaluate(
        x - column(0),
        width - 2,
        #[inline(always)]
        |j| column(j + 2),
    );
    Factored { scale: column(1), excess }
}
