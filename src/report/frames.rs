//! Where the frame goes: by behaviour, method and statement, with callers. And the bytes that are sent.

use std::collections::BTreeMap;

use serde::Serialize;

use super::page::Page;
use super::statements::{Readings, Statement};
use crate::base::printable::counted;
use crate::facade::ir::Opcode;
use crate::world::{Counts, Frames, Load, Traffic, Weights};

/// How many rows of each kind the text shows. The data has all.
const SHOWN_BEHAVIOURS: usize = 3;
const SHOWN_METHODS: usize = 3;
const SHOWN_STATEMENTS: usize = 2;
const SHOWN_SENDERS: usize = 5;

/// What a world asks of a player's computer and of the network. A cost is in Int32 additions.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Budget {
    /// The mean of the master's frames while no player does anything.
    pub idle_frame: FrameCost,
    /// The costliest frame of any player, once their world has loaded.
    pub worst_frame: FrameCost,
    /// The busiest first.
    pub traffic: Vec<Sending>,
}

/// One frame. Each list in it has the costliest first.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct FrameCost {
    /// Of all its behaviours.
    pub cost: f64,
    /// Those that run in it.
    pub behaviours: Vec<BehaviourCost>,
}

/// The behaviours that run one program in just the same way.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct BehaviourCost {
    /// Their names.
    pub behaviours: Vec<String>,
    /// The class, or else the source or the file.
    pub program: String,
    /// Of them all, as are the costs below.
    pub cost: f64,
    /// Those that run.
    pub methods: Vec<MethodCost>,
}

/// One method, without those that it calls.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MethodCost {
    /// Its name.
    pub method: String,
    /// Of its statements.
    pub cost: f64,
    /// How often each method calls it. One that sends it as an event is named with its program.
    pub callers: BTreeMap<String, f64>,
    /// Those that run.
    pub statements: Vec<StatementCost>,
}

/// One statement.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct StatementCost {
    /// Where it stands.
    #[serde(flatten)]
    pub statement: Statement,
    /// Of all the times that it runs.
    pub cost: f64,
}

/// The bytes a second that one behaviour sends, without VRChat's headers.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Sending {
    /// Its name.
    pub behaviour: String,
    /// While no player does anything.
    pub idle: usize,
    /// In its busiest second.
    pub busiest: usize,
}

impl Budget {
    pub(super) fn new(load: &Load, readings: &Readings) -> Self {
        let row = |(behaviour, it): (&String, &Traffic)| Sending {
            behaviour: behaviour.clone(),
            idle: it.idle,
            busiest: it.busiest,
        };
        let mut traffic: Vec<_> =
            load.traffic.iter().map(row).filter(|it| it.busiest > 0).collect();
        traffic.sort_by_key(|it| std::cmp::Reverse((it.idle, it.busiest)));
        Self {
            idle_frame: FrameCost::new(&load.idle, readings),
            worst_frame: FrameCost::new(&load.worst, readings),
            traffic,
        }
    }

    pub(super) fn write(&self, page: &mut Page) {
        self.idle_frame.write(page, "An idle frame");
        self.worst_frame.write(page, "The worst frame");
        page.gap();
        if self.traffic.is_empty() {
            return page.line(0, "No behaviour sends any bytes.");
        }
        page.line(0, "Bytes sent a second, when idle and at most:");
        for Sending { behaviour, idle, busiest } in self.traffic.iter().take(SHOWN_SENDERS) {
            page.line(0, format!("{idle:>9} {busiest:>7}  {behaviour}"));
        }
        if let more @ 1.. = self.traffic.len().saturating_sub(SHOWN_SENDERS) {
            page.line(0, format!("{:17}  and {more} more", ""));
        }
    }
}

impl FrameCost {
    fn new(frames: &Frames, readings: &Readings) -> Self {
        let mut alike = BTreeMap::<_, Vec<&Counts>>::new();
        for counts in &frames.behaviours {
            alike.entry((counts.program, &counts.counts)).or_default().push(counts);
        }
        let costs =
            alike.values().filter_map(|group| BehaviourCost::new(group, frames.count, readings));
        let mut behaviours: Vec<_> = costs.collect();
        behaviours.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        Self { cost: rounded(frames.cost), behaviours }
    }

