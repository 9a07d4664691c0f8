//! Names the fastest design within the user's limits.

use anyhow::{Context, Result};

use super::row::{Costs, Row};
use crate::design::{Editable, adopt, compile};
use crate::tables::Built;

#[derive(clap::Args)]
pub struct Limits {
    /// Name the fastest design whose error is under this
    #[arg(long, value_name = "ULP", value_parser = positive)]
    max_ulp: Option<f64>,
    /// Name the fastest design whose table is no larger. Alone, it keeps the documented error
    #[arg(long, value_name = "BYTES", value_parser = positive)]
    max_bytes: Option<f64>,
}

fn positive(text: &str) -> Result<f64> {
    text.parse()
        .ok()
        .filter(|x| *x > 0.0 && *x <= 1e15)
        .context("expected a number above 0, and at most 1e15")
}

pub fn recommend(spec: &Editable, shipped: &Built, rows: &[Row], limits: &Limits) -> Result<()> {
    if limits.max_ulp.is_none() && limits.max_bytes.is_none() {
        return Ok(());
    }
    let stated = adopt::stated_bound(shipped)?;
    let (max_ulp, max_bytes) =
        (limits.max_ulp.unwrap_or(stated), limits.max_bytes.unwrap_or(f64::INFINITY));
    let overshoot = |costs: &Costs| (costs.ulp / max_ulp).max(costs.bytes / max_bytes);
    let describe = |(row, costs): &(&Row, Costs)| {
        let Costs { bytes, ulp, ns } = costs;
        format!(
            "degree {}, K = {} ({ulp:.2} ULP, {bytes} bytes, {ns:.2} ns)",
            row.degree, row.per_octave
        )
    };

    let mut designs: Vec<_> = rows.iter().filter_map(|row| Some((row, row.costs()?))).collect();
    designs.sort_by(|a, b| a.1.ns.total_cmp(&b.1.ns));
    for design @ (row, _) in designs.iter().filter(|(_, costs)| overshoot(costs) <= 1.0) {
        // The search that adoption makes, so that the command printed below will succeed.
        let measured = compile::measure_thoroughly(spec, &spec.fit(row.design())?)?;
        let needed = adopt::least_bound(spec.float(), &measured);
        if needed >= max_ulp.max(1.0) {
            println!(
                "Passed over {}: a closer look calls for a bound of {needed:.2} ULP.",
                describe(design)
            );
            continue;
        }
        let looser = if needed < stated {
            String::new()
        } else {
            format!(" --max-ulp {}", max_ulp.max(1.0))
        };
        println!("Fastest within the limits: {}. To adopt it:", describe(design));
        println!(
            "    cargo xtask regen-coeffs {} --degree {} --per-octave {}{looser}",
            spec.name, row.degree, row.per_octave
        );
        return Ok(());
    }
    let closest = designs.iter().min_by(|a, b| overshoot(&a.1).total_cmp(&overshoot(&b.1)));
    let size = limits.max_bytes.map_or(String::new(), |bytes| format!(" and {bytes} bytes"));
    println!(
        "No design is within {max_ulp} ULP{size}. The closest is {}.",
        describe(closest.context("every design failed")?)
    );
    Ok(())
}
