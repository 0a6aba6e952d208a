//! The methods' blocks as a chart, on which the analysis searches back from a read.

use foldhash::HashMap;

use super::mentions::Mention;
use crate::analysis::{Analysis, Chart, ChartBlock, Point, Runs, Search, Stores};
use crate::catalog::CHANGE_PREFIX;
use crate::decompile::tree::{Block, Calls, Class, Label, MethodId, Place, predecessors};
use crate::program::Address;

/// How many tests of one temporary in a row are seen through.
const LONGEST_CONDITION: usize = 64;

pub struct Paths {
    chart: Chart,
    /// The number of each method's first block.
    firsts: Vec<usize>,
}

impl Paths {
    /// `transfers` are the statements that run other methods.
    pub fn all(class: &Class, transfers: &[(Place, Runs)]) -> Self {
        Self::along(class, transfers, predecessors)
    }

    /// UdonSharp compiles `if (a && b)` as `t = a; if (t) t = b; if (t)`. Here the first test leads
    /// to where the second one then surely goes.
    pub fn feasible(class: &Class, transfers: &[(Place, Runs)]) -> Self {
        let tested = |block: &Block| block.condition()?.as_read();
        Self::along(class, transfers, |blocks| {
            let mut predecessors = vec![Vec::new(); blocks.len()];
            for (label, block) in blocks.iter().enumerate() {
                for (side, &next) in block.next.iter().enumerate() {
                    let again = |&at: &Label| {
                        let is_same = blocks[at].statements.len() == 1
                            && tested(&blocks[at])? == tested(block)?;
                        is_same.then(|| blocks[at].next[side])
                    };
                    let last =
                        std::iter::successors(Some(next), again).take(LONGEST_CONDITION).last();
                    predecessors[last.unwrap_or(next)].push(label);
                }
            }
            predecessors
        })
    }

    fn along(
        class: &Class,
        transfers: &[(Place, Runs)],
        edges: impl Fn(&[Block]) -> Vec<Vec<Label>>,
    ) -> Self {
        let (mut blocks, mut firsts) = (Vec::new(), Vec::new());
        for (function, method) in class.methods.iter().enumerate() {
            let first = blocks.len();
            firsts.push(first);
            for (label, mut predecessors) in edges(&method.blocks).into_iter().enumerate() {
                predecessors.iter_mut().for_each(|it| *it += first);
                blocks.push(ChartBlock {
                    function,
                    is_entry: label == 0,
                    predecessors: predecessors.into(),
                });
            }
        }
        let transfers = transfers.iter().map(|&(place, runs)| (point(&firsts, place), runs));
        Self { chart: Chart::new(blocks, transfers.collect()), firsts }
    }

    pub fn point(&self, place: Place) -> Point {
        point(&self.firsts, place)
    }

    pub fn place(&self, Point { block, index }: Point) -> Place {
        let method = self.firsts.partition_point(|&first| first <= block) - 1;
        Place { method: MethodId(method), label: block - self.firsts[method], index }
    }

    pub fn stores(&self, writes: &[Mention]) -> Stores {
        self.chart.stores(writes.iter().map(|write| (self.point(write.place), true)))
    }

    pub fn search<'a>(&'a self, stores: &'a Stores, work_left: usize) -> Search<'a> {
        Search::new(&self.chart, stores, work_left)
    }
}

fn point(firsts: &[usize], place: Place) -> Point {
    Point { block: firsts[place.method.0] + place.label, index: place.index }
}

/// The calls, and the externs that may run events.
pub fn transfers(class: &Class, calls: &Calls, analysis: &Analysis) -> Vec<(Place, Runs)> {
    let Analysis { code, graph, .. } = analysis;
    let events = graph.events(code);
    let mut methods = HashMap::default();
    for (id, method) in class.methods.iter().enumerate() {
        let changed = method.callback.and_then(|(field, _)| class[field].symbol);
        let changed = changed.map(|name| [CHANGE_PREFIX, name].concat());
        let names = method.event.into_iter().chain(changed.as_deref());
        methods.extend(names.filter_map(|name| Some((events.get(name)?.0, id))));
    }
    let mut by_address: HashMap<Address, Vec<Runs>> = HashMap::default();
    for (step, runs) in analysis.reaching().events_run() {
        let runs = match runs {
            Runs::Event(event) => methods.get(&event).map_or(Runs::AnyEvent, |&it| Runs::Event(it)),
            _ => runs,
        };
        let known = by_address.entry(code.address(graph.steps[step].position)).or_default();
        if !known.contains(&runs) {
            known.push(runs);
        }
    }
    let mut all: Vec<_> =
        calls.all.iter().map(|&(at, callee)| (at, Runs::Call(callee.0))).collect();
    for (place, statement) in class.places().filter(|(_, it)| it.value().as_extern().is_some()) {
        let runs = statement.value().at.and_then(|address| by_address.get(&address));
        all.extend(runs.into_iter().flatten().map(|&runs| (place, runs)));
    }
    all
}
