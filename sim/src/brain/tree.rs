//! A tree as one list, in which each node is followed by all that lies below it.

/// A node's place in its tree.
pub type NodeId = u16;

/// One word of a unit's [`Memory`](super::Memory): a blackboard value, a timer or a count.
#[derive(Clone, Copy, Debug)]
pub struct Slot(pub(super) u32);

impl Slot {
    /// How many slots of its tree were made before it.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Node<L> {
    /// Without `recheck`, it goes on from the child that was running.
    Sequence {
        recheck: bool,
    },
    /// Always begins with its first child, so an earlier one interrupts a running one.
    Selector,
    Invert,
    /// Turns failure into success.
    Optional,
    /// Fails for so many ticks from its child's success.
    Cooldown {
        ticks: u32,
        until: Slot,
    },
    /// One success of its child a thought. Absent `times`: for ever.
    Repeat {
        times: Option<u32>,
        done: Slot,
    },
    /// Rolled on entering, and not again while its child runs.
    Chance(f64),
    Wait {
        ticks: u32,
        until: Slot,
    },
    Set(Slot, f32),
    Add(Slot, f32),
    Test(Slot, Comparison, f32),
    Leaf(L),
}

impl<L> Node<L> {
    pub(super) fn slot(&self) -> Option<Slot> {
        match *self {
            Self::Cooldown { until: slot, .. }
            | Self::Wait { until: slot, .. }
            | Self::Repeat { done: slot, .. }
            | Self::Set(slot, _)
            | Self::Add(slot, _)
            | Self::Test(slot, ..) => Some(slot),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Comparison {
    Equals,
    Below,
    Above,
}

#[derive(Debug)]
pub struct Tree<L> {
    /// Each with the place after the last node below it.
    pub(super) nodes: Vec<(Node<L>, NodeId)>,
    /// What a new unit's slots hold.
    pub(super) slots: Vec<u32>,
}

impl<L> Default for Tree<L> {
    fn default() -> Self {
        Self { nodes: Vec::new(), slots: Vec::new() }
    }
}

impl<L> Tree<L> {
    pub const MOST_NODES: usize = 10_000;

    /// A slot that begins at `value`; timers and counts begin at 0.
    pub fn slot(&mut self, value: f32) -> Slot {
        self.slots.push(value.to_bits());
        Slot(self.slots.len() as u32 - 1)
    }

    /// Adds a node, below which lie those added until [`Self::close`]. A decorator takes exactly
    /// one child. Absent where the tree is full.
    pub fn open(&mut self, node: Node<L>) -> Option<NodeId> {
        let id = (self.nodes.len() < Self::MOST_NODES).then_some(self.nodes.len() as NodeId)?;
        self.nodes.push((node, id + 1));
        Some(id)
    }

    pub fn close(&mut self, id: NodeId) {
        self.nodes[usize::from(id)].1 = self.nodes.len() as NodeId;
    }

    /// With the place after the last node below it.
    pub fn node(&self, id: NodeId) -> (&Node<L>, NodeId) {
        let (node, end) = &self.nodes[usize::from(id)];
        (node, *end)
    }

    /// Whether a [`Memory`](super::Memory) means the same in both.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        let shape = |(node, end): &(Node<L>, NodeId)| {
            (std::mem::discriminant(node), node.slot().map(Slot::index), *end)
        };
        self.slots.len() == other.slots.len()
            && self.nodes.iter().map(shape).eq(other.nodes.iter().map(shape))
    }

    pub fn leaves(&self) -> impl Iterator<Item = &L> {
        self.nodes.iter().filter_map(|(node, _)| match node {
            Node::Leaf(leaf) => Some(leaf),
            _ => None,
        })
    }
}
