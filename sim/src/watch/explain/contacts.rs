//! Each instance near a unit, and what became of it.

use super::report::Contact;
use super::scene::{Explanations, Scene};
use super::words::figure;
use crate::base::cold_sort;
use crate::base::ids::UnitId;
use crate::base::workers::Workers;
use crate::model::{EffectId, Hurtbox, LayerId, Set};
use crate::rules::outcome::Outcome;
use crate::spatial::{Footprint, Found, GroupMask, Index, IndexConfig, IndexKind, Placed};
use crate::tick::query::{CapBuffers, Screen};
use crate::tick::resolve::{self, Attempt, Breakdown, Fate};
use crate::tick::shared::hitboxes::Hitboxes;
use crate::tick::shared::hitboxes::area_of;
use crate::tick::shared::touch::Touch;
use crate::watch::event::InstanceId;
use crate::world::graves::Grave;
use crate::world::instance::Instance;
use crate::world::{Origin, StrikeId};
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
    breakdowns: Vec<&'a Breakdown>,
    dropped: Vec<(EffectId, &'a Fate)>,
}

/// An instance, and what is worked out once for all the units near it.
pub struct Passing<'a> {
    pub instance: &'a Instance,
    pub boxes: Hitboxes<'a>,
    screened: OnceCell<Screened>,
}

