//! Gives up the highest powers where they cancel too much for machine coefficients to be of use.

use rug::Float;

use crate::arithmetic::size::Size;
use crate::fit::remez;
use crate::fit::rounding::{Chosen, Rounding};
use crate::model::basis::Basis;

/// Rounding has spoilt a fit whose error is above this many times the minimax error.
const SPOILT: f64 = 1.25;
/// Rounding alone, with no cancellation, costs less than this many bits of the type's precision.
const PLAIN_LOSS: f64 = 5.0;

/// The best of `full` and the fits with fewer monomials. Their minimax error rises as rounding
/// costs less, so a bisection looks for the most that rounding does not spoil.
pub fn retreat(rounding: &Rounding, full: Chosen) -> Chosen {
    let Rounding { problem, model, basis, ideal, form } = *rounding;
    let values = ideal.reference.iter().map(|at| Size::of(&at.weight) * Size::of(&at.value));
    let plain = Size::greatest(values) >> (f64::from(form.float_type.bits()) - PLAIN_LOSS);
    if Size::of(&full.bound) <= plain {
        return full;
    }
    let (mut best, mut sound, mut spoilt) = (full, 0, basis.monomials.len());
    // Each try costs about as much as the full fit, so the count is found only to within a quarter.
    while spoilt - sound > 1 + sound / 4 && best.bound > ideal.error.clone() * SPOILT {
        let count = sound.midpoint(spoilt);
        let basis = &Basis { monomials: basis.monomials[..count].to_vec(), ..*basis };
        let Ok(mut lower) = remez::exchange(problem, model, basis, ideal.precision()) else {
            break;
        };
        if lower.error >= best.bound {
            sound = count;
            continue;
        }
        lower.coefficients.resize(ideal.coefficients.len(), Float::new(ideal.precision()));
        let chosen = Rounding { basis, ideal: &lower, ..*rounding }.choose();
        let is_sound = chosen.as_ref().is_some_and(|chosen| chosen.bound <= lower.error * SPOILT);
        *(if is_sound { &mut sound } else { &mut spoilt }) = count;
        if let Some(chosen) = chosen.filter(|chosen| chosen.bound < best.bound) {
            best = Chosen { nearest_error: best.nearest_error, ..chosen };
        }
    }
    best
}
