//! What the library does: fit, check and emit.

use indicatif::ProgressBar;

use crate::emit::template::{C_TEMPLATE, RUST_TEMPLATE};
use crate::error::Result;
use crate::options::Language;
use crate::table::Table;
use crate::table::check::Powers;
use crate::table::coefficients::Coefficients;
use crate::table::spec::Spec;

impl Spec {
    /// Fits, rounds and bounds every piece, on all cores. The result does not depend on how many.
    ///
    /// ```
    /// let table = erfc_generator::Spec::from_toml(include_str!("../examples/exp.toml"))?.fit()?;
    /// assert!(table.pieces.iter().all(|piece| piece.proved));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn fit(&self) -> Result<Table> {
        self.fit_with_progress(&ProgressBar::hidden())
    }

    /// As [`Spec::fit`], adding each piece to the length of `progress` and then to its position.
    ///
    /// ```
    /// # let spec = erfc_generator::Spec::from_toml(include_str!("../examples/exp.toml"))?;
    /// let bar = indicatif::ProgressBar::new(0);
    /// spec.fit_with_progress(&bar)?;
    /// assert_eq!(bar.position(), 4);
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn fit_with_progress(&self, progress: &ProgressBar) -> Result<Table> {
        self.fit_polynomials(progress)
    }
}

impl Coefficients {
    /// Bounds the error of exactly these numbers, as a table of one piece. Its `minimax_error` is
    /// the best of the same degree, or 0 if that cannot be found.
    ///
    /// ```
    /// let chord = erfc_generator::Coefficients {
    ///     expression: Some("x^2".into()),
    ///     domain: Some(["0".into(), "1".into()]),
    ///     coefficients: vec!["0".into(), "1".into()],
    ///     error: Some(erfc_generator::Measure::Absolute),
    ///     ..Default::default()
    /// };
    /// assert!((0.25..0.2501).contains(&chord.check()?.worst_error()));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn check(&self) -> Result<Table> {
        self.check_polynomial()
    }
}

impl Table {
    /// The same numbers with every error found afresh, on all cores. A stated figure is kept only
    /// if that confirms it, and a constant that is not correctly rounded is refused.
    /// `minimax_error` is the best over the powers in use, or 0 if that cannot be found.
    ///
    /// ```
    /// # let mut table = erfc_generator::Spec::from_toml(include_str!("../examples/exp.toml"))?.fit()?;
    /// assert_eq!(table.check()?, table);
    /// table.pieces[0].coefficients[0] += 0.001;
    /// assert!(table.check()?.worst_error() > 0.0009);
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn check(&self) -> Result<Self> {
        self.check_with_progress(&ProgressBar::hidden())
    }

    /// As [`Table::check`], adding each piece to the length of `progress` and then to its position.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!("../examples/exp.toml"))?.fit()?;
    /// let bar = indicatif::ProgressBar::new(0);
    /// table.check_with_progress(&bar)?;
    /// assert_eq!(bar.position(), 4);
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn check_with_progress(&self, progress: &ProgressBar) -> Result<Self> {
        self.check_polynomials(Powers::Used, progress)
    }

    /// The table and its evaluator as source code. It states the table's errors as they stand, so
    /// [check](Table::check) first a table that was read or changed.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!("../examples/exp.toml"))?.fit()?;
    /// assert!(table.emit(erfc_generator::Language::C)?.contains("double exp_unit(double x)"));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn emit(&self, language: Language) -> Result<String> {
        self.render(match language {
            Language::Rust => RUST_TEMPLATE,
            Language::C => C_TEMPLATE,
        })
    }
}
