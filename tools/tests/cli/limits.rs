//! Each stated limit, under a cap on memory and on processor time.

#![cfg(target_os = "linux")]

use crate::support::{Folder, Ran};
use std::process::Command;

const MEBIBYTES: u64 = 1024;
/// Many times what any case takes in an unoptimized build.
const SECONDS: u64 = 60;

/// The kernel kills the command past either cap, and it then has no exit code.
fn capped(folder: &Folder, line: &str) -> Ran {
    let script = format!("ulimit -c 0; ulimit -t {SECONDS}; ulimit -v {}", MEBIBYTES << 10);
    let mut command = Command::new("sh");
    command.args(["-ec", &format!("{script}; exec \"$0\" {line}"), env!("CARGO_BIN_EXE_fracas")]);
    command.current_dir(folder.path("")).output().unwrap().into()
}

fn with_scenario(body: &str, line: &str) -> Ran {
    let folder = Folder::new();
    folder.write("a.toml", format!("format = 1\n{body}\n"));
    capped(&folder, line)
}

fn check(body: &str) -> Ran {
    with_scenario(body, "check a.toml")
}

/// `text` so many times, each with its number for `#`.
fn numbered(text: &str, count: u64) -> String {
    (0..count).map(|nth| text.replace('#', &nth.to_string())).collect()
}

#[test]
fn a_crowd_that_memory_cannot_hold_is_refused_with_its_need() {
    let crowd = "units.a = {}\nspawn = [{ unit = 'a', faction = 'f', count = 2e7 }]";
    with_scenario(crowd, "run a.toml --threads 1")
        .exits(5)
        .says("need 8.0 GB")
        .says("400 bytes a unit");
}

#[test]
fn a_lasting_instance_cannot_remember_without_end() {
    let body = "ticks = 100\nlimits.records = 500\nunits.a.attributes.max_health = 1
        attacks.fog = { boxes = [{ circle = 9 }], duration = 1000, on_hit = [{ damage = 1 }] }
        script = [{ tick = 0, unit = 'm', do = [{ launch = 'fog' }] }]
        spawn = [{ name = 'm', unit = 'a', faction = 'f' }, { unit = 'a', faction = 'g', count = 20, keep = true }]";
    let ran = with_scenario(body, "run a.toml --threads 1").exits(5);
    ran.says("tick 32: more than 500 records").says("attack `fog`");
}

#[test]
fn stored_files_past_their_limit_are_refused_unread() {
    let folder = Folder::with_nova();
    folder.fracas("run nova.toml --save snap --record rec").exits(0);
    for (name, line) in
        [("snap", "run --resume snap"), ("rec", "replay rec"), ("rec", "diff rec rec")]
    {
        let file = std::fs::File::options().write(true).open(folder.path(name)).unwrap();
        file.set_len((16 << 30) + 1).unwrap();
        capped(&folder, line).exits(2).says("limit of 16384 MiB");
    }
}

#[test]
fn threads_far_past_the_cores_are_not_started() {
    // Their stacks alone would pass the cap on memory.
    let cores = std::thread::available_parallelism().unwrap().get();
    let ran = capped(&Folder::new(), "run yardstick --scale 0.01 --ticks 5 --threads 1024");
    assert!(cores > 8 || ran.exits(0).stderr.contains("of 1024 threads are used"));
}

#[test]
fn a_number_may_reach_its_limit_and_no_further() {
    let spawn = |keys| format!("units.a = {{}}\nspawn = [{{ unit = 'a', faction = 'f', {keys} }}]");
    let trigger = |keys| {
        format!(
            "units.a = {{}}\nattacks.a.boxes = [{{ circle = 1 }}]\ntriggers.t = {{ on = 'hit', {keys} }}"
        )
    };
    let cases: [(&str, u64); 20] = [
        ("units.a.experience = #", 1_000_000_000_000_000),
        (&spawn("at = [#, 0]"), 1_000_000),
        (&spawn("at = [0, -#]"), 1_000_000),
        ("units.a.radius = #", 1_000_000),
        ("units.a.attributes.move_speed = #", 1_000_000),
        ("attacks.a.boxes = [{ circle = 1 }]\nunits.a.skill_levels.a = #", 1_000_000),
        ("tick_rate = #", 1_000_000),
        ("actions.a = { frames = 1, priority = # }", 100_000_000),
        ("actions.a = { frames = 1, priority = -# }", 100_000_000),
        (&spawn("count = #"), 20_000_000),
        ("limits.units = #", 20_000_000),
        ("ticks = #", 1_000_000_000),
        ("buffs.a.duration = #", 1_000_000_000),
        ("buffs.a.max_stacks = #", 65_535),
        ("actions.a = { frames = 1, cooldown = 1, charges = # }", 65_535),
        (&trigger("do = [{ launch = 'a', count = # }]"), 10_000),
        (&trigger("do = [{ summon = 'a', count = # }]"), 10_000),
        ("actions.a = { frames = 1, commands = [{ keys = ['a'], within = # }] }", 1_000),
        (&trigger("do = [], chain = #"), 60_000),
        ("brains.b.tree = { find = 'weakest', among = # }", 1_000),
    ];
    for (body, most) in cases {
        check(&body.replace('#', &most.to_string())).exits(0);
        let past = check(&body.replace('#', &(most + 1).to_string()));
        past.exits(2).says(&most.to_string()).says("must be at ").says("a.toml:");
    }
}

