//! How a walker gets round what is in its way.
//!
//! It turns away from its goal while too little of its step comes true, and back while enough does.
//! So it hugs whatever it meets, and a jam costs it no more than an open field.
//!
//! Time is counted in radii: the time that the walker needs to walk so many. That makes its way
//! much the same at any size, speed and tick rate. Angles are in quarter turns.

use glam::Vec2;

/// The share of a step below which a detour begins, and the share that a swerve is sized to keep.
const BLOCKED: f32 = 0.5;
const FLOWING: f32 = 0.75;
/// How fast the swerve follows that share, for each radius and at the most for each tick.
const TURNING: f32 = 2.0;
const SHARPEST: f32 = 2.0 / 3.0;
/// A detour is over once the walker has gone straight on for this time.
const CLEAR: f32 = 2.0;

/// For each attempt to get round what stands: how long it first presses on, and how long it then
/// tries. Attempts take the sides in turn, and the last is repeated.
const ATTEMPTS: [(f32, f32); 4] = [(0.25, 48.0), (1.0, 96.0), (4.0, 192.0), (16.0, 384.0)];
/// How long it presses on where it has nearly arrived, to widen a gap that is nearly wide enough.
const WEDGING: f32 = 8.0;
/// A wall that meets a wider swerve has closed that side.
const DEAD_END: f32 = 0.9;

/// The widest swerve among walkers. It leads a little backward, which loosens a jam.
const WIDEST_IN_TRAFFIC: f32 = 1.3;
/// Below this share of its step it is jammed.
const JAMMED: f32 = 0.2;
/// How long it stays jammed in a queue before it swerves, and at its widest before it starts over.
const QUEUING: f32 = 4.0;
const STARTING_OVER: f32 = 2.0;

/// The bodies that a step ran into. One that stands outranks any that walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    None,
    Walking,
    Standing,
}

/// What became of a step.
#[derive(Clone, Copy)]
pub struct StepOutcome {
    pub tried: Vec2,
    pub taken: Vec2,
    pub obstacle: Obstacle,
    /// A wall or the bounds took much of it.
    pub is_walled: bool,
}

/// Whether so little of a step came true that a detour begins.
#[inline(always)]
pub fn is_blocked(tried: Vec2, taken: Vec2) -> bool {
    taken.dot(tried) < BLOCKED * tried.length_squared()
}

/// What a walker's goal allows.
#[derive(Clone, Copy)]
pub struct Latitude {
    pub widest: f32,
    /// It has no path to lead it round walls, so it follows them.
    pub follows_walls: bool,
    /// It is after a unit, so it does not back out of a crowd.
    pub closes_in: bool,
    /// Those ahead are most likely bound for the same door or unit, and swerving would slow them all.
    pub queues: bool,
    pub has_nearly_arrived: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Detour {
    /// How far it turns from its goal, up to half a turn.
    pub swerve: f32,
    pub goes_left: bool,
    /// How long this attempt has lasted. It is 0 where nothing is in the way.
    pub spent: f32,
    /// How long it has gone straight on, and how long it has been jammed.
    pub clear: f32,
    pub jammed: f32,
    /// Counted from 0.
    pub attempt: u8,
}

impl Detour {
    pub const NONE: Self =
        Self { swerve: 0.0, goes_left: false, spent: 0.0, clear: 0.0, jammed: 0.0, attempt: 0 };

    pub fn is_possible(&self) -> bool {
        (0.0..=2.0).contains(&self.swerve) && usize::from(self.attempt) < ATTEMPTS.len()
    }

    #[inline(always)]
    pub fn turned(&self, way: Vec2) -> Vec2 {
        // Points on a square stand in for a sine and a cosine.
        let (ahead, aside) = (1.0 - self.swerve, 1.0 - (1.0 - self.swerve).abs());
        let turn = Vec2::new(ahead, if self.goes_left { aside } else { -aside });
        (turn / turn.length()).rotate(way)
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.spent != 0.0
    }

    /// Takes in a step that took `time`. Unless the detour is on, the step must be blocked.
    pub fn learn(&mut self, outcome: StepOutcome, time: f32, latitude: Latitude) {
        let StepOutcome { tried, taken, obstacle, is_walled } = outcome;
        let whole = tried.length_squared();
        let share = lesser(greater(taken.dot(tried) / whole, 0.0), 1.0);
        if !self.is_on() {
            // Walkers all keep right, or two would step the same way for good.
            let slid_left = tried.perp_dot(taken) > whole / 64.0;
            self.goes_left = slid_left && obstacle != Obstacle::Walking;
        }
        self.spent += time;
        self.clear = if self.swerve == 0.0 && share >= FLOWING { self.clear + time } else { 0.0 };
        if self.clear >= CLEAR {
            return *self = Self::NONE;
        }
        let is_hemmed_in = is_walled && !latitude.follows_walls;
        let lack = match obstacle {
            Obstacle::Walking if is_hemmed_in => -0.5,
            // Its path leads round walls, and no swerve helps one that is only squeezed.
            Obstacle::None if !latitude.follows_walls => FLOWING - 1.0,
            _ => FLOWING - share,
        };
        let swerve = greater(self.swerve + lack * lesser(TURNING * time, SHARPEST), 0.0);
        match obstacle {
            Obstacle::Walking => self.pass(swerve, share, time, latitude),
            _ => self.go_round(swerve, is_hemmed_in, time, latitude),
        }
    }

    /// Walkers do not stay, so among them no attempt fails.
    fn pass(&mut self, swerve: f32, share: f32, time: f32, latitude: Latitude) {
        (self.attempt, self.spent) = (0, lesser(self.spent, WEDGING));
        if latitude.queues && self.swerve == 0.0 {
            self.jammed = greater(self.jammed + (1.0 - share / JAMMED) * time, 0.0);
            if self.jammed < QUEUING {
                return;
            }
        }
        let widest =
            lesser(latitude.widest, if latitude.closes_in { 1.0 } else { WIDEST_IN_TRAFFIC });
        self.swerve = lesser(swerve, greater(widest, self.swerve));
        let is_jammed = self.swerve >= widest && share < JAMMED;
        self.jammed = if is_jammed { self.jammed + time } else { 0.0 };
        // The way ahead may have opened since.
        if self.jammed > STARTING_OVER {
            (self.swerve, self.goes_left, self.jammed) = (0.0, false, 0.0);
        }
    }

    fn go_round(&mut self, swerve: f32, is_hemmed_in: bool, time: f32, latitude: Latitude) {
        let (pressing, trying) = ATTEMPTS[usize::from(self.attempt)];
        let is_wedging = latitude.has_nearly_arrived && self.swerve == 0.0 && self.spent < WEDGING;
        if self.spent < pressing || is_wedging {
            return;
        }
        self.swerve = swerve;
        let is_dead_end = swerve > latitude.widest || is_hemmed_in && swerve > DEAD_END;
        if is_dead_end || self.spent > pressing + trying {
            let attempt = (self.attempt + 1).min(ATTEMPTS.len() as u8 - 1);
            *self = Self { goes_left: !self.goes_left, spent: time, attempt, ..Self::NONE };
        }
    }
}

// Unlike `max` and `min`, these pick the same zero on every CPU, and pass over a NaN `value`.

#[inline(always)]
pub(super) fn greater(value: f32, floor: f32) -> f32 {
    if value > floor { value } else { floor }
}

#[inline(always)]
pub(super) fn lesser(value: f32, ceiling: f32) -> f32 {
    if value < ceiling { value } else { ceiling }
}
