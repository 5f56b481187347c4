//! Format 1's faults in how units walk, and whom they go for.

use super::cast::Party;
use super::survey::{Findings, Survey};
use crate::load::report::{Span, quoted};
use crate::model::{Brain, Find, LayerId, Leaf, Set, Walk};
use crate::spatial::nearest_on_segment;
use glam::Vec2;

/// So many who are bound for one place get in one another's way.
const CROWD: u32 = 4;

pub fn wide_bodies(survey: &Survey) -> Findings {
    let Some(gap) = survey.ground.as_ref().map(|it| it.narrowest_gap) else { return Vec::new() };
    let wide = survey.cast.iter().filter(|party| party.speed > 0.0 && 2.0 * party.def.radius > gap);
    let finding = |party: &Party| {
        let (name, width) = (quoted(&party.def.name), 2.0 * party.def.radius);
        let fault = format!("{name}, which is {width} wide, walks through a gap of {gap}");
        (survey.span(&["units", &party.def.name, "radius"]), fault)
    };
    wide.map(finding).collect()
}

/// Each kind of fault is told once, since the same one holds for most of a crowd.
pub fn clumsy_walkers(survey: &Survey) -> Findings {
    let faults: [fn(&Survey, &Party) -> Option<String>; 5] =
        [queues, is_blocked, swings_at_air, misses_doors, runs_into_walls];
    let walkers = || survey.cast.iter().filter(|party| party.speed > 0.0);
    let first = |fault: fn(&Survey, &Party) -> _| {
        walkers().find_map(|party| Some(of_brain(survey, party, fault(survey, party)?)))
    };
    let mut findings: Findings = faults.into_iter().filter_map(first).collect();
    if let Some(party) = walkers().find(|party| has_goal(party))
        && survey.ground.as_ref().is_some_and(|ground| ground.is_uneven())
    {
        findings.push(of_brain(
            survey,
            party,
            "walks over slow ground wherever its goal is in sight".into(),
        ));
    }
    findings
}

fn of_brain(survey: &Survey, party: &Party, fault: String) -> (Span, String) {
    let name = &party.def.name;
    (survey.span(&["units", name, "brain"]), format!("{} {fault}", quoted(name)))
}

fn has_goal(party: &Party) -> bool {
    party.walks().any(|walk| matches!(walk, Walk::Approach(_) | Walk::GoTo { .. }))
}

fn approaches(party: &Party) -> bool {
    party.walks().any(|walk| matches!(walk, Walk::Approach(_)))
}

fn flees(party: &Party) -> bool {
    party.walks().any(|walk| matches!(walk, Walk::Retreat(_)))
}

fn jostles(survey: &Survey, party: &Party) -> bool {
    survey.model.world.separation && party.def.radius > 0.0 && party.def.pushable
}

fn queues(survey: &Survey, party: &Party) -> Option<String> {
    let alike =
        survey.cast.iter().filter(|it| (it.kind, it.faction) == (party.kind, party.faction));
    let count = alike.fold(0, |count: u32, it| count.saturating_add(it.count));
    (jostles(survey, party) && has_goal(party) && count >= CROWD)
        .then(|| "queues behind the others, and does not go round them to a free place".into())
}

fn is_blocked(survey: &Survey, party: &Party) -> Option<String> {
    let start = party.start.filter(|_| jostles(survey, party))?;
    let posts = survey.enemies_of(party).filter_map(Party::post).filter(|_| approaches(party));
    let prey = posts.min_by(|a, b| a.distance(start).total_cmp(&b.distance(start)));
    let point = |walk| if let Walk::GoTo { point, .. } = walk { Some(point) } else { None };
    let (goal, is_prey) =
        party.walks().find_map(point).map(|it| (it, false)).or(prey.map(|it| (it, true)))?;
    let is_in_the_way = |other: &&Party| {
        other.start.filter(|_| other.def.radius > 0.0).is_some_and(|at| {
            let nearest = nearest_on_segment(start, goal, at);
            // A chaser stops short of its prey.
            let is_between = nearest != start && !(is_prey && (at - goal).dot(goal - start) >= 0.0);
            is_between && nearest.distance(at) < party.def.radius + other.def.radius
        })
    };
    let other = survey.cast.iter().find(is_in_the_way)?;
    Some(format!("can get stuck behind {}, which is in its way", quoted(&other.def.name)))
}

