//! `[brains.NAME]`, and the nodes that hold a tree together.

use super::catalog::Catalog;
use super::leaf;
use super::scale::Scale;
use crate::brain::{Comparison, Node, Slot, Tree};
use crate::load::reader::{COORDINATE, Field, Fields, Keys, Names, Serial};
use crate::load::report::quoted;
use crate::model::*;

pub const KEYS: Keys =
    Keys { what: "a brain", groups: &[&["think", "sight", "paths", "blackboard", "tree"]] };

const BRANCHES: &[&str] =
    &["sequence", "selector", "invert", "optional", "cooldown", "repeat", "chance", "brain"];
const OF_MEMORY: &[&str] = &["wait", "set", "test"];
const KINDS: [&[&str]; 3] = [BRANCHES, OF_MEMORY, leaf::KINDS];

pub const NODE_KEYS: Keys = Keys {
    what: "a node",
    groups: &[
        BRANCHES,
        OF_MEMORY,
        leaf::KINDS,
        &["recheck", "do", "to", "add", "equals", "below", "above"],
        &["of", "unit", "within", "among", "radius", "stacks", "pace"],
    ],
};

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
    const PATHS: [(&str, Paths); 3] =
        [("auto", Paths::Auto), ("flow", Paths::Flow), ("search", Paths::Search)];
    let fields = field.table(&KEYS);
    let sight = fields.get("sight").length().unwrap_or(20.0);
    let mut builder = Builder {
        tree: Tree::default(),
        values: Names::new("blackboard value", &[]),
        slots: Table::default(),
        is_full: false,
        ready_made,
        leaves: leaf::Reader { sight, scale, catalog },
    };
    fields.get("blackboard").entries().for_each(|entry| builder.declare(entry));
    builder.node(fields.require("tree"));
    BrainDef {
        name: field.key().to_owned(),
        salt: salt_of(field.key()),
        think: fields.get("think").time(1).unwrap_or(10),
        sight,
        paths: fields.get("paths").choice(&PATHS).unwrap_or(Paths::Auto),
        tree: builder.tree,
    }
}

struct Builder<'a> {
    tree: Tree<Leaf>,
    values: Names<Serial>,
    slots: Table<Serial, Slot>,
    is_full: bool,
    ready_made: Field<'a>,
    leaves: leaf::Reader<'a>,
}

impl Builder<'_> {
    fn declare(&mut self, entry: Field) {
        if self.values.define(entry.key(), entry.key_span(), entry.report()).is_some() {
            self.slots.push(self.tree.slot(entry.single(COORDINATE).unwrap_or(0.0)));
        }
    }

    fn node(&mut self, field: Field) {
        if field.is_text() {
            return self.add(field, field.choice(&leaf::WORDS).map(Node::Leaf), []);
        }
        let fields = field.table(&NODE_KEYS);
        let Some(main) = fields.one_of(&KINDS.concat()) else { return };
        let all = || main.some_items(Tree::<Leaf>::MOST_NODES);
        match main.key() {
            "brain" => self.borrow(main),
            "sequence" => {
                let recheck = fields.get("recheck").flag().unwrap_or(false);
                self.add(main, Some(Node::Sequence { recheck }), all());
            }
            "selector" => self.add(main, Some(Node::Selector), all()),
            "invert" => self.add(main, Some(Node::Invert), [main]),
            "optional" => self.add(main, Some(Node::Optional), [main]),
            "cooldown" | "repeat" | "chance" => {
                let decorator = self.decorator(main);
                self.add(main, Some(decorator), [fields.require("do")]);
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
    fn borrow(&mut self, name: Field) {
        let trees = self.ready_made.entries().map(|brain| (brain.key(), brain.peek("tree")));
        if let Some(tree) = name.choice(&trees.collect::<Vec<_>>()) {
            self.node(tree);
        }
    }

    fn decorator(&mut self, main: Field) -> Node<Leaf> {
        match main.key() {
            "cooldown" => {
                Node::Cooldown { ticks: main.time(0).unwrap_or(0), until: self.tree.slot(0.0) }
            }
            "repeat" => Node::Repeat {
                times: main.unless_word("forever", 1, |times| times.whole(1..=Limits::LONGEST)),
                done: self.tree.slot(0.0),
            },
            _ => Node::Chance(main.chance()),
        }
    }

    fn childless(&mut self, main: Field, fields: &Fields) -> Option<Node<Leaf>> {
        let operations: &[&str] = match main.key() {
            "wait" => return Some(Node::Wait { ticks: main.time(0)?, until: self.tree.slot(0.0) }),
            "set" => &["to", "add"],
            "test" => &["equals", "below", "above"],
            _ => return self.leaves.read(main, fields).map(Node::Leaf),
        };
        let slot = self.values.find(main).map(|name| self.slots[name]);
        let operation = fields.one_of(operations)?;
        let (value, slot) = (operation.single(COORDINATE)?, slot?);
        Some(match operation.key() {
            "to" => Node::Set(slot, value),
            "add" => Node::Add(slot, value),
            "equals" => Node::Test(slot, Comparison::Equals, value),
            "below" => Node::Test(slot, Comparison::Below, value),
            _ => Node::Test(slot, Comparison::Above, value),
        })
    }
}
