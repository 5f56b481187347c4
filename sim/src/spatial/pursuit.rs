//! Where a shot must fly to meet its target.

use glam::Vec2;

/// The point at which a shot from `from` meets a target that walks on. Both speeds are by the tick.
/// Where the target outruns the shot, it is where the target stands.
pub fn meeting_point(from: Vec2, speed: f64, target: Vec2, stride: Vec2) -> Vec2 {
    let (gap, stride) = ((target - from).as_dvec2(), stride.as_dvec2());
    // The least t above 0 with |gap + stride t| = speed t, in the form that holds at equal speeds.
    let (squared, receding) = (gap.length_squared(), gap.dot(stride));
    let root = (receding * receding + (speed * speed - stride.length_squared()) * squared).sqrt();
    let ticks = squared / (root - receding);
    if ticks > 0.0 && ticks.is_finite() { target + (stride * ticks).as_vec2() } else { target }
}

/// Of the circle that a shot flies if it turns by `turn` before each `step`. `turn` is a direction
/// above 0 and below 180 degrees.
pub fn turning_radius(step: f32, turn: Vec2) -> f64 {
    f64::from(step) / f64::from(2.0 * half_of(turn).y)
}

/// How far a point lies inside that circle, where the shot turns toward it.
pub fn depth_in_turning_circle(facing: Vec2, step: f32, turn: Vec2, to_point: Vec2) -> f32 {
    let radius = turning_radius(step, turn);
    let point = Vec2::new(facing.dot(to_point), facing.perp_dot(to_point).abs());
    (radius - point.as_dvec2().distance(half_of(turn).perp().as_dvec2() * radius)) as f32
}

fn half_of(turn: Vec2) -> Vec2 {
    (turn + Vec2::X).normalize_or(Vec2::Y)
}
