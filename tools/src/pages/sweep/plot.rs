//! A sweep as one SVG picture: bars of cost beside outcome, and curves where the scale varies.

use crate::io::duration;
use crate::io::output::{amount, harmless};
use crate::timing::stats::Estimate;
use crate::timing::sweep::summary::{HostCost, Row, Sweep};
use fracas_sim::tooling::cold_sort;
use std::collections::BTreeMap;
use svg::Document;
use svg::node::Node;
use svg::node::element::{Circle, Group, Line, Polyline, Rectangle, Text};

const MARGIN: f64 = 16.0;
const ROW: f64 = 22.0;
const PANEL: f64 = 170.0;
const LONGEST_BAR: f64 = 80.0;
/// About the width of a character.
const LETTER: f64 = 7.3;
const CURVES: [f64; 2] = [480.0, 260.0];
/// They stay apart for the color-blind.
const COLORS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];

/// A value, with its interval where it is a time.
type Figure = fn(&Row, &HostCost) -> Option<(f64, Option<Estimate>)>;

const PANELS: [(&str, Figure); 6] = [
    ("mean tick", |_, cost| Some((cost.cost_ns.mean.median, Some(cost.cost_ns.mean)))),
    ("p99 tick", |_, cost| Some((cost.cost_ns.p99.median, Some(cost.cost_ns.p99)))),
    ("hits", |row, _| Some((row.hits, None))),
    ("deaths", |row, _| Some((row.deaths, None))),
    ("damage", |row, _| Some((row.damage, None))),
    ("ticks to clear", |row, _| Some((row.ticks_to_clear?, None))),
];

pub fn svg(sweep: &Sweep) -> String {
    let labels: Vec<_> = sweep.lines().map(|(row, cost)| sweep.on_host(&row.label, cost)).collect();
    let hosts: Vec<_> =
        sweep.hosts.iter().enumerate().map(|(nth, host)| format!("host {nth}: {host}")).collect();
    let left = 2.0 * MARGIN + width_of(&labels);
    let mut picture =
        Group::new().add(text(MARGIN, 24.0, &sweep.plan.scenario).set("font-size", 16));
    let mut bottom = 56.0;
    for (nth, (title, figure)) in PANELS.into_iter().enumerate() {
        picture.append(at(left + nth as f64 * PANEL, bottom, bars(sweep, title, figure)));
    }
    for label in &labels {
        bottom += ROW;
        picture.append(text(MARGIN, bottom, label));
    }
    if sweep.plan.scales.len() > 1 && !labels.is_empty() {
        let (curves, height) = curves(sweep);
        picture.append(at(80.0, bottom + 3.0 * ROW, curves));
        bottom += height + 5.0 * ROW;
    }
    for host in &hosts {
        bottom += ROW;
        picture.append(text(MARGIN, bottom + ROW / 2.0, host).set("fill", "#555"));
    }
    let width = (left + PANELS.len() as f64 * PANEL).max(width_of(&hosts) + 2.0 * MARGIN).ceil();
    let height = bottom + ROW + MARGIN;
    let document = (Document::new().set("viewBox", (0.0, 0.0, width, height)))
        .set("width", width)
        .set("height", height)
        .set("font-family", "monospace")
        .set("font-size", 12)
        .add(Rectangle::new().set("width", "100%").set("height", "100%").set("fill", "white"));
    format!("{}\n", document.add(picture))
}

fn bars(sweep: &Sweep, title: &str, figure: Figure) -> Group {
    let figures: Vec<_> = sweep.lines().map(|(row, cost)| figure(row, cost)).collect();
    let reach = |&(value, range): &(f64, Option<Estimate>)| range.map_or(value, |range| range.high);
    let most = figures.iter().flatten().map(reach).fold(f64::MIN_POSITIVE, f64::max);
    let length = |value: f64| value / most * LONGEST_BAR;
    let mut panel = Group::new().add(text(0.0, 0.0, title).set("font-weight", "bold"));
    for (nth, figure) in figures.iter().enumerate() {
        let y = (nth + 1) as f64 * ROW;
        let Some(figure @ (value, range)) = figure else {
            panel.append(text(0.0, y, "-"));
            continue;
        };
        let bar =
            Rectangle::new().set("y", y - 11.0).set("height", 14).set("width", length(*value));
        panel.append(bar.set("fill", COLORS[if range.is_some() { 4 } else { 1 }]));
        let mut shown = amount(*value);
        if let Some(range) = range {
            panel.append(line(
                [length(range.low), y - 4.0],
                [length(range.high), y - 4.0],
                "black",
            ));
            shown = duration::format(*value as u64);
        }
        panel.append(text(length(reach(figure)) + 4.0, y, &shown));
    }
    panel
}

