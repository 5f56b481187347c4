//! `[brains.NAME]`, and the nodes that hold a tree together.

use super::catalog::Catalog;
use super::leaf::{self, LeafReader};
use super::scale::Scale;
use crate::brain::{Comparison, Node, Slot, Tree};
use crate::load::reader::{Field, NameId, Names, TableReader, unread};
use crate::load::report::quoted;
use crate::model::{ActionId, Brain, BrainDef, BrainId, Id, Leaf, Table, salt_of};

/// The `brain` of a unit, whose `actions` must hold all that the brain uses.
pub fn of_unit(
    field: Field,
    actions: &[ActionId],
    brains: &Table<BrainId, BrainDef>,
    catalog: &mut Catalog,
) -> Option<Brain> {
    let id = catalog.brains.find(field)?;
    let Some(brain) = brains.values().get(id.index()) else { return Some(Brain::Drift) };
    let lacking = brain.tree.leaves().find_map(|leaf| match leaf {
        Leaf::Use(action) if !actions.contains(action) => Some(*action),
        _ => None,
    });
    if let Some(action) = lacking {
        let (brain, action) = (quoted(&brain.name), quoted(catalog.actions.name(action)));
        field.error(format!("the brain {brain} uses {action}, which the unit's `actions` lack"));
    }
    Some(Brain::Tree(id))
}

pub fn read(field: Field, ready_made: Field, scale: Scale, catalog: &mut Catalog) -> BrainDef {
    let fields = field.table();
    let sight = fields.single("sight");
    let mut builder = TreeBuilder {
        tree: Tree::default(),
        values: Names::new("blackboard value", &[]),
        slots: Table::default(),
        is_full: false,
        ready_made,
        leaves: LeafReader { sight, scale, catalog },
    };
    fields.get("blackboard").entries().for_each(|entry| builder.declare(entry));
    builder.node(fields.get("tree"));
    BrainDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        think: fields.whole("think"),
        sight,
        paths: fields.choice("paths"),
        blackboard: fields.get("blackboard").entries().map(|it| it.key().to_owned()).collect(),
        tree: builder.tree,
    }
}

struct TreeBuilder<'a> {
    tree: Tree<Leaf>,
    values: Names<NameId>,
    slots: Table<NameId, Slot>,
    is_full: bool,
    ready_made: Field<'a>,
    leaves: LeafReader<'a>,
}

impl TreeBuilder<'_> {
    fn declare(&mut self, entry: Field) {
        if self.values.define(entry.key(), entry.key_span(), entry.report()).is_some() {
            self.slots.push(self.tree.slot(entry.single().unwrap_or(0.0)));
        }
    }

    fn node(&mut self, field: Field) {
        if field.is_text() {
            return self.add(field, field.word().map(leaf::of_word).map(Node::Leaf), []);
        }
        let fields = field.table();
        // Beside `find`, `when` is no node of its own.
        let main = if fields.has("find") { fields.one_of(&["find"]) } else { fields.alternative() };
        let Some(main) = main else { return };
        match main.key() {
            "brain" => self.ready_made_tree(main),
            "sequence" => {
                let recheck = fields.flag("recheck");
                self.add(main, Some(Node::Sequence { recheck }), main.items());
            }
            "selector" => self.add(main, Some(Node::Selector), main.items()),
            "invert" => self.add(main, Some(Node::Invert), [main]),
            "optional" => self.add(main, Some(Node::Optional), [main]),
            "cooldown" | "repeat" | "chance" => {
                let decorator = self.decorator(main);
                self.add(main, Some(decorator), [fields.get("do")]);
            }
            _ => {
                let node = self.childless(main, &fields);
                self.add(main, node, []);
            }
        }
    }

    fn add<'f>(
        &mut self,
        field: Field,
        node: Option<Node<Leaf>>,
        children: impl IntoIterator<Item = Field<'f>>,
    ) {
        let Some(node) = node else { return };
        if let Some(id) = self.tree.open(node) {
            children.into_iter().for_each(|child| self.node(child));
            self.tree.close(id);
        } else if !std::mem::replace(&mut self.is_full, true) {
            let most = Tree::<Leaf>::MOST_NODES;
            field.error(format!("one node too many: the limit is {most} in a brain"));
        }
    }

    /// A ready-made brain's tree, in this place.
    fn ready_made_tree(&mut self, name: Field) {
        let brains: Vec<_> = self.ready_made.entries().collect();
        if let Some(nth) = name.among(&brains.iter().map(|brain| brain.key()).collect::<Vec<_>>()) {
            self.node(brains[nth].peek("tree"));
        }
    }

    fn decorator(&mut self, main: Field) -> Node<Leaf> {
        match main.key() {
            "cooldown" => {
                Node::Cooldown { ticks: main.whole().unwrap_or(0), until: self.tree.slot(0.0) }
            }
            "repeat" => Node::Repeat { times: main.whole(), done: self.tree.slot(0.0) },
            "chance" => Node::Chance(main.number().unwrap_or_default()),
            key => unread(key),
        }
    }

    fn childless(&mut self, main: Field, fields: &TableReader) -> Option<Node<Leaf>> {
        let operations: &[&str] = match main.key() {
            "wait" => return Some(Node::Wait { ticks: main.whole()?, until: self.tree.slot(0.0) }),
            "set" => &["to", "add"],
            "test" => &["equals", "below", "above"],
            _ => return self.leaves.read(main, fields).map(Node::Leaf),
        };
        let slot = self.values.find(main).map(|name| self.slots[name]);
        let operation = fields.one_of(operations)?;
        let (value, slot) = (operation.single()?, slot?);
        Some(match operation.key() {
            "to" => Node::Set(slot, value),
            "add" => Node::Add(slot, value),
            "equals" => Node::Test(slot, Comparison::Equals, value),
            "below" => Node::Test(slot, Comparison::Below, value),
            "above" => Node::Test(slot, Comparison::Above, value),
            key => unread(key),
        })
    }
}
