//! Format 1's faults in attacks and effects.

use super::cast::{Occasion, Party};
use super::ground::Ground;
use super::survey::{Findings, Survey};
use crate::load::report::quoted;
use crate::model::{
    AttackDef, AttackId, AttributeId, Change, Delivery, Destination, Effect, EffectKind, Grants,
    Launch, Model, Place, Placement, Route, StatusId, Toward, TriggerOn,
};
use crate::spatial::{depth_in_turning_circle, direction, turning_radius};

pub fn help_as_blows(survey: &Survey) -> Findings {
    let (model, mut findings) = (survey.model, Findings::new());
    for party in &survey.cast {
        for attack in
            party.attacks.iter().map(|&id| &model.attacks[id]).filter(|it| is_help(model, it))
        {
            let is_helped = |other: &&Party| match std::ptr::eq(*other, party) {
                true => attack.targets.own || (attack.targets.ally && party.count > 1),
                false => attack.targets.ally && other.faction == party.faction,
            };
            let fault = survey.cast.iter().filter(is_helped).find_map(|friend| {
                let own = trigger_on(model, party, attack, &[TriggerOn::Hit, TriggerOn::Crit]);
                let trigger =
                    own.or_else(|| trigger_on(model, friend, attack, &[TriggerOn::HitTaken]));
                let stopped = defense_of(model, friend, attack)
                    .map(|how| format!("the friendly {} can {how} it", quoted(&friend.def.name)));
                stopped.or(trigger.map(|name| format!("it sets off the trigger {}", quoted(name))))
            });
            let span = survey.span(&["attacks", &attack.name, "targets"]);
            let name = quoted(&attack.name);
            findings.extend(fault.map(|fault| (span, format!("{name} counts as a blow: {fault}"))));
        }
    }
    findings
}

fn is_help(model: &Model, attack: &AttackDef) -> bool {
    let hurts = |id| matches!(model.effects[id].route(), Route::Damage { .. });
    attack.poise_damage == 0.0 && !attack.on_hit.is_empty() && !attack.on_hit.ids().any(hurts)
}

fn trigger_on<'a>(
    model: &'a Model,
    party: &Party,
    attack: &AttackDef,
    events: &[TriggerOn],
) -> Option<&'a str> {
    let mut triggers =
        party.traits.iter().flat_map(|it| &it.triggers).map(|&id| &model.triggers[id]);
    let found = triggers
        .find(|it| events.contains(&it.on) && (it.tags.is_empty() || it.tags.meets(attack.tags)));
    found.map(|trigger| trigger.name.as_str())
}

/// What the party can do to the attack, as a verb.
fn defense_of(model: &Model, party: &Party, attack: &AttackDef) -> Option<&'static str> {
    let windows = party.actions.iter().flat_map(|&id| &model.actions[id].windows);
    let mut grants = Grants::default();
    for own in party.traits.iter().map(|it| it.grants).chain(windows.map(|it| it.grants)) {
        grants.statuses |= own.statuses;
        grants.invulnerable_to |= own.invulnerable_to;
    }
    let mut modifiers = party.traits.iter().flat_map(|traits| &traits.modifiers);
    let evades = party.def.attributes[AttributeId::EVASION] > 0.0
        || modifiers.any(|it| matches!(it.change, Change::Attribute(AttributeId::EVASION, _)));
    let is_invulnerable = grants.statuses.contains(StatusId::INVULNERABLE)
        || grants.invulnerable_to.meets(attack.tags)
        || party.def.invulnerable_after_hit > 0;
    let defenses = [
        (evades, "evade"),
        (attack.guardable && grants.statuses.contains(StatusId::GUARD), "guard against"),
        (attack.counterable && grants.statuses.contains(StatusId::COUNTER), "counter"),
        (is_invulnerable, "be invulnerable to"),
    ];
    defenses.into_iter().find_map(|(has, verb)| has.then_some(verb))
}

pub fn overshooting_pulls(survey: &Survey) -> Findings {
    let (model, mut findings) = (survey.model, Findings::new());
    for party in &survey.cast {
        for &(id, occasion) in &party.effects {
            let pull = match model.effects[id].kind {
                EffectKind::Knockback { distance, .. } if distance < 0.0 => -distance,
                _ => continue,
            };
            let is_victim = |other: &&Party| match occasion {
                Occasion::Script(target) => other.spawn == Some(target),
                _ => other.is_enemy_of(party.faction),
            };
            let is_anywhere =
                matches!(occasion, Occasion::Hit(id) if pulls_anywhere(model, party, id));
            let nearest = |victim: &Party| match party.post().zip(victim.post()) {
                _ if is_anywhere => 0.0,
                Some((own, other)) => own.distance(other),
                None => party.def.radius + victim.def.radius,
            };
            if survey.cast.iter().filter(is_victim).any(|victim| nearest(victim) < pull) {
                let fault = format!(
                    "this pull carries a unit that is nearer than {pull} out on the far side"
                );
                findings.push((survey.notes.effects[id], fault));
            }
        }
    }
    findings
}

