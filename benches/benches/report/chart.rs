//! Draws cost against size: one log-log panel for each shape, all on the same scales.

use fumehood_benches::cost::End;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::Result;
use crate::growth::{Growth, Point};

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const COLUMNS: usize = 5;
const PANEL_WIDTH: usize = 180;
const PANEL_HEIGHT: usize = 145;
const HEAD_HEIGHT: u32 = 96;
const FONT: &str = "sans-serif";
const INK: RGBColor = RGBColor(0x24, 0x29, 0x2f);
const GRID: RGBColor = RGBColor(0xdd, 0xe1, 0xe6);
/// In the order of [`Growth::curves`]. The colours stay apart for colour-blind readers.
const CURVES: [(&str, RGBColor); 3] = [
    ("ammonia", RGBColor(0xd5, 0x5e, 0x00)),
    ("fumehood, article policy", RGBColor(0x56, 0xb4, 0xe9)),
    ("fumehood, default policy", RGBColor(0x00, 0x3f, 0x7f)),
];
const KIB_TICKS: [f64; 3] = [4.0, 64.0, 2048.0];
const MILLISECOND_TICKS: [f64; 3] = [0.1, 10.0, 1000.0];

pub(crate) fn svg(shapes: &[Growth], machine: &str) -> Result<String> {
    let rows = shapes.len().div_ceil(COLUMNS);
    let width = u32::try_from(COLUMNS * PANEL_WIDTH)?;
    let height = u32::try_from(rows * PANEL_HEIGHT)? + HEAD_HEIGHT;
    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        // With its own background, the chart reads the same on a light page and a dark one.
        page.fill(&WHITE)?;
        let (head, body) = page.split_vertically(HEAD_HEIGHT);
        draw_head(&head, machine)?;
        for (area, growth) in body.split_evenly((rows, COLUMNS)).iter().zip(shapes) {
            draw_panel(area, growth)?;
        }
        page.present()?;
    }
    Ok(svg)
}

fn text(size: u32) -> TextStyle<'static> {
    (FONT, size).into_font().color(&INK)
}

fn draw_head(area: &Area, machine: &str) -> Result<()> {
    let title = "CPU time of one clean against the size of a hostile body (log-log)";
    area.draw_text(title, &text(22), (12, 12))?;
    area.draw_text(machine, &text(14), (12, 38))?;
    let y = 72;
    let label = |name: &str, x: i32| area.draw_text(name, &text(15), (x + 12, y - 5));
    for ((name, colour), x) in CURVES.into_iter().zip([20, 125, 315]) {
        let line = [(x - 8, y), (x + 8, y)];
        area.draw(&PathElement::new(line, colour.stroke_width(3)))?;
        label(name, x)?;
    }
    for (name, end, x) in [
        ("cleaned", End::Html(0), 535),
        ("refused", End::Refused(String::new()), 620),
        ("cut off at 4 s or 1 GiB", End::CutOff, 710),
    ] {
        draw_mark(area, (x, y), &end, INK)?;
        label(name, x)?;
    }
    Ok(())
}

fn draw_panel(area: &Area, growth: &Growth) -> Result<()> {
    let sizes = (2.0..2800.0).log_scale();
    let times = (0.002..10_000.0).log_scale();
    let mut panel = ChartBuilder::on(area)
        .caption(growth.shape, text(15))
        .margin(4)
        .margin_right(12)
        .x_label_area_size(20)
        .y_label_area_size(44)
        .build_cartesian_2d(
            sizes.with_key_points(KIB_TICKS.into()),
            times.with_key_points(MILLISECOND_TICKS.into()),
        )?;
    panel
        .configure_mesh()
        .bold_line_style(GRID)
        .axis_style(GRID)
        .set_all_tick_mark_size(2)
        .label_style(text(12))
        .x_label_formatter(&|&kib| tick_label(kib, "KiB", 1024.0, "MiB"))
        .y_label_formatter(&|&millis| tick_label(millis, "ms", 1000.0, "s"))
        .draw()?;
    let (left, top) = area.get_base_pixel();
    for (points, (_, colour)) in growth.curves.iter().zip(CURVES) {
        let line = LineSeries::new(points.iter().map(position), colour.stroke_width(2));
        panel.draw_series(line)?;
        for point in points {
            let (x, y) = panel.backend_coord(&position(point));
            draw_mark(area, (x - left, y - top), &point.cost.end, colour)?;
        }
    }
    Ok(())
}

/// In KiB and milliseconds.
#[expect(clippy::cast_precision_loss, reason = "a body is at most 2 MiB")]
fn position(Point { bytes, cost }: &Point) -> (f64, f64) {
    (*bytes as f64 / 1024.0, cost.time.as_secs_f64() * 1e3)
}

fn tick_label(value: f64, unit: &str, factor: f64, larger_unit: &str) -> String {
    if value < factor {
        format!("{value} {unit}")
    } else {
        format!("{} {larger_unit}", value / factor)
    }
}

fn draw_mark(area: &Area, at: (i32, i32), end: &End, colour: RGBColor) -> Result<()> {
    match end {
        End::Html(_) => area.draw(&Circle::new(at, 2, colour.filled()))?,
        End::Refused(_) => area.draw(&Cross::new(at, 4, colour.stroke_width(2)))?,
        End::CutOff => area.draw(&TriangleMarker::new(at, 7, colour.filled()))?,
    }
    Ok(())
}
