//! Tiled's maps give the cells of the same map in rows, and other formats are named.

use crate::{Files, assert_error, is_only, load};
use fracas_sim::nav::{Algorithm, PathMap};
use fracas_sim::{LoadError, Options, Scenario, Simulation};

const TERRAIN: &str = "terrain.mud = { symbol = '~', speed = 0.5 }";
const TILESET: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<tileset name="t" tilewidth="16" tileheight="16" tilecount="4000000000">
 <image source="t.png"/>
 <tile id="1" type="mud"><objectgroup><object template="absent.tx"/></objectgroup></tile>
 <tile id="3" class="Lava"/>
</tileset>"#;

/// Two walls, one of them flipped, as Tiled 1.8 saves them in each of its formats.
const ENCODINGS: [(&str, &str); 6] = [
    (r#"encoding="csv""#, "\n0,0,3,0,\n0,0,2147483651,0,\n0,0,0,0\n"),
    (r#"encoding="base64""#, "AAAAAAAAAAADAAAAAAAAAAAAAAAAAAAAAwAAgAAAAAAAAAAAAAAAAAAAAAAAAAAA"),
    (r#"encoding="base64" compression="zlib""#, "\n   eJxjYIAAZgZUAOQ3MGABAAtwAIc=\n  "),
    (r#"encoding="base64" compression="gzip""#, "H4sIAAAAAAAAA2NggABmBlQA5DcwYAEAljeZsjAAAAA="),
    (r#"encoding="base64" compression="zstd""#, "KLUv/SAwlQAAQAADAAMAAIAAAwAg0UAirmMD"),
    (
        "",
        r#"<tile/><tile/><tile gid="3"/><tile/><tile/><tile/><tile gid="2147483651"/><tile/>
        <tile/><tile/><tile/><tile/>"#,
    ),
];
const TWO_WALLS: &str = r"..#.\n..#.\n....";

/// Four cells by three. The layers begin on line 3.
fn map(layers: &str) -> String {
    format!(
        "<map version='1.10' orientation='orthogonal' width='4' height='3' infinite='0'>
        <tileset firstgid='1' source='../sets/t.tsx'/>\n{layers}\n</map>"
    )
}

fn layer(name: &str, (format, data): (&str, &str)) -> String {
    format!("<layer name='{name}' width='4' height='3'><data {format}>{data}</data></layer>")
}

fn csv(name: &str, tiles: &str) -> String {
    layer(name, (ENCODINGS[0].0, tiles))
}

fn walls() -> String {
    map(&layer("Walls", ENCODINGS[0]))
}

fn scenario(rest: &str, map: impl AsRef<[u8]>) -> Result<Scenario, LoadError> {
    let main = format!("format = 1\nworld.map = 'maps/m.tmx'\n{rest}");
    let files: [(_, &[u8]); 4] = [
        ("main.toml", main.as_bytes()),
        ("maps/m.tmx", map.as_ref()),
        ("sets/t.tsx", TILESET.as_bytes()),
        ("sets/t.tsj", b"{ \"tilewidth\": 16 }"),
    ];
    Files(&files).load()
}

#[track_caller]
fn assert_cells(scenario: &Scenario, rows: &str, rest: &str) {
    let written_out = load(&format!("world.map = \"{rows}\"\n{rest}")).unwrap();
    assert_eq!(scenario.fingerprint(), written_out.fingerprint(), "{}", scenario.to_toml());
    let copy = Scenario::from_toml(&scenario.to_toml()).unwrap();
    assert_eq!(copy.fingerprint(), written_out.fingerprint());
}

#[test]
fn every_encoding_gives_the_same_walls() {
    for encoding in ENCODINGS {
        let scenario = scenario("", map(&layer("Walls", encoding))).unwrap();
        assert!(scenario.warnings().is_empty());
        assert_cells(&scenario, TWO_WALLS, "");
    }
    assert_cells(&scenario("", walls().replace("orthogonal", "isometric")).unwrap(), TWO_WALLS, "");
}

#[test]
fn walls_beat_terrain_and_the_topmost_class_counts() {
    let layers = [
        format!(
            "<group name='g' class='Collision' visible='0'><group>{}</group></group>",
            layer("a", ENCODINGS[0])
        ),
        csv("ground", "2,2,2,2, 1,1,1,1, 0,0,0,3758096386"),
        "<imagelayer name='sky'/><objectgroup name='spawns'><object id='1'/></objectgroup>".into(),
        csv("detail", "4,1,0,0, 6,0,0,0, 0,0,0,0"),
    ];
    let own = "<tileset firstgid='5'><tile id='1' type='mud'/></tileset>";
    let rest = format!("{TERRAIN}\nterrain.lava = {{ symbol = '%', wall = true }}");
    let scenario = scenario(&rest, map(&format!("{own}{}", layers.concat()))).unwrap();
    assert_cells(&scenario, r"%~#~\n~.#.\n...~", &rest);
}

#[test]
fn a_terrain_is_given_a_symbol_and_a_snapshot_holds_the_tileset() {
    let rest = "terrain.mud.speed = 0.5";
    let layers = layer("walls", ENCODINGS[0]) + &csv("ground", "0,0,0,0, 0,0,0,0, 2,2,2,2");
    let scenario = scenario(rest, map(&layers)).unwrap();
    assert!(scenario.to_toml().contains("..#.\n..#.\n~~~~"), "{}", scenario.to_toml());
    let snapshot = Simulation::new(&scenario, Options::default()).unwrap().snapshot().unwrap();
    let resumed = Simulation::resume(&snapshot, Options::default()).unwrap();
    assert_eq!(resumed.scenario().fingerprint(), scenario.fingerprint());
    assert!(resumed.scenario().files().any(|file| file == ("sets/t.tsx", TILESET)));
}

#[test]
fn an_infinite_map_is_cut_to_its_tiles_and_keeps_its_coordinates() {
    let chunks = "<chunk x='-17' y='-1' width='2' height='1'>0,3</chunk>
        <chunk x='-14' y='0' width='1' height='2'>3,0</chunk>";
    let infinite = map(&csv("walls", chunks)).replace("infinite='0'", "infinite='1'");
    let scenario = scenario("world.map_cell = 2\nworld.map_origin = [100, 0]", infinite).unwrap();
    assert_cells(&scenario, r"#..\n..#", "world.map_cell = 2\nworld.map_origin = [68, -2]");
}

#[test]
fn a_map_without_walls_and_a_class_without_terrain_draw_warnings() {
    let open = scenario("", map(&layer("Rocks", ENCODINGS[0]))).unwrap();
    assert!(is_only(open.warnings(), Some(2), "the class `walls` (the tile layers: `Rocks`)"));
    let layers = layer("walls", ENCODINGS[0]) + &csv("ground", "2,4,4,0, 0,0,0,0, 0,0,0,0");
    let unknown = scenario(TERRAIN, map(&layers)).unwrap();
    assert!(is_only(unknown.warnings(), Some(2), "do nothing: `Lava`"));
}

#[test]
fn a_fault_names_its_line_and_its_cause() {
    let packed = |tiles: &str| map(&layer("w", (ENCODINGS[2].0, tiles)));
    let huge = "<layer name='w' width='9000' height='9000'><data encoding='csv'>0</data></layer>";
    for (map, line, cause) in [
        (walls().replace("orthogonal", "hexagonal"), 1, "the map is hexagonal"),
        (walls().replace("orthogonal", "staggered"), 1, "the map is staggered"),
        (walls().replacen("'4'", "'9000'", 1), 1, "a side is 1 to 8192"),
        (walls().replace("infinite='0'", "infinite='1'"), 3, "must be in chunks"),
        (walls().replace("t.tsx", "u.tsx"), 2, "the tileset `../sets/u.tsx`: entity not found"),
        (walls().replace("t.tsx", "t.tsj"), 2, "save it as `.tsx`"),
        (walls().replace("firstgid='1'", "firstgid='9'"), 3, "the tile 3 is in no tileset"),
        (walls().replace("</map>", ""), 7, "ends too soon"),
        (walls().replace("</layer>", "</lair>"), 7, "not valid XML"),
        (map(&csv("w", "0,0,3")), 3, "in the layer `w`: 4 by 3 cells need 12 tiles, not 3"),
        (map(&csv("w", "0,x")), 3, "`x` is not the number of a tile"),
        (packed("eJxjYIAAZgbKAFB/A4VGjIJRMAroDAD1nwCH"), 3, "need 12 tiles, not more"),
        (packed("AAAA"), 3, "bad zlib data"),
        (packed("!"), 3, "bad Base64"),
        (map(huge), 3, "the layers pass the limit"),
        (map(&"<group>".repeat(100_000)), 3, "nested more than 64 deep"),
        (map("<objectgroup name='Collision'/>"), 1, "a layer of objects"),
    ] {
        assert_error(scenario("", map), "maps/m.tmx", Some(line), cause);
    }
}

#[test]
fn no_cut_or_changed_byte_of_a_map_panics() {
    for encoding in ENCODINGS {
        let whole = map(&layer("Walls", encoding)).into_bytes();
        // The last `>` is not missed.
        for at in 0..whole.len() - 1 {
            assert!(PathMap::parse(&whole[..at]).is_err());
            for byte in *b"09<A" {
                let changed = [&whole[..at], &[byte], &whole[at + 1..]].concat();
                assert!(PathMap::parse(&changed).err().is_none_or(|error| error.line > 0));
            }
        }
    }
}

#[test]
fn other_formats_are_named_with_what_to_make_of_them() {
    let formats: [(&[u8], _); 9] = [
        (b"{ \"tilewidth\": 16 }", "Tiled's JSON format; open it in Tiled, and save it as `.tmx`"),
        (
            b"{ \"__header__\": { \"app\": \"LDtk\" } }",
            "an LDtk file; have LDtk export it as Tiled",
        ),
        (b"\x89PNG\r\n\x1A\n\0\0", "a PNG image; convert it to a Tiled `.tmx` or a Moving AI"),
        (TILESET.as_bytes(), "a Tiled tileset"),
        (b"return {\n tiledversion = \"1.8\"", "Tiled's Lua export"),
        (b"-1,-1,2\n0,0,0\n", "a CSV table of tiles"),
        (b"[gd_scene format=3]", "a Godot scene"),
        (b"{\n\"classname\" \"worldspawn\"", "a Quake or Valve map"),
        (b"\x01\x02\xFF\0", "no format of map that is known here; convert it"),
    ];
    for (bytes, cause) in formats {
        assert_error(scenario("", bytes), "main.toml", Some(2), cause);
        assert!(PathMap::parse(bytes).unwrap_err().message.contains(cause));
    }
}

#[test]
fn paths_go_round_the_layer_of_walls() {
    let mut paths = PathMap::parse(walls().as_bytes()).unwrap();
    let queries = paths.parse_queries(b"version 1\n0 m 4 3 1 0 3 0 6").unwrap();
    assert_eq!(paths.shortest(&queries[0], Algorithm::AStar), Some(6.0));
    let open = PathMap::parse(walls().replace("Walls", "Rocks").as_bytes());
    assert!(open.unwrap_err().message.contains("no layer holds walls"));
}