/// The p99 tick against the units, on logarithmic axes. Returns its height too.
fn curves(sweep: &Sweep) -> (Group, f64) {
    let mut series: BTreeMap<String, Vec<[f64; 2]>> = BTreeMap::new();
    for (row, cost) in sweep.lines() {
        let name = sweep.on_host(&sweep.plan.label(row.configuration, &["scale"]), cost);
        let point = [row.units, cost.cost_ns.p99.median].map(|value| value.max(1.0).log10());
        series.entry(name).or_default().push(point);
    }
    let [xs, ys] = [0, 1].map(|axis| {
        let values = || series.values().flatten().map(|point| point[axis]);
        let low = values().fold(f64::MAX, f64::min).floor();
        (low, values().fold(low + 1.0, f64::max).ceil())
    });
    let [width, height] = CURVES;
    let x = |value: f64| (value - xs.0) / (xs.1 - xs.0) * width;
    let y = |value: f64| (ys.1 - value) / (ys.1 - ys.0) * height;

    let mut plot =
        Group::new().add(text(0.0, -ROW, "p99 tick by units").set("font-weight", "bold"));
    for power in (xs.0 as u8..=xs.1 as u8).map(f64::from) {
        plot.append(line([x(power), 0.0], [x(power), height], "#ddd"));
        let label = text(x(power), height + MARGIN, &amount(10f64.powf(power)));
        plot.append(label.set("text-anchor", "middle"));
    }
    for power in (ys.0 as u8..=ys.1 as u8).map(f64::from) {
        plot.append(line([0.0, y(power)], [width, y(power)], "#ddd"));
        let label = text(-6.0, y(power) + 4.0, &duration::format(10f64.powf(power).round() as u64));
        plot.append(label.set("text-anchor", "end"));
    }
    let legend = series.len() as f64 * ROW;
    for (nth, (name, mut points)) in series.into_iter().enumerate() {
        cold_sort::by(&mut points, |a, b| a[0].total_cmp(&b[0]));
        let points: Vec<_> = points.into_iter().map(|point| (x(point[0]), y(point[1]))).collect();
        let color = COLORS[nth % COLORS.len()];
        // Once the colors run out, dashes tell curves apart.
        let dashes = (6, 3 * (nth / COLORS.len()));
        let key = nth as f64 * ROW + 8.0;
        for path in [&points[..], &[(width + 20.0, key), (width + 50.0, key)]] {
            let corners: Vec<_> = path.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            let curve = Polyline::new().set("points", corners.join(" ")).set("fill", "none");
            plot.append(
                curve.set("stroke", color).set("stroke-width", 2).set("stroke-dasharray", dashes),
            );
        }
        for (x, y) in points {
            plot.append(Circle::new().set("cx", x).set("cy", y).set("r", 3).set("fill", color));
        }
        plot.append(text(width + 56.0, key + 4.0, &name));
    }
    (plot, height.max(legend))
}

/// `Text` escapes markup. It would let through the characters that XML cannot hold at all.
fn text(x: f64, y: f64, words: &str) -> Text {
    Text::new(harmless(words).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).set("x", x).set("y", y)
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], color: &str) -> Line {
    Line::new().set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2).set("stroke", color)
}

fn at(x: f64, y: f64, group: Group) -> Group {
    group.set("transform", format!("translate({x:.1} {y:.1})"))
}

fn width_of(lines: &[String]) -> f64 {
    lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) as f64 * LETTER
}
