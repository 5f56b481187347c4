//! The page around a report's data.

use crate::web::{File, Page, files};
use serde::Serialize;

const FILES: &[File] = files![
    "report/attack.js",
    "report/chart.js",
    "report/costs.js",
    "report/field.js",
    "report/frames.js",
    "report/gate.js",
    "report/marks.js",
    "report/parts.js",
    "report/player.js",
    "report/replay.js",
    "report/report.css",
    "report/run.js",
    "report/sweep.js",
    "report/unit.js",
    "report/words.js",
];

/// The page that `web/report/COMMAND.js` makes of `data`.
pub fn page(command: &str, subject: &str, data: &impl Serialize) -> String {
    let (title, entry) = (&format!("{subject} - Fracas report"), &format!("report/{command}.js"));
    Page { title, files: FILES, entry, served: false }.render(data).expect("it is plain data")
}
