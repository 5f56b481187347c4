//! The circle in dodgy_2d, with the settings of RVO2's example.
//!
//! The library leaves the search for neighbors to its user. Here that is a sorted grid.

use crate::{Crowd, RADIUS, SPEED, TICK_RATE};
use dodgy_2d::{Agent, AvoidanceOptions};
use fracas_bench::race::Outcome;
use glam::Vec2;
use std::borrow::Cow;

const NEIGHBOR_DISTANCE: f32 = 15.0;
const MOST_NEIGHBORS: usize = 10;
const OPTIONS: AvoidanceOptions =
    AvoidanceOptions { obstacle_margin: 0.0, time_horizon: 10.0, obstacle_time_horizon: 10.0 };
const TIME_STEP: f32 = 1.0 / TICK_RATE as f32;
/// Added to each wish, since in perfect symmetry ORCA comes to a standstill.
const JITTER: f32 = 1e-2;

pub struct Orca {
    agents: Vec<Agent>,
    goals: Vec<dodgy_2d::Vec2>,
    /// Each agent's cell and number, in order.
    cells: Vec<(i64, usize)>,
    velocities: Vec<dodgy_2d::Vec2>,
    dice: fastrand::Rng,
}

/// From one line of cells to the next.
const LINE: i64 = 1 << 32;

impl Orca {
    pub fn new(goals: &[Vec2]) -> Self {
        let goals: Vec<dodgy_2d::Vec2> = goals.iter().map(|goal| goal.to_array().into()).collect();
        let velocity = dodgy_2d::Vec2::ZERO;
        let agent = |goal: &dodgy_2d::Vec2| Agent {
            position: -*goal,
            velocity,
            radius: RADIUS,
            avoidance_responsibility: 1.0,
        };
        Self {
            agents: goals.iter().map(agent).collect(),
            cells: (0..goals.len()).map(|nth| (0, nth)).collect(),
            velocities: vec![velocity; goals.len()],
            goals,
            dice: fastrand::Rng::with_seed(1),
        }
    }
}

impl Crowd for Orca {
    fn step(&mut self) -> Outcome<()> {
        let Self { agents, goals, cells, velocities, dice } = self;
        for (cell, nth) in &mut *cells {
            let at = (agents[*nth].position / NEIGHBOR_DISTANCE).floor();
            *cell = at.y as i64 * LINE + at.x as i64;
        }
        // They are nearly in order already.
        cells.sort_by_key(|entry| entry.0);
        let (mut starts, mut near, mut neighbors) = ([0; 3], Vec::new(), Vec::new());
        for &(cell, nth) in &*cells {
            let agent = &agents[nth];
            near.clear();
            for (start, middle) in starts.iter_mut().zip([cell - LINE, cell, cell + LINE]) {
                *start += cells[*start..].iter().take_while(|entry| entry.0 < middle - 1).count();
                for &(_, other) in cells[*start..].iter().take_while(|it| it.0 <= middle + 1) {
                    let squared = agent.position.distance_squared(agents[other].position);
                    if squared < NEIGHBOR_DISTANCE * NEIGHBOR_DISTANCE && other != nth {
                        near.push((squared.to_bits(), other));
                    }
                }
            }
            if near.len() > MOST_NEIGHBORS {
                near.select_nth_unstable(MOST_NEIGHBORS);
                near.truncate(MOST_NEIGHBORS);
            }
            near.sort_unstable();
            neighbors.clear();
            neighbors.extend(near.iter().map(|&(_, other)| Cow::Borrowed(&agents[other])));
            let jitter = (dodgy_2d::Vec2::new(dice.f32(), dice.f32()) - 0.5) * JITTER;
            let wish = (goals[nth] - agent.position).clamp_length_max(SPEED) + jitter;
            velocities[nth] =
                agent.compute_avoiding_velocity(&neighbors, &[], wish, SPEED, TIME_STEP, &OPTIONS);
        }
        for (agent, &velocity) in agents.iter_mut().zip(&*velocities) {
            (agent.position, agent.velocity) = (agent.position + velocity * TIME_STEP, velocity);
        }
        Ok(())
    }

    fn positions(&self) -> Vec<Vec2> {
        self.agents.iter().map(|agent| agent.position.to_array().into()).collect()
    }
}
