//! Decides where each block of a method stands, from its dominators, after Ramsey's "Beyond
//! Relooper" (2022).
//!
//! A block that one edge leads to stands where that edge leaves. One that several lead to follows
//! the code of its immediate dominator. The blocks that a loop ends in follow the loop. So each
//! jump goes to a label in an enclosing list, which C# allows whatever the graph is like.

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::NodeIndex;

use crate::decompile::tree::{Block, Expr, Label, Node, graph_of, predecessors};
use crate::program::Address;

/// Code that would nest deeper is left flat, with `goto`.
pub const DEEPEST_NESTING: usize = 64;

#[derive(Clone, Default)]
pub struct Position {
    /// The block at whose end this one stands.
    pub owner: Option<Label>,
    /// The blocks that follow this one's code, in order.
    pub merges: Vec<Label>,
    pub head_of: Option<Exits>,
    /// It only returns, so a jump to it says `return` and it stands nowhere.
    is_exit: bool,
    predecessors: Vec<Label>,
    children: Vec<Label>,
    /// Its own number in a walk of the dominator tree, and the end of those that it dominates.
    dominated: std::ops::Range<usize>,
    /// Whether control can get from it to a block that it doesn't dominate, other than an exit.
    escapes: bool,
    /// Whether a loop starts at it, or at a block that it dominates.
    has_loop: bool,
    /// It stands after a loop.
    is_follower: bool,
    /// Several loops in a row leave to it.
    is_shared: bool,
}

#[derive(Clone, Default)]
pub struct Exits {
    /// The blocks that stand after the loop, in order.
    pub followers: Vec<Label>,
    /// Where `break` goes.
    pub follow: Option<Label>,
}

pub struct Layout {
    pub positions: Vec<Position>,
    /// Where the method's last `return` is, which needn't be written.
    pub end: Option<Label>,
}

impl Layout {
    /// `blocks` are in reverse postorder. If they come from a language without `goto`, some
    /// nesting says what they do, however deep.
    pub fn of(blocks: &[Block], is_structured: bool) -> Self {
        let positions = predecessors(blocks)
            .into_iter()
            .map(|predecessors| Position { predecessors, ..Position::default() });
        let returns = |&label: &Label| {
            matches!(blocks[label].statements[..], [Expr { node: Node::Return(None), .. }])
        };
        let last_return = |&label: &Label| {
            let last =
                blocks[label].statements.last().filter(|it| matches!(it.node, Node::Return(_)));
            last.map(|last| last.at.unwrap_or(Address(u32::MAX)))
        };
        let end = (1..blocks.len()).max_by_key(last_return).filter(returns);
        let mut layout = Self { positions: positions.collect(), end };
        for (label, position) in layout.positions.iter_mut().enumerate() {
            position.is_exit =
                Some(label) == end || returns(&label) && position.predecessors.len() > 1;
        }
        let dominators = layout.number_dominators(blocks);
        for (label, &dominator) in dominators.iter().enumerate().skip(1) {
            let mut entries = layout.positions[label]
                .predecessors
                .iter()
                .filter(|&&it| !layout.dominates(label, it));
            // The cases of one switch may share a body.
            let is_switch = blocks[dominator].condition().is_none();
            if entries.next() == Some(&dominator) && entries.all(|&it| it == dominator && is_switch)
            {
                layout.positions[label].owner =
                    Some(dominator).filter(|_| !layout.positions[label].is_exit);
            }
        }

        let mut last_header = vec![usize::MAX; blocks.len()];
        let mut loops_around = vec![0; blocks.len()];
        for header in 0..blocks.len() {
            if loops_around[header] == DEEPEST_NESTING {
                continue;
            }
            let members = layout.members(header, &mut last_header);
            members.iter().for_each(|&member| loops_around[member] += 1);
            if !members.is_empty() {
                let is_inside = |label: Label| last_header[label] == header;
                let found = layout.place_exits(blocks, &members, is_inside, is_structured);
                for &follower in &found.followers {
                    let position = &mut layout.positions[follower];
                    (position.is_follower, position.owner) = (true, None);
                }
                layout.positions[header].head_of = Some(found);
            }
        }
        for (label, &dominator) in dominators.iter().enumerate().skip(1) {
            let Position { owner, is_exit, is_follower, .. } = layout.positions[label];
            if owner.is_none() && !is_exit && !is_follower {
                layout.positions[dominator].merges.push(label);
            }
        }
        layout
    }

    pub fn is_exit(&self, label: Label) -> bool {
        self.positions[label].is_exit
    }

    /// Gives each block's immediate dominator.
    fn number_dominators(&mut self, blocks: &[Block]) -> Vec<Label> {
        let tree = simple_fast(&graph_of(blocks), NodeIndex::new(0));
        let dominator = |label| tree.immediate_dominator(NodeIndex::new(label));
        let dominators: Vec<_> =
            (0..blocks.len()).map(|it| dominator(it).map_or(0, NodeIndex::index)).collect();
        let mut sizes = vec![1; blocks.len()];
        for label in (1..blocks.len()).rev() {
            sizes[dominators[label]] += sizes[label];
        }
        let mut next_free = vec![1; blocks.len()];
        self.positions[0].dominated = 0..blocks.len();
        for (label, &dominator) in dominators.iter().enumerate().skip(1) {
            let number = next_free[dominator];
            (next_free[dominator], next_free[label]) = (number + sizes[label], number + 1);
            self.positions[label].dominated = number..number + sizes[label];
            self.positions[dominator].children.push(label);
        }
        // The lowest and the highest number that each block, or one that it dominates, leads to.
        let mut reach: Vec<_> =
            self.positions.iter().map(|it| (it.dominated.start, it.dominated.start)).collect();
        for label in (0..blocks.len()).rev() {
            let targets = blocks[label]
                .next
                .iter()
                .map(|&next| &self.positions[next])
                .filter(|it| !it.is_exit);
            let targets = targets.map(|target| (target.dominated.start, target.dominated.start));
            let all =
                targets.chain(self.positions[label].children.iter().map(|&child| reach[child]));
            let (low, high) =
                all.fold(reach[label], |(low, high), it| (low.min(it.0), high.max(it.1)));
            let Position { predecessors, children, .. } = &self.positions[label];
            let has_loop = predecessors.iter().any(|&it| self.dominates(label, it))
                || children.iter().any(|&child| self.positions[child].has_loop);
            let position = &mut self.positions[label];
            position.has_loop = has_loop;
            position.escapes =
                !position.dominated.contains(&low) || !position.dominated.contains(&high);
            reach[label] = (low, high);
        }
        dominators
    }

