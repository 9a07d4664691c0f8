//! Writes a piece about the centre at which its terms cancel least.

use rug::Float;

use crate::arithmetic::size::Size;
use crate::arithmetic::{real, series};
use crate::fit::extent::Extent;
use crate::fit::piece::Piece;
use crate::options::{FloatType, Measure};

/// Enough for the cancellation that any code could survive.
const PRECISION: u32 = 255;

/// The centre, and then the coefficients in the plain form.
pub fn recentred(piece: &Piece, float_type: FloatType, measure: Measure) -> Vec<f64> {
    let stored = piece.stored().values();
    let mut places = Vec::from_iter(real::chebyshev_points([piece.lo, piece.hi], 16));
    places.push(piece.center.clamp(piece.lo, piece.hi));
    let value_at =
        |x: f64| real::horner(stored.iter(), &(Float::with_val(PRECISION, x) - piece.center));
    let unit =
        |&x: &f64| if measure == Measure::Relative { Size::of(&value_at(x)) } else { Size::ONE };
    let units = Vec::from_iter(places.iter().map(unit));

    let middle = Extent::new(piece.lo, piece.hi).middle(float_type);
    let mut best = (Size::INFINITE, Vec::new());
    for center in [piece.center, middle, piece.lo, piece.hi, 0_f64.clamp(piece.lo, piece.hi)] {
        let coefficients = series::recentred_exactly(&stored, piece.center, center);
        let sizes = Vec::from_iter(coefficients.iter().map(|c| c.clone().abs()));
        let terms =
            |x: f64| Size::of(&real::horner(sizes.iter(), &(real::exact(x) - center).abs()));
        let cancellation =
            Size::greatest(places.iter().zip(&units).map(|(&x, &unit)| terms(x) / unit));
        let row = Vec::from_iter(
            [center].into_iter().chain(coefficients.iter().map(|c| float_type.nearest(c))),
        );
        // Moving rounds every coefficient again, so it has to gain a bit.
        if best.1.is_empty() || (cancellation < best.0 >> 1.0 && row.iter().all(|c| c.is_finite()))
        {
            best = (cancellation, row);
        }
    }
    best.1
}
