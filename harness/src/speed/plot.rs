//! Times as a bar chart.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

/// A title, and named times with ours first.
pub type Panel = (String, Vec<(String, f64)>);

pub fn bars(path: &Path, panels: &[Panel]) -> Result<()> {
    let area = SVGBackend::new(path, (480 * panels.len() as u32, 230)).into_drawing_area();
    area.fill(&WHITE)?;
    for (part, (title, times)) in area.split_evenly((1, panels.len())).iter().zip(panels) {
        let longest = times.iter().map(|time| time.1).fold(0.0, f64::max);
        let mut chart = ChartBuilder::on(part)
            .caption(title, ("sans-serif", 20))
            .margin(12)
            .build_cartesian_2d(-0.5 * longest..1.2 * longest, times.len() as f64..0.0)?;
        for (number, (name, ns)) in times.iter().enumerate() {
            let top = number as f64;
            let colour = if number == 0 { RGBColor(0, 114, 178) } else { RGBColor(170, 170, 170) };
            chart.draw_series([Rectangle::new(
                [(0.0, top + 0.1), (*ns, top + 0.9)],
                colour.filled(),
            )])?;
            let labels =
                [(name.clone(), -0.5 * longest), (format!("{ns:.2}"), ns + 0.02 * longest)];
            chart.draw_series(
                labels.map(|(text, x)| Text::new(text, (x, top + 0.3), ("sans-serif", 19))),
            )?;
        }
    }
    Ok(area.present()?)
}
