//! Puts the value of each slot that a compiler made, and that never changes, in its place.

use foldhash::{HashMap, HashSet};

use crate::compilers::{Purpose, describes_class};
use crate::decompile::tree::{Class, Expr, Node, Storage, Uses, Var, is, is_enum};
use crate::program::Value;

/// A string can reach a variable by its name, which makes that a field whoever made it. Parameters
/// and results are spelt in strings for the sake of other behaviours.
pub fn keep_named_variables(class: &mut Class) {
    let by_name = |statement: &Expr| {
        let (callee, operands) = statement.value().as_extern()?;
        let name = operands.get(1).filter(|_| callee.member.contains("ProgramVariable"))?;
        Some(String::from_utf16_lossy(class.program.string_at(class[name.as_read()?].slot?)?))
    };
    let names: HashSet<_> = class.statements().filter_map(by_name).collect();
    for variable in class.variables.iter_mut().filter(|_| !names.is_empty()) {
        if let Some(symbol) =
            variable.symbol.filter(|it| names.contains(*it) && !describes_class(it))
            && matches!(
                variable.purpose,
                Purpose::Field(_) | Purpose::Local(_) | Purpose::Temporary
            )
        {
            (variable.purpose, variable.is_known_by_name) = (Purpose::Field(symbol), true);
        }
    }
}

pub fn substitute(class: &mut Class) {
    let mut uses = Uses::of(class);
    if renew_argument_arrays(class, &uses) {
        uses = Uses::of(class);
    }
    let mut is_constant = vec![false; class.variables.len()];
    let is_only_passed = only_passed_to_readers(class, &uses);
    for var in class.slots().filter(|&var| uses.writes(var) == 0).collect::<Vec<_>>() {
        let Some(slot) = class[var].slot else { continue };
        let is_made = matches!(class[var].purpose, Purpose::Temporary | Purpose::Local(_));
        let is_this = class.starts_as_this(slot) && !class[var].is_known_by_name;
        let has_identity = match class.first_value(slot) {
            Value::Object(id) => !is_immutable(class, class.program.object(*id).ty.as_deref()),
            value => matches!(value, Value::UnityObject(_)),
        };
        let is_known = !class.is_unknown(var) && (!has_identity || is_only_passed[var.0]);
        is_constant[var.0] = is_this || is_made && is_known;
        if is_this {
            class[var].purpose = Purpose::Temporary;
        } else if is_made && !is_constant[var.0] {
            class[var].storage = Storage::Field;
        }
    }
    let mut methods = std::mem::take(&mut class.methods);
    for block in methods.iter_mut().flat_map(|method| &mut method.blocks) {
        for statement in &mut block.statements {
            statement.visit_mut(&mut |it| match it.as_read().filter(|var| is_constant[var.0]) {
                Some(var) => it.node = class[var].slot.map_or(Node::Read(var), Node::Constant),
                None => fold_enum_lookup(class, it),
            });
        }
        if let Some((condition, [then, otherwise])) = block.as_branch()
            && let Some(truth) = class.integer(condition)
        {
            block.statements.pop();
            block.next = vec![if truth == 0 { otherwise } else { then }];
        }
    }
    class.methods = methods;
}

fn is_immutable(class: &Class, ty: Option<&str>) -> bool {
    ty.map(|ty| class.types.get(ty)).is_some_and(|ty| {
        ty.shape.is_value_type() || is(&ty, "SystemString") || is(&ty, "VRCSDKBaseVRCUrl")
    })
}

/// The externs that neither keep nor change an array that they are given.
fn is_reader(expr: &Expr) -> bool {
    expr.as_extern().is_some_and(|(callee, _)| {
        is(&callee.owner, "SystemString") && callee.result.is_some()
            || is(&callee.owner, "UnityEngineDebug")
            || callee.is("SystemTextStringBuilder", "AppendFormat")
    })
}

