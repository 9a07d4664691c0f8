//! Finds out why an expression has no finite enclosure on a span, or none without zero.
//!
//! Nothing here is part of a proof. It only picks between refusing, with the place, and going on.

use rug::Float;

use crate::arithmetic::interval::Interval;
use crate::arithmetic::real;
use crate::arithmetic::show::show;
use crate::arithmetic::size::Size;
use crate::error::{Error, fail};
use crate::expression::Expression;
use crate::model::problem::Obstacle;

/// Halvings after which the trouble is taken to be real, and not the fault of wide intervals.
const DEPTH: u32 = 200;

/// Follows the trouble down to a point. Returns that point if the function has a limit there, as
/// x·log(x) has at 0, and nothing if the trouble goes away.
pub fn locate(
    function: &Expression,
    span: &Interval,
    forbid_zero: bool,
) -> Result<Option<Float>, Obstacle> {
    let mut suspect = span.clone();
    for depth in 0..DEPTH {
        let mut troubled = None;
        for half in suspect.halves() {
            let origin = real::simplest(&half.lo, &half.hi);
            let jet = function.expand(&origin, &half, 3, real::precision(f64::from(127 + depth)));
            if forbid_zero && jet.at[0].is_zero() {
                return Err(Obstacle::Zero(origin));
            }
            if !jet.over[0].is_finite() || (forbid_zero && jet.over[0].may_be_zero()) {
                troubled = Some(half);
                break;
            }
        }
        let Some(half) = troubled else {
            return Ok(None);
        };
        suspect = half;
    }
    let place = real::simplest(&suspect.lo, &suspect.hi);
    for side in [-1, 1] {
        approach(function, span, &place, side, forbid_zero)?;
    }
    Ok(Some(place))
}

/// Watches the values on the way to `place` from one side.
fn approach(
    function: &Expression,
    span: &Interval,
    place: &Float,
    side: i32,
    forbid_zero: bool,
) -> Result<(), Obstacle> {
    let points = [50, 100, 150].map(|closeness| {
        Float::with_val(place.prec() + 256, (span.width() * side) >> closeness) + place
    });
    if !points.iter().all(|x| span.contains(x)) {
        return Ok(());
    }
    let values = points.map(|x| function.value(&x, 100.0));
    let (text, x) = (&function.text, show(place.to_f64()));
    if values.iter().any(Interval::is_undefined) {
        fail!(Singular, "{text} is undefined at x = {x}; keep --domain to where it is defined");
    }
    let [far, near, nearest] = values.each_ref().map(Interval::max_size);
    if forbid_zero && (values[2].may_be_zero() || (nearest < near >> 1.0 && near < far >> 1.0)) {
        return Err(Obstacle::Zero(place.clone()));
    }
    let change = |k: usize| (values[k + 1].clone() - &values[k]).min_size();
    if nearest == Size::INFINITE {
        fail!(Singular, "{text} overflows at x = {x}; narrow --domain");
    } else if change(1) > (change(0) >> 1.0).max(nearest >> 60.0) {
        fail!(
            Singular,
            "{text} has a pole or no limit at x = {x}; keep --domain away from it, or multiply \
             it out"
        );
    }
    Ok(())
}

/// Refuses a pole at an end of the domain that rounding the end would hide, as with tan(x) at pi/2.
/// The domain lies on the given `side` of it.
pub fn check_end(function: &Expression, end: &Float, side: i32) -> Result<(), Error> {
    let inner = (end.clone().abs() * side) + end;
    let span = Interval::point(end.prec(), end).hull(&Interval::point(end.prec(), &inner));
    match approach(function, &span, end, side, false) {
        Err(Obstacle::Other(error)) => Err(error),
        _ => Ok(()),
    }
}
