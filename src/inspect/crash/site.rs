//! Describes the place of a crash: the statement, its arguments and its callers.

use serde::Serialize;

use super::arguments::{Argument, arguments};
use super::cause::{can_throw, cause};
use super::matching::Place;
use super::report::Report;
use crate::analysis::{Analysis, BlockId, FunctionId, Link, Origin};
use crate::base::printable::shortened;
use crate::catalog::Api;
use crate::inspect::flow::Flow;
use crate::inspect::methods::{Method, Methods};
use crate::program::{Address, HeapIndex};

/// Deep recursion shows no more callers than this.
const MOST_CALLERS: usize = 32;

/// How many lines are shown before and after the statement, and how much of each.
pub const LINES_AROUND: usize = 3;
pub const LONGEST_LINE: usize = 400;

/// Where in a program a crash happened.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// The UdonSharp class.
    pub class: Option<String>,
    /// The method.
    pub method: Method,
    /// The address of the instruction.
    pub address: u32,
    /// The statement in C#, with a few lines around it.
    pub lines: Vec<SourceLine>,
    /// What the extern was given.
    pub arguments: Vec<Argument>,
    /// The calls that led here, innermost first, as far as the dumps show them.
    pub callers: Vec<Caller>,
    /// What most likely went wrong, in a sentence.
    pub cause: Option<String>,
}

/// A line of C#.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// With its indentation.
    pub text: String,
    /// Whether it is the one that threw.
    pub is_fault: bool,
}

/// A call that hadn't returned.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Caller {
    /// The method that it stands in.
    pub method: String,
    /// The address of the jump.
    pub address: u32,
    /// The statement in C#.
    pub statement: Option<String>,
}

pub struct Describer<'a> {
    flow: &'a Flow<'a>,
    methods: Methods<'a>,
    api: Option<&'a Api>,
}

impl<'a> Describer<'a> {
    pub fn new(flow: &'a Flow<'a>, methods: Methods<'a>, api: Option<&'a Api>) -> Self {
        Self { flow, methods, api }
    }

    /// `None` if the instruction there can't fail as the log says.
    pub fn site(&self, report: &Report, place: Place) -> Option<Site> {
        let Analysis { code, graph, .. } = self.flow.analysis;
        let call = place.step.and_then(|step| self.flow.call(step));
        let class = self.methods.class();
        let signature = call.as_ref().map(|it| it.signature);
        let arguments =
            call.map_or(Vec::new(), |it| arguments(self.flow, class, &it, report, self.api));
        // A dump that agrees leaves no doubt.
        if report.rows.is_empty() && !can_throw(report, signature, &arguments) {
            return None;
        }
        let (function, address) = (graph[place.block].function, code.address(place.position));
        let caller = |block: BlockId| Caller {
            method: self.methods.of(graph[block].function).name,
            address: code.address(graph[block].last).0,
            statement: self.statement(code.address(graph[block].last)),
        };
        Some(Site {
            class: self.flow.program.class_name(),
            method: self.methods.of(function),
            address: address.0,
            lines: self.lines_around(address).unwrap_or_default(),
            cause: cause(report, &arguments),
            arguments,
            callers: self.calls_above(function, report).into_iter().map(caller).collect(),
        })
    }

    fn statement(&self, address: Address) -> Option<String> {
        let source = self.methods.source()?;
        Some(shortened(&source.lines[source.line(address)? - 1].text, LONGEST_LINE))
    }

    fn lines_around(&self, address: Address) -> Option<Vec<SourceLine>> {
        let source = self.methods.source()?;
        let fault = source.line(address)? - 1;
        let member = &source.members.iter().find(|it| it.lines.contains(&fault))?.lines;
        let shown = member.start.max(fault.saturating_sub(LINES_AROUND))
            ..member.end.min(fault + LINES_AROUND + 1);
        let lines = &source.lines[shown.clone()];
        let margin = lines.iter().filter(|it| !it.text.is_empty()).map(|it| it.depth).min()?;
        let lines = shown.zip(lines).map(|(at, line)| SourceLine {
            text: "    ".repeat(line.depth.saturating_sub(margin))
                + &shortened(&line.text, LONGEST_LINE),
            is_fault: at == fault,
        });
        Some(lines.collect())
    }

    /// UdonSharp pushes a return address before it works out the arguments, and the stack outlives
    /// an event. So an address only counts if its call leads to the method below it.
    fn calls_above(&self, mut function: FunctionId, report: &Report) -> Vec<BlockId> {
        let Analysis { code, graph, .. } = self.flow.analysis;
        let held = |slot: HeapIndex| match report.value(slot) {
            Some(dumped) => dumped.trim().parse().ok().map(Address),
            None => code.word_in(slot).filter(|_| !self.flow.analysis.writes.is_variable(slot)),
        };
        let (mut calls, mut stack) = (Vec::new(), report.stack.iter().rev().copied());
        while calls.len() < MOST_CALLERS {
            // `None` stands for the call that an event makes of its own body.
            let call_with = |slot| {
                let back = code.position(held(slot)?);
                let mut callers = graph[function].callers.iter().copied();
                let call =
                    callers.find(|&it| graph.call(it).is_some_and(|it| it.returns_to == back))?;
                Some(back.map(|_| call))
            };
            let found = match graph[function].origin {
                Origin::Called(Link::Stack(_)) => stack.find_map(call_with),
                Origin::Called(Link::Variable(slot)) => call_with(slot),
                Origin::Event | Origin::Unreached => None,
            };
            let Some(Some(call)) = found else { break };
            calls.push(call);
            function = graph[call].function;
        }
        calls
    }
}