/// One that hits again and again, or away from its source, may find its victim at any distance.
fn pulls_anywhere(model: &Model, party: &Party, id: AttackId) -> bool {
    let AttackDef { max_hits, delivery, .. } = model.attacks[id];
    let mut launches = party.effects.iter().filter_map(|it| model.effects[it.0].launch());
    max_hits > 1
        || !matches!(delivery, Delivery::Still | Delivery::Follow | Delivery::Ray { .. })
        || launches.any(|it| it.attack == id && it.placement.at != Place::Source)
}

pub fn circling_shots(survey: &Survey) -> Findings {
    let (model, mut findings) = (survey.model, Findings::new());
    for party in &survey.cast {
        for launch in party.effects.iter().filter_map(|it| model.effects[it.0].launch()) {
            let attack = &model.attacks[launch.attack];
            let mut radii =
                survey.enemies_of(party).filter_map(|prey| circles(model, party, launch, prey));
            if let Some(radius) = radii.next() {
                let name = quoted(&attack.name);
                let fault = format!(
                    "{name} circles a target that lies inside its turning circle, of radius {radius:.1}, and never hits it"
                );
                findings.push((survey.span(&["attacks", &attack.name, "homing"]), fault));
            }
        }
    }
    findings
}

/// The radius of the shot's turn, where it may circle the prey and has the range to come round.
fn circles(model: &Model, party: &Party, launch: &Launch, prey: &Party) -> Option<f32> {
    let (attack, ticks) = (&model.attacks[launch.attack], model.tick_rate as f32);
    let Delivery::Flight { speed, range, homing: Some(homing) } = attack.delivery else {
        return None;
    };
    let (step, turn) = (speed / ticks, direction((homing.turn_rate / ticks).min(180.0)));
    let (radius, touching) =
        (turning_radius(step, turn) as f32, reach_of(attack) + prey.def.radius);
    let starts_on_course =
        launch.toward != Toward::Facing && launch.angle == 0.0 && launch.spread == 0.0;
    let is_from_post = launch.placement.at == Place::Source;
    let is_inside = match party.post().zip(prey.post()).filter(|_| is_from_post) {
        _ if launch.lock || turn.y <= 0.0 => false,
        _ if starts_on_course && attack.max_targets == Some(1) => false,
        Some((own, other)) if own.distance(other) > homing.range => false,
        Some((own, other)) => match party.facing.filter(|_| launch.spread == 0.0) {
            Some(facing) if launch.toward == Toward::Facing => {
                let facing = direction(launch.angle).rotate(facing);
                depth_in_turning_circle(facing, step, turn, other - own) > touching
            }
            _ => own.distance(other) < 2.0 * radius - touching,
        },
        None => true,
    };
    (is_inside && radius > touching && range > std::f32::consts::PI * radius).then_some(radius)
}

fn reach_of(attack: &AttackDef) -> f32 {
    attack.boxes.iter().map(|part| part.shape.reach()).fold(0.0, f32::max)
}

pub fn through_walls(survey: &Survey) -> Findings {
    let (model, mut findings) = (survey.model, Findings::new());
    let Some(ground) = survey.ground.as_ref().filter(|it| it.has_obstacles()) else {
        return findings;
    };
    let wall = ground.thinnest_wall;
    for party in &survey.cast {
        for attack in party.attacks.iter().map(|&id| &model.attacks[id]) {
            let is_swept =
                matches!(attack.delivery, Delivery::Flight { .. } | Delivery::Ray { .. });
            if is_swept
                && !attack.through_walls
                && !attack.stopped_by_walls
                && reach_of(attack) >= wall
            {
                let fault = format!(
                    "the boxes of {} reach through a wall {wall} thick",
                    quoted(&attack.name)
                );
                findings.push((survey.span(&["attacks", &attack.name, "boxes"]), fault));
            }
        }
        let stray =
            party.effects.iter().filter(|it| may_cross(model, ground, party, &model.effects[it.0]));
        findings.extend(
            stray.map(|it| (survey.notes.effects[it.0], "this can land beyond a wall".to_owned())),
        );
        let spawn =
            party.spawn.filter(|&id| model.spawns[id].clusters.is_some_and(|it| it.radius > wall));
        findings.extend(
            spawn.map(|id| (survey.notes.spawns[id], "a wall can split these clusters".to_owned())),
        );
    }
    findings
}

fn may_cross(model: &Model, ground: &Ground, party: &Party, effect: &Effect) -> bool {
    let is_wide = |placement: &Placement| placement.scatter > ground.thinnest_wall;
    let is_beyond = |place| match place {
        Place::Aim => true,
        Place::Point(point) => party.start.is_some_and(|start| !ground.map.connected(start, point)),
        Place::Source | Place::Target | Place::Here => false,
    };
    match effect.route() {
        Route::Launch(it) => is_wide(&it.placement) && !model.attacks[it.attack].through_walls,
        Route::Summon(it) => is_wide(&it.placement) || is_beyond(it.placement.at),
        Route::Teleport(Destination::At(place)) => is_beyond(place),
        _ => false,
    }
}
