//! `--report`, as far as it shows without a browser. `web/tests` has the rest.

use crate::support::Folder;
use serde_json::Value;

fn data_of(page: &str) -> Value {
    let data = page.split(r#"id="data">"#).nth(1).and_then(|rest| rest.split("</script>").next());
    serde_json::from_str(data.unwrap()).unwrap()
}

#[test]
fn a_report_holds_the_run_and_changes_nothing() {
    let folder = Folder::new();
    let plain = folder.fracas("run duel --json").exits(0).json();
    let run = folder.fracas("run duel --json --report r.html --budget 4ms").exits(0).json();
    let data = data_of(&folder.read("r.html"));
    assert_eq!((&run["hash"], &run["work"]), (&plain["hash"], &plain["work"]));
    assert_eq!((&data["run"], &data["totals"]["hits"]), (&run, &run["work"]["hits"]));
    assert_eq!(data["frames"].as_array().unwrap().len(), run["ticks"]);
    assert_eq!(data["budget_ns"], 4_000_000);
}

#[test]
fn the_budget_is_one_tick_unless_given() {
    let folder = Folder::new();
    let page =
        folder.fracas("profile duel --ticks 2 --set tick_rate=50 --report -").exits(0).stdout;
    assert_eq!(data_of(&page)["budget_ns"], 20_000_000);
    assert!(page.ends_with("</html>\n"));
}

#[test]
fn a_report_needs_a_place_of_its_own() {
    let folder = Folder::with_nova();
    folder.fracas("run nova.toml --report nova.toml").exits(2);
    folder.fracas("profile nova.toml --report missing/r.html").exits(2).says("missing");
    folder.fracas("run nova.toml --budget 4ms").exits(2).says("--report");
    assert_eq!(folder.names(), ["nova.toml"]);
}

#[test]
fn a_limit_leaves_a_report_of_what_came_before() {
    let folder = Folder::with_nova();
    let sets = "--set script.0.tick=3 --set script.0.do.0.count=9 --set limits.instances=2";
    for (command, field, count) in
        [("run", "ticks", 3), ("profile", "ticks", 3), ("outcomes", "seeds", 0)]
    {
        folder
            .fracas(&format!("{command} nova.toml {sets} --report {command}.html"))
            .exits(5)
            .says("instances");
        let data = data_of(&folder.read(&format!("{command}.html")));
        assert!(data["stopped"].as_str().unwrap().contains("instances"));
        assert_eq!(data[field], count, "{command}");
    }
}
