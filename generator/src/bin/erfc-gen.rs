//! The command line of the generator. It only parses and prints.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, Parser, ValueEnum};
use erfc_generator::{Center, ConstantTerm, FloatType, Measure, Partition, Spec, Table};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

const EXAMPLES: &str = "\
Examples:
  erfc-gen fit 'exp(x)' --domain=0,1 --degree 5
  erfc-gen fit 'sin(x)' --domain=0,pi/4 --monomials 1,3,5,7 --type f32 --emit c
  erfc-gen fit 'exp(x^2)*erfc(x)' --domain=0,31 --partition log:4 --degree 12 --emit rust";

const LANGUAGE: &str = "\
Expressions have + - * / ^, x, pi, e, numbers such as 1.5e-3 and 0x1.8p-3, and these functions:
  exp exp2 exp10 expm1 log log2 log10 log1p sqrt cbrt abs gamma lgamma
  sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh erf erfc erfcx erfinv erfcinv";

/// Input files stop here, above the JSON of the most pieces at the highest degree.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// Fits minimax polynomials with machine coefficients, and proves their error.
#[derive(Parser)]
#[command(name = "erfc-gen", version, before_help = EXAMPLES)]
enum Command {
    /// Fit an expression or a spec file
    #[command(before_help = EXAMPLES, after_help = LANGUAGE)]
    Fit {
        #[command(flatten)]
        request: Box<Request>,
        #[command(flatten)]
        output: Output,
    },
    /// Write out a table that `fit --json` saved
    #[command(before_help = "Example:\n  erfc-gen emit table.json --emit c -o table.c")]
    Emit {
        #[arg(value_name = "TABLE.json")]
        table: PathBuf,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Args)]
struct Request {
    /// The function of x
    #[arg(value_name = "EXPR", required_unless_present = "spec")]
    expression: Option<String>,
    /// Read the request from a file; other flags override its keys
    #[arg(long, value_name = "FILE.toml")]
    spec: Option<PathBuf>,
    /// The two ends, each an expression
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = ends)]
    domain: Option<[String; 2]>,
    /// Use every power up to N
    #[arg(long, value_name = "N")]
    degree: Option<usize>,
    /// Use only these powers
    #[arg(long, value_name = "1,3,5", value_delimiter = ',', value_parser = |text: &str| text.trim().parse::<usize>())]
    monomials: Option<Vec<usize>>,
    /// Find the least degree, or with --partition adaptive the pieces, for an error such as 2^-53
    #[arg(long, value_name = "ERROR")]
    target_error: Option<String>,
    /// The error to minimise [default: relative]
    #[arg(long, ignore_case = true)]
    error: Option<Measure>,
    /// Minimise the error times this function of x
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    weight: Option<String>,
    /// The type of the coefficients [default: f64]
    #[arg(long = "type", value_name = "TYPE", ignore_case = true)]
    float_type: Option<FloatType>,
    /// single, log:K, uniform:N, binade:BITS, grid:BITS or adaptive [default: single]
    #[arg(long)]
    partition: Option<Partition>,
    /// Each polynomial is in x - center [default: auto]
    #[arg(long, ignore_case = true)]
    center: Option<Center>,
    /// How the constant term is stored [default: plain]
    #[arg(long, value_name = "FORM", ignore_case = true)]
    constant_term: Option<ConstantTerm>,
    /// Fail if any piece's error is above this
    #[arg(long, value_name = "ERROR")]
    max_error: Option<String>,
    /// The name of the table and its evaluator [default: the spec file's, or approx]
    #[arg(long)]
    name: Option<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Output (a short report by default)")]
struct Output {
    /// Write a table with its evaluator
    #[arg(long, value_name = "LANGUAGE", group = "kind", ignore_case = true)]
    emit: Option<Language>,
    /// Write through your own Tera template
    #[arg(long, value_name = "FILE", group = "kind")]
    template: Option<PathBuf>,
    /// Write the table as JSON
    #[arg(long, group = "kind")]
    json: bool,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also draw the error curve
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    Rust,
    C,
}

/// The arguments, with a space put before an expression such as `-x^2` that would pass for a flag.
fn arguments() -> Vec<OsString> {
    let mut arguments = Vec::from_iter(std::env::args_os());
    if let [_, verb, first, ..] = &mut arguments[..]
        && verb == "fit"
        && let Some(rest) = first.to_string_lossy().strip_prefix('-')
        && !rest.starts_with(['-', 'h', 'o'])
    {
        *first = format!(" -{rest}").into();
    }
    arguments
}

