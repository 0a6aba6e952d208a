//! The state of a behaviour that externs can reach: its heap, and its variables and events by name.

use foldhash::HashMap;

use super::dotnet::compare::equals;
use super::runtime::{Fallible, Heap, Type, Value};
use crate::catalog::Event;
use crate::catalog::{CHANGE_PREFIX, OLD_VALUE_PREFIX};
use crate::program::{Address, HeapIndex, Program};

pub struct Behaviour {
    pub heap: Heap,
    pub variables: HashMap<String, HeapIndex>,
    pub entry_points: HashMap<String, Address>,
    /// How many rows of the export list name each entry point.
    exports: HashMap<String, usize>,
    /// The change event of each variable that has one, and where its old value goes.
    watched: HashMap<HeapIndex, (Address, Option<HeapIndex>)>,
    /// Where the machine runs a nested event once the current extern has returned.
    pub nested_event: Option<Address>,
}

impl Behaviour {
    pub fn new(program: &Program, heap: Heap) -> Self {
        // In reverse, so that the first of two rows with one name wins.
        let variables = program.variables.symbols.iter().rev();
        let variables: HashMap<_, _> =
            variables.map(|symbol| (symbol.name.clone(), symbol.address)).collect();
        let entry_points = program.entry_points.symbols.iter().rev();
        let entry_points: HashMap<_, _> =
            entry_points.map(|symbol| (symbol.name.clone(), symbol.address)).collect();
        let mut exports = HashMap::<String, usize>::default();
        for name in &program.entry_points.exports {
            *exports.entry(name.clone()).or_default() += 1;
        }
        let watched = exports.keys().filter_map(|event| {
            let name = event.strip_prefix(CHANGE_PREFIX)?;
            let old = variables.get(&format!("{OLD_VALUE_PREFIX}{name}")).copied();
            Some((*variables.get(name)?, (*entry_points.get(event)?, old)))
        });
        let watched = watched.collect();
        Self { heap, variables, entry_points, exports, watched, nested_event: None }
    }

    /// The entry point of an exported event.
    pub fn event(&self, name: &str) -> Option<Address> {
        self.exports.get(name).and(self.entry_points.get(name)).copied()
    }

    /// The same, once for each time that it runs: one of VRChat's own does so for each export row.
    pub fn runs_of(&self, name: &str) -> impl Iterator<Item = Address> + use<> {
        let rows = self.exports.get(name).copied().unwrap_or(0);
        let runs = if rows > 1 && Event::find(name).is_none() { 1 } else { rows };
        std::iter::repeat_n(self.entry_points.get(name).copied(), runs).flatten()
    }

    /// `GetProgramVariable`
    pub fn get_variable(&self, name: &str) -> Fallible<Value> {
        self.variables.get(name).map_or(Ok(Value::Null), |&index| self.heap.get(index).cloned())
    }

    /// `GetProgramVariableType`
    pub fn variable_type(&self, name: &str) -> Fallible<Option<Type>> {
        self.variables.get(name).map(|&index| self.heap.type_at(index)).transpose()
    }

    /// `SetProgramVariable`. Returns the change event, if that is to run.
    pub fn set_variable(&mut self, name: &str, value: Value) -> Fallible<Option<Address>> {
        let Some(&index) = self.variables.get(name) else { return Ok(None) };
        let Some(&(event, keeper)) = self.watched.get(&index) else {
            return self.heap.set_boxed(index, value).map(|()| None);
        };
        let old = self.heap.get(index)?.clone();
        if equals(&old, &value)? {
            return Ok(None);
        }
        self.heap.set_boxed(index, value)?;
        keeper.map_or(Ok(()), |keeper| self.heap.set_boxed(keeper, old))?;
        Ok(Some(event))
    }
}
