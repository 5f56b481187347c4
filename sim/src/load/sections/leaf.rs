//! The nodes of a brain that look at the world or steer the unit.

use super::catalog::Catalog;
use super::formula::Setting;
use super::scale::Scale;
use crate::load::reader::key::LENGTH;
use crate::load::reader::{Field, TableReader, Type, unread};
use crate::model::{Distance, Find, Leaf, Pick, Predicate, Targets, Walk};

/// A node that takes no value.
pub fn of_word(word: &str) -> Leaf {
    match word {
        "has_target" => Leaf::Predicate(Predicate::HasTarget),
        "line_of_sight" => Leaf::Predicate(Predicate::LineOfSight),
        "idle" => Leaf::Predicate(Predicate::Idle),
        "wander" => Leaf::Walk(Walk::Wander, 1.0),
        "stop" => Leaf::Stop,
        "aim" => Leaf::Aim,
        "use_any" => Leaf::UseAny,
        word => unread(word),
    }
}

pub struct LeafReader<'a> {
    pub sight: f32,
    pub scale: Scale,
    pub catalog: &'a mut Catalog,
}

/// Each arm asks for its other keys before it gives up on the main one.
impl LeafReader<'_> {
    pub fn read(&mut self, main: Field, fields: &TableReader) -> Option<Leaf> {
        match main.key() {
            "use" => self.catalog.actions.find(main).map(Leaf::Use),
            "find" => self.find(main, fields).map(Leaf::Find),
            "approach" | "retreat" | "go_to" => {
                let pace = fields.single("pace");
                Some(Leaf::Walk(self.walk(main, fields)?, pace))
            }
            _ => self.check(main, fields).map(Leaf::Predicate),
        }
    }

    fn check(&mut self, main: Field, fields: &TableReader) -> Option<Predicate> {
        let whose = || fields.choice("of");
        Some(match main.key() {
            "target_within" => Predicate::TargetWithin(distance(main)?),
            "health_below" => Predicate::HealthBelow(whose(), main.number()?),
            "has_buff" => {
                let stacks = fields.whole("stacks");
                Predicate::HasBuff(whose(), self.catalog.buffs.find(main)?, stacks)
            }
            "has_status" => Predicate::HasStatus(whose(), self.catalog.statuses.find(main)?),
            "when" => Predicate::When(self.catalog.formula(main, Setting::parties())?),
            "ready" => Predicate::Ready(self.catalog.actions.find(main)?),
            key => unread(key),
        })
    }

    fn walk(&self, main: Field, fields: &TableReader) -> Option<Walk> {
        Some(match main.key() {
            "approach" => Walk::Approach(distance(main)?),
            "retreat" => Walk::Retreat(distance(main)?),
            "go_to" => Walk::GoTo {
                within: fields.single("within"),
                point: self.scale.lengths(main.point()?, main)?,
            },
            key => unread(key),
        })
    }

    fn find(&mut self, main: Field, fields: &TableReader) -> Option<Find> {
        if !main.is_word("densest") {
            fields.refuse("radius", "goes only with `find = \"densest\"`");
        }
        if main.is_word("nearest") {
            fields.refuse("among", "does not go with `find = \"nearest\"`");
        }
        let radius = fields.single("radius");
        Some(Find {
            of: Targets::named(fields.get("of").word().as_slice()),
            within: fields.get("within").single().unwrap_or(self.sight),
            unit: self.catalog.units.find(fields.get("unit")),
            below: fields.get("below").number(),
            when: self.catalog.formula(fields.get("when"), Setting::parties()),
            among: fields.get("among").whole(),
            pick: match main.word()? {
                "nearest" => Pick::Nearest,
                "weakest" => Pick::Weakest,
                "densest" => Pick::Densest { radius },
                word => unread(word),
            },
        })
    }
}

fn distance(field: Field) -> Option<Distance> {
    if !field.is_text() {
        field.with_type(&LENGTH).single().map(Distance::Length)
    } else if field.text()?.trim_end().ends_with('%') {
        field.with_type(&Type::Fraction(0.0, 100.0)).single().map(Distance::OfReach)
    } else if field.is_word("reach") {
        Some(Distance::OfReach(1.0))
    } else if field.is_word("shortest_reach") {
        Some(Distance::ShortestReach)
    } else {
        field
            .expected("a length, \"reach\", \"shortest_reach\" or a share of reach such as \"50%\"")
    }
}