/// It stops at the end of its reach, and its prey is gone before the blow falls.
fn swings_at_air(survey: &Survey, party: &Party) -> Option<String> {
    let windows = party.def.actions.iter().flat_map(|&id| &survey.model.actions[id].windows);
    let is_melee =
        approaches(party) && windows.clone().any(|it| it.attack.is_some() && it.first > 0);
    let runs = |prey: &&Party| prey.def.brain == Some(Brain::Drift) || flees(prey);
    let prey =
        survey.enemies_of(party).filter(runs).find(|it| it.speed > 0.0 && it.speed < party.speed);
    let name = quoted(&prey.filter(|_| is_melee)?.def.name);
    Some(format!("stops to swing at the slower {name}, which walks out of its reach"))
}

fn misses_doors(survey: &Survey, party: &Party) -> Option<String> {
    let gap = survey.ground.as_ref().filter(|it| it.has_obstacles())?.narrowest_gap;
    let stride = party.speed * party.brain?.think as f32 / survey.model.tick_rate as f32;
    (has_goal(party) && stride > gap)
        .then(|| format!("walks {stride:.1} between thoughts, and can pace past a door {gap} wide"))
}

fn runs_into_walls(survey: &Survey, party: &Party) -> Option<String> {
    (survey.ground.is_some() && flees(party))
        .then(|| "retreats straight into walls, and not along them".into())
}

pub fn unfit_targets(survey: &Survey) -> Findings {
    let finding = |party: &Party| {
        let mut finds = party.leaves().filter_map(|leaf| match leaf {
            Leaf::Find(find) if find.of.enemy => Some(find),
            _ => None,
        });
        Some(of_brain(survey, party, finds.find_map(|find| unfit_target(survey, party, find))?))
    };
    survey.cast.iter().filter_map(finding).collect()
}

/// It is a fault only where the party has another to go for.
fn unfit_target(survey: &Survey, party: &Party, find: &Find) -> Option<String> {
    let attacks =
        party.attacks.iter().map(|&id| &survey.model.attacks[id]).filter(|it| it.targets.enemy);
    let masks = attacks.flat_map(|attack| &attack.boxes).map(|part| part.mask);
    let layers: Set<LayerId> = masks.reduce(|all, mask| all | mask)?;
    let ground = survey.ground.as_ref().filter(|it| it.has_obstacles());
    let pair = |prey: &Party| party.start.zip(prey.start);
    let obstacle = |prey: &Party| {
        if !prey.def.hurtboxes.iter().any(|hurtbox| hurtbox.layers.meets(layers)) {
            return Some("on a layer that it cannot strike");
        }
        let (map, (own, other)) = (ground?.map, pair(prey)?);
        match party.speed > 0.0 {
            true => (!map.connected(own, other)).then_some("sealed off from it"),
            false => (!map.line_of_sight(own, other)).then_some("behind a wall"),
        }
    };
    let is_found = |prey: &&Party| {
        let is_far = |(own, other): (Vec2, Vec2)| own.distance(other) > find.within;
        find.unit.is_none_or(|kind| kind == prey.kind)
            && !party.post().zip(prey.post()).is_some_and(is_far)
    };
    let mut found = survey.enemies_of(party).filter(is_found);
    if let Some((prey, why)) = found.clone().find_map(|prey| Some((prey, obstacle(prey)?))) {
        let fault =
            format!("can go for {}, {why}, while another is to be had", quoted(&prey.def.name));
        return found.any(|prey| obstacle(prey).is_none()).then_some(fault);
    }
    let has_roaming_crowd = found.any(|prey| prey.count > 1 && prey.post().is_none());
    (ground.is_some() && party.speed == 0.0 && has_roaming_crowd).then(|| {
        "cannot walk, and stares at an enemy behind a wall while others are in sight".into()
    })
}
