//! The rules of `gauntlet`.

mod attacks;
mod bodies;
mod buffs;
mod classes;
mod health;
mod hits;
mod skills;
#[cfg(test)]
mod tests;

use super::Systems;
use super::field::drift;
use super::grid::Grid;
use bevy_ecs::message::MessageRegistry;
use bevy_ecs::prelude::*;

const CELL_SIZE: f32 = 8.0;

pub fn set_up(world: &mut World, scale: f64) -> Systems {
    world.insert_resource(Grid::<bodies::Body>::new(CELL_SIZE));
    world.insert_resource(skills::SwingShapes::new());
    MessageRegistry::register_message::<attacks::Burst>(world);
    MessageRegistry::register_message::<hits::Contact>(world);
    MessageRegistry::register_message::<hits::Thorns>(world);
    MessageRegistry::register_message::<health::Damage>(world);
    MessageRegistry::register_message::<health::Heal>(world);
    classes::spawn_armies(world, scale);

    // What a tick causes for the next is a message whose reader comes before its writer.
    let moving = (drift, buffs::push, bodies::fill_grid);
    let striking = (
        attacks::explode,
        attacks::jump,
        skills::cleave,
        skills::slam_and_bless,
        skills::shoot,
        attacks::fly,
    );
    let resolving = (buffs::burn, buffs::bleed, hits::prick, hits::resolve);
    let applying = (health::take_damage, health::heal, buffs::set_speed, skills::advance);
    (moving.chain(), striking.chain(), resolving.chain(), applying.chain()).chain()
}