fn only_passed_to_readers(class: &Class, uses: &Uses) -> Vec<bool> {
    let mut passed = vec![0; class.variables.len()];
    let readers = class.statements().map(Expr::value).filter(|it| is_reader(it));
    readers.flat_map(Expr::operands).filter_map(Expr::as_read).for_each(|var| passed[var.0] += 1);
    (0..).map(Var).zip(passed).map(|(var, count)| uses.reads(var) == count).collect()
}

/// UdonSharp fills one and the same array for each `params` call. Where each element is set once
/// and the array then goes to a reader, a new one does the same. Says whether there was any.
fn renew_argument_arrays(class: &mut Class, uses: &Uses) -> bool {
    let mut has_renewed = false;
    let mut methods = std::mem::take(&mut class.methods);
    for block in methods.iter_mut().flat_map(|method| &mut method.blocks) {
        // The statement with each array's first element, and how many have been set in order.
        let mut filled: HashMap<Var, (usize, i128)> = HashMap::default();
        let mut renewals = HashMap::default();
        for (index, statement) in block.statements.iter().enumerate() {
            let Some((_, operands)) = statement.value().as_extern() else { continue };
            if let Some((array, at, _)) = statement.as_element_store()
                && let (Some(array), Some(at)) = (array.as_read(), at.as_read())
                && class[array].purpose == Purpose::Temporary
                && uses.writes(array) + uses.writes(at) == 0
                && class[at].purpose == Purpose::Temporary
            {
                let (_, count) = filled.entry(array).or_insert((index, 0));
                let at =
                    class[at].slot.and_then(|slot| class.integer(&Node::Constant(slot).into()));
                *count = if at == Some(*count) { *count + 1 } else { i128::MIN };
            }
            for array in
                operands.iter().filter_map(Expr::as_read).filter(|_| is_reader(statement.value()))
            {
                if let Some((first, count)) = filled.remove(&array)
                    && length_of(class, array).map(|it| it as i128) == Some(count)
                    && i128::from(uses.reads(array)) == count + 1
                {
                    renewals.insert(first, (array, count as i64));
                }
            }
        }
        if renewals.is_empty() {
            continue;
        }
        for (index, statement) in std::mem::take(&mut block.statements).into_iter().enumerate() {
            if let Some(&(array, length)) = renewals.get(&index) {
                let new =
                    Node::NewArray(class[array].ty.clone(), Box::new(Node::Number(length).into()));
                block.statements.push(Expr::assign(array, new.into()));
                has_renewed = true;
            }
            block.statements.push(statement);
        }
    }
    class.methods = methods;
    has_renewed
}

fn elements<'p>(class: &Class<'p>, array: Var) -> Option<&'p [crate::program::Field]> {
    let Value::Object(id) = class.first_value(class[array].slot?) else { return None };
    class.program.object(*id).sole_entry().map(Value::fields)
}

fn length_of(class: &Class, array: Var) -> Option<usize> {
    elements(class, array).map(<[_]>::len)
}

/// Udon can't turn a number into an enum, so UdonSharp looks it up in a table of all members.
fn fold_enum_lookup(class: &Class, lookup: &mut Expr) {
    let member = |value: &Value| {
        let Value::Object(id) = value else { return None };
        let boxed = class.program.object(*id);
        let Value::Scalar(number) = boxed.sole_entry()? else { return None };
        Some((boxed.ty.as_ref()?, number.enum_number()))
    };
    let cast = lookup.as_element().and_then(|(table, index)| {
        let table = table.as_read().filter(|&it| class[it].storage == Storage::Field)?;
        let elements = elements(class, table).filter(|it| it.len() <= LONGEST_ENUM)?;
        let (ty, _) = member(&elements.first()?.value)?;
        let counts_up =
            (0..).zip(elements).all(|(number, it)| member(&it.value) == Some((ty, number)));
        let ty = class.types.get(ty);
        (counts_up && is_enum(&ty)).then(|| Node::Cast(ty, index.clone().into()))
    });
    if let Some(cast) = cast {
        lookup.node = cast;
    }
}

/// UdonSharp makes no longer table.
const LONGEST_ENUM: usize = 4096;