fn ends(text: &str) -> Result<[String; 2]> {
    match Vec::from_iter(text.trim().trim_start_matches('[').trim_end_matches(']').split(','))[..] {
        [lo, hi] => Ok([lo.to_owned(), hi.to_owned()]),
        _ => bail!("give two ends with one comma between them, as in --domain=0,0.5"),
    }
}

fn read(path: &Path) -> Result<String> {
    let mut text = String::new();
    let length = std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES).read_to_string(&mut text));
    let length = length.with_context(|| format!("cannot read {} as UTF-8 text", path.display()))?;
    ensure!(length < MAX_FILE_BYTES as usize, "{} is past the limit of 512 MiB", path.display());
    Ok(text)
}

impl Request {
    fn into_spec(self) -> Result<Spec> {
        let mut file = Spec::default();
        if let Some(path) = &self.spec {
            file = Spec::from_toml(&read(path)?).with_context(|| path.display().to_string())?;
            file.name =
                file.name.or(path.file_stem().map(|stem| stem.to_string_lossy().into_owned()));
        }
        // A flag replaces the keys that it is an alternative to.
        let partition = self.partition.unwrap_or(file.partition);
        let (sets_powers, is_adaptive) =
            (self.degree.is_some() || self.monomials.is_some(), partition == Partition::Adaptive);
        if sets_powers || (self.target_error.is_some() && !is_adaptive) {
            (file.degree, file.monomials) = (self.degree, self.monomials);
            file.target_error = file.target_error.filter(|_| is_adaptive);
        }
        if self.error.is_some() || self.weight.is_some() {
            (file.error, file.weight) = (self.error, self.weight);
        }
        Ok(Spec {
            name: self.name.or(file.name),
            expression: self.expression.map(|text| text.trim().to_owned()).or(file.expression),
            domain: self.domain.or(file.domain),
            float_type: self.float_type.unwrap_or(file.float_type),
            target_error: self.target_error.or(file.target_error),
            partition,
            center: self.center.unwrap_or(file.center),
            constant_term: self.constant_term.unwrap_or(file.constant_term),
            max_error: self.max_error.or(file.max_error),
            ..file
        })
    }
}

impl Output {
    /// Writes nothing until every text is ready, and never over `source` or the template.
    fn write(self, source: Option<&Path>, table: impl FnOnce() -> Result<Table>) -> Result<()> {
        let mut taken =
            Vec::from_iter(source.into_iter().chain(self.template.as_deref()).map(resolve));
        for path in self.output.iter().chain(&self.plot) {
            ensure!(
                !taken.contains(&resolve(path)),
                "{} is used twice; write to another file",
                path.display()
            );
            ensure!(
                resolve(path).parent().is_some_and(Path::is_dir),
                "{} is in no existing folder; create that first",
                path.display()
            );
            // Renaming over a device or a pipe would replace it.
            ensure!(
                path.is_file() || !path.exists(),
                "{} is not a regular file; name one, or use standard output",
                path.display()
            );
            taken.push(resolve(path));
        }
        let template = match (self.emit, &self.template) {
            (Some(Language::Rust), _) => erfc_generator::RUST_TEMPLATE,
            (Some(Language::C), _) => erfc_generator::C_TEMPLATE,
            (None, Some(path)) => &read(path)?,
            (None, None) => erfc_generator::REPORT_TEMPLATE,
        };
        let table = table()?;
        let text = if self.json { table.to_json() } else { table.render(template)? };
        if let Some(path) = &self.plot {
            save(path, &table.plot()?)?;
        }
        match &self.output {
            Some(path) => save(path, &text),
            None => match io::stdout().write_all(text.as_bytes()) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
                written => written.context("cannot write to standard output"),
            },
        }
    }
}

/// The file that a path leads to, through any links.
fn resolve(path: &Path) -> PathBuf {
    (path.canonicalize().or_else(|_| std::path::absolute(path))).unwrap_or_else(|_| path.to_owned())
}

fn save(path: &Path, text: &str) -> Result<()> {
    erfc_generator::write_atomically(&resolve(path), text)
        .with_context(|| format!("cannot write {}", path.display()))
}

fn fit(spec: &Spec) -> Result<Table> {
    let style = ProgressStyle::with_template("{elapsed} {wide_bar} {pos}/{len} pieces")?;
    let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    Ok(spec.fit_with_progress(&bar)?)
}

fn main() -> ExitCode {
    let outcome = match Command::parse_from(arguments()) {
        Command::Fit { request, output } => {
            output.write(request.spec.clone().as_deref(), || fit(&request.into_spec()?))
        }
        Command::Emit { table, output } => output.write(Some(&table), || {
            Table::from_json(&read(&table)?).with_context(|| table.display().to_string())
        }),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error:#}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
