//! Draws a report as an SVG: for each op, a dot per row along its size.

use super::{Report, Row};
use plotters::prelude::*;

const COLUMNS: usize = 3;
const PANEL: (u32, u32) = (300, 200);
const SERIES: [(&str, RGBColor); 2] = [("f32", RGBColor(0x1f, 0x6f, 0xb4)), ("f64", RGBColor(0xd9, 0x6c, 0x06))];

/// Shows the speedup over the peer or, where no row has one, the share of the copy bandwidth. Each size appears once,
/// at its largest batch.
pub fn plot(report: &Report) -> Result<String, Box<dyn std::error::Error>> {
    let has_peer = report.mean_speedup().is_some();
    let height = |row: &Row| if has_peer { row.speedup() } else { Some(row.gbps / report.copy_gbps) };
    let plain = || report.rows.iter().filter(|row| row.variant.is_none() && height(row).is_some_and(f64::is_normal));
    let outdone = |row: &Row| {
        plain()
            .any(|other| (&other.op, &other.dtype, other.n) == (&row.op, &row.dtype, row.n) && other.batch > row.batch)
    };
    let mut rows: Vec<&Row> = plain().filter(|row| !outdone(row)).collect();
    rows.sort_by_key(|row| (&row.op, row.n));
    let ops: Vec<&[&Row]> = rows.chunk_by(|a, b| a.op == b.op).collect();

    let (mut svg, lines) = (String::new(), ops.len().div_ceil(COLUMNS).max(1));
    {
        let page = SVGBackend::with_string(&mut svg, (PANEL.0 * COLUMNS as u32, PANEL.1 * lines as u32 + 40))
            .into_drawing_area();
        page.fill(&WHITE)?;
        let measure = if has_peer { "Times as fast as the fastest peer" } else { "Share of the copy bandwidth" };
        let page = page.titled(&format!("{measure}, by order n, on {}", report.adapter), ("sans-serif", 20))?;
        for (index, (panel, rows)) in page.split_evenly((lines, COLUMNS)).iter().zip(&ops).enumerate() {
            let heights = || rows.iter().filter_map(|row| height(row));
            let (low, high) = (heights().fold(1.0, f64::min) / 1.5, heights().fold(1.0, f64::max) * 1.5);
            let (left, right) = (rows[0].n.max(1) as f64 / 1.5, rows[rows.len() - 1].n.max(1) as f64 * 1.5);
            let mut chart = ChartBuilder::on(panel)
                .caption(&rows[0].op, ("sans-serif", 17))
                .margin(8)
                .x_label_area_size(20)
                .y_label_area_size(34)
                .build_cartesian_2d((left..right).log_scale().base(2.0), (low..high).log_scale().base(2.0))?;
            let label = |value: &f64| format!("{}", (value * 1e3).round() / 1e3);
            chart
                .configure_mesh()
                .max_light_lines(0)
                .x_labels(8)
                .x_label_formatter(&label)
                .y_label_formatter(&label)
                .draw()?;
            chart.draw_series([PathElement::new([(left, 1.0), (right, 1.0)], BLACK)])?;
            for (dtype, colour) in SERIES {
                let points =
                    rows.iter().filter(|row| row.dtype == dtype).filter_map(|row| Some((row.n as f64, height(row)?)));
                let series = chart.draw_series(points.map(|point| Circle::new(point, 3, colour.filled())))?;
                series.label(dtype).legend(move |(x, y)| Circle::new((x + 10, y), 3, colour.filled()));
            }
            if index == 0 {
                chart
                    .configure_series_labels()
                    .position(SeriesLabelPosition::UpperRight)
                    .background_style(WHITE)
                    .draw()?;
            }
        }
        page.present()?;
    }
    Ok(svg)
}
