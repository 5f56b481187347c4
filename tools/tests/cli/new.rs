use crate::support::Folder;

#[test]
fn every_built_in_becomes_a_file_that_plays_the_same() {
    for name in fracas_scenarios::names() {
        let folder = Folder::new();
        folder.fracas(&format!("new mine --from {name}")).exits(0);
        let files: &[_] =
            if name == "rts" { &["mine-units.csv", "mine.toml"] } else { &["mine.toml"] };
        assert_eq!(folder.names(), files);
        let [original, copy] = [name, "mine.toml"].map(|scenario| {
            folder.fracas(&format!("run {scenario} --scale 0.02 --ticks 20 --json")).exits(0).json()
        });
        assert_eq!(original["hash"], copy["hash"], "{name}");
        assert_eq!(copy["scenario"], "mine");

        let source = fracas_scenarios::file(&format!("{name}.toml")).unwrap();
        let (source, written) = (str::from_utf8(source).unwrap(), folder.read("mine.toml"));
        assert!(written.contains("\nformat = 2\n"), "{name}");
        assert_eq!(folder.fracas("check mine.toml").exits(0).prints("0 warnings").stderr, "");
        for (_, comment) in source.lines().filter_map(|line| line.split_once("# ")) {
            assert!(written.contains(comment), "{name} lost `{comment}`");
        }
    }
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::new();
    folder.write("v1.2.toml", "mine");
    for name in ["v1.2", "v1.2.toml"] {
        folder.fracas(&format!("new {name} --from duel")).exits(2).says("already exists");
    }
    folder.fracas("new other --from dule").exits(2).says("did you mean `duel`?");
    assert_eq!((folder.names().len(), &*folder.read("v1.2.toml")), (1, "mine"));
}

#[test]
fn a_table_is_the_users_own_and_lies_beside_the_file() {
    let folder = Folder::new();
    folder.write("game/taken-units.csv", "mine");
    folder.fracas("new game/taken --from rts").exits(2).says("taken-units.csv` already exists");
    assert!(!folder.path("game/taken.toml").exists());

    folder.fracas_with(&["new", "game/it's", "--from", "rts"]).exits(0).prints("it's-units.csv");
    let table = folder.read("game/it's-units.csv");
    folder.write("game/it's-units.csv", table.replace("rifleman", "musketeer"));
    folder.fracas_with(&["check", "game/it's.toml"]).exits(2).says("rifleman");
}

#[test]
fn any_name_stays_text() {
    let folder = Folder::new();
    folder.fracas_with(&["new", "决斗 'x' = 1", "--from", "duel"]).exits(0);
    let ran = folder.fracas_with(&["run", "决斗 'x' = 1.toml", "--json"]).exits(0);
    assert_eq!(ran.json()["scenario"], "决斗 'x' = 1");
}
