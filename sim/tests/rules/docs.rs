//! Each `toml` block of the manual is a whole scenario, and each table of keys is generated.
//!
//! `FRACAS_WRITE_DOCS=1 cargo test -p fracas-sim --test rules docs` writes those tables.

use crate::judge;
use crate::repository::{self, Repository, files_under};
use fracas_sim::tooling::{Absent, KeyRow, KeyTable, TABLES};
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

/// A table whose header begins `| Key <!-- TABLE.KEY -->` shows the group that holds that key.
#[test]
fn the_reference_shows_the_table_of_keys() {
    let mut missing: Vec<_> = TABLES.iter().flat_map(KeyTable::rows).collect();
    for page in files_under("docs/reference", ".md") {
        let (old, mut new) = (repository::text(&page), String::new());
        let mut lines = old.lines().peekable();
        while let Some(line) = lines.next() {
            let Some(mark) = line.strip_prefix("| Key <!-- ") else {
                new += &format!("{line}\n");
                continue;
            };
            let (mark, _) = mark.split_once(' ').unwrap();
            let (table, key) = mark.split_once('.').unwrap();
            let keys = TABLES.iter().find(|keys| keys.name == table).unwrap();
            let group = keys.groups.iter().find(|it| it.iter().any(|row| row.name == key)).unwrap();
            missing
                .retain(|row| !group.iter().any(|it| (it.name, it.help) == (row.name, row.help)));
            new += &markdown(mark, keys, group);
            while lines.next_if(|line| line.starts_with('|')).is_some() {}
        }
        if std::env::var_os("FRACAS_WRITE_DOCS").is_some() {
            std::fs::write(format!("{}/../{page}", env!("CARGO_MANIFEST_DIR")), new).unwrap();
        } else {
            assert!(old.lines().eq(new.lines()), "{page} is stale: set FRACAS_WRITE_DOCS=1");
        }
    }
    let missing: Vec<_> = missing.iter().map(|row| row.name).collect();
    assert!(missing.is_empty(), "no page has a mark for {missing:?}");
}

fn markdown(mark: &str, keys: &KeyTable, group: &[KeyRow]) -> String {
    let has_defaults = group.iter().any(|row| !row.default_in_words().is_empty());
    let is_sample_whole = !keys.rows().any(KeyRow::is_always_required);
    let line = |key: &str, default: &str, help: &str| match has_defaults {
        true => format!("| {key} | {default} | {help} |\n"),
        false => format!("| {key} | {help} |\n"),
    };
    let mut table = line(&format!("Key <!-- {mark} -->"), "Default", "Meaning");
    table += &line("---", "---", "---").replace(' ', "");
    for row in group {
        let key = match row.absent {
            Absent::Alternative(sample) if is_sample_whole => {
                format!("`{{ {} = {sample} }}`", row.name)
            }
            Absent::Alternative(sample) => format!("`{} = {sample}`", row.name),
            _ => format!("`{}`", row.name),
        };
        table += &line(&key, &row.default_in_words(), row.help);
    }
    table
}
