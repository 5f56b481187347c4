//! How each part of the state is stored, and what a stored one must satisfy.

use super::codec::{
    Decoder, Encoder, Flaw, Known, Stored, UNKNOWN_FIELD, put_fields, require, stored, stored_as,
    take_fields,
};
use crate::base::ids::{MaybeUnit, Tick, UnitId};
use crate::brain::Memory;
use crate::model::{
    ActionId, AttackId, AttributeId, BuffId, CancelTagId, EffectId, EffectKind, FactionId,
    HostEffectsId, Id, ItemId, KeyId, KindId, SpawnId, Ties, TriggerId,
};
use crate::rules::actor::{Cooling, Extras, Intent, Playing, Pull, Rate, Request, Timers};
use crate::rules::agent::{Agent, CauseId};
use crate::rules::buffs::{ActiveBuff, Buffs};
use crate::rules::dice::Dice;
use crate::rules::keys::KeyState;
use crate::rules::record::{HitRecord, Struck};
use crate::world::components::{Facing, Health, Identity, Knockbacks, Mind, Position, Score};
use crate::world::extents::FieldExtent;
use crate::world::graves::Grave;
use crate::world::instance::Instance;
use crate::world::minions::Minion;
use crate::world::units::{Columns, ColumnsMut};
use crate::world::{Direct, Moment, Origin, Parties, Summoned, Teleport, Work};
use glam::Vec2;

macro_rules! definitions {
    ($($id:ident in $table:ident,)*) => {$(
        impl Stored for $id {
            #[inline(always)]
            fn put(&self, out: &mut Encoder) {
                self.0.put(out);
            }

            #[inline(always)]
            fn take(from: &mut Decoder) -> Result<Self, Flaw> {
                let id = Self(Stored::take(from)?);
                if let Some(translation) = from.known.translation {
                    return translation.find(&translation.$table, id);
                }
                let flaw = concat!("an index past the scenario's ", stringify!($table));
                require(id.index() < from.known.model.$table.len(), flaw).map(|()| id)
            }
        }
    )*};
}

definitions! {
    KindId in units,
    FactionId in factions,
    ActionId in actions,
    AttackId in attacks,
    BuffId in buffs,
    TriggerId in triggers,
    CancelTagId in cancel_tags,
    EffectId in effects,
    SpawnId in spawns,
    AttributeId in attributes,
    ItemId in items,
    HostEffectsId in host_effects,
    KeyId in keys,
}

/// A unit's extras and its knockbacks, which are stored as one.
#[derive(Debug)]
pub struct StoredExtras {
    keys: KeyState,
    opened: Vec<(CancelTagId, Tick)>,
    knockbacks: smallvec::SmallVec<[(Vec2, u32); 4]>,
    spent_on_frame: [Option<u32>; 2],
    spent_by_gear: u8,
    energy: f64,
    fatigue: (f64, Tick),
    taunt: Option<(UnitId, Tick)>,
    pulls: Vec<Pull>,
    overrun: Option<(Playing, Tick)>,
    target: Option<UnitId>,
}

impl StoredExtras {
    /// Absent where the unit has never had either.
    #[inline(always)]
    pub fn of(columns: &Columns, row: usize) -> Option<Self> {
        let (extras, knockbacks) = (&columns.extras[row], &columns.knockbacks[row]);
        (extras.is_some() || knockbacks.ever).then(|| {
            let Extras {
                keys,
                opened,
                spent_on_frame,
                spent_by_gear,
                energy,
                fatigue,
                taunt,
                pulls,
                overrun,
                target,
            } = extras.as_deref().cloned().unwrap_or_default();
            let knockbacks = knockbacks.active.clone();
            Self {
                keys,
                opened,
                knockbacks,
                spent_on_frame,
                spent_by_gear,
                energy,
                fatigue,
                taunt,
                pulls,
                overrun,
                target,
            }
        })
    }

