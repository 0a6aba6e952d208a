//! Which functions surely run which others, at once and for the same player.

use std::cell::Cell;

use foldhash::{HashMap, HashSet};

use super::names::{Kind, Mention, mention_at};
use super::subject::Subject;
use crate::analysis::{BlockId, Found, FunctionId, Graph, Point, Runs, Search, Stores};

/// All the searches in one program may take this much work. After that they find nothing.
const MOST_WORK: usize = 1 << 21;

/// Calls, the events that a behaviour sends itself, and the change events that it sets off.
pub struct LocalCalls<'a> {
    subject: &'a Subject<'a>,
    graph: &'a Graph,
    callee_at: HashMap<Point, FunctionId>,
    callers: Vec<Vec<Point>>,
    callees: Vec<Vec<FunctionId>>,
    work_left: Cell<usize>,
}

/// What a search does about something that it meets.
pub enum Turn {
    Arrive,
    GoOn,
    Stop,
}

impl<'a> LocalCalls<'a> {
    pub fn new(subject: &'a Subject, mentions: &[Mention]) -> Self {
        let graph = &subject.analysis.graph;
        let calls = graph.blocks().filter_map(|(id, _)| Some((id, graph.call(id)?.callee)));
        let calls = calls.map(|(id, callee)| (graph.exit_point(id), callee));
        let events = subject.reaching.events_run().into_iter().filter_map(|(step, runs)| {
            match (runs, mention_at(mentions, step)?.kind) {
                (Runs::Event(event), Kind::Event | Kind::Variable) => {
                    Some((graph.point(step), FunctionId(event)))
                }
                _ => None,
            }
        });
        let mut all = Self {
            subject,
            graph,
            callee_at: HashMap::default(),
            callers: vec![Vec::new(); graph.functions.len()],
            callees: vec![Vec::new(); graph.functions.len()],
            work_left: Cell::new(MOST_WORK),
        };
        for (at, callee) in calls.chain(events) {
            let caller = all.function_at(at);
            all.callee_at.insert(at, callee);
            all.callers[callee.0].push(at);
            all.callees[caller.0].push(callee);
        }
        all
    }

    /// Counts work, and says whether to go on.
    pub fn spend(&self, work: usize) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(work));
        self.work_left.get() > 0
    }

    pub fn function_at(&self, at: Point) -> FunctionId {
        self.graph[BlockId(at.block)].function
    }

    pub fn callee_at(&self, at: Point) -> Option<FunctionId> {
        self.callee_at.get(&at).copied()
    }

    /// These functions, and all that they run.
    pub fn run_by(&self, functions: impl IntoIterator<Item = FunctionId>) -> HashSet<FunctionId> {
        self.closure(functions, |function| self.callees[function.0].iter().copied())
    }

    /// The functions that hold these points, and all that run those.
    pub fn leading_to(&self, points: &[Point]) -> HashSet<FunctionId> {
        let holder = |at: &Point| self.function_at(*at);
        self.closure(points.iter().map(holder), |it| self.callers[it.0].iter().map(holder))
    }

    fn closure<Next: Iterator<Item = FunctionId>>(
        &self,
        first: impl IntoIterator<Item = FunctionId>,
        next: impl Fn(FunctionId) -> Next,
    ) -> HashSet<FunctionId> {
        let (mut open, mut found) = (Vec::from_iter(first), HashSet::default());
        while let Some(function) = open.pop().filter(|_| self.spend(1)) {
            if found.insert(function) {
                open.extend(next(function));
            }
        }
        found
    }

    /// Places past which a search doesn't look.
    pub fn stops(&self, points: &[Point]) -> Stores {
        self.spend(points.len());
        self.subject.reaching.chart().stores(points.iter().map(|&at| (at, true)))
    }

    /// Searches back from `start`, into callers too, and says whether `judge` let it arrive.
    pub fn arrives(&self, start: Point, stops: &Stores, judge: impl Fn(&Found) -> Turn) -> bool {
        let mut search = Search::new(self.subject.reaching.chart(), stops, self.work_left.get());
        search.add(start);
        let mut has_arrived = false;
        while !has_arrived && let Some(found) = search.next() {
            match (judge(&found), found) {
                (Turn::Arrive, _) => has_arrived = true,
                (Turn::GoOn, Found::Transfer(at, _)) => search.add(at),
                (Turn::GoOn, Found::Entry(function)) => {
                    self.callers[function].iter().for_each(|&at| search.add(at));
                }
                _ => {}
            }
        }
        self.work_left.set(search.work_left);
        has_arrived && self.spend(1)
    }
}
