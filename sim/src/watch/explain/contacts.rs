//! Each instance near a unit, and what became of it.

use super::report::Contact;
use super::scene::{Explanations, Scene};
use super::words::figure;
use crate::base::ids::UnitId;
use crate::base::workers::Workers;
use crate::model::{EffectId, Hurtbox, LayerId, Set};
use crate::rules::outcome::Outcome;
use crate::spatial::{Footprint, Found, GroupMask, Index, IndexConfig, IndexKind, Placed};
use crate::tick::probe::{Probe, Touch};
use crate::tick::resolve::{self, Attempt, Fate, Working};
use crate::watch::event::InstanceId;
use crate::world::instance::Instance;
use crate::world::{Grave, Origin};
use rustc_hash::FxHashMap;
use std::cell::OnceCell;

/// A unit being explained, where it stands or where it died.
struct Subject {
    place: Grave,
    /// Absent for the dead.
    row: Option<usize>,
}

/// What `resolve` made of one instance and one unit.
#[derive(Default)]
struct Settled<'a> {
    contact: Option<resolve::Contact>,
    workings: Vec<&'a Working>,
    dropped: Vec<(EffectId, &'a Fate)>,
}

/// An instance, and what is worked out once for all the units near it.
pub struct Passing<'a> {
    pub instance: &'a Instance,
    pub probe: Probe<'a>,
    screened: OnceCell<Vec<Touch>>,
}

/// How an instance's boxes lie to a unit's hurtboxes.
pub struct Approach<'a> {
    /// The nearest hurtbox that a box could strike, and how far off it is.
    pub open: Option<(f32, &'a Hurtbox)>,
    /// The nearest that is switched off or on other layers than the box: the gap, the hurtbox, its
    /// layers and the box's.
    pub shut: Option<(f32, &'a Hurtbox, Set<LayerId>, Set<LayerId>)>,
}

impl Approach<'_> {
    fn distance(&self) -> f32 {
        self.open.map(|open| open.0).or(self.shut.map(|shut| shut.0)).unwrap_or(0.0)
    }
}

impl<'a> Scene<'a> {
    pub fn explain_contacts(&self, found: &mut Explanations) {
        let subjects: Vec<Subject> = found.keys().filter_map(|&id| self.subject(id)).collect();
        let (index, settled) = (self.index_of(&subjects), self.settled(found));
        let (mut nearby, mut contacts) = (Found::default(), Vec::new());
        for (number, instance) in (0..).zip(&self.world.instances.list) {
            let probe = Probe::new(&self.view, instance);
            probe.search(&index, GroupMask::MAX, &mut nearby);
            let passing = Passing { instance, probe, screened: OnceCell::new() };
            for subject in nearby.rows().iter().map(|&nth| &subjects[nth as usize]) {
                let id = subject.place.identity.id;
                let contact = self.contact(&passing, subject, settled.get(&(number, id)));
                contacts.extend(contact.map(|contact| (id, instance.key(), contact)));
            }
        }
        let miss = |it: &Contact| (it.outcome == Outcome::Missed).then_some(it.distance.to_bits());
        contacts.sort_by_key(|(_, key, contact)| (miss(contact), *key));
        for (id, _, contact) in contacts {
            found.entry(id).and_modify(|explanation| explanation.contacts.push(contact));
        }
    }

    /// Absent for a dead unit that the world has forgotten.
    fn subject(&self, id: UnitId) -> Option<Subject> {
        let (view, row) = (&self.view, self.view.units.row_of(id));
        let living = row.map(|row| Grave::of(view.model, &view.units, row, view.now));
        Some(Subject { place: living.or(self.world.graves.get(&id).copied())?, row })
    }

    /// The subjects alone, each grown by what counts as near.
    fn index_of(&self, subjects: &[Subject]) -> Index {
        let plan = self.view.plan;
        let (kind, typical_query_radius) = (IndexKind::Auto, plan.typical_reach);
        let mut index =
            Index::new(IndexConfig { kind, cell_size: None, simd: true, typical_query_radius });
        let footprint = |subject: &Subject| Footprint {
            radius: plan.kinds[subject.place.identity.kind].reach + self.near(),
            group: 0,
        };
        let positions: Vec<_> = subjects.iter().map(|subject| subject.place.position).collect();
        let footprints: Vec<_> = subjects.iter().map(footprint).collect();
        index.rebuild(&positions, &footprints, Workers::new(1, None));
        index
    }

