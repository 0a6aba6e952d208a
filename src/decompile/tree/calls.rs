//! Which methods call which.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::Effects;
use super::blocks::Label;
use super::class::Class;
use super::expr::{Expr, MethodId, Node};
use super::footprint::Footprint;

/// One statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub method: MethodId,
    pub label: Label,
    pub index: usize,
}

pub struct Calls {
    /// Each call and its callee, in order.
    pub all: Vec<(Place, MethodId)>,
    /// The calls of each method.
    pub of: Vec<Vec<Place>>,
    /// The groups of methods that call each other, callees first.
    groups: Vec<Vec<MethodId>>,
    /// The position of each method's group.
    pub rank: Vec<usize>,
}

/// The method that a statement calls, before anything has been inlined.
pub fn callee_of(statement: &Expr) -> Option<MethodId> {
    match statement.value().node {
        Node::Call(method, _) => Some(method),
        _ => None,
    }
}

impl<'p> Class<'p> {
    pub fn places(&self) -> impl Iterator<Item = (Place, &Expr)> {
        self.method_ids().flat_map(move |method| {
            self[method].blocks.iter().enumerate().flat_map(move |(label, block)| {
                let statements = block.statements.iter().enumerate();
                statements
                    .map(move |(index, statement)| (Place { method, label, index }, statement))
            })
        })
    }

    pub fn statement(&self, place: Place) -> &Expr {
        &self[place.method].blocks[place.label].statements[place.index]
    }

    pub fn statement_mut(&mut self, place: Place) -> &mut Expr {
        &mut self[place.method].blocks[place.label].statements[place.index]
    }
}

impl Calls {
    pub fn in_class(class: &Class) -> Self {
        let all: Vec<_> =
            class.places().filter_map(|(at, it)| Some((at, callee_of(it)?))).collect();
        let mut graph = DiGraph::<(), (), usize>::default();
        class.method_ids().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(all.iter().map(|(place, callee)| (place.method.0, callee.0)));
        let groups: Vec<Vec<_>> = (kosaraju_scc(&graph).into_iter())
            .map(|group| group.into_iter().map(|node| MethodId(node.index())).collect())
            .collect();
        let (mut of, mut rank) =
            (vec![Vec::new(); class.methods.len()], vec![0; class.methods.len()]);
        all.iter().for_each(|(place, callee)| of[callee.0].push(*place));
        for (position, group) in groups.iter().enumerate() {
            group.iter().for_each(|method| rank[method.0] = position);
        }
        Self { all, of, groups, rank }
    }

    /// The calls in the block of `end`, from the statement at `start` up to that one.
    pub fn before(&self, start: usize, end: Place) -> &[(Place, MethodId)] {
        let position = |place: Place| self.all.partition_point(|(call, _)| *call < place);
        &self.all[position(Place { index: start, ..end })..position(end)]
    }

    /// Gives each method the effects of all that it does.
    pub fn sum_up_effects(&self, class: &mut Class) {
        for group in &self.groups {
            let called = group.iter().filter(|method| !self.of[method.0].is_empty());
            let statements = called.flat_map(|&method| class[method].statements());
            let footprints = statements.map(|statement| Footprint::of(class, statement));
            let effects = footprints.fold(Effects::NONE, |sum, it| sum | it.effects | it.on_fields);
            group.iter().for_each(|&method| class[method].effects = effects);
        }
    }
}
