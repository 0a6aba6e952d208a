//! A class as text between any two passes, with numbers for names.

use std::fmt::{self, Display, Formatter};

use super::class::{Class, Storage};
use super::expr::{Expr, Node};
use super::statement::{Head, Shape, Statement};

impl Display for Class<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, it) in self.variables.iter().enumerate() {
            if it.symbol.is_some() || it.storage != Storage::Undecided {
                let symbol = it.symbol.unwrap_or("-");
                writeln!(f, "v{id} {symbol}: {} {:?}", it.ty.udon, it.storage)?;
            }
        }
        for (id, method) in self.methods.iter().enumerate() {
            let parameters = method.parameters.iter().map(|(var, _)| format!(" v{}", var.0));
            writeln!(f, "m{id} {}{}", method.event.unwrap_or("-"), String::from_iter(parameters))?;
            for (label, block) in method.blocks.iter().enumerate() {
                writeln!(f, "  b{label} -> {:?}", block.next)?;
                block.statements.iter().try_for_each(|it| writeln!(f, "    {it}"))?;
            }
            list(f, method.body.as_deref().unwrap_or_default(), 2)?;
        }
        Ok(())
    }
}

fn list(f: &mut Formatter<'_>, body: &[Statement], indent: usize) -> fmt::Result {
    for statement in body {
        let mut line = match &statement.shape {
            Shape::Simple(_) | Shape::Declaration => String::new(),
            Shape::If(_) => "if".to_owned(),
            Shape::Switch(_) => "switch".to_owned(),
            Shape::Loop(it) if matches!(it.head, Head::DoWhile(_)) => "do".to_owned(),
            Shape::Loop(_) => "loop".to_owned(),
            jump => format!("{jump:?}"),
        };
        line.extend(statement.declares.iter().map(|var| format!(" let v{}", var.0)));
        statement.visit_heads(&mut |head| line += &format!(" {head}"));
        writeln!(f, "{:indent$}{}", "", line.trim_start())?;
        for inner in statement.bodies().filter(|it| !it.is_empty()) {
            list(f, inner, indent + 2)?;
            writeln!(f, "{:indent$}end", "")?;
        }
    }
    Ok(())
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = match &self.node {
            Node::Read(var) => return write!(f, "v{}", var.0),
            Node::Assign(var, value) => return write!(f, "v{} = {value}", var.0),
            Node::Constant(slot) => return write!(f, "first(v{})", slot.index()),
            Node::Place(var, passing) => return write!(f, "{passing:?}(v{})", var.0),
            Node::Step(_, var) => return write!(f, "Step(v{})", var.0),
            Node::Number(_) | Node::Truth(_) | Node::Gap(_) | Node::OutOfRange => {
                return write!(f, "{:?}", self.node);
            }
            Node::Extern(callee, _) => callee.sign().unwrap_or(&callee.member),
            Node::Call(method, _) => &format!("m{}", method.0),
            Node::Remote(remote, _) => &remote.event,
            Node::Default(ty) | Node::Cast(ty, _) | Node::NewArray(ty, _) | Node::Array(ty, _) => {
                &*ty.udon
            }
            Node::Logical(connective, _) => &format!("{connective:?}"),
            Node::Switch(keys, _) => &format!("Switch{keys:?}"),
            Node::IsNull(_) => "IsNull",
            Node::Not(_) => "Not",
            Node::Choice(_) => "Choice",
            Node::Update(..) => "Update",
            Node::Branch(_) => "Branch",
            Node::Return(_) => "Return",
        };
        let operands: Vec<_> = self.operands().iter().map(Self::to_string).collect();
        write!(f, "{name}({})", operands.join(", "))
    }
}