    fn write(&self, page: &mut Page, title: &str) {
        page.gap();
        if self.behaviours.is_empty() {
            return page.line(0, format!("{title} runs no code."));
        }
        page.line(0, format!("{title} costs as much as {:.1} additions:", self.cost));
        let mut row = |cost: f64, depth: usize, text: String| {
            page.line(0, format!("{cost:>9.2}{}{text}", "  ".repeat(depth)))
        };
        for BehaviourCost { behaviours, program, cost, methods } in
            self.behaviours.iter().take(SHOWN_BEHAVIOURS)
        {
            let others = if behaviours.len() > 1 {
                format!(" and {}", counted(behaviours.len() - 1, "other"))
            } else {
                String::new()
            };
            row(*cost, 1, format!("{}{others} ({program})", behaviours[0]));
            for MethodCost { method, cost, callers, statements } in
                methods.iter().take(SHOWN_METHODS)
            {
                let callers: Vec<_> =
                    callers.iter().map(|(name, calls)| format!("{name} ×{calls}")).collect();
                let lead = if callers.is_empty() { "" } else { ", called by " };
                row(*cost, 2, format!("{method}{lead}{}", callers.join(", ")));
                for StatementCost { statement, cost } in statements
                    .iter()
                    .filter(|it| !it.statement.text.is_empty())
                    .take(SHOWN_STATEMENTS)
                {
                    row(*cost, 3, statement.text.clone());
                }
            }
        }
        if let Some(rest @ [_, ..]) = self.behaviours.get(SHOWN_BEHAVIOURS..) {
            let count = rest.iter().map(|it| it.behaviours.len()).sum();
            row(rest.iter().map(|it| it.cost).sum(), 1, counted(count, "other behaviour"));
        }
    }
}

impl BehaviourCost {
    fn new(group: &[&Counts], frames: u64, readings: &Readings) -> Option<Self> {
        let reading = readings.of(group.first()?.program)?;
        let (program, mut methods) = (reading.listing.program(), BTreeMap::<_, MethodCost>::new());
        let (weights, mut statements) = (Weights::of(program), BTreeMap::new());
        for (&address, &count) in &group[0].counts {
            let (method, times) =
                (reading.method(address), (count * group.len() as u64) as f64 / frames as f64);
            let key = (method, reading.quote(address).map(|(line, _)| line));
            statements.entry(key).or_insert((address, 0.0)).1 +=
                times * weights.at(address) as f64 / 10.0;
            let instruction = program.instruction_at(address)?;
            let target = instruction.target().filter(|it| {
                instruction.opcode() == Some(Opcode::Jump) && *it < program.code_end()
            });
            if let Some(callee) = target.map(|it| reading.method(it)).filter(|it| *it != method) {
                *methods
                    .entry(callee)
                    .or_default()
                    .callers
                    .entry(method.to_owned())
                    .or_default() += times;
            }
        }
        for (entry, sender, count) in group.iter().flat_map(|it| &it.senders) {
            let Statement { program, method, .. } = readings.statement(sender)?;
            let callers = &mut methods.entry(reading.method(*entry)).or_default().callers;
            *callers.entry(format!("{program}.{method}")).or_default() +=
                *count as f64 / frames as f64;
        }
        for ((method, _), (address, cost)) in
            statements.into_iter().filter(|(_, (_, cost))| *cost > 0.0)
        {
            let own = methods.entry(method).or_default();
            own.cost += cost;
            own.statements
                .push(StatementCost { statement: reading.statement(address), cost: rounded(cost) });
        }
        let cost = rounded(methods.values().map(|it| it.cost).sum());
        let mut methods: Vec<_> = methods.into_iter().map(|(name, it)| it.finished(name)).collect();
        methods.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        let behaviours = group.iter().map(|it| it.behaviour.clone()).collect();
        Some(Self { behaviours, program: reading.title.clone(), cost, methods })
    }
}

impl MethodCost {
    fn finished(mut self, name: &str) -> Self {
        self.statements.sort_by(|a, b| b.cost.total_cmp(&a.cost));
        self.callers.values_mut().for_each(|calls| *calls = rounded(*calls));
        Self { method: name.to_owned(), cost: rounded(self.cost), ..self }
    }
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
