//! Degrees to directions and back, the same on every platform.

use glam::Vec2;

/// The unit vector at an angle: 0 is +x, 90 is +y. Exact at multiples of 90, and never -0.0.
pub fn direction(degrees: f32) -> Vec2 {
    let degrees = f64::from(degrees) % 360.0;
    let quarters = libm::round(degrees / 90.0);
    let (sin, cos) = libm::sincos((degrees - quarters * 90.0).to_radians());
    let (sin, cos) = (sin as f32, cos as f32);
    let turned = match (quarters as i32).rem_euclid(4) {
        0 => Vec2::new(cos, sin),
        1 => Vec2::new(-sin, cos),
        2 => Vec2::new(-cos, -sin),
        _ => Vec2::new(sin, -cos),
    };
    // Adding zero turns -0.0 into 0.0.
    turned + Vec2::ZERO
}

/// The angle of a direction, from 0 up to but not including 360.
pub fn degrees(direction: Vec2) -> f32 {
    let direction = (direction + Vec2::ZERO).as_dvec2();
    let signed = libm::atan2(direction.y, direction.x).to_degrees();
    let angle = if signed < 0.0 { signed + 360.0 } else { signed } as f32;
    if angle < 360.0 { angle } else { 0.0 }
}
