//! Compares `erfc-gen` with Sollya, whole process against whole process.
//!
//! `cargo bench -p erfc-generator` runs the small fits, and with `-- erfcx` the 20-piece table. It
//! fails if our coefficients are more than 0.1 bit worse than those of `fpminimax`, or if `supnorm`
//! finds that our bound is too low or more than 1% too high.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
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

fn main() -> Result<()> {
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    // `cargo test --all-targets` runs this too, but without the flag.
    if !has("--bench") {
        return Ok(());
    }
    println!(
        "| fit | log2 error | Sollya's | bound/supnorm | ms | Sollya's |\n|---|---|---|---|---|---|"
    );
    let fits = if has("erfcx") { &[ERFCX][..] } else { &SMALL_FITS };
    let verdicts: Vec<_> = fits.iter().map(|fit| compare(fit)).collect::<Result<_>>()?;
    ensure!(verdicts.iter().all(|&passed| passed), "the rows marked FAIL fall short");
    Ok(())
}

fn compare(fit: &str) -> Result<bool> {
    let mut generator = Command::new(env!("CARGO_BIN_EXE_erfc-gen"));
    let (json, our_time) = run(generator.args(["fit", "--json"]).args(fit.split(' ')), "")?;
    let table = Table::from_json(&json)?;
    let (theirs, their_time) = supnorms(&table, |piece| {
        let monomials = fit.split_once("--monomials ").and_then(|(_, rest)| rest.split(' ').next());
        let monomials = monomials.map_or(table.degree.to_string(), |list| format!("[|{list}|]"));
        let format = if table.float_type == FloatType::F64 { "D" } else { "SG" };
        // Under relative error, fpminimax cannot start from a point where the function is zero.
        let range =
            if piece.lo == 0.0 && piece.coefficients[0] == 0.0 { "[2^-60; sup(I)]" } else { "I" };
        format!("fpminimax(f, {monomials}, [|{format}...|], {range}, {})", table.measure)
    })?;
    let (checks, _) = supnorms(&table, |piece| {
        let terms =
            piece.coefficients.iter().enumerate().map(|(j, &c)| format!("({})*x^{j}", hex(c)));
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
        "| `{fit}` | {:.2} | {:.2} | {loosest:.4} | {our_time:.0} | {their_time:.0} |{}",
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
    let numbers: Vec<f64> = output
        .split_whitespace()
        .map(str::parse)
        .collect::<Result<_, _>>()
        .context(output.clone())?;
    ensure!(numbers.len() == 2 * table.pieces.len(), "Sollya printed {output}");
    Ok((numbers.as_chunks().0.to_vec(), time))
}

/// The output, and the best wall time in milliseconds of as many as five runs as fit in a second.
fn run(command: &mut Command, input: &str) -> Result<(String, f64)> {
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