#[test]
fn a_list_may_reach_its_limit_and_no_further() {
    // The text around the items, one item, how many fit beside the built-in ones, and the cause.
    let cases = [
        ("attacks.a.boxes = [@]", "{ circle = 1 },", 64, "1 to 64"),
        ("units.a.hurtboxes = [@]", "{ circle = 1 },", 64, "1 to 64"),
        ("damage_types = [@]", "'t#',", 59, "the limit is 64"),
        ("@", "statuses.s# = {}\n", 57, "the limit is 64"),
        ("buffs.a.tags = [@]", "'t#',", 64, "the limit is 64"),
        ("@", "actions.a# = { frames = 1, category = 'c#' }\n", 64, "the limit is 64"),
        ("layers = [@]", "'l#',", 60, "the limit is 64"),
        (
            "actions.a.frames = 1\nactions.a.commands = [@]",
            "{ keys = ['k#'], within = 1 },",
            58,
            "the limit is 64",
        ),
        ("@", "attributes.a# = 0\n", 1_004, "the limit is 1024"),
        ("brains.b.tree.sequence = [@]", "'stop',", 9_999, "10000"),
        ("name = '@'\nunits.'@' = {}", "x", 200, "200 characters"),
        ("world.map = '''\n@\n'''", ".", 8_192, "at most 8192 cells"),
        ("world.map = '''\n@'''", ".\n", 8_192, "at most 8192 cells"),
    ];
    for (around, item, most, cause) in cases {
        check(&around.replace('@', &numbered(item, most))).exits(0);
        check(&around.replace('@', &numbered(item, most + 1))).exits(2).says(cause).says("a.toml:");
    }
}

#[test]
fn definitions_past_their_ids_are_refused() {
    let many = |text| numbered(text, 65_536);
    let hurtboxes = numbered("{ circle = 1, part = '@-#' },", 64);
    let parts = format!("units.u#.hurtboxes = [{}]\n", hurtboxes.replace('@', "#"));
    let sections = ["unit", "action", "attack", "buff", "trigger", "brain"];
    let sections = sections.map(|what| (what, format!("[{what}s]\n{}", many("n# = {}\n"))));
    let others = [
        (
            "faction",
            format!("units.a = {{}}\nspawn = [{}]", many("{ unit = 'a', faction = 'f#' },")),
        ),
        (
            "cancel tag",
            format!(
                "actions.a = {{ frames = 1, windows = [{{ frames = [0, 0], cancel = [{}] }}] }}",
                many("'c#',")
            ),
        ),
        ("part", numbered(&parts, 1_024)),
    ];
    for (what, body) in sections.into_iter().chain(others) {
        check(&body).exits(2).says(&format!("one {what} too many: the limit is 65535"));
    }
}

#[test]
fn a_small_file_cannot_multiply_past_all_memory() {
    let item = format!("affixes.a = {{}}\nitems.a.affixes = [{}]\n", "'a',".repeat(2_000));
    let gear = format!("{item}units.a.equipment = [{}]", "'a',".repeat(2_000));
    check(&gear).exits(2).says("limit of 16000000 values");

    // Each kind of unit has its offense worked out for each of these sets of tags.
    let tags =
        |set: u32| (0..12).filter(move |bit| set >> bit & 1 == 1).map(|bit| format!("t{bit}"));
    let tags = |set| format!("tags = {:?}", tags(set).collect::<Vec<_>>());
    let buffs: String = (1..4096).map(|set| format!("buffs.b{set}.{}\n", tags(set))).collect();
    let modifier = format!("{{ attribute = 'damage', more = 1, {} }}", tags(4095));
    let units = numbered("units.u# = {}\n", 4_000);
    let body = format!("{buffs}{units}buffs.picky.modifiers = [{modifier}]");
    with_scenario(&body, "run a.toml --threads 1").exits(2).says("limit of 16000000 values");
}

