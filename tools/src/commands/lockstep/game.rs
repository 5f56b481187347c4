//! The simulation, doing what ggrs asks of it.
//!
//! Frame f carries the inputs of tick f − 1, and plays those that came the input delay before. Frame 0
//! carries none, since ggrs lets one frame more go ahead until it has confirmed any. Frames before the
//! first tick and after the last play nothing.
//!
//! ggrs is told of no delay, and of a window that covers it. It drops a packet that builds on an input
//! older than twice its window.

use super::wire::Terms;
use crate::io::failure::Failure;
use crate::timing::stats::Series;
use fracas_sim::{Checkpoint, Input, LimitError, Players, Simulation};
use ggrs::GgrsRequest;
use std::collections::BTreeMap;
use std::time::Instant;

pub struct Netcode;

impl ggrs::Config for Netcode {
    type Input = Input;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The checkpoints stay with the game, which reuses their memory.
    type State = ();
    type Address = usize;
}

/// Nanoseconds, one entry each time.
#[derive(Default)]
pub struct Costs {
    pub ticks: Series,
    pub saves: Series,
    pub loads: Series,
    /// Loading, and playing and saving up to the present again.
    pub rollbacks: Series,
    pub ticks_again: u64,
    pub deepest: u32,
}

pub struct Game {
    pub simulation: Simulation,
    players: Players,
    pub terms: Terms,
    frame: u32,
    /// The frame at which ggrs stands. A rollback takes it further back than `frame`.
    cursor: u32,
    /// By the frame that carried them, modulo their number: those that are sent and not yet played, and those of the window.
    inputs: Vec<Vec<Input>>,
    /// By frame, modulo their number.
    checkpoints: Vec<Option<Checkpoint>>,
    /// After so many ticks. A rollback may yet change the latest.
    pub hashes: BTreeMap<u32, u64>,
    /// A rollback may yet undo it.
    pub stop: Option<LimitError>,
    pub costs: Costs,
}

fn since(start: Instant) -> u64 {
    start.elapsed().as_nanos() as u64
}

impl Game {
    pub fn new(simulation: Simulation, players: Players, terms: Terms) -> Self {
        Self {
            hashes: [(0, simulation.hash())].into(),
            checkpoints: vec![None; terms.window as usize + 1],
            simulation,
            players,
            terms,
            frame: 0,
            cursor: 0,
            inputs: vec![Vec::new(); terms.lead() + 1],
            stop: None,
            costs: Costs::default(),
        }
    }

    /// How many ticks lie before this frame.
    pub fn ticks_before(&self, frame: u32) -> u32 {
        frame.saturating_sub(self.terms.input_delay + 1).min(self.terms.ticks)
    }

    /// Whether it reached a new frame.
    pub fn serve(&mut self, requests: Vec<GgrsRequest<Netcode>>) -> Result<bool, Failure> {
        let (present, mut rollback_began) = (self.frame, None);
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => cell.save(frame, Some(()), None),
                GgrsRequest::LoadGameState { frame, .. } => {
                    self.cursor = frame as u32;
                    let first_wrong = self.cursor + self.terms.input_delay;
                    if first_wrong < present && self.cursor <= self.terms.ticks {
                        rollback_began = Some(Instant::now());
                        self.load(first_wrong)?;
                        let depth = self.ticks_before(present) - self.ticks_before(self.frame);
                        self.costs.ticks_again += u64::from(depth);
                        self.costs.deepest = self.costs.deepest.max(depth);
                    }
                }
                GgrsRequest::AdvanceFrame { inputs } => {
                    let slot = self.cursor as usize % self.inputs.len();
                    self.inputs[slot] = inputs.iter().map(|input| input.0).collect();
                    self.cursor += 1;
                    if self.frame < self.cursor {
                        self.advance();
                        let began = rollback_began.take_if(|_| self.frame == present);
                        began.inspect(|&began| self.costs.rollbacks.push(since(began)));
                    }
                }
            }
        }
        Ok(self.frame > present)
    }

    fn save(&mut self, frame: u32) {
        let (start, slot) = (Instant::now(), frame as usize % self.checkpoints.len());
        match &mut self.checkpoints[slot] {
            Some(checkpoint) => self.simulation.checkpoint_into(checkpoint),
            empty => *empty = Some(self.simulation.checkpoint()),
        }
        self.costs.saves.push(since(start));
    }

    fn load(&mut self, frame: u32) -> Result<(), Failure> {
        let (start, slot) = (Instant::now(), frame as usize % self.checkpoints.len());
        let checkpoint =
            self.checkpoints[slot].as_ref().expect("each tick of the window was saved");
        self.simulation.roll_back(checkpoint)?;
        self.frame = frame;
        let ticks = self.ticks_before(self.frame);
        self.stop.take_if(|stop| stop.tick.0 >= ticks);
        self.costs.loads.push(since(start));
        Ok(())
    }

    fn advance(&mut self) {
        self.frame += 1;
        let ticks = self.ticks_before(self.frame);
        if ticks == self.ticks_before(self.frame - 1) {
            return;
        }
        if self.terms.window > 0 {
            self.save(self.frame - 1);
        }
        let (start, slot) = (Instant::now(), ticks as usize % self.inputs.len());
        self.simulation.feed(&self.players, &self.inputs[slot]);
        self.stop = self.simulation.step().err();
        self.costs.ticks.push(since(start));
        if ticks.is_multiple_of(self.terms.check_every) || ticks == self.terms.ticks {
            self.hashes.insert(ticks, self.simulation.hash());
        }
    }
}
