//! What hand-written kernels assume of their tables, beyond the layout.
//!
//! The proof would refuse a table that breaks one of these, but could not name the cause. So a table
//! need not be named here.

use std::f64::consts::LN_2;

use anyhow::{Context, Result, bail, ensure};
use erfc_generator::{FloatType, Partition, Table};

use crate::layout::{self, ends, stem};

/// The first bound of `binade:bits` at which a table may end, if that depends on the bits.
pub fn high_end(name: &str, float_type: FloatType, bits: u32) -> Option<String> {
    let last = f64::from(1 - format(float_type).2);
    let step = layout::binade_step(last, bits);
    match stem(name) {
        "inverse" => Some(format!("1+2^-{bits}")),
        "inverse_tail" | "quantile_near_one" => Some(((last / step).ceil() * step).to_string()),
        _ => None,
    }
}

/// Where the tables of erf and ln erfc stop being divided by x, as their specs write it.
pub fn bend(bits: u32) -> String {
    format!("(3/2+2^-{})", bits + 1)
}

/// A type's significant bits, and the exponents of its greatest and its least number.
pub fn format(float_type: FloatType) -> (i32, i32, i32) {
    if float_type == FloatType::F32 { (24, 127, -149) } else { (53, 1023, -1074) }
}

pub fn check(table: &Table) -> Result<()> {
    if table.pieces.is_empty() {
        return Ok(());
    }
    let (bits, top, least) = format(table.float_type);
    let (lo, hi) = ends(table);
    // Where erfc falls to 2^exponent.
    let falls_to = |exponent: i32| evaluate(&format!("erfcinv(2^({exponent}))"));
    let name = stem(&table.name);
    // The normal distribution is erfc stretched.
    let (stretch, numerator) =
        if name.contains("normal") { (2_f64.sqrt(), "1/sqrt(2*pi)") } else { (1.0, "1/sqrt(pi)") };
    match name {
        "erf" => {
            grid_from_zero(table)?;
            lifted(table)?;
            bends(table)?;
            reaches(table, falls_to(-bits - 1)?, "erf rounds to 1")
        }
        "erfc" | "normal" => {
            grid_from_zero(table)?;
            if layout::lift(table) != 0 || hi > stretch * falls_to(least + 2 * bits)? {
                lifted(table)?;
            }
            if name == "normal" {
                reaches(table, constant(table, "normal_tail_start")?, "the tail takes over")?;
            }
            reaches(table, stretch * falls_to(-bits)?, "the function at -x stops changing")
        }
        "ln_erfc" => {
            fine(table)?;
            bends(table)?;
            lifted(table)?;
            reaches(table, -falls_to(-bits - 2)?, "the function rounds to log(2)")
        }
        "ln_normal" => {
            fine(table)?;
            unlifted(table)?;
            ensure!(lo == -hi, "its kernel hands over at one |x|; make [{lo}, {hi}] symmetric");
            reaches(table, stretch * falls_to((-bits - 3) / 2)?, "two terms of log(1-Q) suffice")
        }
        "log2" => {
            fine(table)?;
            unlifted(table)?;
            ensure!(
                (lo, hi) == (1.0, 2.0),
                "its kernels read it for significands; set the domain to [1, 2], not [{lo}, {hi}]"
            );
            adds_up(table, &["ln_2"], "log(2)", bits)
        }
        "inverse" => {
            fine(table)?;
            lifted(table)?;
            ensure!(hi > 1.0, "its kernel needs a piece for x = 1; end the domain above 1");
            adds_up(table, &["sqrt_2_head", "sqrt_2_tail"], "sqrt(2)", bits + 8)
        }
        "inverse_tail" => {
            fine(table)?;
            unlifted(table)?;
            reaches(table, f64::from(1 - least), "2^-x is below every number")
        }
        "erfcx" => {
            partition(table, matches!(table.partition, Partition::Log(_)), "log:K")?;
            unlifted(table)?;
            let root = |exponent: i32| (f64::from(exponent) * LN_2).sqrt();
            let overflows = within(table, "erfcx_overflows", root(top + 1), root(top + 6))?;
            reaches(table, overflows, "erfcx(-x) has overflowed")
        }
        "erfc_tail" | "normal_tail" => {
            single(table)?;
            reaches(table, f64::from(-bits - 8).exp2(), "x*P(x) is far under the last bit")?;
            let named = |part| name.replace("tail", part);
            // Past this, the exponential underflows although it is lifted.
            let last = stretch * (f64::from(top + 60) * LN_2).sqrt();
            let first = stretch * falls_to(least - 1 + i32::from(name == "normal_tail"))?;
            within(table, &named("vanishes"), first, last)?;
            adds_up(table, &[&named("numerator_head")], numerator, bits)?;
            adds_up(
                table,
                &[&named("numerator_head"), &named("numerator_tail")],
                numerator,
                bits + 8,
            )
        }
        "exp" => exponential(table),
        _ => Ok(()),
    }
}

