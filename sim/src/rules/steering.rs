//! Live steering: the step that a walker tries toward its goal.

use super::detour::{Detour, Latitude, StepOutcome, greater, lesser};
use super::pursuit::Pursuit;
use super::wish::{SLACK, Wish};
use crate::base::ids::UnitId;
use glam::Vec2;

/// Within so many radii of its place, a walker would rather push than go round.
const NEARLY: f32 = 1.5;

/// What a brain's last walking node left a unit to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Goal {
    #[default]
    None,
    /// A unit vector.
    Heading(Vec2),
    Point {
        point: Vec2,
        within: f32,
    },
    /// `seen` is where the unit stood on the last tick.
    Approach {
        unit: UnitId,
        distance: f32,
        seen: Vec2,
    },
    Retreat {
        unit: UnitId,
        distance: f32,
    },
}

impl Goal {
    #[inline(always)]
    pub fn unit(&self) -> Option<UnitId> {
        match *self {
            Self::Approach { unit, .. } | Self::Retreat { unit, .. } => Some(unit),
            _ => None,
        }
    }
}

/// How a walker gets to its goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Leg {
    #[default]
    Straight,
    /// A waypoint on a path.
    Via(Vec2),
    /// It has come to its waypoint, and needs the next.
    Done,
}

/// A unit that a brain walks under live steering.
#[derive(Clone, Debug, Default)]
pub struct Walker {
    pub goal: Goal,
    /// A share of its speed.
    pub pace: f32,
    pub leg: Leg,
    pub detour: Detour,
    /// No state: `act` leaves it here.
    pub gait: Gait,
}

/// How a unit's action and ground let it move.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gait {
    /// How far it walks in a tick at its full speed.
    pub stride: f32,
    pub root_motion: Vec2,
    /// It faces the way it walks.
    pub turns: bool,
}

/// The unit that a goal names.
#[derive(Clone, Copy)]
pub struct Target {
    pub position: Vec2,
    pub radius: f32,
}

impl Walker {
    /// A detour goes on while the goal changes, since what is in the way stays.
    pub fn set_goal(&mut self, mut goal: Goal, pace: f32) {
        match (&mut goal, self.goal) {
            (Goal::None, _) => return self.halt(),
            (Goal::Approach { unit, seen, .. }, Goal::Approach { unit: old, seen: last, .. })
                if *unit == old =>
            {
                *seen = last;
            }
            _ => {}
        }
        (self.goal, self.pace, self.leg) = (goal, pace, Leg::Straight);
    }

    pub fn halt(&mut self) {
        *self = Self { gait: self.gait, ..Self::default() };
    }

    pub fn has_goal(&self) -> bool {
        !matches!(self.goal, Goal::None)
    }

    /// To be called once a tick. `target` is the unit that its goal names, if that lives. Where the
    /// wish follows from a pursuit, that goes to `pursue`, and what is returned is a stand-in.
    #[inline(always)]
    pub fn wish(
        &mut self,
        (position, radius): (Vec2, f32),
        target: Option<Target>,
        pursue: impl FnOnce(Pursuit),
    ) -> Wish {
        let stride = self.stride();
        let straight = match &mut self.goal {
            Goal::None => Wish::STAND,
            &mut Goal::Heading(way) => Wish { way, most: f32::INFINITY, is_content: false },
            &mut Goal::Point { point, within } => {
                let wish = Wish::along(point - position);
                Wish { is_content: wish.most <= within, ..wish }
            }
            Goal::Approach { distance, seen, .. } => {
                let Some(target) = target else { return Wish::STAND };
                let moved = target.position - std::mem::replace(seen, target.position);
                if self.leg == Leg::Straight {
                    let (offset, prey_radius) = (target.position - position, target.radius);
                    pursue(Pursuit {
                        offset,
                        moved,
                        radius,
                        prey_radius,
                        distance: *distance,
                        stride,
                    });
                }
                Wish::STAND
            }
            &mut Goal::Retreat { distance, .. } => {
                let Some(target) = target else { return Wish::STAND };
                let Wish { way, most: apart, .. } = Wish::along(position - target.position);
                let short = distance - (apart - target.radius);
                Wish { way, most: short + (distance * SLACK.0 + SLACK.1), is_content: short <= 0.0 }
            }
        };
        match self.leg {
            Leg::Straight => straight,
            Leg::Via(waypoint) => Wish::along(waypoint - position),
            Leg::Done => Wish::STAND,
        }
    }

    /// The way that it faces and the step that it tries. Absent where it stands.
    #[inline(always)]
    pub fn step(&mut self, wish: Wish) -> Option<(Vec2, Vec2)> {
        if wish.is_content {
            self.detour = Detour::NONE;
        }
        let stride = self.stride();
        let (way, length) = match self.detour.swerve > 0.0 {
            true => (self.detour.turned(wish.way), stride),
            false => (wish.way, lesser(wish.most, stride)),
        };
        (length > 0.0).then_some((way, way * length))
    }

    /// How far it walks in a tick.
    #[inline(always)]
    pub fn stride(&self) -> f32 {
        self.gait.stride * self.pace
    }

    /// Takes in a step, as [`Detour::learn`] does. `left` is how far it had yet to go.
    pub fn learn(&mut self, outcome: StepOutcome, radius: f32, left: f32, is_narrow: bool) {
        let (widest, follows_walls) = match self.goal {
            // Any wider, and it would run at what it flees.
            Goal::Retreat { .. } => (1.0, true),
            Goal::Heading(_) => (2.0, true),
            _ => (2.0, false),
        };
        let closes_in = matches!(self.goal, Goal::Approach { .. });
        let queues = closes_in || is_narrow || self.leg != Leg::Straight;
        let has_nearly_arrived = !follows_walls && left < NEARLY * radius;
        let time = self.stride() / greater(radius, self.stride());
        self.detour.learn(
            outcome,
            time,
            Latitude { widest, follows_walls, closes_in, queues, has_nearly_arrived },
        );
    }
}
