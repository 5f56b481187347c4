//! `import`: each way to save a table gives the clean one's definitions, or names its fault.

use crate::{Files, assert_error, is_only, load, overrides};
use fracas_sim::{LoadError, Options, Scenario, Simulation, Snapshot};
use proptest::prelude::*;

const CLEAN: &str = "\
name,attributes.max_health,attributes.evasion,radius,pushable,invulnerable_after_hit
pikeman,1400,12.5%,0.75,false,0.5s
scout,60,,,true,
";
const WRITTEN_OUT: &str = "
    units.scout = { attributes.max_health = 60, pushable = true }
    [units.pikeman]
    attributes = { max_health = 1400, evasion = '12.5%' }
    radius = 0.75
    pushable = false
    invulnerable_after_hit = '0.5s'";

/// `entry` holds the keys beside `csv`, and `rest` follows on line 3.
fn import_with(entry: &str, rest: &str, csv: impl AsRef<[u8]>) -> Result<Scenario, LoadError> {
    let main = format!("format = 1\nimport = [{{ csv = 't.csv', {entry} }}]\n{rest}");
    Files(&[("main.toml", main.as_bytes()), ("t.csv", csv.as_ref())]).load()
}

fn units(csv: impl AsRef<[u8]>) -> Result<Scenario, LoadError> {
    import_with("into = 'units'", "", csv)
}

#[track_caller]
fn assert_means(scenario: Result<Scenario, LoadError>, written_out: &str) {
    let scenario = scenario.unwrap();
    let (found, wanted) = (scenario.fingerprint(), load(written_out).unwrap().fingerprint());
    assert_eq!(found, wanted, "{}", scenario.to_toml());
}

#[test]
fn every_way_to_save_a_table_gives_the_same_definitions() {
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    let german = rows.replace(',', ";").replace('.', ",").replace("1400", "1.400,00");
    let german = german.replace("false", "FALSCH").replace("true", "WAHR").replace('%', "\u{A0}%");
    let quoted = |line: &str| format!("\"{}\"\n", line.replace(',', "\",\""));
    let titles = "Name , Attributes.Max Health,ATTRIBUTES . EVASION,Radius,Pushable,\
                  Invulnerable after-hit";
    for text in [
        CLEAN.to_owned(),
        format!("\u{FEFF}{}", CLEAN.trim_end().replace('\n', "\r\n")),
        format!("sep=;\n{}\n{german}", header.replace(',', ";")),
        CLEAN.replace(',', "\t").replace("1400", "1 400"),
        CLEAN.replace(',', ", "),
        CLEAN.replace('\n', ",,\n\n,,,,,,,\n"),
        CLEAN.replace("true,", "TRUE").replace("1400", "1.4E+03"),
        CLEAN.replace("1400", "\"1,400.0\"").replace("0.75", "\"0,75\""),
        CLEAN.lines().map(quoted).collect(),
        CLEAN.lines().map(|line| format!(",{line}\n")).collect(),
        format!("{header}\n{}", rows.replace('\n', ",\n")),
        format!("{titles}\n{rows}"),
        format!("Units; tier 1,,,\n\"by \"\"Ann\"\"\" and Bo\n\n{CLEAN}"),
        format!("{header},# Notes\n{}", rows.replace('\n', ",\"slow,\nbut tough\"\n")),
    ] {
        println!("{text}");
        assert_means(units(text), WRITTEN_OUT);
    }
    let excel = format!("\u{FEFF}{}", CLEAN.replace(',', "\t"));
    assert_means(
        units(Vec::from_iter(excel.encode_utf16().flat_map(u16::to_le_bytes))),
        WRITTEN_OUT,
    );
}

#[test]
fn three_decimals_count_only_where_the_file_shows_its_mark() {
    for (rows, mass) in [
        ("name,mass,radius\na,1.125,2", "1.125"),
        ("name;mass;radius\na;1,125;2,0", "1.125"),
        ("name;mass;radius\na;0,125;2", "0.125"),
        ("name;mass;radius\na;1234,125;2", "1234.125"),
        ("name;mass;radius\na;1.125.000;2", "1125000"),
    ] {
        assert_means(units(rows), &format!("units.a = {{ mass = {mass}, radius = 2 }}"));
    }
    for rows in [
        "name,mass\na,\"1,500\"",
        "name;mass\na;1,500",
        "name\tmass\na\t1.500",
        "name;mass;radius\na;1.500;0,5",
        "name;mass;radius;experience\na;1,500;0,5;0.5",
    ] {
        assert_error(units(rows), "t.csv", Some(2), "may mean 1500 or 1.5;");
    }
}

