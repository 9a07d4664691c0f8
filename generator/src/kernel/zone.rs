//! A stretch of arguments whose rows, and their centres, can be read off a float's bits.

use std::fmt;

use crate::arithmetic::real;
use crate::arithmetic::show::show;
use crate::options::FloatType;
use crate::program::code::{Op, Program, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    /// One row, about this centre.
    Whole(f64),
    /// A row around each multiple of 2 to this power.
    Grid(i32),
    /// A row for each exponent, and so many leading fraction bits, of the distance from `anchor`.
    Binade { anchor: f64, bits: u32 },
}

/// The arguments from `lo` to `hi`. The next zone takes `hi` itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone {
    pub lo: f64,
    pub hi: f64,
    pub spacing: Spacing,
}

/// Where an argument lies.
pub struct Place {
    /// The row's number is in the low 16 bits.
    pub index: Value,
    pub center: Value,
    /// A power of two that brings the offsets from the centre to about 1 or less.
    pub scale: Value,
}

impl Zone {
    /// The first and the last number that the zone's own arithmetic gives a row, if it is sound.
    fn keys(&self, float_type: FloatType) -> Option<[i64; 2]> {
        let bits = float_type.bits() as i32;
        match self.spacing {
            Spacing::Whole(_) => Some([0, 0]),
            Spacing::Grid(exponent) => {
                let [lo, hi] = [self.lo, self.hi].map(|x| libm::scalbn(x, -exponent));
                // The sum that rounds to the grid has to stay in one binade.
                let is_sound = lo.abs().max(hi.abs()) < libm::scalbn(1.0, bits - 4)
                    && (float_type.least_exponent()..float_type.overflow_exponent() - bits)
                        .contains(&exponent);
                is_sound.then_some([(lo - 0.5).ceil() as i64, (hi + 0.5).floor() as i64])
            }
            Spacing::Binade { anchor, bits: kept } => {
                let factor = self.magnification(anchor, float_type);
                let distances = [self.lo, self.hi]
                    .map(|x| float_type.cast(float_type.cast(x - anchor).abs() * factor));
                let is_normal =
                    |x: &f64| x.is_finite() && libm::ilogb(*x) >= float_type.least_exponent();
                let is_sound = distances.iter().all(is_normal)
                    && kept as i32 <= bits - 2
                    && !(self.lo..=self.hi).contains(&anchor);
                let [a, b] = distances.map(|x| float_type.encode(x) as i64);
                is_sound.then(|| {
                    [a.min(b), a.max(b)].map(|pattern| pattern >> (bits - 1 - kept as i32))
                })
            }
        }
    }

    /// A power of two that makes every distance from `anchor` a normal number, with an exponent.
    fn magnification(&self, anchor: f64, float_type: FloatType) -> f64 {
        let least = (self.lo - anchor).abs().min((self.hi - anchor).abs());
        let is_subnormal = libm::ilogb(least) < float_type.least_exponent();
        libm::scalbn(1.0, if is_subnormal { float_type.bits() as i32 } else { 0 })
    }

    pub fn rows(&self, float_type: FloatType) -> Option<usize> {
        self.keys(float_type).map(|[first, last]| (last - first + 1) as usize)
    }

    /// How far the row about `center` may reach.
    pub fn half_width(&self, center: f64) -> f64 {
        match self.spacing {
            Spacing::Whole(_) => (self.hi - self.lo) / 2.0,
            Spacing::Grid(exponent) => libm::scalbn(0.5, exponent),
            Spacing::Binade { anchor, bits } => {
                libm::scalbn(0.5, libm::ilogb(center - anchor).saturating_sub(bits as i32))
            }
        }
    }

