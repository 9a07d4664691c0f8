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
    let pair = {
        #[inline(always)]
        |j: usize| {
            if j + 1 < count {
                coefficient(j + 1).mul_add(z, coefficient(j))
            } else {
                coefficient(j)
            }
        }
    };
    let pairs = count / 2;
    let square = z.mul_no_underflow(z);
    let mut sum = pair(2 * pairs - 1);
    for lower in (1..pairs).rev() {
        sum = sum.mul_add(square, pair(2 * lower - 1));
    }
    sum.mul_add(z, coefficient(0))
}

/// The same, where the linear term is most of the value.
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
