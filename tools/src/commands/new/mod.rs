//! `fracas new`.

mod comments;

use crate::io::failure::Failure;
use crate::io::loading::{self, Embedded, Location};
use crate::io::output::{self, OutputFile, Outputs, harmless};
use fracas_sim::tooling::{NO_WARNING, TABLES};
use fracas_sim::{Overrides, Scenario, Source};
use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;
use toml_edit::DocumentMut;

const EXAMPLES: &str = "\
Examples:
  fracas new sparring --from duel
  fracas new novas.toml --from yardstick";

/// Start a scenario file of your own from a built-in one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The file to write; .toml is added if it is missing
    name: PathBuf,
    /// The built-in scenario to copy, with all that it includes and imports
    #[arg(long, value_name = "BUILT_IN")]
    from: String,
}

pub fn execute(Args { name, from }: Args) -> Result<(), Failure> {
    let from = loading::built_in(&from).ok_or_else(|| {
        Failure::bad_input(format!("`{from}` is not a built-in scenario; {}", loading::hint(&from)))
    })?;
    let path = file_for(name)?;
    let original = Location::BuiltIn(from).load(&Overrides::default())?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let mut text = starting_file(&original, &name).ok_or_else(|| {
        Failure::bad_input(format!("`{from}` cannot be made into one file; please report this"))
    })?;
    let mut files = Vec::new();
    for (old, table) in original.files().filter(|(path, _)| is_table(path)) {
        let new = format!("{name}-{}", old.trim_start_matches(&format!("{from}-")));
        let quoted = |path: &str| toml_edit::Value::from(path).to_string();
        text = text.replace(&quoted(old), &quoted(&new));
        files.push((vacant(path.with_file_name(new))?, table));
    }
    files.insert(0, (path.clone(), &text));
    let (mut outputs, mut drafts) = (Outputs::default(), Vec::new());
    for (path, contents) in &files {
        let mut draft = outputs.open(path)?;
        draft.write(contents)?;
        drafts.push(draft);
    }
    OutputFile::finish_all(drafts)?;
    let wrote = |(path, _): &(PathBuf, _)| format!("wrote {}", harmless(&path.to_string_lossy()));
    files.iter().map(wrote).try_for_each(output::print)
}

/// A spreadsheet stays a file of its own.
fn is_table(path: &str) -> bool {
    path.ends_with(".csv")
}

fn file_for(mut path: PathBuf) -> Result<PathBuf, Failure> {
    if path.file_name().is_none() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(Failure::bad_input(format!("`{}` is not a file's name", path.display())));
    }
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        path.add_extension("toml");
    }
    vacant(path)
}

fn vacant(path: PathBuf) -> Result<PathBuf, Failure> {
    match path.symlink_metadata() {
        Ok(_) => Err(Failure::bad_input(format!("`{}` already exists", path.display()))),
        Err(_) => Ok(path),
    }
}

/// The new file's text, which still imports the built-in tables.
struct Draft<'a>(&'a str);

impl Draft<'_> {
    fn load(&self) -> Option<Scenario> {
        Scenario::load("draft.toml", self, &Overrides::default()).ok()
    }
}

impl Source for Draft<'_> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        if is_table(path) { Embedded.read(path) } else { Ok(self.0.into()) }
    }
}

/// Absent unless it plays exactly as the original does.
fn starting_file(original: &Scenario, name: &str) -> Option<String> {
    let mut document: DocumentMut = concatenated(original).parse().ok()?;
    document["name"] = toml_edit::value(name);
    for (key, item) in
        document.iter_mut().filter(|(key, item)| key.get() != "format" && !item.is_str())
    {
        let row = TABLES[0].rows().find(|row| row.name == key.get())?;
        comments::put_above(key, item, &format!("# {}\n", row.plain_help()));
    }
    let text = format!(
        "# Started from the built-in scenario `{}`.\n\
         # `fracas check FILE` finds mistakes in it, and `fracas run FILE` plays it.\n\n{}",
        original.name(),
        document.to_string().trim_start()
    );
    let copy = Draft(&text).load()?;
    (copy.fingerprint() == original.fingerprint()).then_some(())?;
    without_warnings(&in_format_2(&copy, &text)?)
}

/// A rule that would change the fight keeps its old value.
fn in_format_2(scenario: &Scenario, text: &str) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    document["format"] = toml_edit::value(2);
    let faults = scenario.old_faults().into_iter().map(|fault| (fault.rule, fault.old_value));
    for (rule, old_value) in faults {
        let rules = document.entry("rules").or_insert_with(toml_edit::table);
        let comment = " # As in the built-in one. Without this line, format 2's rule holds.";
        rules[rule] = toml_edit::Value::from(old_value).decorated(" ", comment).into();
    }
    Some(document.to_string())
}

/// What a built-in draws a warning for is meant: a cycle, or a spare definition that it includes.
fn without_warnings(text: &str) -> Option<String> {
    let scenario = Draft(text).load()?;
    let warned: BTreeSet<_> = scenario.warnings().iter().filter_map(|it| it.line()).collect();
    let line = |(line, number)| match warned.contains(&number) {
        true => format!("{line} {NO_WARNING}\n"),
        false => format!("{line}\n"),
    };
    Some(text.lines().zip(1..).map(line).collect())
}

/// The root file, and then those that it includes. What built-in scenarios share is written under
/// table headers alone, so TOML joins it as the loader does.
fn concatenated(scenario: &Scenario) -> String {
    let mut all = String::new();
    for (nth, (path, text)) in scenario.files().filter(|(path, _)| !is_table(path)).enumerate() {
        let left_out: &[_] = if nth == 0 { &["include ="] } else { &["include =", "format ="] };
        if nth > 0 {
            all += &format!("\n# From {path}.\n");
        }
        let lines = text.lines().filter(|line| !left_out.iter().any(|key| line.starts_with(key)));
        all.extend(lines.flat_map(|line| [line, "\n"]));
    }
    all
}