    /// Appends the steps that place `x`, counting rows from `first_row`. Names end in `suffix`.
    pub fn place(&self, program: &mut Program, x: Value, first_row: usize, suffix: &str) -> Place {
        let float_type = program.float_type;
        let (fraction_bits, name) = (float_type.bits() - 1, |name: &str| format!("{name}{suffix}"));
        let offset = first_row as i64 - self.keys(float_type).expect("the zone is sound")[0];
        let power_of_two = |exponent: i32| {
            libm::scalbn(
                1.0,
                exponent.clamp(float_type.least_exponent(), float_type.overflow_exponent() - 1),
            )
        };
        match self.spacing {
            Spacing::Whole(center) => Place {
                index: program.integer(first_row as u64),
                center: program.number(center, x),
                scale: program.number(power_of_two(-libm::ilogb(self.hi - self.lo)), x),
            },
            Spacing::Grid(exponent) => {
                let rounder =
                    libm::scalbn(libm::scalbn(1.5, fraction_bits as i32) + offset as f64, exponent);
                let sum = program.with_number(Op::Add, x, rounder);
                program.name(sum, &name("rounded"));
                Place {
                    index: program.push(Op::Pattern, &[sum]),
                    center: program.with_number(Op::Subtract, sum, rounder),
                    scale: program.number(power_of_two(-exponent), x),
                }
            }
            Spacing::Binade { anchor, bits } => {
                let origin = program.number(anchor, x);
                let distance = match anchor < self.lo {
                    true if anchor == 0.0 => x,
                    true => program.bind(&name("distance"), Op::Subtract, &[x, origin]),
                    false => program.bind(&name("distance"), Op::Subtract, &[origin, x]),
                };
                let factor = self.magnification(anchor, float_type);
                let times = |program: &mut Program, value, factor| {
                    if factor == 1.0 {
                        value
                    } else {
                        program.with_number(Op::Multiply, value, factor)
                    }
                };
                let distance = times(program, distance, factor);
                let (pattern, shift) =
                    (program.push(Op::Pattern, &[distance]), fraction_bits - bits);
                let key = program.push(Op::ShiftRight(shift), &[pattern]);
                let start = program.with_integer(Op::AndBits, pattern, u64::MAX << shift);
                let middle = program.with_integer(Op::OrBits, start, 1 << (shift - 1));
                let middle = program.push(Op::FromPattern, &[middle]);
                let middle = times(program, middle, 1.0 / factor);
                let center = match anchor < self.lo {
                    true if anchor == 0.0 => middle,
                    true => program.push(Op::Add, &[origin, middle]),
                    false => program.push(Op::Subtract, &[origin, middle]),
                };
                // Flipping the exponent's bits turns 2^e into 2^(1 − e).
                let exponent_bits = float_type.encode(f64::INFINITY);
                let exponent = program.with_integer(Op::AndBits, pattern, exponent_bits);
                let flipped = program.with_integer(Op::XorBits, exponent, exponent_bits);
                let mut scale = program.push(Op::FromPattern, &[flipped]);
                if factor != 1.0 {
                    scale = program.with_number(Op::AtMost, scale, power_of_two(i32::MAX) / factor);
                }
                Place {
                    index: program.with_integer(Op::AddBits, key, offset as u64),
                    center,
                    scale: times(program, scale, factor),
                }
            }
        }
    }

    /// The coarsest zones of each kind that keep to `density`, whose places run from one end to the other.
    pub fn candidates(density: &[(f64, f64)], float_type: FloatType) -> Vec<Self> {
        let ((lo, first), (hi, last)) = (density[0], density[density.len() - 1]);
        let least = density.iter().map(|&(_, half_width)| half_width).fold(hi - lo, f64::min);
        let simplest = |from: f64, to: f64| {
            float_type.nearest(&real::simplest(&real::exact(from), &real::exact(to)))
        };
        let mut spacings = vec![Spacing::Grid(width_exponent(least))];
        let center = simplest(lo + 0.48 * (hi - lo), lo + 0.52 * (hi - lo));
        spacings
            .extend((least >= (hi - center).max(center - lo)).then_some(Spacing::Whole(center)));
        let mut anchors = vec![0.0];
        for doublings in 1..12 {
            let [below, above] =
                [first, last].map(|half_width| libm::scalbn(half_width.min(hi - lo), doublings));
            let sides = [[lo - 2.0 * below, lo - below], [hi + above, hi + 2.0 * above]];
            anchors.extend(
                sides
                    .into_iter()
                    .filter(|[from, to]| (to - from).is_finite())
                    .map(|[from, to]| simplest(from, to)),
            );
        }
        let outside =
            anchors.into_iter().filter(|anchor| anchor.is_finite() && !(lo..=hi).contains(anchor));
        spacings.extend(
            outside.map(|anchor| Spacing::Binade { anchor, bits: bits_for(density, anchor) }),
        );
        let zones = spacings.into_iter().map(|spacing| Self { lo, hi, spacing });
        zones.filter(|zone| zone.keys(float_type).is_some()).collect()
    }
}

/// log2 of a row's width, rounded down. The least `f64` stands for half of itself, which is none.
fn width_exponent(half_width: f64) -> i32 {
    let least = f64::from_bits(1);
    libm::ilogb(if half_width > least { 2.0 * half_width } else { least })
}

/// The fraction bits that make rows narrow enough. They are widest where a binade starts.
fn bits_for(density: &[(f64, f64)], anchor: f64) -> u32 {
    let (mut bits, mut before) = (0, None::<(f64, f64, i32)>);
    for &(x, last) in density {
        let b = (x - anchor).abs();
        let binade = libm::ilogb(b);
        bits = bits.max(binade - width_exponent(last));
        if let Some((a, first, earlier)) = before.replace((b, last, binade))
            && earlier != binade
        {
            let binade = binade.max(earlier);
            let share = (libm::scalbn(1.0, binade) - a) / (b - a);
            let at_start = (first * (1.0 - share) + last * share).max(first.min(last));
            bits = bits.max(binade - width_exponent(at_start));
        }
    }
    bits as u32
}

impl fmt::Display for Zone {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.spacing {
            Spacing::Whole(_) => write!(formatter, "one row"),
            Spacing::Grid(exponent) => write!(formatter, "a grid of step 2^{exponent}"),
            Spacing::Binade { anchor: 0.0, bits } => {
                write!(formatter, "{} rows a binade", 1_u64 << bits)
            }
            Spacing::Binade { anchor, bits } => {
                write!(
                    formatter,
                    "{} rows a binade of the distance from {}",
                    1_u64 << bits,
                    show(anchor)
                )
            }
        }
    }
}
