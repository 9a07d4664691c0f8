//! What is asked of every piece's coefficients.

use rug::Float;

use crate::arithmetic::real;
use crate::fit::extent::Extent;
use crate::fit::form::{Form, Stored};
use crate::model::basis::Quotient;
use crate::options::Format;

/// The most coefficients that a numerator and a denominator may have between them.
pub const MAX_RATIONAL_TERMS: usize = 50;
/// The bits to which a given value is known.
pub const GIVEN_BITS: f64 = 240.0;

#[derive(Clone, Default)]
pub struct Shape {
    /// The powers of the polynomial, or of the numerator. They ascend, and hold the fixed ones.
    pub monomials: Vec<usize>,
    /// The powers of any denominator.
    pub denominator: Vec<usize>,
    pub fixed: Vec<(usize, Float)>,
    /// For the numerator and the denominator, the format of each power from 0 up, the last
    /// repeating. With none, it is the type's own.
    pub formats: [Vec<Format>; 2],
    pub exact: ExactAt,
}

/// The arguments at which the code returns the correctly rounded value.
#[derive(Clone, Debug, Default)]
pub struct ExactAt {
    /// Whether those are also the ends of every piece.
    pub ends: bool,
    pub points: Vec<f64>,
}

impl ExactAt {
    /// Those that lie in a piece, in order.
    pub fn within(&self, extent: &Extent) -> Vec<f64> {
        let mut points = self.points.clone();
        points.extend([extent.lo, extent.hi].iter().filter(|_| self.ends));
        points.retain(|x| (extent.reach[0]..=extent.reach[1]).contains(x));
        points.sort_by(f64::total_cmp);
        points.dedup();
        points
    }
}

impl Shape {
    pub fn is_within_limit(&self) -> bool {
        self.denominator.is_empty()
            || self.monomials.len() + self.denominator.len() <= MAX_RATIONAL_TERMS
    }

    /// How many coefficients the numerator and the denominator store.
    pub fn lengths(&self) -> [usize; 2] {
        [&self.monomials, &self.denominator].map(|powers| powers.last().map_or(0, |top| top + 1))
    }

    /// Rounds each coefficient by itself. A `scale` that is already chosen is kept.
    pub fn nearest(&self, form: Form, values: &Quotient, scale: Option<f64>) -> Stored {
        let side = |side: usize| match &self.formats[side][..] {
            [] if scale.is_some() => form.nearest_with(&values[side], scale),
            [] => form.nearest(&values[side]),
            formats => {
                let round =
                    |(value, format): (_, &Format)| format.nearest(form.float_type, value).into();
                let (coefficients, lows) = values[side]
                    .iter()
                    .zip(formats.iter().chain(formats.last().into_iter().cycle()))
                    .map(round)
                    .unzip::<f64, f64, _, _>();
                Stored {
                    lows: formats.contains(&Format::Dd).then_some(lows),
                    ..Stored::plain(coefficients)
                }
            }
        };
        Stored { denominator: (!values[1].is_empty()).then(|| side(1).into()), ..side(0) }
    }

    /// The step by which a coefficient can move from near its value, unless it must stay.
    pub fn step(
        &self,
        form: Form,
        values: &Quotient,
        (side, j): (usize, usize),
        scale: Option<f64>,
    ) -> Option<Float> {
        match self.formats[side].get(j).or(self.formats[side].last()) {
            Some(format) => {
                Some(real::power_of_two(format.spacing(form.float_type, &values[side][j])))
            }
            None => form.step(&values[side], j, scale),
        }
    }
}
