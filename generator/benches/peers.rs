//! Compares `erfc-gen` with Sollya and baryrat, whole process against whole process.
//!
//! `cargo bench -p erfc-generator` runs the small fits. With `-- erfcx` it runs the 20-piece table,
//! with `-- shapes` fixed terms and other formats, and with `-- rational` quotients. It fails if our
//! coefficients are more than 0.1 bit worse than those of `fpminimax` or 2% worse than baryrat's real
//! ones, or if `supnorm` finds that our bound is too low or more than 1% too high.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use erfc_generator::{FloatType, Measure, Piece, Table};
use hexfloat2::format as hex;

/// All have a centre that is fixed, so that both tools solve the same problem.
const SMALL_FITS: [&str; 24] = [
    "exp(x) --domain=0,1 --degree 5 --error absolute",
    "exp(x) --domain=-log(2)/2,log(2)/2 --degree 11",
    "exp(x) --domain=-log(2)/2,log(2)/2 --degree 6 --type f32",
    "exp(x) --domain=0,1 --degree 14",
    "2^x --domain=0,1 --degree 6 --type f32",
    "expm1(x) --domain=-0.25,0.25 --monomials 1,2,3,4,5,6,7,8,9,10,11",
    "sin(x) --domain=0,pi/4 --monomials 1,3,5,7,9,11,13",
    "sin(x) --domain=0,pi/2 --monomials 1,3,5,7,9 --type f32",
    "cos(x) --domain=0,pi/4 --monomials 0,2,4,6,8,10,12,14",
    "tan(x) --domain=0,pi/4 --monomials 1,3,5,7,9,11,13,15 --type f32",
    "atan(x) --domain=0,1 --monomials 1,3,5,7,9,11,13,15,17 --type f32",
    "asin(x) --domain=0,0.5 --monomials 1,3,5,7,9,11,13,15,17,19,21,23,25",
    "log1p(x) --domain=-0.25,0.5 --degree 20 --error absolute",
    "log(x) --domain=1,2 --degree 9 --error absolute --type f32 --center zero",
    "log2(x) --domain=2,3 --degree 16 --center zero",
    "sqrt(x) --domain=1,4 --degree 10 --type f32 --center zero",
    "1/x --domain=1,2 --degree 9 --type f32 --center middle",
    "sinh(x) --domain=0,1 --monomials 1,3,5,7,9,11,13,15",
    "tanh(x) --domain=0.5,1 --degree 16 --center left",
    "erf(x) --domain=0,1 --monomials 1,3,5,7,9,11,13,15,17,19,21,23",
    "erfc(x) --domain=1,1.5 --degree 14 --center middle",
    "erfc(x) --domain=2,3 --degree 9 --type f32 --center left",
    "exp(x^2)*erfc(x) --domain=0.5,0.75 --degree 11 --center left",
    "cosh(x) --domain=1,2 --degree 13 --center zero",
];
const ERFCX: &str = "exp(x^2)*erfc(x) --domain=0,31 --partition log:4 --degree 12 --center left";

/// Each with the arguments that `fpminimax` takes after the function.
const SHAPES: [(&str, &str); 8] = [
    (
        "sin(x) --domain=0,pi/4 --monomials 3,5,7 --fix 1=1 --type f32",
        "[|3,5,7|], [|SG...|], [2^-60; sup(I)], relative, x",
    ),
    (
        "log1p(x) --domain=-0.25,0.5 --degree 20 --fix 0=0,1=1,2=-1/2",
        "[|3,...,20|], [|D...|], I, relative, x - x^2/2",
    ),
    (
        "exp(x) --domain=-log(2)/2,log(2)/2 --degree 11 --fix 0=1,1=1",
        "[|2,...,11|], [|D...|], I, relative, 1 + x",
    ),
    ("2^x --domain=-0.5,0.5 --degree 3 --formats f16", "3, [|HP...|], I, relative"),
    ("2^x --domain=-0.5,0.5 --degree 2 --formats bf16", "2, [|8...|], I, relative"),
    (
        "atan(x) --domain=0,1 --monomials 1,3,5,7 --formats q15 --error absolute",
        "[|1,3,5,7|], [|15,15,15,15|], [2^-60; 1], fixed, absolute",
    ),
    (
        "erf(x) --domain=0,1/16 --monomials 1,3,5,7,9,11,13,15,17,19 --formats dd",
        "[|1,3,5,7,9,11,13,15,17,19|], [|DD...|], [2^-60; sup(I)], relative",
    ),
    (
        "exp(x) --domain=-2^-7,2^-7 --degree 9 --formats dd,dd,dd,dd,f64",
        "9, [|DD,DD,DD,DD,D...|], I, relative",
    ),
];