    pub fn put_in(self, columns: &mut ColumnsMut, row: usize) {
        let Self {
            keys,
            opened,
            knockbacks,
            spent_on_frame,
            spent_by_gear,
            energy,
            fatigue,
            taunt,
            pulls,
            overrun,
            target,
        } = self;
        let is_pulled = !pulls.is_empty();
        let extras = Extras {
            keys,
            opened,
            spent_on_frame,
            spent_by_gear,
            energy,
            fatigue,
            taunt,
            pulls,
            overrun,
            target,
        };
        columns.extras[row] = Some(Box::new(extras));
        if is_pulled || !knockbacks.is_empty() {
            columns.knockbacks[row] = Knockbacks { active: knockbacks, ever: true, is_pulled };
            columns.shoved[row].0 = true;
        }
    }
}

pub fn require_direction(facing: Vec2) -> Result<(), Flaw> {
    require((0.5..2.0).contains(&facing.length_squared()), "a facing that is no direction")
}

stored_as!(Position as Vec2, |position| position.0, |point, _| Ok(Position(point)));
stored_as!(Facing as Vec2, |facing| facing.0, |way, _| {
    require_direction(way).map(|()| Facing(way))
});
stored_as!(Health as f64, |health| health.0, |amount, _| {
    require(amount >= 0.0, "health below 0").map(|()| Health(amount))
});

impl Stored for Buffs {
    #[inline(always)]
    fn put(&self, out: &mut Encoder) {
        self.0.put(out);
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        Stored::take(from).map(Self)
    }

    #[inline(always)]
    fn take_over(&mut self, from: &mut Decoder) -> Result<(), Flaw> {
        self.0.take_over(from)
    }

    #[inline(always)]
    fn is_blank(&self) -> bool {
        self.0.is_blank()
    }
}

