//! The ways to write a report.

mod annotations;
mod junit;
mod markdown;
mod metrics;
mod table;

use super::report::Report;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{OutputFile, Outputs};
use crate::pages::web;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct FormatArgs {
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
    /// Write Markdown, for a step summary or a comment
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write a page with every finding and every timed pair, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write the findings as GitHub's annotations, for a workflow to print
    #[arg(long, value_name = "FILE")]
    annotations: Option<PathBuf>,
    /// Write the head's figures in Bencher Metric Format, version 0
    #[arg(long, value_name = "FILE")]
    bmf_v0: Option<PathBuf>,
    /// The same, in version 1
    #[arg(long, value_name = "FILE")]
    bmf_v1: Option<PathBuf>,
    /// The same, for github-action-benchmark's customSmallerIsBetter
    #[arg(long, value_name = "FILE")]
    github_benchmark: Option<PathBuf>,
}

type Format = fn(&Report) -> String;

/// The outputs, opened before the gate so that a bad path costs no time.
pub struct Writers {
    files: Vec<(OutputFile, Format)>,
    outputs: Outputs,
}

impl FormatArgs {
    pub fn open<'a>(&self, inputs: impl Iterator<Item = &'a Path>) -> Result<Writers, Failure> {
        let formats: [(_, Format); _] = [
            (&self.markdown, markdown::write),
            (&self.report, |report| web::report("gate", "gate", report)),
            (&self.junit, junit::write),
            (&self.annotations, annotations::write),
            (&self.bmf_v0, metrics::bencher_v0),
            (&self.bmf_v1, metrics::bencher_v1),
            (&self.github_benchmark, metrics::github_benchmark),
        ];
        let (mut outputs, mut files) =
            (Outputs::sparing(inputs).beside_json(self.json), Vec::new());
        for (path, format) in formats {
            files.extend(outputs.open_if(path.as_deref())?.map(|file| (file, format)));
        }
        Ok(Writers { files, outputs })
    }
}

impl Writers {
    pub fn write(self, report: &Report) -> Result<(), Failure> {
        for (mut file, format) in self.files {
            let written = file.write(format(report)).and_then(|()| file.finish());
            // A reader that has gone away must not turn a failed gate into a pass.
            if written.as_ref().is_err_and(|why| why.exit != Exit::ClosedPipe) {
                return written;
            }
        }
        self.outputs.show(report, table::write(report))
    }
}
