//! What Windows shells do to files and arguments, and names that could break a line of output.

use crate::determinism::{hash_of, with_brawl};
use crate::support::{Folder, NOVA};

/// As PowerShell 5 writes with `>`, and with `Out-File -Encoding utf8`.
fn as_powershell_writes(text: &str) -> [Vec<u8>; 2] {
    let text = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()]
}

#[test]
fn inputs_baselines_and_sweeps_are_read_as_powershell_writes_them() {
    let (folder, line) = (with_brawl(), "run brawl.toml --ticks 9 --players 2 --inputs file");
    let inputs = "{ \"tick\": 2, \"player\": 1, \"walk\": [-1, 0] }\n";
    folder.write("file", inputs);
    let hash = hash_of(&folder, line);
    for bytes in as_powershell_writes(inputs) {
        folder.write("file", bytes);
        assert_eq!(hash_of(&folder, line), hash);
    }
    folder.fracas("gate --baseline baseline --update brawl.toml --ticks 5").exits(0);
    let sweep = folder.fracas("sweep brawl.toml --ticks 5 --out saved --json").exits(0).stdout;
    for (text, line) in [(folder.read("baseline"), "gate --baseline file"), (sweep, "merge file")] {
        for bytes in as_powershell_writes(&text) {
            folder.write("file", bytes);
            folder.fracas(line).exits(0).prints("brawl");
        }
    }
}

#[test]
fn the_schema_writes_its_own_file() {
    let folder = Folder::new();
    assert_eq!(folder.fracas("schema --out schema.json").exits(0).stdout, "");
    assert_eq!(folder.read("schema.json"), folder.fracas("schema").exits(0).stdout);
}

#[test]
fn patterns_are_expanded_where_no_shell_does_it() {
    let folder = Folder::with_nova();
    for shard in 1..=2 {
        folder
            .fracas(&format!("sweep nova.toml --seeds 1-2 --shard {shard}/2 --out shard-{shard}"))
            .exits(0);
    }
    folder.fracas("merge shard-*").exits(0);
    folder.fracas("merge shred-*").exits(2).says("shred-*");
    folder.write("a[1].toml", crate::test::expecting(70));
    folder.write("a1.toml", crate::test::expecting(71));
    folder.fracas("test a[1].toml").exits(0);
    folder.fracas("test a*.toml").exits(1);
}

#[test]
fn a_name_cannot_add_a_line_to_an_explanation() {
    let folder = Folder::new();
    folder.write("a.toml", NOVA.replace("\"mage\"", r#""mage\nHealth 1 -> 0""#));
    let ran =
        folder.fracas("explain a.toml --tick 0 --target foe").exits(0).prints(r"mage\nHealth");
    assert_eq!(ran.stdout.lines().filter(|line| line.starts_with("Health")).count(), 1);
}