#[test]
fn a_fault_names_its_row_its_column_and_its_cause() {
    let wide = format!("name{}mass\na{}0", ",".repeat(27), ",".repeat(27));
    for (csv, line, cause) in [
        ("", 1, "the file is empty"),
        ("id,mass\na,1", 1, "a column `name`"),
        ("name,mass\na,heavy", 2, "row 2, column B: `mass` must be a number"),
        ("\n\nname,#,mass\n\na,\"x\ny\",-1", 6, "row 5, column C: `mass` must be above 0"),
        (&wide, 2, "row 2, column AB: `mass`"),
        ("name,mas\na,1\nb,1", 1, "row 1, column B: unknown key `mas` in a unit"),
        ("name,Max Health\na,1", 1, "is written `attributes.max_health`"),
        ("name,attributes.armr\na,1\nb,1", 1, "did you mean `armor`?"),
        ("name,mass,Mass\na,1,2", 1, "row 1, column C: this column is defined twice"),
        ("name,mass.x\na,1", 1, "`mass` has no keys"),
        ("name,modifiers.flat\na,1", 1, "needs a number from 0"),
        ("name,grants.1\na,guard", 2, "it has no item 0"),
        ("name,grants,grants.0\na,guard,guard", 2, "column C: this value is defined twice"),
        ("name,mass\na,1,5", 2, "column C: `5` stands in a column with no header"),
        ("name,mass,radius\na,1,5,\nb,1,2", 2, "this row has 4 cells, and the header 3"),
        ("name,mass\n,1", 2, "no `name`"),
        ("name,mass\na,1\na,2", 3, "row 3, column A: `units.a` is defined twice"),
        ("name,mass\na,1\nname,radius", 3, "a second header"),
        ("name,mass\na,\"1\nb,2", 2, "row 2, column B: the quote that opens this cell"),
        ("name,hurtboxes\na,{ circle = }", 2, "row 2, column B: this is not valid TOML"),
        ("name,hurtboxes\na,{ circle = -1 }", 2, "row 2, column B: `circle` must be at least 0"),
        ("name,pushable\na,maybe", 2, "true or false"),
        ("name,extends\na,b", 2, "row 2, column B: `units` has no `b` to extend"),
    ] {
        assert_error(units(csv), "t.csv", Some(line), cause);
    }
    assert_error(units(b"name\ncaf\xE9"), "t.csv", Some(2), "save the file as UTF-8");
    assert_error(units(b"PK\x03\x04\0\0"), "main.toml", Some(2), "save the sheet as CSV");
    for (entry, cause) in [
        ("into = 'unit'", "did you mean `units`?"),
        ("extends = 'a'", "an import needs `into`"),
        ("into = 'units', extends = 'nobody'", "no `nobody` to extend"),
    ] {
        assert_error(import_with(entry, "", CLEAN), "main.toml", Some(2), cause);
    }
    assert_error(
        import_with("into = 'units'", "units.scout = {}", CLEAN),
        "t.csv",
        Some(3),
        "twice",
    );
}

#[test]
fn a_row_of_totals_draws_a_warning() {
    let scenario = units("name,mass\na,1\nb,2\nTotal,3").unwrap();
    assert!(is_only(scenario.warnings(), Some(4), "`Total` looks like a footer"));
}

#[test]
fn a_cell_holds_whatever_its_key_takes() {
    let csv = r#"name;tags;boxes;on_hit;max_hits;targets
        007;1, fire;{ circle = 1.5 }, { rect = [1, 2] };"[{ damage = 5, type = ""fire"" }]";unlimited;ally"#;
    let written_out = "[attacks.007]
        tags = ['1', 'fire']
        boxes = [{ circle = 1.5 }, { rect = [1, 2] }]
        on_hit = [{ damage = 5, type = 'fire' }]
        max_hits = 'unlimited'
        targets = ['ally']";
    assert_means(import_with("into = 'attacks'", "", csv), written_out);
}

