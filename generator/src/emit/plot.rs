//! The error curve as SVG.

use plotters::prelude::*;

use crate::emit::context::formula;
use crate::error::{Error, ErrorKind, Result, fail};
use crate::table::Table;

impl Table {
    /// An SVG picture of the signed error, in which the pieces take turns in colour.
    ///
    /// ```
    /// # let table = erfc_generator::Spec::from_toml(include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/exp.toml")))?.fit()?;
    /// assert!(table.plot()?.starts_with("<svg"));
    /// # Ok::<(), erfc_generator::Error>(())
    /// ```
    pub fn plot(&self) -> Result<String> {
        if self.pieces.is_empty() {
            fail!(
                Request,
                "a table of constants has no error curve to plot; give it an expression"
            );
        }
        let samples = (8000 / self.pieces.len()).clamp(self.degree + 2, 400 + 10 * self.degree);
        let mut svg = String::new();
        let drawn = self.draw(&self.error_curves(samples)?, &mut svg);
        drawn
            .map_err(|error| Error::new(ErrorKind::Request, format!("the plot failed: {error}")))?;
        Ok(svg)
    }

    fn draw(
        &self,
        curves: &[Vec<(f64, f64)>],
        svg: &mut String,
    ) -> Result<(), Box<dyn std::error::Error>> {
        // Both axes are drawn in units near 1, because plotters cannot place ticks at every scale.
        let exponent = if self.worst_error() > 0.0 { libm::ilogb(self.worst_error()) } else { 0 };
        let top = libm::scalbn(self.worst_error(), -exponent).max(1.0) * 1.1;
        let [lo, hi] = self.domain();
        let size = lo.abs().max(hi.abs());
        let (start, unit, x_label) = if (1e-3..1e6).contains(&size) && hi - lo > 1e-3 * size {
            (0.0, 1.0, "x".to_owned())
        } else {
            (lo, hi - lo, format!("fraction of the way from x = {lo:?} to {hi:?}"))
        };
        let across = |x: f64| (x - start) / unit;

        let area = SVGBackend::with_string(svg, (960, 540)).into_drawing_area();
        area.fill(&WHITE)?;
        let expression = formula(self.expression.as_deref().unwrap_or_default());
        let title = format!(
            "{expression:.80}, degree {}, {}",
            self.pieces[0].degree_text(),
            self.float_type
        );
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 24))
            .margin(20)
            .x_label_area_size(50)
            .y_label_area_size(70)
            .build_cartesian_2d(across(lo)..across(hi), -top..top)?;
        (chart.configure_mesh())
            .max_light_lines(0)
            .label_style(("sans-serif", 18))
            .x_desc(x_label)
            .y_desc(format!("{} error, in units of 2^{exponent}", self.measure))
            .draw()?;
        let colours = [RGBColor(0, 90, 181), RGBColor(220, 80, 32)];
        for (curve, colour) in curves.iter().zip(colours.iter().cycle()) {
            let points =
                curve.iter().map(|&(x, error)| (across(x), libm::scalbn(error, -exponent)));
            chart.draw_series(LineSeries::new(points, colour))?;
        }
        Ok(area.present()?)
    }
}
