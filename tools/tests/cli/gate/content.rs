//! `--content` fails on more work, names the skill, and reads the base from Git.

use crate::support::{Folder, Ran};
use serde_json::json;

/// Every 10 ticks, the hero fires 6 shots that fly for 10 ticks, and casts a nova.
pub const FIGHT: &str = r#"format = 2
ticks = 60
spawn = [
  { unit = "hero", faction = "red" },
  { unit = "bat", faction = "blue", count = 300, area = [20, 20] },
]
units.bat.attributes.max_health = 1000
units.hero.idle = "fire"

[actions.fire]
frames = 10
windows = [
  { frames = [0, 0], do = [{ launch = "wand", count = 6, spread = 360 }] },
  { frames = [5, 5], attack = "nova" },
]

[attacks.wand]
boxes = [{ circle = 0.2 }]
speed = 30
range = 5
on_hit = [{ damage = 5 }]

[attacks.nova]
boxes = [{ circle = 3 }]
on_hit = [{ damage = 10 }]
"#;

pub fn repository() -> Folder {
    let folder = Folder::new();
    folder.write("fight.toml", FIGHT);
    folder.commit();
    folder
}

impl Folder {
    pub fn edit(&self, name: &str, from: &str, to: &str) -> &Self {
        assert!(self.read(name).contains(from), "{name} has no `{from}`");
        self.write(name, self.read(name).replace(from, to));
        self
    }

    pub fn gate_content(&self, more: &str) -> Ran {
        self.fracas(&format!("gate --content --base-rev HEAD {more}"))
    }
}

const WAND: &str = "attack `wand` (fight.toml:17): 3.0× the queries; \
                    `actions.fire.windows.0.do.0.count` (fight.toml:13) went from 6 to 18";

