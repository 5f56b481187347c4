//! What a session came to, as JSON and as a table.

use super::game::Game;
use super::link::{Link, Traffic};
use crate::io::duration::format as time;
use crate::io::failure::Failure;
use crate::io::output::{self, Table, count, hex, plural};
use crate::timing::stats::{Series, Summary};
use serde::Serialize;
use std::time::Duration;

/// In a smaller crowd the fixed costs of a tick would swamp the estimate.
const FEWEST_FOR_AN_ESTIMATE: f64 = 1000.0;

#[derive(Serialize)]
pub struct LockstepDocument {
    format: u32,
    scenario: String,
    player: usize,
    players: usize,
    ticks: u32,
    window: u32,
    hash: String,
    hashes_compared: u64,
    mean_alive: f64,
    rollbacks: u64,
    resimulated_ticks: u64,
    deepest_rollback: u32,
    /// Frames spent waiting for another player's input.
    stalls: u64,
    frame_ns: u64,
    tick_ns: Summary,
    save_ns: Summary,
    load_ns: Summary,
    rollback_ns: Summary,
    /// A frame that rolls back the whole window, from the median costs.
    worst_frame_ns: u64,
    /// The crowd at which that would fill the frame, if costs grow in proportion.
    units_per_frame: Option<u64>,
    packets: Traffic,
}

impl LockstepDocument {
    pub fn new(game: &Game, link: &Link, frame: Duration, stalls: u64, compared: u64) -> Self {
        let (costs, terms) = (&game.costs, game.terms);
        let [tick_ns, save_ns, load_ns, rollback_ns] =
            [&costs.ticks, &costs.saves, &costs.loads, &costs.rollbacks].map(Series::summary);
        // Loading is the same copy as saving, the other way.
        let load = if costs.loads.len() == 0 { save_ns.p50 } else { load_ns.p50 };
        let worst_frame_ns = load + u64::from(terms.window + 1) * (tick_ns.p50 + save_ns.p50);
        let mean_alive = game.simulation.work().unit_ticks as f64 / f64::from(terms.ticks.max(1));
        let frame_ns = frame.as_nanos() as u64;
        let filling = mean_alive * frame_ns as f64 / worst_frame_ns.max(1) as f64;
        Self {
            format: 1,
            scenario: game.simulation.scenario().name().to_owned(),
            player: link.player,
            players: link.peers.len(),
            ticks: terms.ticks,
            window: terms.window,
            hash: hex(game.simulation.hash()),
            hashes_compared: compared,
            mean_alive,
            rollbacks: costs.rollbacks.len(),
            resimulated_ticks: costs.ticks_again,
            deepest_rollback: costs.deepest,
            stalls,
            frame_ns,
            tick_ns,
            save_ns,
            load_ns,
            rollback_ns,
            worst_frame_ns,
            units_per_frame: (mean_alive >= FEWEST_FOR_AN_ESTIMATE).then_some(filling as u64),
            packets: link.traffic,
        }
    }

    pub fn print(&self, json: bool) -> Result<(), Failure> {
        output::show(json, self, self.table())
    }

    fn table(&self) -> Table {
        let spread = |times: Summary| format!("p50 {}, max {}", time(times.p50), time(times.max));
        let Traffic { sent, dropped, ignored } = self.packets;
        let [sent, dropped, ignored] = [sent, dropped, ignored].map(count);
        let (again, deepest) = (plural(self.resimulated_ticks, "tick"), self.deepest_rollback);
        let (worst, frame) = (time(self.worst_frame_ns), time(self.frame_ns));
        let mut table = Table::plain();
        let mut row = |label: &str, text: String| table.row([label, &text]);
        row("scenario", format!("{}, {}", self.scenario, plural(self.ticks.into(), "tick")));
        row("player", format!("{} of 0 to {}", self.player, self.players - 1));
        row("hash", format!("{}; all {} compared agree", self.hash, count(self.hashes_compared)));
        row("stalls", plural(self.stalls, "frame"));
        row("packets", format!("{sent} sent, {dropped} of them dropped; {ignored} ignored"));
        row("a tick", spread(self.tick_ns));
        if self.window > 0 {
            row("a checkpoint", spread(self.save_ns));
            row("a rollback", spread(self.rollback_ns));
            row("rollbacks", format!("{}, {again} in all, at most {deepest}", self.rollbacks));
        }
        row("worst frame", format!("{worst} of {frame}, with {} rolled back", self.window));
        let estimate = |units| format!("about {} would fill it", plural(units, "unit"));
        row("estimate", self.units_per_frame.map_or("none under 1,000 units".into(), estimate));
        table
    }
}
