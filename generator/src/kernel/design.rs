//! The choices that make a kernel, and the numbers that it needs beside its polynomials.

use crate::arithmetic::real;
use crate::arithmetic::size::Size;
use crate::kernel::density::{Sample, Shape};
use crate::kernel::layout::Layout;
use crate::kernel::subject::Subject;
use crate::options::{ConstantTerm, FloatType};

/// Results near overflow are computed this many bits too small.
const DROP: i32 = 8;

#[derive(Clone, PartialEq)]
pub struct Design {
    pub shape: Shape,
    pub layout: Layout,
    /// Whether offsets from the centre are scaled, to keep the coefficients within range.
    pub is_scaled: bool,
    /// Whether the function's value at a zero's machine number is added in two parts.
    pub is_careful: bool,
    /// Whether a setting that varies is a column of the table, or else chosen by comparisons.
    pub has_columns: bool,
    /// See [`Lifts::raise`].
    pub raise: i32,
}

/// The numbers that finish a result. For each factor of a zero, innermost first, the value so far
/// is multiplied by `slope`·x + `offset`, and `high` + `low` is added. Then comes `lowering`.
#[derive(Clone, PartialEq)]
pub struct Setting {
    /// Each is `[slope, offset, high, low]`.
    pub factors: Vec<[f64; 4]>,
    pub lowering: f64,
}

/// The settings from left to right, each with the argument at which it starts.
#[derive(Clone)]
pub struct Settings(pub Vec<(f64, Setting)>);

/// The powers of two by which small results, and large ones, are computed too large.
#[derive(Clone, Copy)]
pub struct Lifts {
    small: i32,
    large: i32,
    /// Without FMA, a simple zero at 0 has its factor x raised by this power of two as well. The
    /// product is formed in parts, and a tiny x would have a subnormal one: slow, and lost wherever
    /// subnormals are flushed to zero.
    pub raise: i32,
}

impl Lifts {
    pub fn new(subject: &Subject, samples: &[Sample]) -> Self {
        let float_type = subject.float_type;
        let (bits, lift) = (float_type.bits() as i32, float_type.width() as i32);
        let sizes = samples
            .iter()
            .flat_map(|sample| [sample.size, sample.held])
            .filter(|size| size.is_regular());
        // Beside a zero, the function is smaller than any sample shows.
        let beside_zeros = subject.zeros.iter().filter_map(|zero| {
            let [lo, hi] = subject.live;
            let nearest = samples
                .iter()
                .min_by(|a, b| (a.x - zero.x).abs().total_cmp(&(b.x - zero.x).abs()))?;
            let spacing = Size::ONE << f64::from(float_type.ulp(&real::exact(zero.x)));
            let distance = Size::of(&real::exact(zero.x.clamp(lo, hi) - zero.x)).max(spacing);
            Some(nearest.held * distance.pow(zero.terms.len()))
        });
        let least = sizes.clone().chain(beside_zeros).fold(Size::INFINITE, Size::min).log2();
        let room = f64::from(float_type.overflow_exponent() - DROP) - Size::greatest(sizes).log2();
        // A result's low parts must not underflow either.
        let small = if least < f64::from(float_type.least_exponent() + bits) { lift } else { 0 };
        let large = if room > f64::from(small) {
            small
        } else if room > 0.0 {
            0
        } else {
            -DROP
        };
        let reach = libm::ilogb(subject.live[1].max(-subject.live[0]));
        let raises = subject.zeros.iter().any(|zero| zero.x == 0.0)
            && subject.zeros.iter().all(|zero| zero.terms.len() == 1)
            && small > 0
            && room > f64::from(2 * lift)
            && reach + lift + DROP < float_type.overflow_exponent();
        Self { small, large, raise: if raises { lift } else { 0 } }
    }

    pub fn at(self, subject: &Subject, x: f64) -> i32 {
        let Self { small, large, .. } = self;
        let is_small = || subject.function.value(&real::exact(x), 2.0).max_size() < Size::ONE;
        if small == large || is_small() { small } else { large }
    }
}

impl Setting {
    pub fn at(subject: &Subject, lifts: Lifts, x: f64) -> Self {
        let (float_type, lift) = (subject.float_type, lifts.at(subject, x));
        let most = subject.zeros.iter().map(|zero| zero.terms.len()).max().unwrap_or(0);
        let factor = |k: usize| match subject.zero_at(x).filter(|zero| k < zero.terms.len()) {
            Some(zero) => {
                let term = zero.terms[k].middle() << lift;
                let high = float_type.nearest(&term);
                [1.0, 0.0 - zero.x, high, float_type.nearest(&(term - high))]
            }
            None => [0.0, 1.0, 0.0, 0.0],
        };
        Self { factors: (0..most).rev().map(factor).collect(), lowering: libm::scalbn(1.0, -lift) }
    }
}

impl Settings {
    pub fn new(each: impl Iterator<Item = (f64, Setting)>) -> Self {
        let mut runs = Vec::from_iter(each);
        runs.dedup_by(|a, b| a.1 == b.1);
        Self(runs)
    }
}

impl Design {
    /// The size of a table of `width` columns, with the spare numbers and padding that the engine adds.
    pub fn bytes(&self, width: usize, float_type: FloatType) -> usize {
        let numbers = self.layout.rows(float_type).saturating_mul(width).saturating_add(3);
        numbers.saturating_mul(float_type.width() as usize / 8).div_ceil(64).saturating_mul(64)
    }

    pub fn is_packed(&self) -> bool {
        self.shape.constant_term == ConstantTerm::Packed
    }
}
