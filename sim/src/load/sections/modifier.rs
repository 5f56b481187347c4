//! Modifiers, and the order in which attributes follow from one another.

use super::catalog::{Catalog, Derivation};
use super::formula::Setting;
use super::vocabulary::Modified;
use crate::base::cold_sort;
use crate::load::reader::{Field, TableReader, unread};
use crate::load::report::{Report, quoted};
use crate::model::{
    AttributeId, Change, DamageTypeId, FormulaId, Input, Modifier, Operation, Party, Set, Table,
};
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

pub fn read(field: Field, in_buff: bool, catalog: &mut Catalog) -> Option<Modifier> {
    let fields = field.table();
    let tags: Set<_> = catalog.tags.mention_all(fields.get("tags"));
    let when = fields.get("when");
    let (change, amount) = change(&fields, catalog)?;
    let attribute = if let Change::Attribute(id, _) = change { Some(id) } else { None };
    if attribute.is_some_and(|id| !AttributeId::OFFENSE.contains(&id)) && !tags.is_empty() {
        let offense = AttributeId::OFFENSE.map(|id| catalog.vocabulary.attributes.name(id));
        let offense = offense.join("`, `");
        fields.refuse("tags", &format!("can limit only modifiers of damage and of `{offense}`"));
    }
    let side = attribute.map_or(Some(Party::Source), |id| catalog.vocabulary.side_in_a_blow(id));
    let mut setting = (Setting::effect().only_if(Input::Magnitude, in_buff))
        .only_if(Input::Crit, attribute != Some(AttributeId::CRIT_CHANCE));
    setting.owner = side.or(setting.owner);
    let (value, when) = (catalog.quantity(amount, setting), catalog.formula(when, setting));
    let (change, formula) = (change.by(value?.fixed), value?.formula);
    let formulas = || formula.into_iter().chain(when);
    let fleeting = formulas().find(|&id| !catalog.formulas.table[id].is_steady);
    match (attribute, fleeting) {
        (Some(id), Some(formula)) if side.is_none() => {
            let name = quoted(catalog.vocabulary.attributes.name(id));
            let message = format!(
                "a modifier of {name} can read only its owner's attributes, stacks, statuses and \
                 tags, and `magnitude`; any other counts for one blow, and no blow reads {name}"
            );
            field.report().error(catalog.formulas.places[formula], message);
        }
        (Some(id), None) if tags.is_empty() => {
            catalog.derivations.extend(formulas().map(|formula| (id, formula)));
        }
        _ => {}
    }
    Some(Modifier { change, tags, formula, when, is_per_blow: fleeting.is_some() })
}

/// The change is by 0, and the field says by how much.
fn change<'a>(fields: &TableReader<'a>, catalog: &mut Catalog) -> Option<(Change, Field<'a>)> {
    let vocabulary = &mut catalog.vocabulary;
    let main = fields.alternative()?;
    match main.key() {
        "attribute" => {
            let field = fields.one_of(&["flat", "increased", "more", "override"]);
            let (subject, field) = (vocabulary.subject(main)?, field?);
            let operation = match field.key() {
                "flat" => Operation::Flat(0.0),
                "increased" => Operation::Increased(0.0),
                "more" => Operation::More(0.0),
                "override" => Operation::Override(0.0),
                key => unread(key),
            };
            Some(match subject {
                Modified::Attribute(attribute) => (Change::Attribute(attribute, operation), field),
                Modified::Damage(damage_type) => (Change::Damage(damage_type, operation), field),
            })
        }
        "add" => {
            let (field, damage_type) = (fields.get("flat"), vocabulary.damage_types.find(main)?);
            Some((Change::Add { damage_type, amount: 0.0 }, field))
        }
        "penetrate" => {
            let (field, damage_type) = (fields.get("flat"), vocabulary.damage_types.find(main)?);
            if damage_type == DamageTypeId::TRUE {
                main.error("`true` damage meets no resistance to penetrate");
            }
            Some((Change::Penetrate { damage_type, amount: 0.0 }, field))
        }
        "convert" => {
            let from = vocabulary.damage_types.find(main);
            let into = vocabulary.damage_types.find(fields.get("into"));
            let (field, keep) = (fields.get("fraction"), fields.flag("keep"));
            Some((Change::Convert { from: from?, into: into?, fraction: 0.0, keep }, field))
        }
        key => unread(key),
    }
}

/// The attributes that take part, each after those that it reads. A circle is an error.
pub fn in_working_order(
    derivations: impl Iterator<Item = Derivation>,
    reads: impl Fn(Derivation, AttributeId) -> bool,
    catalog: &Catalog,
    report: &Report,
) -> Vec<AttributeId> {
    let mut graph = DiGraphMap::<AttributeId, FormulaId>::new();
    for derivation @ (attribute, formula) in derivations {
        graph.add_node(attribute);
        for read in catalog.formulas.table[formula].attributes().filter(|&it| reads(derivation, it))
        {
            graph.add_edge(attribute, read, formula);
        }
    }
    let mut components = kosaraju_scc(&graph);
    for members in &mut components {
        cold_sort::by(members, Ord::cmp);
        let mut edges = graph.edges(members[0]);
        if let Some((_, _, &formula)) = edges.find(|edge| members.contains(&edge.1)) {
            let names = members.iter().map(|&id| quoted(catalog.vocabulary.attributes.name(id)));
            let names = names.collect::<Vec<_>>().join(" and ");
            let message = match members.len() {
                1 => format!("{names} follows from itself; `increased` and `more` scale it"),
                _ => format!("{names} follow from one another, in a circle"),
            };
            report.error(catalog.formulas.places[formula], message);
        }
    }
    components.concat()
}

/// Each attribute's place in an order in which modifiers can be worked out.
pub fn attribute_ranks(catalog: &Catalog, report: &Report) -> Table<AttributeId, usize> {
    let mut ranks: Table<_, _> = catalog.vocabulary.defaults.iter().map(|_| 0).collect();
    let order = in_working_order(catalog.derivations.iter().copied(), |_, _| true, catalog, report);
    (1..).zip(order).for_each(|(rank, attribute)| ranks[attribute] = rank);
    ranks
}
