//! The flags of `fit`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use erfc_generator::{Center, ConstantTerm, FloatType, Measure, Partition, Spec};

use crate::{input, list};

#[derive(Args)]
pub struct Request {
    /// The function of x
    #[arg(value_name = "EXPR", required_unless_present = "spec")]
    expression: Option<String>,
    /// Read the request from a file; other flags override its keys
    #[arg(long, value_name = "FILE.toml")]
    pub spec: Option<PathBuf>,
    /// The two ends, each an expression
    #[arg(long, value_name = "A,B", allow_hyphen_values = true, value_parser = list::ends)]
    domain: Option<[String; 2]>,
    /// Use every power up to N
    #[arg(long, value_name = "N")]
    degree: Option<usize>,
    /// Use only these powers
    #[arg(long, value_name = "1,3,5", value_parser = list::powers)]
    monomials: Option<Vec<list::Powers>>,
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
    /// Each polynomial is in x - center: auto, zero, left, middle or a number [default: auto]
    #[arg(long, allow_hyphen_values = true, value_parser = str::parse::<Center>)]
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

impl Request {
    pub fn into_spec(self) -> Result<Spec> {
        let mut file = self.spec.as_deref().map(input::spec).transpose()?.unwrap_or_default();
        // A flag replaces the keys that it is an alternative to.
        let partition = self.partition.unwrap_or(file.partition);
        let (sets_powers, is_adaptive) =
            (self.degree.is_some() || self.monomials.is_some(), partition == Partition::Adaptive);
        if sets_powers || (self.target_error.is_some() && !is_adaptive) {
            (file.degree, file.monomials) =
                (self.degree, self.monomials.map(|lists| lists.concat()));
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
