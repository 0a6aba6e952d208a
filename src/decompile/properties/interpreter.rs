//! Runs a recovered tree of integers and Booleans as C# would.

use foldhash::HashMap;

use crate::decompile::tree::{
    Class, Connective, Expr, Head, Label, Loop, MethodId, Node, Passing, Shape, Statement, Storage,
    Var,
};

/// The cell of each local in scope.
type Locals = HashMap<Var, usize>;

/// Why a statement doesn't lead to the next.
pub enum Stop {
    Break,
    Continue,
    Goto(Label),
    Return(i32),
    OutOfRange,
    OutOfSteps,
    Gap,
}

pub struct Interpreter<'a> {
    class: &'a Class<'a>,
    /// A local has no value until it is assigned. The first cells are the fields.
    cells: Vec<Option<i32>>,
    /// What the dice or the clock say.
    chance: Box<dyn FnMut() -> i32>,
    steps_left: u64,
    pub log: Vec<String>,
}

impl<'a> Interpreter<'a> {
    pub fn new(class: &'a Class<'a>, chance: impl FnMut() -> i32 + 'static, steps: u64) -> Self {
        let first = |slot| class.integer(&Node::Constant(slot).into()).unwrap_or(0) as i32;
        let cells = class.variables.iter().map(|it| it.slot.map(first)).collect();
        Self { class, cells, chance: Box::new(chance), steps_left: steps, log: Vec::new() }
    }

    pub fn field(&mut self, name: &str) -> &mut i32 {
        let var = self.class.slots().find(|&var| self.class[var].symbol == Some(name)).unwrap();
        assert_eq!(self.class[var].storage, Storage::Field, "{name}");
        self.cells[var.0].as_mut().unwrap()
    }

    pub fn send(&mut self, event: &str) -> Result<i32, Stop> {
        let method = self.class.method_ids().find(|&id| self.class[id].event == Some(event));
        self.call(method.unwrap(), &[])
    }

    fn new_cell(&mut self, value: Option<i32>) -> usize {
        self.cells.push(value);
        self.cells.len() - 1
    }

    fn call(&mut self, method: MethodId, arguments: &[usize]) -> Result<i32, Stop> {
        let method = &self.class[method];
        assert_eq!(method.parameters.len(), arguments.len(), "an event has lost its signature");
        let parameters = method.parameters.iter().map(|(var, _)| *var);
        let mut locals = parameters.zip(arguments.iter().copied()).collect();
        match self.list(method.body.as_ref().unwrap(), &mut locals) {
            Err(Stop::Return(value)) => Ok(value),
            Ok(()) if method.result.is_none() => Ok(0),
            Err(stop @ (Stop::OutOfRange | Stop::OutOfSteps | Stop::Gap)) => Err(stop),
            _ => panic!("control leaves a method in no way that C# has"),
        }
    }