stored!(Identity { id, kind, faction; });
stored_as!(MaybeUnit as Option<UnitId>, |unit| unit.get(), |unit, _| Ok(unit.into()));
stored!(Score { ; kills, experience, credit });
stored!(Pull { way, step, ticks_left, point; }, |pull, _| {
    require(pull.ticks_left > 0 && pull.step >= 0.0, "a spent pull")?;
    require_direction(pull.way)
});
stored!(Ties { ; max_alive, bound, credits_owner });
stored!(Minion { summoner, kind, bound; });
stored!(Teleport { unit, source, to; });
stored_as!(Rate as Option<f64>, |rate| Some(rate.0).filter(|_| *rate != Rate::ONE), |rate, _| {
    let rate = rate.unwrap_or(1.0);
    require((1e-3..=1e3).contains(&rate), "a rate that no action has").map(|()| Rate(rate))
});
stored!(Playing { action, zero, number; first_frame, fresh, happened, rate });
stored!(Request { action, forced; });
stored!(Intent { ; heading, aim, requests });
stored!(Mind { ; target, memory });
stored!(Memory { ; running, slots });
stored!(KeyState { ; held, presses });
stored!(Timers {
    ; cooldowns, frozen_until, staggered_until, stunned_until, airborne_until, invulnerable_until,
    last_tick
});
stored!(
    StoredExtras { ; keys, opened, knockbacks, spent_on_frame, spent_by_gear, energy, fatigue, taunt, pulls, overrun, target },
    |extras, _| require(extras.knockbacks.iter().all(|push| push.1 > 0), "a spent knockback")
);
stored!(Agent { unit, offense, faction, depth; ; cause: CauseId::ROOT }, |agent, known| {
    known.require_present(agent.unit)
});
stored!(
    ActiveBuff { buff, stacks, by, expires, next_pulse; shield, rank, spent, waiting },
    |held, known| {
        let most = known.model.buffs[held.buff].max_stacks;
        require((1..=most).contains(&held.stacks), "a buff with no stacks or too many")
    }
);
stored!(Grave { identity, position, facing, action, frame; score, individual }, |grave, _| {
    require_direction(grave.facing)
});
stored!(Struck { target, hits, last; }, |struck, known| {
    require(struck.hits <= known.tick.0, "more hits than ticks")
});
stored_as!(HitRecord as Vec<Struck>, |record| record.by_target(), |entries, _| {
    let ascend = entries.is_sorted_by(|a, b| a.target < b.target);
    require(ascend, "a hit record that is out of order").map(|()| HitRecord(entries))
});
// `brief` only saves work, and `move` sets the rest before anything reads it.
stored!(
    Instance {
        attack, by, born, position, facing; number, playing, record, target, locked;
        from: Vec2::ZERO, to_wall: None, has_arrived: false, active: true, brief: false,
        may_end: true, row_hint: 0
    },
    |instance, known| {
        let is_due = instance.born == known.tick && instance.playing.is_none();
        require(instance.born < known.tick || is_due, "an attack from the future")?;
        require(instance.number < u32::MAX / 2, "an attack's number that no tick reaches")?;
        if instance.locked {
            known.require_present(instance.target.get().ok_or("a shot that is locked on nobody")?)?;
        }
        require_direction(instance.facing)
    }
);
stored!(Parties { by, target, origin; }, |parties, known| known.require_present(parties.target));
stored_as!(Dice as u64, |dice| dice.0, |bits, _| Ok(Dice(bits)));
stored!(Moment { ; dice, magnitude, crit });
stored!(Direct { effect, parties; event, moment }, |direct, known| {
    let effect = &known.model.effects[direct.effect];
    let is_done_at_once = effect.creates() || matches!(effect.kind, EffectKind::Action(_));
    require(!is_done_at_once, "a waiting effect of a kind that never waits")
});
stored!(
    Summoned {
        summoner, kind, faction, position, facing; scatter, lifetime, ties, variant, by; cause: CauseId::ROOT
    },
    |summoned, _| require_direction(summoned.facing)
);
stored!(
    Work {
        ; queries, tested, candidates, hits, deaths, pulses, blows, buffs, triggers, unit_ticks,
        thinks, path_steps, cells_searched, neighbors
    },
    |work, _| {
        let searches = work.queries | work.tested | work.candidates | work.unit_ticks;
        let effects = work.hits | work.deaths | work.pulses | work.blows | work.buffs;
        let choices = work.triggers | work.thinks | work.path_steps;
        let ways = work.cells_searched | work.neighbors;
        require((searches | effects | choices | ways) < 1 << 62, "a count that no run reaches")
    }
);
stored!(FieldExtent { floor, goal, searched, footprint; });

impl Stored for Cooling {
    fn put(&self, out: &mut Encoder) {
        match *self {
            Self::Action(action) => (0u8, action).put(out),
            Self::Trigger(trigger) => (1u8, trigger).put(out),
            Self::Charge(action) => (2u8, action).put(out),
        }
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        match u8::take(from)? {
            0 => Stored::take(from).map(Self::Action),
            1 => Stored::take(from).map(Self::Trigger),
            2 => Stored::take(from).map(Self::Charge),
            _ => Err("a cooldown of nothing"),
        }
    }
}

impl Stored for Origin {
    fn put(&self, out: &mut Encoder) {
        match *self {
            Self::Trigger(trigger) => (0u8, trigger).put(out),
            Self::End(attack) => (1u8, attack).put(out),
            Self::Apply(buff) => (3u8, buff).put(out),
            Self::Expire(buff) => (4u8, buff).put(out),
            // These never wait for the next tick.
            Self::Hit(..) | Self::Pulse(_) | Self::Script | Self::Host(_) | Self::Window(_) => {
                2u8.put(out)
            }
        }
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        match u8::take(from)? {
            0 => Stored::take(from).map(Self::Trigger),
            1 => Stored::take(from).map(Self::End),
            3 => Stored::take(from).map(Self::Apply),
            4 => Stored::take(from).map(Self::Expire),
            _ => Err("a waiting effect of an origin that never waits"),
        }
    }
}
