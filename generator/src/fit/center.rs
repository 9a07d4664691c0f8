//! The automatic choice of centre.

use rug::{Float, float::Round};

use crate::arithmetic::real;
use crate::arithmetic::series;
use crate::arithmetic::size::Size;
use crate::fit::extent::Extent;
use crate::fit::form::Form;
use crate::fit::remez::Minimax;
use crate::fit::shape::Shape;
use crate::model::basis::Quotient;
use crate::options::{ConstantTerm, FloatType};

/// Tries for a centre at which the constant term rounds well. Each doubling gains about a bit.
const TRIES: i32 = 512;
/// The tries are this many bits closer together than the piece is wide, so that all stay within a
/// thirty-second of it.
const STEP_BITS: i32 = 14;
/// A rounding this many bits below the minimax error adds under 2% to it.
const NEGLIGIBLE_BITS: f64 = 6.0;
/// An exact x − c is given up only for a loss that matters, and a gain, of at least this many bits.
const WORTHWHILE_BITS: f64 = 4.0;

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
    float_type.round(&((size >> spacing).floor() << spacing), Round::Zero).copysign(lo)
}

/// Improves on an [`exact`] centre now that the polynomial is known, and rewrites that to match.
pub fn refine(center: f64, ideal: &mut Minimax, extent: &Extent, form: Form, shape: &Shape) -> f64 {
    if !shape.denominator.is_empty() {
        return for_quotient(center, ideal, extent, form.float_type);
    }
    let center = spare_cancellation(center, ideal, extent, form.float_type);
    if center == 0.0 || form.constant_term != ConstantTerm::Plain || !shape.formats[0].is_empty() {
        return center;
    }
    nudge(center, ideal, extent, form.float_type)
}

/// Moves a centre a little towards zero, to where the polynomial's value is almost a
/// machine number (Gal's accurate tables).
fn nudge(center: f64, ideal: &mut Minimax, extent: &Extent, float_type: FloatType) -> f64 {
    let precision = ideal.precision();
    let width = extent.hi - extent.lo;
    let spacing = float_type.ulp(&real::exact(extent.reach[0].abs().max(extent.reach[1].abs())));
    let step = libm::scalbn(center.signum(), spacing.max(libm::ilogb(width) - STEP_BITS));
    let weights = ideal.reference.iter().map(|sample| Size::of(&sample.weight));
    let negligible = (Size::of(&ideal.error) / Size::greatest(weights)) >> NEGLIGIBLE_BITS;
    let offsets = (0..TRIES).map(|k| -f64::from(k) * step);
    let mut best = (Size::INFINITE, 0.0);
    for offset in offsets.take_while(|offset| offset.abs() <= width / 16.0) {
        let value = real::horner(ideal.quotient[0].iter(), &Float::with_val(precision, offset));
        let miss = Size::of(&(float_type.nearest(&value) - value));
        if miss < best.0 {
            best = (miss, offset);
        }
        if miss <= negligible {
            break;
        }
    }
    ideal.quotient[0] = translated(&ideal.quotient[0], center, center + best.1);
    center + best.1
}

/// Gives up an [`exact`] centre for the middle if the terms would otherwise cancel so much that
/// evaluating them loses more than an inexact x − c does.
fn spare_cancellation(
    center: f64,
    ideal: &mut Minimax,
    extent: &Extent,
    float_type: FloatType,
) -> f64 {
    let largest_term = |coefficients: &[Float], center: f64| {
        Size::greatest(ideal.reference.iter().map(|sample| {
            let (weight, z) = sample.weight_and_distance(center);
            weight * Size::greatest(z.terms(coefficients))
        }))
    };
    let middle = extent.middle(float_type);
    let before = largest_term(&ideal.quotient[0], center);
    if before >> f64::from(float_type.bits()) < Size::of(&ideal.error) >> WORTHWHILE_BITS {
        return center;
    }
    let moved = translated(&ideal.quotient[0], center, middle);
    if largest_term(&moved, middle) > before >> WORTHWHILE_BITS {
        return center;
    }
    ideal.quotient[0] = moved;
    middle
}

/// Gives up an [`exact`] centre for an end, the middle or the place where the denominator is least,
/// if the terms cancel much less there. Beside a singular point, poles crowd so that they do.
fn for_quotient(center: f64, ideal: &mut Minimax, extent: &Extent, float_type: FloatType) -> f64 {
    let cancellation = |[above, below]: &Quotient, center: f64| {
        Size::greatest(ideal.reference.iter().map(|sample| {
            let (weight, z) = sample.weight_and_distance(center);
            let largest = |side| Size::greatest(z.terms(side));
            let divisor = Size::of(&real::horner(below.iter(), &(sample.x.clone() - center)));
            weight * largest(above).max(largest(below) * Size::of(&sample.value)) / divisor
        }))
    };
    let before = cancellation(&ideal.quotient, center);
    let divisor = |x: &Float| real::horner(ideal.quotient[1].iter(), &(x.clone() - center)).abs();
    let places = ideal.reference.iter().map(|sample| &sample.x);
    let least =
        places.min_by(|a, b| divisor(a).total_cmp(&divisor(b))).map(|x| float_type.nearest(x));
    let moves =
        [extent.middle(float_type), extent.lo, extent.hi].into_iter().chain(least).map(|to| {
            let moved = ideal.quotient.each_ref().map(|side| translated(side, center, to));
            (cancellation(&moved, to), to, moved)
        });
    match moves.reduce(|best, next| if next.0 < best.0 >> 1.0 { next } else { best }) {
        Some((after, to, mut moved)) if after < before >> WORTHWHILE_BITS => {
            let first = moved[1][0].clone();
            moved.iter_mut().flatten().for_each(|c| *c /= &first);
            ideal.quotient = moved;
            to
        }
        _ => center,
    }
}

fn translated(coefficients: &[Float], from: f64, to: f64) -> Vec<Float> {
    let moved = series::recentred(coefficients, from, to, coefficients[0].prec());
    moved.into_iter().map(|c| c.lo).collect()
}
