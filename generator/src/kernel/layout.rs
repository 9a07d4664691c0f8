//! Cuts the domain into a few zones, so that each can space its rows in its own way.

use crate::kernel::density::Density;
use crate::kernel::zone::{Place, Zone};
use crate::options::FloatType;
use crate::program::code::{Op, Program, Value};

/// The most zones beyond those that kinks call for.
const MAX_ZONES: usize = 3;
/// How many places are tried as ends of zones.
const CUTS: usize = 20;

/// Zones in order, each starting where the last one ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout(pub Vec<Zone>);

impl Layout {
    /// Every layout of one zone.
    pub fn simple(density: &Density, float_type: FloatType) -> Vec<Self> {
        Zone::candidates(density, float_type).into_iter().map(|zone| Self(vec![zone])).collect()
    }

    /// The layout with the fewest rows for each number of zones. `kinks` are places of the density
    /// at which a zone has to end.
    pub fn zoned(density: &Density, kinks: &[f64], float_type: FloatType) -> Vec<Self> {
        let last = density.len() - 1;
        let is_cut = |&k: &usize| {
            k % last.div_ceil(CUTS) == 0
                || k == last
                || density[k].0 == 0.0
                || kinks.contains(&density[k].0)
        };
        let cuts = Vec::from_iter((0..=last).filter(is_cut));
        let zone = |from: usize, to: usize| {
            let stretch = &density[cuts[from]..=cuts[to]];
            let spans_kink =
                kinks.iter().any(|&x| stretch[0].0 < x && x < stretch[stretch.len() - 1].0);
            let zones = if spans_kink { Vec::new() } else { Zone::candidates(stretch, float_type) };
            zones.into_iter().min_by_key(|zone| zone.rows(float_type))
        };
        let zones = Vec::from_iter(
            (0..cuts.len()).map(|to| Vec::from_iter((0..to).map(|from| zone(from, to)))),
        );
        // The best layout that reaches each cut, with one more zone each round.
        let mut reaching = vec![None; cuts.len()];
        reaching[0] = Some(Self(Vec::new()));
        let mut layouts = Vec::new();
        for _ in 0..MAX_ZONES + kinks.len() {
            let extend = |ending: &Vec<Option<Zone>>| {
                let pairs = reaching.iter().zip(ending);
                let longer = pairs.filter_map(|(before, zone): (&Option<Self>, _)| {
                    Some(Self([&before.as_ref()?.0[..], &[(*zone)?]].concat()))
                });
                longer.min_by_key(|layout| layout.rows(float_type))
            };
            reaching = zones.iter().map(extend).collect();
            layouts.extend(reaching[cuts.len() - 1].clone());
        }
        layouts
    }

    pub fn rows(&self, float_type: FloatType) -> usize {
        self.0.iter().filter_map(|zone| zone.rows(float_type)).fold(0, usize::saturating_add)
    }

    /// Appends the steps that place `x` in every zone, and keep the place in its own.
    pub fn place(&self, program: &mut Program, x: Value) -> Place {
        let (mut first_row, mut found) = (0, None::<Place>);
        for (number, zone) in self.0.iter().enumerate() {
            let suffix = if self.0.len() > 1 { number.to_string() } else { String::new() };
            let place = zone.place(program, x, first_row, &suffix);
            first_row += zone.rows(program.float_type).expect("the zone is sound");
            found = Some(match found {
                None => place,
                Some(before) => {
                    let is_before = program.with_number(Op::Less, x, zone.lo);
                    program.name(is_before, &format!("is_before{suffix}"));
                    let mut select =
                        |before, own| program.push(Op::Select, &[is_before, before, own]);
                    Place {
                        index: select(before.index, place.index),
                        center: select(before.center, place.center),
                        scale: select(before.scale, place.scale),
                    }
                }
            });
        }
        found.expect("a layout has a zone")
    }
}
