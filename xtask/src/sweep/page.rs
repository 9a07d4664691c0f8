//! The sweep's plots, and the page that holds them.

use std::ops::Range;

use anyhow::Result;
use erfc_generator::Table;
use plotters::prelude::*;

use super::row::{self, Row};

const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

const ULP_AXIS: &str = "log2 of the sampled worst error in ULP";

pub fn html(float: &str, rows: &[Row], shipped: &Table) -> Result<String> {
    let plots = [
        plot(
            rows,
            ["Error against degree", "degree", "log2 of the proved relative error"],
            |row| Some((row.degree.into(), row.error?.log2())),
        )?,
        speed_against_accuracy(rows)?,
        plot(rows, ["Size against accuracy", ULP_AXIS, "table bytes"], |row| {
            Some((row.max_ulp?.log2(), row.bytes? as f64))
        })?,
        shipped.plot()?,
    ];
    let context = serde_json::json!({
        "type": float,
        "plots": plots,
        "method": row::METHOD,
        "header": row::HEADER,
        "rows": Vec::from_iter(rows.iter().map(Row::cells)),
    });
    let template = include_str!("../../../templates/sweep.html.tera");
    Ok(tera::Tera::one_off(template, &tera::Context::from_serialize(&context)?, true)?)
}

pub fn speed_against_accuracy(rows: &[Row]) -> Result<String> {
    plot(rows, ["Speed against accuracy", ULP_AXIS, "ns per element of a slice"], |row| {
        Some((row.max_ulp?.log2(), row.ns?))
    })
}

/// A line for each K, through its degrees.
fn plot(
    rows: &[Row],
    [title, across, up]: [&str; 3],
    point: fn(&Row) -> Option<(f64, f64)>,
) -> Result<String> {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, (960, 540)).into_drawing_area();
    area.fill(&WHITE)?;
    let (xs, ys): (Vec<_>, Vec<_>) = rows.iter().filter_map(point).unzip();
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 24))
        .margin(20)
        .x_label_area_size(50)
        .y_label_area_size(80)
        .build_cartesian_2d(span(&xs, 0.22), span(&ys, 0.05))?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 18))
        .x_desc(across)
        .y_desc(up)
        .draw()?;

    for (line, colour) in
        rows.chunk_by(|a, b| a.per_octave == b.per_octave).zip(COLOURS.iter().cycle())
    {
        chart
            .draw_series(LineSeries::new(line.iter().filter_map(point), colour.stroke_width(2)))?
            .label(format!("K = {}", line[0].per_octave))
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(3)));
        let dot = |row: &Row| {
            Some(Circle::new(point(row)?, 4, ShapeStyle { filled: row.pareto, ..colour.into() }))
        };
        chart.draw_series(line.iter().filter_map(dot))?;
    }
    let shipped = rows.iter().filter(|row| row.shipped).filter_map(point);
    chart
        .draw_series(shipped.map(|at| Circle::new(at, 9, BLACK.stroke_width(2))))?
        .label("shipped")
        .legend(|(x, y)| Circle::new((x + 10, y), 7, BLACK.stroke_width(2)));
    let mut legend = chart.configure_series_labels();
    legend
        .position(SeriesLabelPosition::UpperRight)
        .background_style(WHITE)
        .label_font(("sans-serif", 18))
        .draw()?;
    area.present()?;
    drop((chart, area));
    Ok(svg)
}

/// A range around the values, with this fraction of room above them.
fn span(values: &[f64], room: f64) -> Range<f64> {
    let ends = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
    let width = (ends[1] - ends[0]).max(0.1);
    ends[0] - 0.05 * width..ends[1] + room * width
}