/// Each with the arguments of `brasil`. It reaches abs(x) only as sqrt(x) of half the degrees.
const QUOTIENTS: [(&str, &str); 5] = [
    ("exp(x) --domain=-1,1 --degree 3/3", "numpy.exp, (-1, 1), (3, 3)"),
    ("tanh(x) --domain=1.38,9 --degree 7/4", "numpy.tanh, (1.38, 9), (7, 4)"),
    ("erfcx(x) --domain=0,27 --degree 5/6", "scipy.special.erfcx, (0, 27), (5, 6)"),
    ("abs(x) --domain=-1,1 --degree 10/10", "numpy.sqrt, (0, 1), (5, 5)"),
    ("sqrt(x) --domain=0,1 --degree 7/6", "numpy.sqrt, (0, 1), (7, 6)"),
];

fn main() -> Result<()> {
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    // `cargo test --all-targets` runs this too, but without the flag.
    if !has("--bench") {
        return Ok(());
    }
    let verdicts: Vec<_> = if has("rational") {
        println!(
            "| fit | log2 error | baryrat's | ms | baryrat's | of which in `brasil` |\n|---|---|---|---|---|---|"
        );
        QUOTIENTS
            .iter()
            .map(|(fit, arguments)| compare_quotient(fit, arguments))
            .collect::<Result<_>>()?
    } else {
        println!(
            "| fit | log2 error | Sollya's | bound/supnorm | ms | Sollya's |\n|---|---|---|---|---|---|"
        );
        let fits = match (has("erfcx"), has("shapes")) {
            (true, _) => vec![(ERFCX, None)],
            (_, true) => SHAPES.map(|(fit, arguments)| (fit, Some(arguments))).into(),
            _ => SMALL_FITS.map(|fit| (fit, None)).into(),
        };
        fits.into_iter().map(|(fit, arguments)| compare(fit, arguments)).collect::<Result<_>>()?
    };
    ensure!(verdicts.iter().all(|&passed| passed), "the rows marked FAIL fall short");
    Ok(())
}

/// Our table, and its time in milliseconds.
fn ours(fit: &str) -> Result<(Table, f64)> {
    let mut generator = Command::new(env!("CARGO_BIN_EXE_erfc-gen"));
    let (json, time) = run(generator.args(["fit", "--json"]).args(fit.split(' ')), "")?;
    Ok((Table::from_json(&json)?, time))
}

fn compare_quotient(fit: &str, arguments: &str) -> Result<bool> {
    let (table, our_time) = ours(&format!("{fit} --error absolute"))?;
    let script = format!(
        "import baryrat, numpy, scipy, time\n\
         start = time.perf_counter()\n\
         error = baryrat.brasil({arguments}, info=True)[1].error\n\
         print(error, (time.perf_counter() - start) * 1e3)"
    );
    let (output, their_time) = run(&mut Command::new("python3"), &script)?;
    let [their_error, inner_time] = numbers(&output)?[..] else {
        bail!("baryrat printed {output}")
    };
    let passed = table.worst_error() <= 1.02 * their_error;
    println!(
        "| `{fit}` | {:.2} | {:.2} | {our_time:.0} | {their_time:.0} | {inner_time:.0} |{}",
        table.worst_error().log2(),
        their_error.log2(),
        if passed { "" } else { " FAIL" }
    );
    Ok(passed)
}

