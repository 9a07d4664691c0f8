//! Ways to cut a domain into pieces.

use std::{fmt, str::FromStr};

use rug::{Float, float::Round};
use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::arithmetic::show::show;
use crate::error::{Error, Result, fail};
use crate::fit::extent::Extent;
use crate::options::FloatType;

pub(crate) const MAX_PIECES: usize = 100_000;

/// How the domain is cut into pieces, each with a polynomial of its own.
///
/// ```
/// use erfc_generator::Partition;
/// assert_eq!("log:4".parse(), Ok(Partition::Log(4)));
/// assert_eq!(Partition::Grid(7).to_string(), "grid:7");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub enum Partition {
    /// One piece.
    #[default]
    Single,
    /// Cuts at 2^(n/K) − 1, for this K of 1 to 64. Each piece also serves 4ε(x + 1) beyond a cut,
    /// so that it may be picked by the exponent of a rounded (x + 1)^K.
    Log(u32),
    /// This many pieces of equal width.
    Uniform(u32),
    /// A piece for each exponent and this many leading fraction bits of x.
    Binade(u32),
    /// A piece centred on each multiple of 2^−BITS, for this BITS.
    Grid(u32),
    /// Pieces halved until each meets the target error.
    Adaptive,
}

impl Partition {
    pub(crate) fn parts(self) -> (&'static str, Option<u32>) {
        match self {
            Self::Single => ("single", None),
            Self::Log(k) => ("log", Some(k)),
            Self::Uniform(n) => ("uniform", Some(n)),
            Self::Binade(bits) => ("binade", Some(bits)),
            Self::Grid(bits) => ("grid", Some(bits)),
            Self::Adaptive => ("adaptive", None),
        }
    }

    fn check(self) -> Result<Self> {
        let (name, range) = match self {
            Self::Log(_) => ("K", 1..=64),
            Self::Uniform(_) => ("N", 1..=MAX_PIECES as u32),
            _ => ("BITS", 0..=52),
        };
        if let (kind, Some(parameter)) = self.parts()
            && !range.contains(&parameter)
        {
            fail!(
                Limit,
                "{self} is past the limit; {kind}:{name} takes {} to {}",
                range.start(),
                range.end()
            );
        }
        Ok(self)
    }

    /// The pieces of [`lo`, `hi`]. An adaptive partition starts as one.
    pub(crate) fn extents(self, lo: f64, hi: f64, float_type: FloatType) -> Result<Vec<Extent>> {
        let mut cuts = vec![lo];
        for cut in self.check()?.cuts(lo, hi)? {
            let cut = float_type.nearest(&cut);
            if cut >= hi {
                break;
            } else if cuts.len() >= MAX_PIECES {
                fail!(
                    Limit,
                    "{self} makes more than the limit of {MAX_PIECES} pieces; use a coarser \
                     --partition"
                );
            } else if cut > cuts[cuts.len() - 1] {
                cuts.push(cut);
            } else if cuts.len() > 1 || matches!(self, Self::Uniform(_)) {
                fail!(
                    Request,
                    "{self} cuts finer than {float_type} can near x = {}; use a coarser \
                     --partition",
                    show(cut)
                );
            }
        }
        cuts.push(hi);
        let extent = |ends: &[f64]| {
            let mut extent = Extent::new(ends[0], ends[1]);
            if let Self::Log(_) = self {
                let margin = |x: f64| 4.0 * float_type.epsilon() * (x + 1.0);
                extent.reach = [
                    (ends[0] - margin(ends[0])).next_down().max(lo),
                    (ends[1] + margin(ends[1])).next_up().min(hi),
                ];
            } else if let Self::Grid(bits) = self {
                let step = libm::scalbn(1.0, -(bits as i32));
                extent.grid_point = Some((ends[0].midpoint(ends[1]) / step).round() * step + 0.0);
            }
            extent
        };
        Ok(cuts.windows(2).map(extent).collect())
    }

    /// Ascending cuts, from about `lo` to at least `hi`.
    fn cuts(self, lo: f64, hi: f64) -> Result<Box<dyn Iterator<Item = Float>>> {
        let wide = |x: f64| Float::with_val(255, x);
        Ok(match self {
            Self::Single | Self::Adaptive => Box::new(std::iter::empty()),
            Self::Uniform(n) => {
                Box::new((1..n).map(move |i| (wide(hi) * i + wide(lo) * (n - i)) / n))
            }
            Self::Log(_) if lo <= -1.0 => {
                fail!(
                    Request,
                    "{self} cuts at 2^(n/K)-1, which never reaches x = {}; start --domain above -1",
                    show(lo)
                )
            }
            Self::Log(k) => {
                let first = (libm::log2(lo + 1.0) * f64::from(k)).floor() as i32;
                Box::new((first..).map(move |n| (wide(n.into()) / k).exp2() - 1))
            }
            Self::Binade(_) if lo <= 0.0 && hi >= 0.0 => {
                fail!(
                    Request,
                    "{self} has no piece for x = 0; keep --domain on one side of it, as in 2^-10,1"
                )
            }
            Self::Binade(bits) => {
                let first = Float::with_val_round(bits + 1, lo, Round::Down).0;
                Box::new(std::iter::successors(Some(first), |cut| {
                    let mut next = cut.clone();
                    next.next_up();
                    Some(next)
                }))
            }
            Self::Grid(bits) => {
                let first: Float = (wide(lo) << bits).floor() + 0.5;
                Box::new((0..=MAX_PIECES + 1).map(move |n| (first.clone() + n as u32) >> bits))
            }
        })
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.parts() {
            (kind, Some(parameter)) => write!(formatter, "{kind}:{parameter}"),
            (kind, None) => formatter.write_str(kind),
        }
    }
}

impl FromStr for Partition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.to_lowercase();
        let (kind, parameter) =
            lower.split_once(':').map_or((&*lower, None), |(kind, n)| (kind, Some(n)));
        match (kind.trim(), parameter.map(|n| n.trim().parse())) {
            ("single", None) => Self::Single,
            ("adaptive", None) => Self::Adaptive,
            ("log", Some(Ok(k))) => Self::Log(k),
            ("uniform", Some(Ok(n))) => Self::Uniform(n),
            ("binade", Some(Ok(bits))) => Self::Binade(bits),
            ("grid", Some(Ok(bits))) => Self::Grid(bits),
            _ => fail!(
                Syntax,
                "{text:?} is not a partition; choose from single, log:K, uniform:N, \
                 binade:BITS, grid:BITS, adaptive"
            ),
        }
        .check()
    }
}