#[test]
fn three_times_the_shots_fail_and_the_first_line_of_every_format_names_the_skill() {
    let folder = repository();
    folder.edit("fight.toml", "count = 6", "count = 18");
    folder.edit("fight.toml", "damage = 10", "damage = 11");
    let ran = folder.gate_content("--markdown md --junit xml --annotations notes --report page");
    assert_eq!(ran.exits(1).stdout.lines().nth(1).unwrap().trim(), WAND);
    let markdown = folder.read("md").replace('\\', "");
    assert_eq!(markdown.lines().nth(4).unwrap(), format!("- {WAND}"));
    let failure =
        format!(r#"file="fight.toml" line="13"><failure type="more work" message="{WAND}""#);
    assert!(folder.read("xml").contains(&failure), "{}", folder.read("xml"));
    let note = format!("::error file=fight.toml,line=13,title=fight.toml%3A more work::{WAND}\n");
    assert!(folder.read("notes").starts_with(&note), "{}", folder.read("notes"));
    assert!(folder.read("page").contains("went from 6 to 18"));
}

#[test]
fn the_report_is_the_same_on_any_thread_count_and_its_command_gates_again() {
    let folder = repository();
    folder.edit("fight.toml", "circle = 3", "circle = 5.2");
    let [one, three] = [1, 3].map(|threads| {
        folder.gate_content(&format!("--json --threads {threads}")).exits(1).json()["scenarios"][0]
            .take()
    });
    for part in ["findings", "content", "work", "outcome"] {
        assert_eq!(one[part], three[part]);
    }
    let first = &one["findings"][0];
    assert_eq!(first["definition"], json!({ "kind": "attack", "name": "nova" }));
    assert!(first["message"].as_str().unwrap().ends_with("; `boxes.0.circle` went from 3 to 5.2"));
    let again = one["reproduce"].as_str().unwrap().split_once(" gate ").unwrap().1;
    folder.fracas(&format!("gate {again}")).exits(1).prints("attack `nova`");
}

#[test]
fn an_unchanged_file_a_rebalance_less_work_and_a_new_name_pass() {
    repository().gate_content("").exits(0).prints("same");
    let edits = [
        ("damage = 10", "damage = 11"),
        ("max_health = 1000", "max_health = 900"),
        ("count = 6", "count = 2"),
        ("nova", "blast"),
    ];
    for (from, to) in edits {
        repository().edit("fight.toml", from, to).gate_content("").exits(0);
    }
}

#[test]
fn a_larger_crowd_and_a_new_spike_fail() {
    let ran = repository().edit("fight.toml", "count = 300", "count = 3000").gate_content("");
    ran.exits(1).prints("the whole fight: ").prints("(fight.toml:5) went from 300 to 3000");
    let spike = "ticks = 60\nattacks.doom = { boxes = [{ circle = 30 }] }\n\
                 script = [{ tick = 30, unit = 'h', do = [{ launch = 'doom' }] }]";
    let folder = repository();
    folder.edit("fight.toml", "unit = \"hero\"", "name = 'h', unit = 'hero'");
    let ran = folder.edit("fight.toml", "ticks = 60", spike).gate_content("").exits(1);
    ran.prints("the worst tick: ").prints("attack `doom` (fight.toml:3) added most");
}

#[test]
fn the_bases_includes_tables_and_maps_come_from_git() {
    let (folder, library) = (Folder::new(), Folder::new());
    library.write("units.csv", "name,radius\nbat,0.3\n");
    library.commit();
    folder.git("init -q");
    folder.git(&format!("submodule -q add {} tables", library.path("").display()));
    folder.write("parts/all.toml", FIGHT.replace("units.bat.attributes.max_health = 1000", ""));
    folder.write("parts/yard.map", "type octile\nheight 1\nwidth 3\nmap\n...\n");
    let level = "format = 2\ninclude = ['../parts/all.toml']\n\
                 import = [{ into = 'units', csv = '../tables/units.csv' }]\n\
                 world.map = '../parts/yard.map'\nworld.map_cell = 30\nworld.map_origin = [-45, -15]";
    folder.write("levels/one.toml", level);
    folder.commit();
    let outcome = |ran: Ran| ran.json()["scenarios"][0]["outcome"]["first_differing_tick"].take();
    assert_eq!(outcome(folder.gate_content("levels --json").exits(0)), json!(null));

    folder.edit("parts/yard.map", "...", ".@.");
    assert_eq!(outcome(folder.gate_content("levels --json")), json!(0));
    folder.edit("parts/yard.map", ".@.", "...").edit("tables/units.csv", "0.3", "3");
    folder.gate_content("levels").exits(1).prints("(tables/units.csv:2) went from 0.3 to 3");
    folder.edit("tables/units.csv", ",3", ",0.3").edit("parts/all.toml", "count = 6", "count = 18");
    let mut below = folder.command(&["gate", "--content", "--base-rev=HEAD", "--annotations=-"]);
    below.current_dir(folder.path("levels")).env("GITHUB_WORKSPACE", folder.path(""));
    Ran::from(below.output().unwrap()).exits(1).prints("::error file=parts/all.toml,line=13,");
}

#[test]
fn new_gone_and_mended_scenarios_are_told_and_the_rest_are_judged() {
    let folder = repository();
    folder.write("gone.toml", FIGHT);
    folder.write("mended.toml", FIGHT.replace("circle", "circel"));
    folder.write("Cargo.toml", "[package]\nname = 'game'\ninclude = ['src']");
    folder.write("library.toml", "format = 2\nunits.spare = {}");
    folder.commit();
    std::fs::rename(folder.path("gone.toml"), folder.path("new.toml")).unwrap();
    folder.write("mended.toml", FIGHT);
    let report =
        folder.edit("fight.toml", "count = 6", "count = 18").gate_content("--json").exits(1);
    let rows = report.json()["scenarios"].as_array().unwrap().clone();
    let rows = rows.iter().map(|row| json!([row["scenario"], row["only_in"], row["verdict"]]));
    let expected = json!([
        ["fight.toml", null, "more_work"],
        ["gone.toml", "base", "pass"],
        ["mended.toml", null, "undecided"],
        ["new.toml", "head", "pass"],
    ]);
    assert_eq!(json!(Vec::from_iter(rows)), expected);
    folder.gate_content("gone.toml new.toml").exits(0).prints("is gone").prints("is new");
}

#[test]
fn a_slip_in_the_head_is_an_error_and_never_a_pass() {
    for (from, to) in [("format = 2", ""), ("circle = 3", "circle = "), ("spawn =", "spwan =")] {
        repository().edit("fight.toml", from, to).gate_content("").exits(2).says("fight.toml:");
    }
    let folder = repository();
    folder.write("empty/notes.txt", "");
    folder.gate_content("empty").exits(2).says("holds no scenario");
    folder.gate_content("absent.toml").exits(2).says("absent.toml");
    folder.gate_content("horde").exits(2).says("no file of this repository");
    folder.gate_content("--seeds 1-4").exits(2).says("fewer than 5 seeds");
    folder.gate_content("--markdown fight.toml").exits(2);
    folder.fracas("gate --base-rev HEAD --seeds 1-9").exits(2).says("need --content");
}

#[test]
fn a_head_that_reaches_a_limit_is_more_work() {
    let folder = repository();
    folder.edit("fight.toml", "ticks = 60", "ticks = 60\nlimits.instances = 10");
    folder.edit("fight.toml", "count = 6", "count = 18");
    folder.gate_content("").exits(1).prints("the head reaches a limit on seed 1");
}

#[test]
fn two_files_or_two_folders_are_compared_without_git() {
    let folder = Folder::new();
    folder.write("old/fight.toml", FIGHT);
    folder.write("new/fight.toml", FIGHT.replace("frames = 10", "frames = 6"));
    for sides in ["old new", "old/fight.toml new/fight.toml"] {
        let ran = folder.fracas(&format!("gate --content --base-scenario {sides}"));
        ran.exits(1).prints("`actions.fire.frames` (new/fight.toml:11) went from 10 to 6");
    }
    folder.fracas("gate --content --base-scenario new old").exits(0);
}