#[test]
fn a_header_finds_the_scenarios_own_spelling_of_a_name() {
    let rest = "attributes.SpellPower = 0\nattacks.fire_bolt.boxes = [{ circle = 1 }]\n";
    let csv = "name,attributes.spellpower,Skill Levels.Fire Bolt\na,7,2";
    let own = "units.a = { attributes.SpellPower = 7, skill_levels.fire_bolt = 2 }";
    assert_means(import_with("into = 'units'", rest, csv), &format!("{rest}{own}"));
}

#[test]
fn a_numbered_header_changes_an_item_of_the_inherited_list() {
    let base = "attacks.blow.on_hit = [{ damage = 1, type = 'fire' }]";
    let csv = "name,extends,on_hit.1.heal,on_hit.0.damage,boxes.0.circle\nb,c,3,,\nc,,,20,2";
    let written_out = "
        attacks.c = { boxes = [{ circle = 2 }], on_hit = [{ damage = 20, type = 'fire' }] }
        attacks.b = { boxes = [{ circle = 2 }], on_hit = [{ damage = 20, type = 'fire' }, { heal = 3 }] }";
    assert_means(import_with("into = 'attacks', extends = 'blow'", base, csv), written_out);
}

#[test]
fn the_base_of_all_rows_may_be_one_of_them() {
    let scenario = import_with("into = 'units', extends = 'a'", "", "name,mass\na,3\nb,");
    assert_means(scenario, "units = { a.mass = 3, b.mass = 3 }");
}

#[test]
fn a_table_lies_beside_the_file_that_names_it_and_takes_overrides() {
    let files = [
        ("main.toml", "format = 1\ninclude = ['lib/l.toml']"),
        ("lib/l.toml", "format = 1\nimport = [{ csv = 't.csv', into = 'units' }]"),
        ("lib/t.csv", "name,mass\na,3"),
        ("hard.csv", "name,mass\na,9"),
    ];
    let with = |set: &str| {
        Scenario::load("main.toml", &Files(&files), &overrides(|it| it.sets = vec![set.into()]))
    };
    assert_means(with("units.a.radius=2"), "units.a = { mass = 3, radius = 2 }");
    assert_means(with("import.0.csv=hard.csv"), "units.a.mass = 9");
    let scenario = Files(&files).load().unwrap();
    assert!(scenario.files().any(|(path, _)| path == "lib/t.csv"));
    assert!(scenario.warnings().is_empty(), "a table is a library");
}

#[test]
fn a_snapshot_and_one_text_hold_the_rows() {
    let spawn = "spawn = [{ unit = 'pikeman', faction = 'red' }]";
    let scenario = import_with("into = 'units'", spawn, CLEAN).unwrap();
    assert_means(Scenario::from_toml(&scenario.to_toml()), &format!("{spawn}{WRITTEN_OUT}"));
    let simulation = Simulation::new(&scenario, Options::default()).unwrap();
    let snapshot =
        Snapshot::from_bytes(simulation.snapshot().unwrap().as_bytes().to_vec()).unwrap();
    let restored = Simulation::resume(&snapshot, Options::default()).unwrap();
    assert!(restored.scenario().files().any(|file| file == ("t.csv", CLEAN)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_number_is_read_as_written_or_is_called_ambiguous(
        whole in 1u64..5_000_000,
        shift in 0u32..7,
        fraction in "[0-9]{0,4}",
        (delimiter, group, point) in prop::sample::select(vec![
            (',', "", '.'), (',', ",", '.'), (';', ".", ','), (';', "\u{202F}", ','), ('\t', "'", '.'),
        ]),
    ) {
        let digits = (whole / 10u64.pow(shift) + 1).to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let written = format!("{}{point}{fraction}", groups.join(group));
        match units(format!("name{delimiter}mass\na{delimiter}\"{}\"", written.trim_end_matches(point))) {
            Err(error) => prop_assert!(error.to_string().contains("may mean"), "{error}"),
            read => assert_means(read, &format!("units.a.mass = {digits}.{fraction}0")),
        }
    }

    #[test]
    fn any_text_loads_or_has_errors_with_lines(body in "(a|é|1|\\.|,|,|;|\"|\"|\n|\n| |\\[|\\{|\u{FEFF}){0,24}") {
        if let Err(error) = units(format!("name,mass,grants\n{body}")) {
            prop_assert!(error.diagnostics().iter().all(|it| it.line().is_some()), "{error}");
        }
    }
}
