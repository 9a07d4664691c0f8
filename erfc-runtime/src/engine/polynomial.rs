//! Polynomial evaluation.

use super::lanes::Lanes;

/// The polynomial with `count` coefficients, `coefficient(j)` being that of z^j.
///
/// Horner's rule in z² over pairs halves the chain of dependent operations. The constant term
/// joins last, so that only one rounding is of its size.
#[inline(always)]
pub(super) fn evaluate<V: Lanes>(z: V, count: usize, coefficient: impl Fn(usize) -> V) -> V {
    if count == 1 {
        return coefficient(0);
    }
    from_power(1, z, count, &coefficient).mul_add(z, coefficient(0))
}

/// The terms from z^`first` on, divided by that power.
#[inline(always)]
fn from_power<V: Lanes>(first: usize, z: V, count: usize, coefficient: &impl Fn(usize) -> V) -> V {
    let pair = {
        #[inline(always)]
        |number: usize| {
            let j = first + 2 * number;
            if j + 1 < count {
                coefficient(j + 1).mul_add(z, coefficient(j))
            } else {
                coefficient(j)
            }
        }
    };
    let (last, square) = ((count - first - 1) / 2, z.mul_no_underflow(z));
    let mut sum = pair(last);
    for lower in (0..last).rev() {
        sum = sum.mul_add(square, pair(lower));
    }
    sum
}

/// The same as [`evaluate`], but the linear term joins last, so that the slope is never rounded.
/// From five coefficients on, that takes no more operations.
#[inline(always)]
pub(super) fn evaluate_slope_last<V: Lanes>(
    z: V,
    count: usize,
    coefficient: impl Fn(usize) -> V,
) -> V {
    if count < 3 {
        return evaluate(z, count, coefficient);
    }
    let rest = from_power(2, z, count, &coefficient).mul_add(z.mul_no_underflow(z), coefficient(0));
    coefficient(1).mul_add(z, rest)
}

/// [`evaluate`], where the linear term is most of the value.
///
/// Without FMA that term joins last, which spares two roundings of its size for one more dependent
/// operation. With FMA there are fewer to begin with.
#[inline(always)]
pub(super) fn evaluate_near_root<V: Lanes>(
    z: V,
    count: usize,
    coefficient: impl Fn(usize) -> V,
) -> V {
    if V::FUSED || count < 3 {
        return evaluate(z, count, coefficient);
    }
    let higher = evaluate(
        z,
        count - 2,
        #[inline(always)]
        |j| coefficient(j + 2),
    );
    coefficient(1) * z + (higher * (z * z) + coefficient(0))
}

/// A table of one piece, centred on zero: at least one coefficient, in rising order.
pub struct Polynomial<T: 'static>(pub &'static [T]);

impl<T: Copy> Polynomial<T> {
    /// The value at `x`.
    #[inline(always)]
    pub fn at<V: Lanes<Real = T>>(&self, x: V) -> V {
        evaluate(
            x,
            self.0.len(),
            #[inline(always)]
            |j| x.splat(self.0[j]),
        )
    }
}
