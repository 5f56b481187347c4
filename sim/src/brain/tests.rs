//! Which leaves each kind of node visits, thought after thought.

use super::*;
use crate::base::ids::Tick;

/// A letter to note when visited, and its status on each tick: `s`, `f` or `r`.
type Leaf = (char, &'static str);

struct Visits {
    now: usize,
    seen: String,
}

impl Host<Leaf> for Visits {
    fn perform(&mut self, (letter, statuses): &Leaf, _: NodeId) -> Status {
        self.seen.push(*letter);
        match statuses.as_bytes()[self.now % statuses.len()] {
            b'r' => Status::Running,
            other => (other == b's').into(),
        }
    }

    fn passes(&self, _: f64, _: NodeId) -> bool {
        self.now == 1
    }
}

/// Plays a tree that is given as nodes with their depths. Each thought gives its visits, then
/// `+`, `-` or `~` for the root's success, failure or running.
fn play(mut tree: Tree<Leaf>, nodes: &[(usize, Node<Leaf>)], ticks: usize) -> String {
    let mut open = Vec::new();
    for &(depth, node) in nodes {
        open.truncate(depth);
        open.extend(tree.open(node));
        open.iter().for_each(|&id| tree.close(id));
    }
    let mut memory = Memory::default();
    let think = |now| {
        let mut host = Visits { now, seen: String::new() };
        let status = tree.think(&mut memory, Tick(now as u32), &mut host);
        host.seen + ["+", "-", "~"][status as usize]
    };
    (0..ticks).map(think).collect::<Vec<_>>().join(" ")
}

fn leaf(letter: char, statuses: &'static str) -> Node<Leaf> {
    Node::Leaf((letter, statuses))
}

#[test]
fn a_sequence_resumes_unless_it_rechecks() {
    let sequence = |recheck| {
        let root = (0, Node::Sequence { recheck });
        let nodes = [root, (1, leaf('a', "ssfs")), (1, leaf('b', "rrsf")), (1, leaf('c', "s"))];
        play(Tree::default(), &nodes, 4)
    };
    assert_eq!(sequence(false), "ab~ b~ bc+ ab-");
    assert_eq!(sequence(true), "ab~ ab~ a- ab-");
}

#[test]
fn an_interrupted_wait_starts_again() {
    let mut tree = Tree::default();
    let wait = Node::Wait { ticks: 2, until: tree.slot(0.0) };
    let nodes = [(0, Node::Selector), (1, leaf('a', "fsfff")), (1, wait)];
    assert_eq!(play(tree, &nodes, 5), "a~ a+ a~ a~ a+");
}

#[test]
fn invert_and_optional_let_running_through() {
    let under = |node| play(Tree::default(), &[(0, node), (1, leaf('a', "sfr"))], 3);
    assert_eq!(under(Node::Invert), "a- a+ a~");
    assert_eq!(under(Node::Optional), "a+ a+ a~");
}

#[test]
fn a_cooldown_counts_from_success() {
    let mut tree = Tree::default();
    let cooldown = Node::Cooldown { ticks: 3, until: tree.slot(0.0) };
    assert_eq!(play(tree, &[(0, cooldown), (1, leaf('a', "frssss"))], 6), "a- a~ a+ - - a+");
}

#[test]
fn a_repeat_counts_successes_and_a_failure_resets_it() {
    let mut tree = Tree::default();
    let repeat = Node::Repeat { times: Some(2), done: tree.slot(0.0) };
    assert_eq!(play(tree, &[(0, repeat), (1, leaf('a', "sfsrss"))], 6), "a~ a- a~ a~ a+ a~");
}

#[test]
fn a_chance_is_not_rolled_again_while_its_child_runs() {
    let nodes = [(0, Node::Chance(0.5)), (1, leaf('a', "srss"))];
    assert_eq!(play(Tree::default(), &nodes, 4), "- a~ a+ -");
}

#[test]
fn the_blackboard_begins_at_its_values_and_lasts() {
    let mut tree = Tree::default();
    let count = tree.slot(5.0);
    let nodes = [
        (0, Node::Sequence { recheck: false }),
        (1, Node::Add(count, 1.0)),
        (1, Node::Test(count, Comparison::Above, 6.0)),
        (1, Node::Set(count, 4.0)),
    ];
    assert_eq!(play(tree, &nodes, 5), "- + - - +");
}
