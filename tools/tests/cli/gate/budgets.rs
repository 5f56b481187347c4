//! The file of budgets.

use super::content::repository;
use crate::support::{Folder, Ran};

fn gate(folder: &Folder, budgets: &str) -> Ran {
    folder.write("ci/budgets.toml", format!("format = 1\n[[budget]]\n{budgets}"));
    folder.gate_content("--budgets ci/budgets.toml")
}

#[test]
fn an_amount_holds_where_nothing_has_changed() {
    // 301 units live through every tick, and the nova searches once in 10 ticks.
    let folder = repository();
    gate(&folder, "mean_tick.unit_ticks = 301").exits(0);
    let over = "the whole fight: 301 unit ticks a tick, over its budget of 300 (ci/budgets.toml:3)";
    gate(&folder, "mean_tick.unit_ticks = 300").exits(1).prints(over).prints("gate: over budget");
    let nova = |budget| gate(&folder, &format!("definition = 'attacks.nova'\n{budget}"));
    nova("mean_tick.queries = 0.1\nworst_tick.queries = 1").exits(0);
    nova("mean_tick.queries = 0.09").exits(1).prints("attack `nova` (fight.toml:23): 0.1 queries");
    nova("worst_tick.queries = 0.9").exits(1).prints("1 queries in its worst tick");
}

#[test]
fn a_budget_takes_the_place_of_the_usual_tolerance() {
    let folder = repository();
    let wand = |rise| format!("definition = 'attacks.wand'\nmean_tick.queries = '+{rise}%'\n");
    folder.edit("fight.toml", "count = 6", "count = 7").gate_content("").exits(0);
    gate(&folder, &wand(10)).exits(1).prints("1.17× the queries, over its budget of +10%");
    folder.edit("fight.toml", "count = 7", "count = 10").gate_content("").exits(1);
    gate(&folder, &wand(70)).exits(0);
    let own = format!("{}[[budget]]\nscenario = '../fight.toml'\n{}", wand(10), wand(70));
    gate(&folder, &own).exits(0);
}

#[test]
fn a_slip_names_its_line_and_its_cause() {
    let folder = repository();
    let slips = [
        ("", ":2: a budget needs"),
        ("mean_tick.querys = 1", ":3: `querys` is not among the counts"),
        ("mean_tick.effort = '50%'", ":3: a budget is an amount such as 40, or a rise"),
        ("mean_tick.effort = nan", ":3: a budget is an amount"),
        ("mean_tick.effort = -1", ":3: a budget is an amount"),
        ("tick.effort = 1", "line 3"),
        ("definition = 'wand'\nmean_tick.effort = 1", ":3: `definition` is"),
        (
            "definition = 'attacks.wnad'\nmean_tick.hits = 1",
            ":4: no gated scenario has `attacks.wnad`",
        ),
        ("scenario = 'fight.toml'\nmean_tick.effort = 1", ":3: there is no file `ci/fight.toml`"),
        ("mean_tick.hits = 1\n[[budget]]\nmean_tick.hits = 2", ":5: line 3 has this budget too"),
    ];
    for (budgets, message) in slips {
        gate(&folder, budgets).exits(2).says("ci/budgets.toml").says(message);
    }
    folder.write("later.toml", "format = 2\nceilings = 1");
    folder.gate_content("--budgets later.toml").exits(2).says("it has format 2");
}

#[test]
fn a_file_that_powershell_wrote_is_read() {
    let (folder, text) =
        (repository(), "\u{FEFF}format = 1\r\n[[budget]]\r\nmean_tick.hits = 0\r\n");
    folder.write("budgets.toml", Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes)));
    folder.gate_content("--budgets budgets.toml").exits(1).prints("(budgets.toml:3)");
}

#[test]
fn the_manuals_example_is_read() {
    let page = include_str!("../../../../docs/content-gate.md");
    let example = page.split_once("```toml budgets\n").unwrap().1.split_once("```").unwrap().0;
    let folder = repository();
    folder.write("levels/night.toml", super::content::FIGHT.replace("count = 6", "count = 60"));
    folder.write("budgets.toml", example);
    folder.gate_content("--budgets budgets.toml").exits(1).prints("over its budget of 40");
}