    fn list(&mut self, body: &[Statement], locals: &mut Locals) -> Result<(), Stop> {
        let declared = || body.iter().flat_map(|statement| &statement.declares);
        locals.extend(declared().map(|&var| (var, self.new_cell(None))));
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Stop::OutOfSteps)?;
        let (mut at, mut outcome) = (0, Ok(()));
        while let (Some(statement), Ok(())) = (body.get(at), &outcome) {
            (outcome, at) = (self.statement(statement, locals), at + 1);
            if let Err(Stop::Goto(label)) = outcome
                && let Some(target) = body.iter().position(|it| it.as_label() == Some(label))
            {
                self.steps_left = self.steps_left.checked_sub(1).ok_or(Stop::OutOfSteps)?;
                (outcome, at) = (Ok(()), target);
            }
        }
        declared().for_each(|var| _ = locals.remove(var));
        outcome
    }

    fn statement(&mut self, statement: &Statement, locals: &mut Locals) -> Result<(), Stop> {
        match &statement.shape {
            Shape::Simple(expr) => self.value(expr, locals).map(drop),
            Shape::If(it) => {
                for arm in &it.arms {
                    if self.value(&arm.condition, locals)? != 0 {
                        return self.list(&arm.body, locals);
                    }
                }
                self.list(&it.otherwise, locals)
            }
            Shape::Switch(it) => {
                let subject = self.value(&it.subject, locals)?;
                let is_subject = |it| self.class.integer(it) == Some(subject.into());
                let case = it.sections.iter().find(|it| it.values.iter().any(is_subject));
                let section = case.or(it.sections.iter().find(|it| it.values.is_empty()));
                match section.map(|section| self.list(&section.body, locals)) {
                    None | Some(Err(Stop::Break)) => Ok(()),
                    Some(Ok(())) => panic!("control falls out of a case"),
                    Some(jump) => jump,
                }
            }
            Shape::Loop(it) => self.repeat(it, locals),
            Shape::Declaration => {
                for var in statement.declares.iter().filter(|&&it| self.class[it].needs_default) {
                    self.cells[locals[var]] = Some(0);
                }
                Ok(())
            }
            Shape::Label(_) => Ok(()),
            Shape::Goto(label) => Err(Stop::Goto(*label)),
            Shape::Break => Err(Stop::Break),
            Shape::Continue => Err(Stop::Continue),
        }
    }

    fn repeat(&mut self, it: &Loop, locals: &mut Locals) -> Result<(), Stop> {
        let (first, test, steps) = match &it.head {
            Head::Forever => (None, None, &[][..]),
            Head::While(test) | Head::DoWhile(test) => (None, Some(test), &[][..]),
            Head::For { first, condition, steps } => (first.as_ref(), Some(condition), &steps[..]),
            Head::Foreach { .. } => panic!("no generated program has a `foreach`"),
        };
        first.map_or(Ok(0), |first| self.value(first, locals))?;
        let mut skips_test = matches!(it.head, Head::DoWhile(_));
        while std::mem::take(&mut skips_test)
            || test.map_or(Ok(1), |it| self.value(it, locals))? != 0
        {
            match self.list(&it.body, locals) {
                Ok(()) | Err(Stop::Continue) => {}
                Err(Stop::Break) => break,
                jump => return jump,
            }
            for step in steps {
                self.value(step, locals)?;
            }
        }
        Ok(())
    }

    fn cell(&self, var: Var, locals: &Locals) -> usize {
        match self.class[var].storage {
            Storage::Field => var.0,
            _ => *locals.get(&var).expect("a local is used outside its scope"),
        }
    }

    fn read(&self, var: Var, locals: &Locals) -> i32 {
        self.cells[self.cell(var, locals)].expect("a local is read before it is assigned")
    }

    fn write(&mut self, var: Var, value: i32, locals: &Locals) -> i32 {
        let cell = self.cell(var, locals);
        *self.cells[cell].insert(value)
    }

    fn value(&mut self, expr: &Expr, locals: &Locals) -> Result<i32, Stop> {
        Ok(match &expr.node {
            Node::Read(var) => self.read(*var, locals),
            Node::Assign(var, value) => {
                let value = self.value(value, locals)?;
                self.write(*var, value, locals)
            }
            Node::Step(operator, var) => {
                let old = self.read(*var, locals);
                self.write(*var, operate(operator.sign(), old, 1), locals);
                old
            }
            Node::Truth(holds) => (*holds).into(),
            Node::Not(inner) => (self.value(inner, locals)? == 0).into(),
            Node::Logical(connective, sides) => {
                let [left, right] = &**sides;
                let left = self.value(left, locals)?;
                let is_settled = (left != 0) == (*connective == Connective::Or);
                if is_settled { left } else { self.value(right, locals)? }
            }
            Node::Choice(parts) => {
                let [condition, first, second] = &**parts;
                let chosen = if self.value(condition, locals)? != 0 { first } else { second };
                self.value(chosen, locals)?
            }
            Node::Return(value) => {
                let value = value.as_ref().map_or(Ok(0), |it| self.value(it, locals))?;
                return Err(Stop::Return(value));
            }
            Node::OutOfRange => return Err(Stop::OutOfRange),
            Node::Gap(_) => return Err(Stop::Gap),
            Node::Call(method, arguments) => {
                let mut cells = Vec::new();
                for argument in arguments {
                    cells.push(match argument.node {
                        Node::Place(var, Passing::Out | Passing::Ref) => self.cell(var, locals),
                        _ => self.value(argument, locals).map(|it| self.new_cell(Some(it)))?,
                    });
                }
                self.call(*method, &cells)?
            }
            Node::Extern(callee, operands) => match (&*callee.member, &operands[..]) {
                ("Log", [value]) => {
                    let value = self.value(value, locals)?;
                    self.log.push(value.to_string());
                    0
                }
                ("SendCustomEvent", [_, name]) => self.send(&self.class.string(name).unwrap())?,
                ("SetProgramVariable", [_, name, value]) => {
                    let (name, value) =
                        (self.class.string(name).unwrap(), self.value(value, locals)?);
                    if std::mem::replace(self.field(&name), value) != value {
                        self.send(&format!("_onVarChange_{name}"))?;
                    }
                    0
                }
                ("Range" | "GetServerTimeInMilliseconds", _) => (self.chance)(),
                (_, [left, right]) => {
                    operate(callee.sign(), self.value(left, locals)?, self.value(right, locals)?)
                }
                _ => panic!("{expr}"),
            },
            _ => self.class.integer(expr).unwrap_or_else(|| panic!("{expr}")) as i32,
        })
    }
}

fn operate(sign: Option<&str>, left: i32, right: i32) -> i32 {
    match sign {
        Some("+") => left.wrapping_add(right),
        Some("-") => left.wrapping_sub(right),
        Some("==") => (left == right).into(),
        Some("!=") => (left != right).into(),
        Some("<") => (left < right).into(),
        Some("<=") => (left <= right).into(),
        Some(">") => (left > right).into(),
        Some(">=") => (left >= right).into(),
        _ => panic!("{sign:?}"),
    }
}