fn compare(fit: &str, arguments: Option<&str>) -> Result<bool> {
    let (table, our_time) = ours(fit)?;
    let (theirs, their_time) = supnorms(&table, |piece| {
        if let Some(arguments) = arguments {
            return format!("fpminimax(f, {arguments})");
        }
        let monomials = fit.split_once("--monomials ").and_then(|(_, rest)| rest.split(' ').next());
        let monomials = monomials.map_or(table.degree.to_string(), |list| format!("[|{list}|]"));
        let format = if table.float_type == FloatType::F64 { "D" } else { "SG" };
        // Under relative error, fpminimax cannot start from a point where the function is zero.
        let range =
            if piece.lo == 0.0 && piece.coefficients[0] == 0.0 { "[2^-60; sup(I)]" } else { "I" };
        format!("fpminimax(f, {monomials}, [|{format}...|], {range}, {})", table.measure)
    })?;
    let (checks, _) = supnorms(&table, |piece| {
        let lows = piece.coefficients_low.iter().flatten().enumerate();
        let terms = piece.coefficients.iter().enumerate().chain(lows);
        let terms = terms.map(|(j, &c)| format!("({})*x^{j}", hex(c)));
        format!("horner({})", terms.collect::<Vec<_>>().join(" + "))
    })?;
    let mut passed = true;
    let mut loosest: f64 = 0.0;
    for ((piece, [their_error, _]), [least, _]) in table.pieces.iter().zip(&theirs).zip(checks) {
        loosest = loosest.max(piece.error / least);
        passed &= (1.0..=1.01).contains(&(piece.error / least))
            && (piece.error / their_error).log2() <= 0.1;
    }
    println!(
        "| `{fit}` | {:.2} | {:.2} | {loosest:.4} | {our_time:.1} | {their_time:.0} |{}",
        table.worst_error().log2(),
        theirs.iter().map(|[least, _]| least.log2()).fold(f64::MIN, f64::max),
        if passed { "" } else { " FAIL" }
    );
    Ok(passed)
}

/// Sollya's enclosure of the error of a polynomial on each piece, and its time in milliseconds.
fn supnorms(table: &Table, polynomial: impl Fn(&Piece) -> String) -> Result<(Vec<[f64; 2]>, f64)> {
    let expression = table.expression.as_deref().context("nothing was fitted")?;
    let mode = if table.measure == Measure::Relative { "relative" } else { "absolute" };
    let mut script = format!("verbosity = 0!; g = {expression};\n");
    for piece in &table.pieces {
        let [lo, hi, center] = [piece.lo, piece.hi, piece.center].map(hex);
        let shifted = if piece.center == 0.0 { "g".to_owned() } else { format!("g(x + {center})") };
        writeln!(script, "f = {shifted}; I = [{lo} - {center}; {hi} - {center}];")?;
        writeln!(
            script,
            "s = supnorm({}, f, I, {mode}, 2^-16); print(inf(s), sup(s));",
            polynomial(piece)
        )?;
    }
    let (output, time) = run(&mut Command::new("sollya"), &(script + "quit;\n"))?;
    let numbers = numbers(&output)?;
    ensure!(numbers.len() == 2 * table.pieces.len(), "Sollya printed {output}");
    Ok((numbers.as_chunks().0.to_vec(), time))
}

fn numbers(output: &str) -> Result<Vec<f64>> {
    output.split_whitespace().map(str::parse).collect::<Result<_, _>>().context(output.to_owned())
}

/// The output, and the best wall time in milliseconds of as many as five runs as fit in a second.
fn run(command: &mut Command, input: &str) -> Result<(String, f64)> {
    // The checkout tunes glibc, but each tool is timed as it is installed.
    command.env_remove("GLIBC_TUNABLES");
    let (first_start, mut times) = (Instant::now(), Vec::new());
    loop {
        let start = Instant::now();
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child =
            child.with_context(|| format!("cannot start {command:?}; is it installed?"))?;
        child.stdin.take().context("no pipe")?.write_all(input.as_bytes())?;
        let output = child.wait_with_output()?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        ensure!(output.status.success(), "{command:?} failed");
        if times.len() == 5 || first_start.elapsed().as_secs() >= 1 {
            return Ok((
                String::from_utf8(output.stdout)?,
                times.into_iter().fold(f64::MAX, f64::min),
            ));
        }
    }
}
