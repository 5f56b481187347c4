//! Bad maps and spawns are refused with their file, line and cause.

use crate::load;
use fracas_sim::{LoadError, Overrides, Scenario, Source};
use std::io;

/// A scenario whose included file names a map beside itself.
struct Level(&'static str);

impl Source for Level {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        Ok(match path {
            "fight.toml" => "format = 1\ninclude = ['maps/level.toml']".into(),
            "maps/level.toml" => "format = 1\nworld.map = 'cave.map'".into(),
            "maps/cave.map" if !self.0.is_empty() => self.0.into(),
            _ => return Err(io::ErrorKind::NotFound.into()),
        })
    }
}

fn load_level(map: &'static str) -> Result<Scenario, LoadError> {
    Scenario::load("fight.toml", &Level(map), &Overrides::default())
}

#[track_caller]
fn assert_refused(result: Result<Scenario, LoadError>, file: &str, line: usize, cause: &str) {
    let error = result.expect_err(cause);
    let [only] = error.diagnostics() else { panic!("wanted only {cause:?}:\n{error}") };
    assert!(only.message().contains(cause), "wanted {cause:?}:\n{error}");
    assert_eq!((only.file(), only.line()), (file, Some(line)), "{error}");
}

#[test]
fn a_map_file_travels_with_its_scenario_and_counts_by_its_cells() {
    let scenario = load_level("type octile\nheight 2\nwidth 2\nmap\n..\n.@\n").unwrap();
    assert!(scenario.files().any(|(path, _)| path == "maps/cave.map"));
    assert_eq!(scenario.with(&Overrides::default()).unwrap().fingerprint(), scenario.fingerprint());
    assert_eq!(load("world.map = '''\n  ..\n  .@\n'''").fingerprint(), scenario.fingerprint());
    let other = load_level("type octile\nheight 2\nwidth 2\nmap\n..\n@.\n").unwrap();
    assert_ne!(other.fingerprint(), scenario.fingerprint());
}

#[test]
fn faults_of_a_map_file_name_its_line() {
    assert_refused(load_level(""), "maps/level.toml", 2, "cannot read `maps/cave.map`");
    assert_refused(load_level("height 2\nwidth 2\nmap\n..\n.\n"), "maps/cave.map", 5, "1 wide");
    assert_refused(load_level("height 1\nwidth 2\nmap\n.?\n"), "maps/cave.map", 4, "symbol '?'");
}

#[test]
fn faults_of_a_world_name_their_line() {
    for (body, line, cause) in [
        ("world.map = '''\n...\n..\n'''", 4, "2 wide"),
        ("world.map = '''\r\n...\r\n.?.\r\n'''", 4, "symbol '?' in column 2"),
        ("world.map = '''...\n..\n'''", 3, "2 wide"),
        ("world.map = \"...\\n..\"\n\n", 2, "2 wide"),
        ("world.map = \"#\\n#\"", 2, "all wall"),
        ("world.map = 3", 2, "must be text"),
        ("world.map_cell = 2", 2, "needs `map`"),
        ("world = { map = \"..\\n\", map_cell = 1e6 }", 2, "farthest coordinate"),
        ("terrain.a.symbol = 'ab'", 2, "one visible ASCII character"),
        ("terrain.a.symbol = '~'\nterrain.b.symbol = '~'", 3, "defined twice"),
        ("terrain.a = { symbol = '~', speed = 0 }", 2, "above 0"),
        ("triggers.t = { on = 'terrain_enter', terrain = 'x', do = [] }", 2, "unknown terrain"),
        ("triggers.t = { on = 'hit', terrain = 'x', do = [] }", 2, "goes only with"),
        ("attacks.a = { boxes = [{ circle = 1 }], through_walls = true }", 2, "needs `speed`"),
        ("units.a.mass = 0", 2, "above 0"),
    ] {
        let result = Scenario::from_toml(&format!("format = 1\n{body}"));
        assert_refused(result, "scenario.toml", line, cause);
    }
}

#[test]
fn faults_of_a_spawn_name_its_line() {
    for (keys, cause) in [
        ("name = 'n', at = [1.5, 0.5]", "in a wall"),
        ("name = 'n', at = [-1, 0]", "off the map"),
        ("name = 'n', keep = true", "does not go with `name`"),
        ("name = 'n', every = 5", "does not go with `name`"),
        ("disc = 1, ring = [1, 2]", "`ring` does not go with `disc`"),
        ("ring = [2, 1]", "smaller radius first"),
        ("columns = 3", "needs `lattice`"),
        ("lattice = 0", "above 0"),
        ("lattice = 1e6, count = 100", "farthest coordinate"),
        ("line = [1, 1], clusters = { count = 2, radius = 1 }", "needs `area`"),
        ("disc = 1, clusters = { count = 2 }", "needs `radius`"),
        ("region = '#'", "is a wall"),
        ("region = 'G'", "no cell of `G`"),
        ("region = 'swamp'", "unknown terrain `swamp`"),
        ("waves = 2", "needs `every`"),
        ("every = 0", "at least 1"),
    ] {
        let spawn = format!("spawn = [{{ unit = 'a', faction = 'f', {keys} }}]");
        let text = format!("format = 1\nunits.a = {{}}\nworld.map = \".#\\n\"\n{spawn}");
        assert_refused(Scenario::from_toml(&text), "scenario.toml", 4, cause);
    }
}