    fn settled(&self, found: &Explanations) -> FxHashMap<(u32, UnitId), Settled<'a>> {
        let mut settled: FxHashMap<_, Settled> = FxHashMap::default();
        for (block, unit_at) in self.blocks() {
            for contact in block.contacts.iter().filter(|c| found.contains_key(&unit_at(c.offset)))
            {
                let key = (contact.instance, unit_at(contact.offset));
                settled.entry(key).or_default().contact = Some(*contact);
            }
            for working in &block.workings {
                if let Origin::Hit(number) = working.parties.origin {
                    settled
                        .entry((number, working.recipient))
                        .and_modify(|it| it.workings.push(working));
                }
            }
            for Attempt { direct, fate } in &block.attempts {
                if let (Origin::Hit(number), Fate::Unlucky | Fate::Guarded) =
                    (direct.parties.origin, fate)
                {
                    let key = (number, direct.parties.target);
                    settled.entry(key).and_modify(|it| it.dropped.push((direct.effect, fate)));
                }
            }
        }
        settled
    }

    /// Absent where the instance is not near after all.
    fn contact(
        &self,
        passing: &Passing,
        subject: &Subject,
        settled: Option<&Settled>,
    ) -> Option<Contact> {
        let Passing { instance, probe, .. } = passing;
        let (model, approach) = (self.view.model, self.approach(probe, subject));
        let nearest = approach.distance().min(approach.shut.map_or(f32::INFINITY, |shut| shut.0));
        if settled.is_none() && nearest > self.near() {
            return None;
        }
        let resolved = settled.and_then(|settled| settled.contact);
        let touch = subject.row.and_then(|row| probe.touch(row));
        let (outcome, reason) = match (subject.row, touch, resolved) {
            (_, Some(touch), Some(it)) => (it.outcome, self.why_resolved(instance, &touch, &it)),
            (_, Some(touch), None) => self.why_screened(passing, &touch),
            (Some(row), None, _) => (Outcome::Missed, self.why_missed(passing, &approach, row)),
            (None, ..) if approach.distance() > 0.0 => {
                let gap = figure(approach.distance());
                (Outcome::Missed, format!("its boxes pass {gap} from where the unit died"))
            }
            (None, ..) => (Outcome::Invalid, "the unit died on an earlier tick".to_owned()),
        };
        let attack = &model.attacks[instance.attack];
        let part =
            touch.and_then(|it| self.view.hurtboxes(it.row as usize)[usize::from(it.hurtbox)].part);
        let mut contact = Contact {
            attack: attack.name.clone(),
            source: instance.by.unit,
            source_name: self.name(instance.by.unit),
            instance: InstanceId { born: instance.born, number: instance.number },
            outcome,
            reason,
            distance: if touch.is_some() { 0.0 } else { approach.distance() },
            boxes: probe.boxes.iter().map(|(placed, mask)| self.outline(placed, *mask)).collect(),
            sweep: probe.sweep.map(Into::into),
            part: part.map(|part| model.parts[part].clone()),
            crit: resolved.is_some_and(|contact| contact.crit),
            effects: Vec::new(),
            blows: Vec::new(),
            chain: self.chain(instance.by.cause),
        };
        if let (Outcome::Hit | Outcome::Guarded, Some(settled), Some(row)) =
            (outcome, settled, subject.row)
        {
            let fate = |id| settled.dropped.iter().find(|dropped| dropped.0 == id).map(|it| it.1);
            contact.effects = attack.on_hit.ids().map(|id| self.effect(id, fate(id))).collect();
            contact.blows =
                settled.workings.iter().map(|working| self.blow(working, row)).collect();
        }
        Some(contact)
    }

    fn approach(&self, probe: &Probe, subject: &Subject) -> Approach<'a> {
        let Grave { identity, position, facing, .. } = subject.place;
        let mut approach = Approach { open: None, shut: None };
        for hurtbox in &self.view.model.units[identity.kind].hurtboxes {
            let body = hurtbox.shape.place(position, facing);
            let layers = subject.row.map_or(Set::ALL, |row| self.view.exposure(hurtbox, row).0);
            for (own, mask) in &probe.boxes {
                let gap = gap(probe, own, &body);
                if !mask.meets(layers) {
                    if approach.shut.is_none_or(|shut| gap < shut.0) {
                        approach.shut = Some((gap, hurtbox, layers, *mask));
                    }
                } else if approach.open.is_none_or(|open| gap < open.0) {
                    approach.open = Some((gap, hurtbox));
                }
            }
        }
        approach
    }

    /// All that the instance touches and may target, marked as `query` marked them.
    pub fn screened<'p>(&self, passing: &'p Passing) -> &'p [Touch] {
        passing.screened.get_or_init(|| {
            let Passing { instance, probe, .. } = passing;
            let targets = self.view.model.attacks[instance.attack].targets;
            let mut found = Found::default();
            probe.search(&self.scratch.index, GroupMask::MAX, &mut found);
            let rows = found.rows().iter().map(|&row| row as usize);
            let wanted = rows.filter(|&row| self.view.relation(&instance.by, row).is_in(targets));
            let mut touches: Vec<Touch> = wanted.filter_map(|row| probe.touch(row)).collect();
            probe.screen(&mut touches);
            touches
        })
    }
}

fn gap(probe: &Probe, own: &Placed, body: &Placed) -> f32 {
    let gap = match probe.sweep {
        _ if probe.reaches(own, body).is_some() => return 0.0,
        Some(sweep) => {
            body.distance_to_segment(own.center, own.center + sweep) - own.bounding_circle().radius
        }
        None => own.gap(body),
    };
    // The exact test found them apart, however this rounds.
    gap.max(f32::MIN_POSITIVE)
}
