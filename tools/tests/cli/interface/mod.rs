//! What scripts depend on. Flags and fields may be added, but none of these may go.

mod fields;

use crate::support::{Folder, NOVA};
use std::collections::{BTreeMap, BTreeSet};

/// The words of the indented lines, by the name above them.
fn lists(text: &str) -> BTreeMap<&str, Vec<&str>> {
    let (mut lists, mut name) = (BTreeMap::<_, Vec<_>>::new(), "");
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with(' ') {
            lists.get_mut(name).unwrap().extend(line.split_whitespace());
        } else {
            name = line;
            assert!(lists.insert(name, Vec::new()).is_none(), "`{name}` is listed twice");
        }
    }
    lists
}

/// The first word of each line.
fn leads(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| line.split_whitespace().next())
}

#[test]
fn the_commands_and_their_flags_stay_and_have_examples() {
    let (folder, listed) = (Folder::new(), lists(include_str!("flags.txt")));
    let help = folder.fracas("--help").exits(0).prints("Examples:").stdout;
    let commands = help.split("\n\n").find_map(|part| part.strip_prefix("Commands:")).unwrap();
    let commands = leads(commands).filter(|&command| command != "help");
    assert_eq!(BTreeSet::from_iter(commands), listed.keys().copied().collect());
    for (command, flags) in listed {
        let help = folder.fracas(&format!("{command} --help")).exits(0).stdout;
        let (usage, examples) = help.split_once("Examples:").expect(command);
        assert!(examples.contains(&format!("fracas {command}")), "{command}");
        let shown =
            leads(usage).filter(|word| word.starts_with(['<', '[']) || word.starts_with("--"));
        assert_eq!(BTreeSet::from_iter(shown), BTreeSet::from_iter(flags), "{command}");
    }
}

#[test]
fn the_version_and_completions_are_printed() {
    let folder = Folder::new();
    folder.fracas("--version").exits(0).prints(concat!("fracas ", env!("CARGO_PKG_VERSION")));
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        folder.fracas(&format!("completions {shell}")).exits(0).prints("cell-size");
    }
}

#[test]
fn no_color_turns_color_off() {
    let folder = Folder::new();
    folder.write("bad.toml", NOVA.replace("circle", "circel"));
    let is_colored = |args: &[&str], no_color: &str| {
        let mut command = folder.command(args);
        let output = command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap();
        [output.stdout, output.stderr].concat().contains(&0x1b)
    };
    assert!(is_colored(&["--help"], ""));
    for args in [&["--help"][..], &["run", "--bad"], &["run", "duel"], &["check", "bad.toml"]] {
        assert!(!is_colored(args, "1"), "{args:?}");
    }
}
