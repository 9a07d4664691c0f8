//! A table as text, through a Tera template.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::arithmetic::show::{show_error, show_log2};
use crate::error::{Error, ErrorKind, Result};
use crate::expression::parser;
use crate::fit::piece::Piece;
use crate::table::Table;

/// The template for a Rust table with its evaluator.
///
/// ```
/// # let table = erfc_generator::Spec::from_toml(include_str!("../../examples/exp.toml"))?.fit()?;
/// assert!(table.render(erfc_generator::RUST_TEMPLATE)?.contains("pub fn exp_unit(x: f64) -> f64"));
/// # Ok::<(), erfc_generator::Error>(())
/// ```
pub const RUST_TEMPLATE: &str = include_str!("../../templates/table.rs.tera");

/// The template for a C table with its evaluator.
///
/// ```
/// # let table = erfc_generator::Spec::from_toml(include_str!("../../examples/exp.toml"))?.fit()?;
/// assert!(table.render(erfc_generator::C_TEMPLATE)?.contains("double exp_unit(double x)"));
/// # Ok::<(), erfc_generator::Error>(())
/// ```
pub const C_TEMPLATE: &str = include_str!("../../templates/table.c.tera");

/// The template for a short report of each piece's errors.
///
/// ```
/// # let table = erfc_generator::Spec::from_toml(include_str!("../../examples/exp.toml"))?.fit()?;
/// assert!(table.render(erfc_generator::REPORT_TEMPLATE)?.contains("proved"));
/// # Ok::<(), erfc_generator::Error>(())
/// ```
pub const REPORT_TEMPLATE: &str = include_str!("../../templates/report.txt.tera");

/// Keywords of Rust and C, and functions that C compilers know without being told.
const TAKEN: &str = "\
    abstract alignas alignof as asm async auto await become bool box break case ceil char const \
    constexpr continue crate default do double dyn else enum extern fabs false final float floor \
    fma fn for gen goto hypot if impl in index inline int j0 j1 jn let logb long loop macro main \
    match mod move mut nan null nullptr override pow priv pub ref register restrict return rint \
    round self short signed sizeof static static_assert struct super switch tgamma thread_local \
    trait true trunc try type typedef typeof union unsafe unsigned unsized use virtual void \
    volatile where while y0 y1 yield yn";

impl Table {
    /// Renders the table through the source text of a Tera template. The manual's page on the
    /// generator lists what the template can use.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!("../../examples/exp.toml"))?.fit()?;
    /// let ends = table.render("{% for piece in pieces %}{{ piece.hi }} {% endfor %}")?;
    /// assert_eq!(ends, "0.25 0.5 0.75 1.0 ");
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn render(&self, template: &str) -> Result<String> {
        self.check()?;
        let template = template.trim_start_matches('\u{feff}');
        let mut tera = tera::Tera::new();
        tera.register_filter("pad", |text: &str, arguments: tera::Kwargs, _: &tera::State| {
            let width = arguments.must_get::<u16>("width")?.into();
            Ok::<_, tera::Error>(format!("{text:width$}"))
        });
        tera::Context::from_serialize(&self.context())
            .and_then(|context| tera.render_str(template, &context, false))
            .map_err(|error| Error::new(ErrorKind::Template, format!("in the template, {error}")))
    }

    fn context(&self) -> Value {
        let literal = |x: f64| self.float_type.literal(x);
        let literals = |list: &[f64]| list.iter().map(|&x| literal(x)).collect::<Vec<_>>();
        let numbers = |piece: &Piece, format: &dyn Fn(f64) -> String| {
            json!({
                "lo": format(piece.lo),
                "hi": format(piece.hi),
                "center": format(piece.center),
                "scale": piece.scale.map(format),
                "constant_low": piece.constant_low.map(format),
                "coefficients": Vec::from_iter(piece.coefficients.iter().map(|&c| format(c))),
            })
        };
        let pieces = self.pieces.iter().map(|piece| {
            let mut context = numbers(piece, &literal);
            context["hex"] = numbers(piece, &hexfloat2::format);
            context["proved"] = piece.proved.into();
            describe_error(&mut context, "error", piece.error);
            describe_error(&mut context, "minimax_error", piece.minimax_error);
            describe_error(&mut context, "nearest_error", piece.nearest_error);
            context
        });
        let constants = self.constants.iter().map(|constant| {
            json!({
                "name": constant.name,
                "expression": comment_safe(&constant.expression),
                "value": constant.value.map(literal),
                "values": constant.values.as_deref().map(literals),
            })
        });
        let (kind, parameter) = self.partition.parts();
        let is_used = |&j: &usize| self.pieces.iter().any(|piece| piece.coefficients[j] != 0.0);
        let monomials = Vec::from_iter((0..=self.degree).filter(is_used));
        // Horner's rule over the powers in use, down to the constant term.
        let stops = Vec::from_iter([0].iter().chain(monomials.iter().filter(|&&j| j > 0)));
        let steps = stops.windows(2).rev().map(|pair| (pair[1], pair[1] - pair[0]));
        let step = |(power, gap)| json!({ "power": power, "gap": gap });
        let mut context = json!({
            "format": self.format,
            "name": comment_safe(&self.name),
            "identifier": identifier(&self.name),
            "expression": self.expression.as_deref().map(comment_safe),
            "type": self.float_type,
            "degree": self.degree,
            "monomials": monomials,
            "horner": Vec::from_iter(steps.clone().map(step)),
            "powers": BTreeSet::from_iter(steps.map(|(_, gap)| gap).filter(|&gap| gap > 1)),
            "measure": self.measure,
            "weight": self.weight.as_deref().map(comment_safe),
            "constant_term": self.constant_term,
            "partition": self.partition,
            "partition_kind": kind,
            "partition_parameter": parameter,
            "lo": self.pieces.first().map(|piece| literal(piece.lo)),
            "hi": self.pieces.last().map(|piece| literal(piece.hi)),
            "proved": self.pieces.iter().all(|piece| piece.proved),
            "pieces": Vec::from_iter(pieces),
            "constants": Vec::from_iter(constants),
        });
        describe_error(&mut context, "error", self.worst_error());
        context
    }
}

fn describe_error(context: &mut Value, key: &str, error: f64) {
    context[key] = error.into();
    context[format!("{key}_log2")] = show_log2(error).into();
    context[format!("{key}_text")] = show_error(error).into();
}

/// One line of ASCII that cannot open or end a comment, a string, a trigraph or a tag.
pub(crate) fn comment_safe(text: &str) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let is_safe = |c: char| c.is_ascii_alphanumeric() || " +-*/^().,:_=".contains(c);
    let line: String = line.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    line.replace("*/", "* /").replace("/*", "/ *")
}

/// A name in lower snake case that Rust and C both accept.
fn identifier(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
    let is_taken =
        |word: &str| parser::is_reserved(word) || TAKEN.split(' ').any(|taken| taken == word);
    // C has expf and expl beside exp.
    let clashes = is_taken(&name) || name.strip_suffix(['f', 'l']).is_some_and(is_taken);
    if clashes || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        format!("approx_{name}").trim_end_matches('_').to_owned()
    } else {
        name
    }
}
