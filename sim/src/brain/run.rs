//! One thought: a walk through the tree from its root.

use super::tree::{Comparison, Node, NodeId, Slot, Tree};
use crate::base::ids::Tick;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
    Running,
}

impl From<bool> for Status {
    fn from(succeeds: bool) -> Self {
        if succeeds { Self::Success } else { Self::Failure }
    }
}

/// The unit that thinks.
pub trait Host<L> {
    fn perform(&mut self, leaf: &L, node: NodeId) -> Status;
    fn passes(&self, chance: f64, node: NodeId) -> bool;
    /// Told of each node as the thought leaves it, with what the node's slot then holds.
    #[inline(always)]
    fn visited(&mut self, _node: NodeId, _status: Status, _word: impl FnOnce() -> Option<u32>) {}
}

/// What one unit keeps from thought to thought.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Memory {
    /// The deepest node that the last thought left running.
    pub running: Option<NodeId>,
    /// Empty before the first thought.
    pub slots: SmallVec<[u32; 6]>,
}

impl<L> Tree<L> {
    #[inline]
    pub fn think(&self, memory: &mut Memory, now: Tick, host: &mut impl Host<L>) -> Status {
        if memory.slots.len() != self.slots.len() {
            memory.slots = SmallVec::from_slice(&self.slots);
        }
        let was_running = memory.running.take();
        Thought { tree: self, memory, was_running, now, host }.visit(0)
    }
}

struct Thought<'a, L, H> {
    tree: &'a Tree<L>,
    memory: &'a mut Memory,
    was_running: Option<NodeId>,
    now: Tick,
    host: &'a mut H,
}

impl<L, H: Host<L>> Thought<'_, L, H> {
    fn visit(&mut self, id: NodeId) -> Status {
        let (node, end) = &self.tree.nodes[usize::from(id)];
        let resumed = self.was_running.filter(|running| (id..*end).contains(running));
        let child = id + 1;
        let status = match *node {
            Node::Leaf(ref leaf) => self.host.perform(leaf, id),
            Node::Sequence { recheck } => {
                let skip_to = resumed.filter(|_| !recheck).unwrap_or(id);
                self.children_while(Status::Success, child..*end, skip_to)
            }
            Node::Selector => self.children_while(Status::Failure, child..*end, id),
            Node::Invert => match self.visit(child) {
                Status::Running => Status::Running,
                status => (status == Status::Failure).into(),
            },
            Node::Optional => match self.visit(child) {
                Status::Running => Status::Running,
                _ => Status::Success,
            },
            Node::Chance(chance) if resumed.is_some() || self.host.passes(chance, id) => {
                self.visit(child)
            }
            Node::Chance(_) => Status::Failure,
            Node::Cooldown { ticks, until } => self.cooldown(child, ticks, until),
            Node::Repeat { times, done } => self.repeat(child, times, done, resumed.is_some()),
            Node::Wait { ticks, until } => self.wait(ticks, until, resumed.is_some()),
            Node::Set(slot, value) => self.store(slot, value),
            Node::Add(slot, amount) => {
                let sum = self.value(slot) + amount;
                self.store(slot, sum)
            }
            Node::Test(slot, Comparison::Equals, value) => (self.value(slot) == value).into(),
            Node::Test(slot, Comparison::Below, value) => (self.value(slot) < value).into(),
            Node::Test(slot, Comparison::Above, value) => (self.value(slot) > value).into(),
        };
        if status == Status::Running {
            self.memory.running.get_or_insert(id);
        }
        self.host.visited(id, status, || Some(self.memory.slots[node.slot()?.index()]));
        status
    }

    /// Visits the children in `span`, from the one that holds `skip_to`, while they give `go_on`.
    #[inline]
    fn children_while(
        &mut self,
        go_on: Status,
        mut span: std::ops::Range<NodeId>,
        skip_to: NodeId,
    ) -> Status {
        while !span.is_empty() {
            let next = self.tree.nodes[usize::from(span.start)].1;
            let status = if next > skip_to { self.visit(span.start) } else { go_on };
            if status != go_on {
                return status;
            }
            span.start = next;
        }
        go_on
    }

    fn cooldown(&mut self, child: NodeId, ticks: u32, until: Slot) -> Status {
        if *self.word(until) > self.now.0 {
            return Status::Failure;
        }
        let status = self.visit(child);
        if status == Status::Success {
            *self.word(until) = self.now.after(ticks).0;
        }
        status
    }

    fn repeat(&mut self, child: NodeId, times: Option<u32>, done: Slot, resumed: bool) -> Status {
        if !resumed {
            *self.word(done) = 0;
        }
        match (self.visit(child), times) {
            (Status::Success, None) => Status::Running,
            (Status::Success, Some(times)) => {
                *self.word(done) = self.word(done).saturating_add(1);
                if *self.word(done) < times { Status::Running } else { Status::Success }
            }
            (status, _) => status,
        }
    }

    fn wait(&mut self, ticks: u32, until: Slot, resumed: bool) -> Status {
        if !resumed {
            *self.word(until) = self.now.after(ticks).0;
        }
        if *self.word(until) > self.now.0 { Status::Running } else { Status::Success }
    }

    fn word(&mut self, slot: Slot) -> &mut u32 {
        &mut self.memory.slots[slot.0 as usize]
    }

    fn value(&mut self, slot: Slot) -> f32 {
        f32::from_bits(*self.word(slot))
    }

    fn store(&mut self, slot: Slot, value: f32) -> Status {
        *self.word(slot) = value.to_bits();
        Status::Success
    }
}
