//! `damage_types`, `layers` and `[attributes]`: built-in names, and those that a file adds.

use crate::load::reader::{Field, NameId, Names, TableReader};
use crate::load::report::quoted;
use crate::model::{
    AttributeDef, AttributeId, DamageTypeDef, DamageTypeId, Id, LayerId, Party, Table,
};

/// What a modifier's `attribute` names.
#[derive(Clone, Copy)]
pub enum Modified {
    Attribute(AttributeId),
    Damage(Option<DamageTypeId>),
}

pub struct Vocabulary {
    pub damage_types: Names<DamageTypeId>,
    pub layers: Names<LayerId>,
    pub attributes: Names<AttributeId>,
    pub defaults: Table<AttributeId, f64>,
    resistances: Table<DamageTypeId, Option<AttributeId>>,
    subject_names: Names<NameId>,
    subjects: Table<NameId, Modified>,
}

impl Vocabulary {
    pub fn read(top: &TableReader) -> Self {
        let mut vocabulary = Self {
            damage_types: extended("damage type", &DamageTypeId::BUILT_IN, top.get("damage_types")),
            layers: extended("layer", &LayerId::BUILT_IN, top.get("layers")),
            attributes: Names::new("attribute", &[]),
            defaults: Table::default(),
            resistances: Table::default(),
            subject_names: Names::new("attribute", &[]),
            subjects: Table::default(),
        };
        for (name, default) in AttributeId::BUILT_IN {
            vocabulary.add_built_in_attribute(name, default);
        }
        vocabulary.add_built_in_subject("damage", Modified::Damage(None));
        for (damage_type, name) in vocabulary.damage_types.to_table().iter() {
            vocabulary.add_damage_type(damage_type, name, top.get("damage_types"));
        }
        for entry in top.get("attributes").entries() {
            vocabulary.add_attribute(entry);
        }
        vocabulary
    }

    pub fn subject(&mut self, field: Field) -> Option<Modified> {
        self.subject_names.find(field).map(|name| self.subjects[name])
    }

    /// The entries of a unit's `attributes`.
    pub fn base_values<'a>(&mut self, table: Field<'a>) -> Vec<(AttributeId, Field<'a>)> {
        let has_base = |entry: &Field| {
            let subject = self.subject_names.lookup(entry.key()).map(|name| self.subjects[name]);
            let is_damage = matches!(subject, Some(Modified::Damage(_)));
            if is_damage {
                let message = "takes modifiers only; its base is the amount of each damage effect";
                entry
                    .report()
                    .error(entry.key_span(), format!("{} {message}", quoted(entry.key())));
            }
            !is_damage
        };
        self.attributes.keyed_entries(table.entries().filter(has_base))
    }

    /// Whether 1 is all of it.
    pub fn is_share(&self, attribute: AttributeId) -> bool {
        use AttributeId as Of;
        [Of::EVASION, Of::CRIT_CHANCE, Of::LIFE_STEAL, Of::GUARD_REDUCTION].contains(&attribute)
            || self.resistances.values().contains(&Some(attribute))
    }

    /// Of which party a blow reads it, if it reads it afresh for each.
    pub fn side_in_a_blow(&self, attribute: AttributeId) -> Option<Party> {
        use AttributeId as Of;
        match attribute {
            Of::CRIT_CHANCE | Of::CRIT_MULTIPLIER | Of::LIFE_STEAL => Some(Party::Source),
            Of::ARMOR | Of::EVASION | Of::DAMAGE_TAKEN => Some(Party::Target),
            _ => self.resistances.values().contains(&Some(attribute)).then_some(Party::Target),
        }
    }

    pub fn attribute_table(&self) -> Table<AttributeId, AttributeDef> {
        let define =
            |(id, &default)| AttributeDef { name: self.attributes.name(id).to_owned(), default };
        self.defaults.iter().map(define).collect()
    }

    pub fn damage_type_table(&self) -> Table<DamageTypeId, DamageTypeDef> {
        let define = |(id, &resistance)| DamageTypeDef {
            name: self.damage_types.name(id).to_owned(),
            resistance,
        };
        self.resistances.iter().map(define).collect()
    }

    fn add_damage_type(&mut self, damage_type: DamageTypeId, name: &str, list: Field) {
        let resistance = (damage_type != DamageTypeId::TRUE)
            .then(|| self.add_built_in_attribute(&format!("resist_{name}"), 0.0));
        self.resistances.push(resistance.flatten());
        let subject = format!("damage_{name}");
        if self.attributes.lookup(&subject).is_some() {
            let (name, subject) = (quoted(name), quoted(&subject));
            list.error(format!("no damage type can be called {name}, as {subject} is built in"));
        }
        self.add_built_in_subject(&subject, Modified::Damage(Some(damage_type)));
    }

    fn add_attribute(&mut self, entry: Field) -> Option<AttributeId> {
        let (name, span, report) = (entry.key(), entry.key_span(), entry.report());
        let default = entry.number().unwrap_or(0.0);
        self.subject_names.define(name, span, report)?;
        let id = self.attributes.define(name, span, report);
        self.subjects.push(id.map_or(Modified::Damage(None), Modified::Attribute));
        id.map(|_| self.defaults.push(default))
    }

    fn add_built_in_attribute(&mut self, name: &str, default: f64) -> Option<AttributeId> {
        let id = self.attributes.add_built_in(name)?;
        self.defaults.push(default);
        self.add_built_in_subject(name, Modified::Attribute(id));
        Some(id)
    }

    fn add_built_in_subject(&mut self, name: &str, subject: Modified) {
        self.subject_names.add_built_in(name);
        self.subjects.push(subject);
    }
}

fn extended<I: Id>(what: &'static str, built_in: &[&str], list: Field) -> Names<I> {
    let mut names = Names::new(what, built_in);
    for item in list.items() {
        if let Some(name) = item.name() {
            names.define(name, item.span(), item.report());
        }
    }
    names
}
