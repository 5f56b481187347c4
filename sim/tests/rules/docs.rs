//! Each `toml` block of the manual is a whole scenario.

use crate::judge;
use crate::repository::{self, Repository, files_under};
use fracas_sim::{Overrides, Scenario, Source};
use std::io;

/// A block, read as if it were the file of its page, so that it can include the project's files.
struct Example {
    page: String,
    /// The line of its opening fence.
    line: usize,
    text: String,
}

impl Source for Example {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if path != self.page {
            return Repository.read(path);
        }
        // The empty lines make messages give the page's own line numbers.
        Ok(("\n".repeat(self.line) + &self.text).into_bytes())
    }
}

impl Example {
    fn faults(&self) -> Vec<String> {
        match Scenario::load(&self.page, self, &Overrides::default()) {
            // It may be a large crowd, and a run would check nothing.
            Ok(scenario) if scenario.expectation_count() == 0 => Vec::new(),
            Ok(scenario) => judge::faults(&scenario),
            Err(error) => vec![error.to_string()],
        }
    }
}

fn examples_of(page: &str) -> Vec<Example> {
    let markdown = repository::text(page);
    let mut lines = markdown.lines().zip(1..);
    let mut examples = Vec::new();
    while let Some((_, line)) = lines.find(|(text, _)| text.trim() == "```toml") {
        let block = lines.by_ref().take_while(|(text, _)| text.trim() != "```");
        let text = block.flat_map(|(text, _)| [text, "\n"]).collect();
        examples.push(Example { page: page.to_owned(), line, text });
    }
    examples
}

#[test]
fn every_example_loads_and_meets_its_expectations() {
    let mut pages = files_under("docs", ".md");
    pages.extend(repository::exists("README.md").then(|| "README.md".to_owned()));
    let examples: Vec<_> = pages.iter().flat_map(|page| examples_of(page)).collect();
    assert!(!examples.is_empty());
    judge::assert_none(&examples.iter().flat_map(Example::faults).collect::<Vec<_>>());
}

#[test]
fn the_cookbook_shows_exactly_its_files() {
    let examples = examples_of("docs/cookbook.md");
    let paths = files_under("scenarios/cookbook", ".toml");
    for path in &paths {
        let file = repository::text(path);
        let shown = examples.iter().any(|example| example.text.lines().eq(file.lines()));
        assert!(shown, "no block of docs/cookbook.md equals {path}");
    }
    assert_eq!(examples.len(), paths.len(), "a block of docs/cookbook.md has no file");
}
