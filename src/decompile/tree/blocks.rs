//! A method's blocks, and how they are kept tidy: none empty, dead, or split without a reason.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};

use super::expr::{Expr, Node};

/// The position of a block in its method.
pub type Label = usize;

/// Statements that run from the first to the last. The last one chooses among several successors.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub statements: Vec<Expr>,
    pub next: Vec<Label>,
    /// Its place in the code, which is usually its place in the source.
    pub position: usize,
}

impl Block {
    /// The condition that ends it, with where it leads if that holds and if it doesn't.
    pub fn as_branch(&self) -> Option<(&Expr, [Label; 2])> {
        let Node::Branch(condition) = &self.statements.last()?.node else { return None };
        Some((condition, self.next[..].try_into().ok()?))
    }

    pub fn condition(&self) -> Option<&Expr> {
        Some(self.as_branch()?.0)
    }
}

/// The blocks that lead to each block, once for each edge.
pub fn predecessors(blocks: &[Block]) -> Vec<Vec<Label>> {
    let mut predecessors = vec![Vec::new(); blocks.len()];
    for (label, block) in blocks.iter().enumerate() {
        block.next.iter().for_each(|&next| predecessors[next].push(label));
    }
    predecessors
}

pub fn graph_of(blocks: &[Block]) -> DiGraph<(), (), usize> {
    let mut graph = DiGraph::with_capacity(blocks.len(), 2 * blocks.len());
    blocks.iter().for_each(|_| _ = graph.add_node(()));
    for (label, block) in blocks.iter().enumerate() {
        // A search then leaves the earlier code last, so that its reverse has the source's order.
        let mut next = block.next.clone();
        next.sort_by_key(|&next| std::cmp::Reverse(blocks[next].position));
        graph.extend_with_edges(next.into_iter().map(|next| (label, next)));
    }
    graph
}

/// Leaves the blocks in reverse postorder, with an entry that nothing leads to.
pub fn tidy(blocks: &mut Vec<Block>) {
    if blocks.is_empty() {
        return;
    }
    skip_empty(blocks);
    keep_reachable(blocks);
    if blocks.iter().any(|block| block.next.contains(&0)) {
        blocks.iter_mut().flat_map(|block| &mut block.next).for_each(|next| *next += 1);
        blocks.insert(0, Block { statements: Vec::new(), next: vec![1], position: 0 });
    }
    let predecessors = predecessors(blocks);
    let count = blocks.len();
    for label in 0..count {
        while let [next] = blocks[label].next[..]
            && predecessors[next].len() == 1
        {
            let Block { statements, next, .. } = std::mem::take(&mut blocks[next]);
            blocks[label].statements.extend(statements);
            blocks[label].next = next;
        }
    }
    keep_reachable(blocks);
}

fn skip_empty(blocks: &mut [Block]) {
    let mut targets: Vec<Option<Label>> = vec![None; blocks.len()];
    for start in 0..blocks.len() {
        let (mut path, mut at) = (Vec::new(), start);
        while targets[at].is_none() {
            // Until the end is known, each stands for itself, which ends an empty loop too.
            targets[at] = Some(at);
            path.push(at);
            if let ([], &[next]) = (&blocks[at].statements[..], &blocks[at].next[..]) {
                at = next;
            }
        }
        let end = targets[at];
        path.into_iter().for_each(|label| targets[label] = end);
    }
    for next in blocks.iter_mut().flat_map(|block| &mut block.next) {
        *next = targets[*next].unwrap_or(*next);
    }
}

fn keep_reachable(blocks: &mut Vec<Block>) {
    let graph = graph_of(blocks);
    let mut order: Vec<_> =
        DfsPostOrder::new(&graph, NodeIndex::new(0)).iter(&graph).map(NodeIndex::index).collect();
    order.reverse();
    let mut labels = vec![0; blocks.len()];
    order.iter().enumerate().for_each(|(new, &old)| labels[old] = new);
    *blocks = order.iter().map(|&old| std::mem::take(&mut blocks[old])).collect();
    blocks.iter_mut().flat_map(|block| &mut block.next).for_each(|next| *next = labels[*next]);
}