    fn dominates(&self, first: Label, second: Label) -> bool {
        self.positions[first].dominated.contains(&self.positions[second].dominated.start)
    }

    /// Whether `target` comes right after the code that starts at `start`, on some path.
    pub fn leads_to(&self, start: Label, target: Label) -> bool {
        self.positions[target].predecessors.iter().any(|&it| self.dominates(start, it))
    }

    /// The blocks of the loop that starts at `header`, which are marked with it. Empty if none does.
    fn members(&self, header: Label, marks: &mut [Label]) -> Vec<Label> {
        let latches =
            self.positions[header].predecessors.iter().filter(|&&it| self.dominates(header, it));
        let (mut open, mut members): (Vec<_>, _) = (latches.copied().collect(), Vec::new());
        if !open.is_empty() {
            marks[header] = header;
            members.push(header);
        }
        while let Some(label) = open.pop() {
            if std::mem::replace(&mut marks[label], header) != header {
                members.push(label);
                open.extend(&self.positions[label].predecessors);
            }
        }
        members
    }

    /// Decides what follows a loop. All else that it leads to stands inside it, or further out.
    fn place_exits(
        &mut self,
        blocks: &[Block],
        members: &[Label],
        is_inside: impl Fn(Label) -> bool,
        is_structured: bool,
    ) -> Exits {
        let is_own = |label: Label| self.positions[label].owner.is_some_and(&is_inside);
        let targets = members.iter().flat_map(|&member| &blocks[member].next).copied();
        let exits: Vec<_> = targets.filter(|&it| !is_inside(it)).collect();
        let children = members.iter().flat_map(|&member| &self.positions[member].children).copied();
        let is_meeting = |&label: &Label| {
            let Position { owner, is_exit, is_follower, .. } = self.positions[label];
            !is_inside(label) && owner.is_none() && !is_exit && !is_follower
        };
        let mut meetings: Vec<_> = children.filter(is_meeting).collect();
        meetings.sort_unstable();
        // Where several ways out meet for the last time, the loop has ended. But what comes after
        // it can't jump back into its braces.
        let is_entered_later = |&label: &Label| {
            let mut sources = self.positions[label].predecessors.iter();
            sources.any(|&it| it > label && !self.dominates(label, it))
        };
        let first = meetings.iter().position(is_entered_later);
        let last = &meetings[first.unwrap_or(meetings.len().saturating_sub(1))..];
        let follow = last.first().copied().or_else(|| self.main_exit(blocks, &exits, is_own));

        // If loops in a row share a way out, they would else each stand inside the one before.
        let end = members.iter().map(|&member| blocks[member].position).max();
        let is_shared = follow.is_some_and(|it| self.positions[it].is_shared);
        let is_sequel = |&it: &Label| {
            is_own(it)
                && Some(blocks[it].position) > end
                && (is_shared || self.positions[it].has_loop)
        };
        let sequel = exits.iter().copied().filter(is_sequel).min_by_key(|&it| blocks[it].position);
        if let (Some(sequel), Some(shared), false) = (sequel, follow, is_structured)
            && sequel != shared
        {
            self.positions[shared].is_shared = true;
            return Exits { follow: Some(sequel), followers: [&[sequel], &meetings[..]].concat() };
        }
        let own = follow.filter(|&it| is_own(it) && exits.contains(&it));
        Exits { follow, followers: last.iter().copied().chain(own).collect() }
    }

    /// The way out that `break` stands for, such that no other has to jump over it.
    fn main_exit(
        &self,
        blocks: &[Block],
        exits: &[Label],
        is_own: impl Fn(Label) -> bool,
    ) -> Option<Label> {
        let elsewhere =
            exits.iter().copied().find(|it| !is_own(*it) && !self.positions[*it].is_exit);
        let mut escaping =
            exits.iter().copied().filter(|&it| is_own(it) && self.positions[it].escapes);
        match (elsewhere, escaping.next()) {
            (Some(follow), _) => Some(follow),
            (None, Some(first)) if escaping.all(|other| other == first) => Some(first),
            (None, Some(first)) => self.way_out(blocks, first),
            (None, None) => exits.iter().copied().max_by_key(|&exit| blocks[exit].position),
        }
    }

    /// The first block that control comes to from `start` and that `start` doesn't dominate.
    fn way_out(&self, blocks: &[Block], start: Label) -> Option<Label> {
        let inside = (start..blocks.len()).filter(|&label| self.dominates(start, label));
        let mut targets = inside.flat_map(|label| &blocks[label].next).copied();
        targets.find(|&target| !self.dominates(start, target) && !self.positions[target].is_exit)
    }
}