/// An instance's touches: all, those that are no duplicates, and those that its cap lets by as well.
pub struct Screened {
    pub all: Vec<Touch>,
    pub fresh: Vec<Touch>,
    pub kept: Vec<Touch>,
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
        for (number, instance) in self.instances() {
            let boxes = Hitboxes::new(&self.view, instance);
            index.find(area_of(&self.view, instance), GroupMask::MAX, &mut nearby);
            let passing = Passing { instance, boxes, screened: OnceCell::new() };
            for subject in nearby.rows().iter().map(|&nth| &subjects[nth as usize]) {
                let id = subject.place.identity.id;
                let contact = self.contact(&passing, subject, settled.get(&(number, id)));
                contacts.extend(contact.map(|contact| (id, instance.key(), contact)));
            }
        }
        let miss = |it: &Contact| (it.outcome == Outcome::Missed).then_some(it.distance.to_bits());
        cold_sort::by_key(&mut contacts, |(_, key, contact)| (miss(contact), *key));
        for (id, _, contact) in contacts {
            found.entry(id).and_modify(|explanation| explanation.contacts.push(contact));
        }
    }

    /// Absent for a dead unit that the world has forgotten.
    fn subject(&self, id: UnitId) -> Option<Subject> {
        let (view, row) = (&self.view, self.view.units.rows.of(id));
        let living = row.map(|row| Grave::of(view.model, &self.columns, row, view.now));
        Some(Subject { place: living.or(self.world.graves.get(id).cloned())?, row })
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

    fn settled(&self, found: &Explanations) -> FxHashMap<(StrikeId, UnitId), Settled<'a>> {
        let mut settled: FxHashMap<_, Settled> = FxHashMap::default();
        for (block, unit_at) in self.blocks() {
            for contact in
                block.contacts.iter().filter(|c| found.contains_key(&unit_at(c.candidate.offset)))
            {
                let key = (contact.candidate.strike, unit_at(contact.candidate.offset));
                settled.entry(key).or_default().contact = Some(*contact);
            }
            for breakdown in &block.breakdowns {
                if let Origin::Hit(_, number) = breakdown.direct.parties.origin {
                    settled
                        .entry((number, breakdown.recipient))
                        .and_modify(|it| it.breakdowns.push(breakdown));
                }
            }
            for Attempt { direct, fate } in &block.attempts {
                if let (Origin::Hit(_, number), Fate::Dropped(_) | Fate::Guarded) =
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
        let Passing { instance, boxes, .. } = passing;
        let (model, approach) = (self.view.model, self.approach(boxes, subject));
        let nearest = approach.distance().min(approach.shut.map_or(f32::INFINITY, |shut| shut.0));
        if settled.is_none() && nearest > self.near() {
            return None;
        }
        let resolved = settled.and_then(|settled| settled.contact);
        let touch = subject.row.and_then(|row| boxes.touch(row)).map(|(touch, _)| touch);
        let (outcome, reason) = match (subject.row, touch, resolved) {
            (_, Some(touch), Some(it)) => (it.outcome, self.why_resolved(instance, touch, &it)),
            (_, Some(touch), None) => self.why_screened(passing, touch),
            (Some(row), None, _) => (Outcome::Missed, self.why_missed(passing, &approach, row)),
            (None, ..) if approach.distance() > 0.0 => {
                let gap = figure(approach.distance());
                (Outcome::Missed, format!("its boxes pass {gap} from where the unit died"))
            }
            (None, ..) => (Outcome::Invalid, "the unit died on an earlier tick".to_owned()),
        };
        let attack = &model.attacks[instance.attack];
        let part = touch.and_then(|it| self.view.hurtboxes(it.row())[it.manner().hurtbox()].part);
        let mut contact = Contact {
            attack: attack.name.clone(),
            source: instance.by.unit,
            source_name: self.name(instance.by.unit),
            instance: InstanceId { born: instance.born, number: instance.number },
            outcome,
            reason,
            distance: if touch.is_some() { 0.0 } else { approach.distance() },
            boxes: boxes.boxes().map(|(placed, mask)| self.outline(&placed, mask)).collect(),
            sweep: boxes.sweep.map(Into::into),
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
                settled.breakdowns.iter().map(|breakdown| self.blow(breakdown, row)).collect();
        }
        Some(contact)
    }

    fn approach(&self, boxes: &Hitboxes, subject: &Subject) -> Approach<'a> {
        let Grave { identity, position, facing, .. } = subject.place;
        let mut approach = Approach { open: None, shut: None };
        for hurtbox in &self.view.model.units[identity.kind].hurtboxes {
            let body = hurtbox.shape.place(position, facing);
            let layers = subject.row.map_or(Set::ALL, |row| self.view.exposure(hurtbox, row).0);
            for (own, mask) in boxes.boxes() {
                let gap = gap(boxes, &own, &body);
                if !mask.meets(layers) {
                    if approach.shut.is_none_or(|shut| gap < shut.0) {
                        approach.shut = Some((gap, hurtbox, layers, mask));
                    }
                } else if approach.open.is_none_or(|open| gap < open.0) {
                    approach.open = Some((gap, hurtbox));
                }
            }
        }
        approach
    }

    /// All that the instance touches and may target, screened as `query` screened them.
    pub fn screened<'p>(&self, passing: &'p Passing) -> &'p Screened {
        passing.screened.get_or_init(|| {
            let Passing { instance, boxes, .. } = passing;
            let targets = self.view.model.attacks[instance.attack].targets;
            let mut found = Found::default();
            self.tick.index.find(area_of(&self.view, instance), GroupMask::MAX, &mut found);
            let rows = found.rows().iter().map(|&row| row as usize);
            let wanted = rows.filter(|&row| self.view.relation(&instance.by, row).is_in(targets));
            let is_sought = |&row: &usize| {
                instance.locked_on().is_none_or(|id| id == self.view.units.identity[row].id)
            };
            let mut touches: Vec<u32> =
                wanted.filter(is_sought).filter_map(|row| Some(boxes.touch(row)?.0.0)).collect();
            let (all, screen) = (
                touches.iter().map(|&word| Touch(word)).collect(),
                Screen::new(&self.view, instance),
            );
            let count = screen.drop_duplicates(&mut touches);
            let fresh = touches[..count].iter().map(|&word| Touch(word)).collect();
            let (count, _) = screen.apply_cap(&mut touches[..count], &mut CapBuffers::default());
            Screened {
                all,
                fresh,
                kept: touches[..count].iter().map(|&word| Touch(word)).collect(),
            }
        })
    }
}

fn gap(boxes: &Hitboxes, own: &Placed, body: &Placed) -> f32 {
    let gap = match boxes.sweep {
        _ if boxes.reaches(own, body).is_some() => return 0.0,
        Some(sweep) => {
            body.distance_to_segment(own.center, own.center + sweep) - own.bounding_circle().radius
        }
        None => own.gap(body),
    };
    // The exact test found them apart, however this rounds.
    gap.max(f32::MIN_POSITIVE)
}
