//! Files as people save them, and things that are no files.

use crate::path::{MAP, QUERIES};
use crate::support::{Folder, NOVA};

fn saved_forms(text: &str) -> [Vec<u8>; 8] {
    let windows = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\n\n").into(),
        format!("\n{}\n\n", text.replace('\n', " \t\n")).into(),
        text.trim_end().into(),
    ]
}

#[test]
fn a_scenario_plays_the_same_however_it_is_saved() {
    let folder = Folder::new();
    let rules = NOVA.replace("\"foe\"", "\"враг 敵\"");
    folder.write("clean.toml", &rules);
    let clean = folder.fracas("run clean.toml --json --state clean").exits(0).json();
    let main = "format = 1\ninclude = [\"../общие правила/nova.toml\"]\n";
    for (main, rules) in saved_forms(main).into_iter().zip(saved_forms(&rules)) {
        folder.write("my fights/戦い 1.toml", main);
        folder.write("общие правила/nova.toml", rules);
        let args = ["run", "my fights/戦い 1.toml", "--json", "--state", "my fights/итог 1"];
        assert_eq!(folder.fracas_with(&args).exits(0).json()["hash"], clean["hash"]);
        assert_eq!(folder.read("my fights/итог 1"), folder.read("clean"));
    }
    assert_eq!(folder.json_lines("clean")[1]["name"], "враг 敵");
}

#[test]
fn maps_and_queries_read_the_same_however_they_are_saved() {
    let folder = Folder::new();
    let lengths = |map: Vec<u8>, queries: Vec<u8>| {
        folder.write("地图 1.map", map);
        folder.write("地图 1.scen", queries);
        folder.fracas_with(&["path", "地图 1.map", "地图 1.scen", "--json"]).exits(0).json()
    };
    let clean = lengths(MAP.into(), QUERIES.into());
    for (map, queries) in saved_forms(MAP).into_iter().zip(saved_forms(QUERIES)) {
        assert_eq!(lengths(map, queries), clean);
    }
}

#[test]
fn a_scenarios_map_reads_the_same_however_it_is_saved() {
    let folder = Folder::new();
    let crowd = "units.a = {}\nspawn = [{ unit = 'a', faction = 'f', count = 30, region = '.' }]";
    folder.write("a.toml", format!("format = 1\nworld.map = 'мои карты/洞 1.map'\n{crowd}"));
    let hash = |map: Vec<u8>| {
        folder.write("мои карты/洞 1.map", map);
        folder.fracas("run a.toml --ticks 1 --json").exits(0).json()["hash"].clone()
    };
    let clean = hash(MAP.into());
    saved_forms(MAP).into_iter().for_each(|map| assert_eq!(hash(map), clean));
    assert_ne!(hash(MAP.replace('@', ".").into()), clean);
}

#[test]
fn built_in_words_match_in_any_letter_case() {
    let folder = Folder::new();
    let played = |case: fn(&str) -> String| {
        let [fire, enemy, resist] = ["fire", "enemy", "resist_fire"].map(case);
        let text = NOVA
            .replace(
                "damage = 30 }]",
                &format!("damage = 30, type = '{fire}' }}], targets = ['{enemy}']"),
            )
            .replace("dummy = {}", &format!("dummy.attributes.{resist} = 0.5"));
        folder.write("a.toml", text);
        folder.fracas(&format!("run a.toml --index {} --state s", case("grid"))).exits(0);
        folder.write("m.map", case(MAP));
        folder.write("m.scen", case(QUERIES));
        (folder.json_lines("s"), folder.fracas("path m.map m.scen --json").exits(0).json())
    };
    let (lower, upper) = (played(str::to_lowercase), played(str::to_uppercase));
    assert_eq!(lower.0[1]["health"], 85.0);
    assert_eq!(lower, upper);
}

#[test]
fn folders_and_huge_files_are_refused() {
    let folder = Folder::new();
    folder.fracas("run .").exits(2).says("it is a folder");
    std::fs::File::create(folder.path("huge.toml")).unwrap().set_len(65 << 20).unwrap();
    folder.fracas("run huge.toml").exits(2).says("limit of 64 MiB");
}

#[cfg(unix)]
#[test]
fn pipes_and_devices_are_refused_without_waiting() {
    let folder = Folder::new();
    let made = std::process::Command::new("mkfifo").arg(folder.path("pipe.toml")).status();
    assert!(made.unwrap().success());
    folder.write("main.toml", "format = 1\ninclude = [\"pipe.toml\"]");
    for line in ["run pipe.toml", "check main.toml", "path pipe.toml pipe.toml", "run /dev/zero"] {
        folder.fracas(line).exits(2).says("not a regular file");
    }
}

#[test]
fn a_pasted_character_that_looks_right_is_named() {
    let folder = Folder::new();
    let pasted = [
        ("seed =\u{A0}1", "U+00A0, where TOML needs a plain space"),
        ("seed\u{A0}= 1", "U+00A0"),
        ("name = \u{201C}x\u{201D}", "a straight quote"),
        ("attributes.luck = \u{2212}1", "a plain minus sign"),
        ("\u{200B}seed = 1", "U+200B"),
    ];
    for (line, cause) in pasted {
        folder.write("pasted.toml", format!("format = 1\n{line}\n"));
        folder.fracas("check pasted.toml").exits(2).says(cause).says("pasted.toml:2");
    }
}
