//! The nodes of a brain that look at the world or steer the unit.

use super::catalog::Catalog;
use super::scale::Scale;
use crate::load::reader::{Field, Fields, SHARE};
use crate::model::{Check, Distance, Find, Leaf, Pick, Targets, Walk, Whose};

pub const KINDS: &[&str] = &[
    "target_within",
    "health_below",
    "has_buff",
    "has_status",
    "ready",
    "find",
    "approach",
    "retreat",
    "go_to",
    "use",
];

/// The nodes that take no value.
pub const WORDS: [(&str, Leaf); 7] = [
    ("has_target", Leaf::Check(Check::HasTarget)),
    ("line_of_sight", Leaf::Check(Check::LineOfSight)),
    ("idle", Leaf::Check(Check::Idle)),
    ("wander", Leaf::Walk(Walk::Wander, 1.0)),
    ("stop", Leaf::Stop),
    ("aim", Leaf::Aim),
    ("use_any", Leaf::UseAny),
];

pub struct Reader<'a> {
    pub sight: f32,
    pub scale: Scale,
    pub catalog: &'a mut Catalog,
}

/// Each arm asks for its other keys before it gives up on the main one.
impl Reader<'_> {
    pub fn read(&mut self, main: Field, fields: &Fields) -> Option<Leaf> {
        match main.key() {
            "use" => self.catalog.actions.find(main).map(Leaf::Use),
            "find" => self.find(main, fields).map(Leaf::Find),
            "approach" | "retreat" | "go_to" => {
                let pace = fields.get("pace").fraction(SHARE).unwrap_or(1.0);
                Some(Leaf::Walk(self.walk(main, fields)?, pace as f32))
            }
            _ => self.check(main, fields).map(Leaf::Check),
        }
    }

    fn check(&mut self, main: Field, fields: &Fields) -> Option<Check> {
        let whose = || {
            let choices = [("self", Whose::Own), ("target", Whose::Target)];
            fields.get("of").choice(&choices).unwrap_or(Whose::Own)
        };
        Some(match main.key() {
            "target_within" => Check::TargetWithin(distance(main)?),
            "health_below" => Check::HealthBelow(whose(), main.fraction(SHARE)?),
            "has_buff" => {
                let stacks = fields.get("stacks").whole(1..=u32::MAX).unwrap_or(1);
                Check::HasBuff(whose(), self.catalog.buffs.find(main)?, stacks)
            }
            "has_status" => Check::HasStatus(whose(), self.catalog.statuses.find(main)?),
            _ => Check::Ready(self.catalog.actions.find(main)?),
        })
    }

    fn walk(&self, main: Field, fields: &Fields) -> Option<Walk> {
        Some(match main.key() {
            "approach" => Walk::Approach(distance(main)?),
            "retreat" => Walk::Retreat(distance(main)?),
            _ => Walk::GoTo {
                within: fields.get("within").positive_length().unwrap_or(0.5),
                point: self.scale.lengths(main.point("[x, y]")?, main)?,
            },
        })
    }

    fn find(&mut self, main: Field, fields: &Fields) -> Option<Find> {
        let nobody = Targets::default();
        let relations = [
            ("enemy", Targets { enemy: true, ..nobody }),
            ("ally", Targets { ally: true, ..nobody }),
            ("neutral", Targets { neutral: true, ..nobody }),
        ];
        if !main.is_word("densest") {
            fields.refuse("radius", "goes only with `find = \"densest\"`");
        }
        if main.is_word("nearest") {
            fields.refuse("among", "does not go with `find = \"nearest\"`");
        }
        let densest = Pick::Densest { radius: fields.get("radius").length().unwrap_or(3.0) };
        let picks = [("nearest", Pick::Nearest), ("weakest", Pick::Weakest), ("densest", densest)];
        Some(Find {
            of: fields.get("of").choice(&relations).unwrap_or(relations[0].1),
            within: fields.get("within").length().unwrap_or(self.sight),
            unit: self.catalog.units.find(fields.get("unit")),
            below: fields.get("below").fraction(SHARE),
            among: fields.get("among").whole(1..=1_000),
            pick: main.choice(&picks)?,
        })
    }
}

fn distance(field: Field) -> Option<Distance> {
    if !field.is_text() {
        field.length().map(Distance::Length)
    } else if field.text()?.trim_end().ends_with('%') {
        field.fraction(0.0..=100.0).map(|share| Distance::OfReach(share as f32))
    } else if field.is_word("reach") {
        Some(Distance::OfReach(1.0))
    } else if field.is_word("shortest_reach") {
        Some(Distance::ShortestReach)
    } else {
        field
            .expected("a length, \"reach\", \"shortest_reach\" or a share of reach such as \"50%\"")
    }
}
