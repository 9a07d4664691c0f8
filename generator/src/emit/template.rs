//! A table as text, through a Tera template.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::arithmetic::show::{show_error, show_log2};
use crate::emit::engine;
use crate::emit::identifier::{comment_safe, identifier};
use crate::error::Result;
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
        self.validate()?;
        engine::render(template, &self.context())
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
            "identifier": identifier(self),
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