fn exponential(table: &Table) -> Result<()> {
    single(table)?;
    let (bits, top, _) = format(table.float_type);
    let list = |name: &str| {
        let found = table.constants.iter().find(|constant| constant.name == name);
        found.and_then(|constant| constant.values.as_deref()).with_context(|| {
            format!("its kernels read a list named {name}; add that constant, with a count")
        })
    };
    let (powers, corrections) = (list("exp_powers")?, list("exp_corrections")?);
    let count = powers.len();
    ensure!(
        count.is_power_of_two() && corrections.len() == count,
        "its kernels index exp_powers and exp_corrections by the same low bits; give both one count, \
         a power of two"
    );
    let steps = (count as i32 * (top + 64)).ilog2() as i32 + 1;
    let head = [constant(table, "exp_step_head")?];
    for (name, values, most) in
        [("exp_powers", powers, bits / 2), ("exp_step_head", &head, bits - steps)]
    {
        ensure!(
            values.iter().all(|value| value.to_bits().trailing_zeros() as i32 >= 53 - most),
            "its kernels need products with {name} to be exact; give it bits = {most} or fewer"
        );
    }
    adds_up(table, &["exp_steps_per_unit"], &format!("{count}/log(2)"), bits)?;
    adds_up(table, &["exp_step_head", "exp_step_tail"], &format!("log(2)/{count}"), bits + 8)?;
    // The corrections and the rounded count of steps take the argument past half a step.
    let reach = 1.03 * LN_2 / (2 * count) as f64;
    reaches(table, -reach, "the reduced argument can lie")?;
    reaches(table, reach, "the reduced argument can lie")
}

/// Checks that no argument falls between `table` and those that its kernels hand over to or take
/// over from. `find` gives a table by name.
pub fn check_hand_overs(table: &Table, find: impl Fn(&str) -> Option<Table>) -> Result<()> {
    for stems in [
        ["erfc", "erfc_tail"],
        ["erfcx", "erfc_tail"],
        ["ln_erfc", "erfc_tail"],
        ["normal", "normal_tail"],
        ["ln_normal", "normal_tail"],
        ["inverse", "inverse_tail"],
    ] {
        if !stems.contains(&stem(&table.name)) {
            continue;
        }
        let [Some(body), Some(tail)] =
            stems.map(|stem| find(&format!("{stem}_{}", table.float_type)))
        else {
            continue;
        };
        let (end, start) = match stems[0] {
            "inverse" => (-ends(&body).0.log2(), ends(&tail).0),
            "erfcx" => (ends(&body).1, constant(&tail, "erfc_vanishes")?),
            _ => {
                let numerator = constant(&tail, &stems[1].replace("tail", "numerator_head"))?;
                let end = constant(&body, "normal_tail_start").unwrap_or(ends(&body).1);
                // The tail's variable is (C/x)², and both it and C are rounded.
                (end, numerator / ends(&tail).1.sqrt() * (1.0 - 1e-6))
            }
        };
        ensure!(
            end >= start,
            "{} hands over at {end:.3}, but with {} it must serve up to {start:.3}; widen the domain of either",
            body.name,
            tail.name
        );
    }
    Ok(())
}

fn partition(table: &Table, is_right: bool, needed: &str) -> Result<()> {
    ensure!(is_right, "its kernels cannot read {}; set the partition to {needed}", table.partition);
    Ok(())
}

fn fine(table: &Table) -> Result<()> {
    let is_fine = matches!(table.partition, Partition::Grid(_) | Partition::Binade(_));
    partition(table, is_fine, "grid:BITS or binade:BITS")
}

fn single(table: &Table) -> Result<()> {
    partition(table, table.partition == Partition::Single, "single")?;
    unlifted(table)
}

fn grid_from_zero(table: &Table) -> Result<()> {
    partition(table, matches!(table.partition, Partition::Grid(_)), "grid:BITS")?;
    ensure!(ends(table).0 == 0.0, "its kernels read it at |x|; start the domain at 0");
    Ok(())
}

fn lifted(table: &Table) -> Result<()> {
    let least = format(table.float_type).0 + 8;
    ensure!(
        (least..=88).contains(&layout::lift(table)),
        "its numbers or their products would leave the normal range; start the expression with \
         2^N*, for an N from {least} to 88"
    );
    Ok(())
}

fn bends(table: &Table) -> Result<()> {
    let Partition::Grid(bits @ 1..) = table.partition else {
        return partition(table, false, "grid:BITS, with BITS of 1 or more");
    };
    ensure!(
        table.expression.as_deref().unwrap_or_default().replace(' ', "").contains(&bend(bits)),
        "its kernel's factor stops following x at {0}; write B as {0} in the expression",
        bend(bits)
    );
    Ok(())
}

fn unlifted(table: &Table) -> Result<()> {
    let lift = layout::lift(table);
    ensure!(lift == 0, "its kernels take it as it is; remove 2^{lift}* from the expression");
    Ok(())
}

fn reaches(table: &Table, x: f64, reason: &str) -> Result<()> {
    let (lo, hi) = ends(table);
    ensure!(
        (lo..=hi).contains(&x),
        "its kernels read it as far as {x:.4e}, where {reason}; widen the domain [{lo}, {hi}] to there"
    );
    Ok(())
}

fn constant(table: &Table, name: &str) -> Result<f64> {
    let found = table.constants.iter().find(|constant| constant.name == name);
    found
        .and_then(|constant| constant.value)
        .with_context(|| format!("its kernels read a number named {name}; add that constant"))
}

fn within(table: &Table, name: &str, lo: f64, hi: f64) -> Result<f64> {
    match constant(table, name)? {
        value if (lo..=hi).contains(&value) => Ok(value),
        value => {
            bail!("its kernels need {name} from {lo:.3} to {hi:.3}, not {value:.3}; change it")
        }
    }
}

/// The named constants together must hold so many bits of `value`.
fn adds_up(table: &Table, names: &[&str], value: &str, bits: i32) -> Result<()> {
    let mut sum = String::from("0");
    for name in names {
        sum += &format!("+({:.60e})", constant(table, name)?);
    }
    ensure!(
        evaluate(&format!("({sum})/({value})-1"))?.abs() <= f64::from(-bits).exp2(),
        "its kernels take {} for {value}, to {bits} bits; give it that value",
        names.join(" + ")
    );
    Ok(())
}

fn evaluate(expression: &str) -> Result<f64> {
    Ok(FloatType::F64.value_of(expression)?)
}