#[test]
fn large_files_are_refused_unread() {
    let folder = Folder::new();
    folder.write("main.toml", "format = 1\ninclude = ['huge']");
    folder.write("level.toml", "format = 1\nworld.map = 'huge'");
    folder.write("m.map", crate::path::MAP);
    std::fs::File::create(folder.path("huge")).unwrap().set_len(4 << 30).unwrap();
    for line in ["check huge", "check main.toml", "check level.toml"] {
        capped(&folder, line).exits(2).says("limit of 64 MiB");
    }
    for line in ["path huge huge", "path m.map huge"] {
        capped(&folder, line).exits(2).says("limit of 256 MiB");
    }
    capped(&folder, "replay huge").exits(2).says("not a Fracas recording");
    folder.write("wide.map", "height 8193\nwidth 8192\nmap\n");
    capped(&folder, "path wide.map huge").exits(2).says("line 1").says("from 1 to 8192");
}

#[test]
fn nesting_is_refused_however_deep() {
    let nested = |depth| format!("a = {}{}", "[".repeat(depth), "]".repeat(depth));
    check(&nested(32)).exits(2).says("unknown key `a`");
    for depth in [33, 20_000_000] {
        check(&nested(depth)).exits(2).says("nested more than 32 deep").says("a.toml:2");
    }
}

#[test]
fn tables_past_their_number_are_refused_unparsed() {
    let dotted = format!("a = [{}]", "{a.a.a.a.a.a.a.a.a.a=1},".repeat(400_001));
    for body in [dotted, "[[a]]\n".repeat(4_000_001)] {
        check(&body).exits(2).says("one table too many: the limit is 4000000");
    }
}

#[test]
fn includes_stop_at_their_depth_and_their_number() {
    let folder = Folder::new();
    for nth in 0..=64 {
        folder.write(&nth.to_string(), format!("format = 1\ninclude = ['{}']", nth + 1));
    }
    folder.write("65", "format = 1");
    capped(&folder, "check 1").exits(0);
    capped(&folder, "check 0").exits(2).says("nested more than 64 deep");

    (0..=10_000).for_each(|nth| folder.write(&format!("lib/{nth}"), "format = 1"));
    let including = |count| {
        folder
            .write("a.toml", format!("format = 1\ninclude = [{}]", numbered("'lib/#',\n", count)));
        capped(&folder, "check a.toml")
    };
    including(10_000).exits(0);
    including(10_001).exits(2).says("limit of 10000 files");
}

/// Each of 100,000 units on one point casts on the first tick.
fn pile(attack: &str, factions: [&str; 2]) -> Ran {
    let spawns = factions.map(|it| format!("{{ unit = 'a', faction = '{it}', count = 50_000 }}"));
    let body = format!(
        "\
        spawn = [{}]
        units.a.idle = 'cast'
        actions.cast = {{ frames = 1, windows = [{{ frames = [0, 0], attack = 'nova' }}] }}
        attacks.nova = {{ on_hit = [{{ damage = 1 }}], {attack} }}",
        spawns.join(", ")
    );
    with_scenario(&body, "run a.toml --ticks 2 --threads 2")
}

const NOVA: &str = "boxes = [{ circle = 4 }]";

#[test]
fn a_pile_of_enemies_stops_at_its_candidates() {
    pile(NOVA, ["red", "blue"]).exits(5).says("tick 0: more than 9200000 candidates");
}

#[test]
fn a_pile_of_allies_plays() {
    pile(NOVA, ["red", "red"]).exits(0);
}

#[test]
fn a_pile_that_filters_itself_out_stops_at_its_bystanders() {
    let attack = format!("{NOVA}, targets = ['enemy', 'self']");
    pile(&attack, ["red", "red"]).exits(5).says("tick 0: more than 125600000 bystanders");
}

#[test]
fn a_pile_that_seeks_targets_stops_at_its_bystanders() {
    let body = "
        spawn = [{ unit = 'a', faction = 'red', count = 100_000 }]
        units.a.brain = 'b'
        brains.b = { think = 1, tree = { find = 'densest', of = 'ally' } }
        limits.bystanders = 5_000_000";
    with_scenario(body, "run a.toml --threads 2").exits(5).says("more than 5000000 bystanders");
}

#[test]
fn runaways_stop_at_the_default_limits() {
    for (effects, cause) in [
        ("{ launch = 'echo', count = 10_000 }", "more than 1004000 instances"),
        ("{ summon = 'a', count = 10_000 }", "more than 1002000 units"),
        (&"{ damage = 1 },".repeat(10), "more than 4020000 events"),
    ] {
        let body = format!(
            "spawn = [{{ unit = 'a', faction = 'f', count = 1_000 }}]
            units.a.idle = 'cast'
            actions.cast = {{ frames = 1, windows = [{{ frames = [0, 0], attack = 'echo' }}] }}
            attacks.echo = {{ {NOVA}, targets = ['ally'], on_hit = [{effects}] }}"
        );
        with_scenario(&body, "run a.toml --threads 2").exits(5).says(cause);
    }
}
