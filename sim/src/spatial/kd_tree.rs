//! A k-d tree of labeled points, whose searches pass over labels that they do not want.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::nearest::Nearest;

const MOST_IN_A_LEAF: usize = 8;

#[derive(Clone, Copy)]
pub struct LabeledPoint {
    pub position: Vec2,
    pub row: u32,
    pub label: u16,
}

/// The points under a node are one run of the list, and each child has half of them.
#[derive(Clone, Copy, Default)]
struct Node {
    lower: Vec2,
    upper: Vec2,
    least_label: u16,
    greatest_label: u16,
}

#[derive(Default)]
pub struct KdTree {
    points: Vec<LabeledPoint>,
    /// The root is number 1, and the children of n are 2n and 2n + 1.
    nodes: Vec<Node>,
}

impl KdTree {
    /// Replaces the points by those that `fill` pushes. `by_label` suits searches that want few
    /// labels; without it, the tree suits those that want nearly all.
    pub fn rebuild(&mut self, by_label: bool, fill: impl FnOnce(&mut Vec<LabeledPoint>)) {
        self.points.clear();
        fill(&mut self.points);
        let leaves = self.points.len().div_ceil(MOST_IN_A_LEAF).next_power_of_two();
        self.nodes.resize(2 * leaves, Node::default());
        split(&mut self.points, &mut self.nodes, 1, by_label);
    }

    pub fn point_count(&self) -> usize {
        self.points.len()
    }

    /// Offers the points that may get in. `wants` says whether some label in a range is wanted.
    pub fn nearest(&self, wants: &dyn Fn(RangeInclusive<u16>) -> bool, mut search: Nearest) {
        if !self.points.is_empty() {
            self.visit(1, &self.points, wants, &mut search);
        }
    }

    fn visit(
        &self,
        number: usize,
        points: &[LabeledPoint],
        wants: &dyn Fn(RangeInclusive<u16>) -> bool,
        best: &mut Nearest,
    ) {
        let point = best.point;
        let gap = |node: &Node| point.distance_squared(point.max(node.lower).min(node.upper));
        let node = &self.nodes[number];
        if gap(node) > best.limit || !wants(node.least_label..=node.greatest_label) {
            return;
        }
        if points.len() <= MOST_IN_A_LEAF {
            return points.iter().for_each(|it| best.offer(it.row, it.position));
        }
        let (left, right) = points.split_at(points.len() / 2);
        let mut children = [(2 * number, left), (2 * number + 1, right)];
        if gap(&self.nodes[2 * number + 1]) < gap(&self.nodes[2 * number]) {
            children.reverse();
        }
        for (child, points) in children {
            self.visit(child, points, wants, best);
        }
    }
}

fn split(points: &mut [LabeledPoint], nodes: &mut [Node], number: usize, by_label: bool) {
    let (lower, upper) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
    let empty = Node { lower, upper, least_label: u16::MAX, greatest_label: 0 };
    let node = points.iter().fold(empty, |node, point| Node {
        lower: node.lower.min(point.position),
        upper: node.upper.max(point.position),
        least_label: node.least_label.min(point.label),
        greatest_label: node.greatest_label.max(point.label),
    });
    nodes[number] = node;
    if points.len() <= MOST_IN_A_LEAF {
        return;
    }
    let (size, middle) = (node.upper - node.lower, points.len() / 2);
    let axis = usize::from(size.y > size.x);
    // Where all stand on one point, only their labels can tell them apart.
    let labels_first = by_label || size == Vec2::ZERO;
    points.select_nth_unstable_by(middle, |a, b| {
        let labels = if labels_first { a.label.cmp(&b.label) } else { std::cmp::Ordering::Equal };
        labels.then(a.position[axis].total_cmp(&b.position[axis]))
    });
    let (left, right) = points.split_at_mut(middle);
    split(left, nodes, 2 * number, by_label);
    split(right, nodes, 2 * number + 1, by_label);
}
