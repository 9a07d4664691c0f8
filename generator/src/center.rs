//! The automatic choice of centre.

use rug::{Float, float::Round};

use crate::interval::Interval;
use crate::options::FloatType;
use crate::partition::Extent;
use crate::remez::Minimax;
use crate::{real, series};

/// Tries for a centre at which the constant term rounds well. Each doubling gains about a bit.
const TRIES: i32 = 512;

/// The point nearest the middle that can be subtracted exactly from every x of the piece.
///
/// x − c is exact if c is a multiple of the spacing of numbers at x, and |x − c| ≤ |x|. So c may be
/// up to twice the near end. Where that is far from the middle, 0 is as good and simpler.
pub fn exact(extent: &Extent, float_type: FloatType) -> f64 {
    let [lo, hi] = extent.reach;
    let (near, far) = (lo.abs().min(hi.abs()), lo.abs().max(hi.abs()));
    if (lo <= 0.0 && hi >= 0.0) || far > 8.0 * near {
        return 0.0;
    }
    let spacing = float_type.ulp(&real::exact(far));
    let size = real::exact(extent.middle(float_type).abs().min(2.0 * near));
    float_type
        .round(&((size >> spacing).floor() << spacing), Round::Zero)
        .copysign(lo)
}

/// Moves an [`exact`] centre a little towards zero, to where the polynomial's value is almost a
/// machine number (Gal's accurate tables), and rewrites the polynomial about it.
pub fn nudge(center: f64, ideal: &mut Minimax, extent: &Extent, float_type: FloatType) -> f64 {
    let precision = ideal.precision();
    let width = extent.hi - extent.lo;
    let spacing = float_type.ulp(&real::exact(
        extent.reach[0].abs().max(extent.reach[1].abs()),
    ));
    let step = libm::scalbn(center.signum(), spacing.max(libm::ilogb(width) - 14));
    let weights = ideal
        .reference
        .iter()
        .map(|sample| real::log2(&sample.weight));
    let negligible = real::log2(&ideal.error) - weights.fold(f64::MIN, f64::max) - 6.0;
    let offsets = (0..TRIES).map(|k| -f64::from(k) * step);
    let mut best = (f64::INFINITY, 0.0);
    for offset in offsets.take_while(|offset| offset.abs() <= width / 16.0) {
        let value = real::horner(
            ideal.coefficients.iter(),
            &Float::with_val(precision, offset),
        );
        let miss = real::log2(&(float_type.nearest(&value) - value));
        if miss < best.0 {
            best = (miss, offset);
        }
        if miss <= negligible {
            break;
        }
    }
    let mut moved: Vec<_> = ideal
        .coefficients
        .iter()
        .map(|c| Interval::point(precision, c))
        .collect();
    series::translate(&mut moved, &Interval::new(precision, best.1, best.1));
    ideal.coefficients = moved.into_iter().map(|c| c.lo).collect();
    center + best.1
}
