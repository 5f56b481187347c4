//! Tables of numbers, packed small. `web/report/frames.js` unpacks them.
//!
//! A column holds whole steps above its least value: first the lowest byte of every row, then the
//! next, and so on, since like bytes compress well together.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

/// Higher levels take twice as long, and save a tenth.
const COMPRESSION_LEVEL: u8 = 1;

#[derive(Default)]
pub struct Columns {
    columns: Vec<Column>,
    bytes: Vec<u8>,
}

#[derive(Serialize)]
struct Column {
    table: &'static str,
    name: &'static str,
    rows: usize,
    least: f64,
    step: f64,
    /// Bytes a row.
    width: u32,
    /// Each row holds what it adds to the row before.
    running: bool,
}

pub struct TableWriter<'a, Row> {
    columns: &'a mut Columns,
    name: &'static str,
    rows: &'a [Row],
}

impl Columns {
    pub fn table<'a, Row>(
        &'a mut self,
        name: &'static str,
        rows: &'a [Row],
    ) -> TableWriter<'a, Row> {
        TableWriter { columns: self, name, rows }
    }

    /// A line of JSON that describes the columns, then their bytes.
    pub fn pack(self) -> String {
        compress(&[json(&self.columns), self.bytes].join(&b'\n'))
    }
}

impl<Row> TableWriter<'_, Row> {
    pub fn whole(self, name: &'static str, value: impl Fn(&Row) -> u32) -> Self {
        self.rounded(name, 1.0, value)
    }

    /// To the nearest `step`, or to a coarser one where 32 bits would not span the values.
    pub fn rounded<Number: Into<f64>>(
        self,
        name: &'static str,
        step: f64,
        value: impl Fn(&Row) -> Number,
    ) -> Self {
        let finite = |row| value(row).into().clamp(f32::MIN.into(), f32::MAX.into());
        let values: Vec<f64> = self.rows.iter().map(finite).collect();
        let least = values.iter().copied().reduce(f64::min).unwrap_or(0.0);
        let most = values.iter().copied().fold(least, f64::max);
        let step = step.max((most - least) / f64::from(u32::MAX));
        let steps = values.iter().map(|value| ((value - least) / step).round() as u32).collect();
        self.push(name, steps, least, step, false)
    }

    /// For values that never fall.
    pub fn ascending(self, name: &'static str, value: impl Fn(&Row) -> u32) -> Self {
        let mut last = 0;
        let gain = |row| value(row) - std::mem::replace(&mut last, value(row));
        let gains = self.rows.iter().map(gain).collect();
        self.push(name, gains, 0.0, 1.0, true)
    }

    fn push(
        self,
        name: &'static str,
        steps: Vec<u32>,
        least: f64,
        step: f64,
        running: bool,
    ) -> Self {
        let most = steps.iter().copied().max().unwrap_or(0);
        let width = (u32::BITS - most.leading_zeros()).div_ceil(8);
        for byte in 0..width {
            self.columns.bytes.extend(steps.iter().map(|value| (value >> (8 * byte)) as u8));
        }
        let (table, rows) = (self.name, steps.len());
        self.columns.columns.push(Column { table, name, rows, least, step, width, running });
        self
    }
}

pub fn json(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("it is plain data")
}

/// zlib, then base 64.
pub fn compress(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec_zlib(bytes, COMPRESSION_LEVEL))
}
