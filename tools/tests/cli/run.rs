use crate::support::Folder;

#[test]
fn the_table_and_the_document_agree() {
    let folder = Folder::with_nova();
    let document = folder.fracas("run nova.toml --json").exits(0).json();
    assert_eq!(document["work"]["hits"], 1);
    let table = folder.fracas("run nova.toml").exits(0);
    table.prints(document["hash"].as_str().unwrap()).prints("2 of 2").prints("resolve");
}

#[test]
fn state_and_events_are_written() {
    let folder = Folder::with_nova();
    folder.fracas("run nova.toml --state s --events e").exits(0);
    assert_eq!(folder.names(), ["e", "nova.toml", "s"]);
    assert_eq!(folder.json_lines("s")[1]["health"], 70.0);
    let events = folder.json_lines("e");
    let of_kind = |kind: &str| events.iter().filter(|event| event["event"] == kind).count();
    assert_eq!(["spawn", "contact", "damage"].map(of_kind), [2, 1, 1]);
}

#[test]
fn a_misspelled_name_gets_a_hint() {
    Folder::new().fracas("run yardstik").exits(2).says("did you mean `yardstick`?");
}
