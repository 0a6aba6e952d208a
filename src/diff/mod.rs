//! Compares two programs as a reviewer would.
//!
//! A compiler renumbers its temporaries, constants and labels at every edit, so their names say
//! nothing. They are paired instead, one to one, in these steps:
//!
//! 1. [`side`] gives each slot and label a key: its name with the counters masked, its type and its
//!    value. A name that a person chose is its own key. Only equal keys are ever paired.
//! 2. [`segments`] cuts both sides at the functions that they share, which keeps the time linear.
//! 3. [`pairing`] aligns each segment by keys. Each aligned line is a vote for pairing its operands.
//! 4. [`render`] prints both sides, the new one in the old one's names, and [`hunks`] diffs the text.
//!
//! Since no two slots or labels of a side ever get one name, equal text means equal programs. A poor
//! pairing can make the diff longer, but can't hide a change. The numbered names that other programs
//! rely on are paired like the rest, and [`interface`] reports those that differ.
//!
//! [`csharp`] then shows the same difference as statements, if that is asked for.

mod align;
mod checksum;
mod csharp;
mod hunks;
mod interface;
mod model;
mod naming;
mod pairing;
mod render;
mod segments;
mod side;
mod summary;

use self::checksum::checksum;
pub use self::interface::called_names;
pub use self::model::{Change, ChangeKind, Diff, Hunk, Line, LineKind, Subject};
use self::naming::Names;
use self::pairing::Pairing;
use self::render::Text;
use self::side::{Keys, Side};
use crate::base::limits::Limit;
use crate::base::printable::printable;
use crate::catalog::Api;
use crate::container::Error;
use crate::program::Program;

/// Compares two programs. The container, the order of tables and slots, and the numbering of
/// labels and of compiler-made names that no other program uses make no difference. Compare with
/// [`Program::default`] to show a whole program as added or removed.
///
/// ```
/// let program = |code| udonasm::assemble(&format!(".code_start  _start: {code}  .code_end"));
/// let diff = udonasm::diff(&program("POP")?, &program("POP NOP")?)?;
/// assert_eq!(diff.count(udonasm::LineKind::Added), 1);
/// assert_eq!(diff.hunks[0].function, "_start");
/// # Ok::<(), udonasm::Error>(())
/// ```
pub fn diff(old: &Program, new: &Program) -> Result<Diff, Error> {
    compare(old, new, View::Instructions)
}

/// Like [`diff`], with hunks of C#. Whether the programs differ is still decided on their
/// instructions, and if their C# is equal, the hunks show those. With an API list, enum members have
/// their names.
///
/// ```
/// let program = |text| udonasm::assemble(&format!(r#".code_start  .export _start  _start:
///     PUSH, "{text}"  EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"  .code_end"#));
/// let diff = udonasm::diff_csharp(&program("Hi")?, &program("Bye")?, None)?;
/// assert!(diff.hunks[0].lines.iter().any(|line| line.text.ends_with(r#"Debug.Log("Bye");"#)));
/// # Ok::<(), udonasm::Error>(())
/// ```
pub fn diff_csharp(old: &Program, new: &Program, api: Option<&Api>) -> Result<Diff, Error> {
    Limit::CSHARP_REVIEW_SIZE.check(old.heap.len().max(new.heap.len()))?;
    compare(old, new, View::CSharp(api))
}

enum View<'a> {
    Instructions,
    CSharp(Option<&'a Api>),
}

fn compare(old: &Program, new: &Program, view: View) -> Result<Diff, Error> {
    let mut keys = Keys::for_programs(&[old, new]);
    let mut side = |program| {
        let mut side = Side::of(program, &mut keys)?;
        if let View::Instructions = view {
            side.named.forget_graph();
        }
        Ok::<_, Limit>(side)
    };
    let sides = [side(old)?, side(new)?];
    drop(keys);
    let segments = segments::of(&sides);
    let pairing = Pairing::of(&sides, &segments);
    let names = Names::paired(&sides, &pairing)?;
    // A heap that is just large enough on both sides has grown with its variables, not by choice.
    let is_exact = |program: &Program| program.heap_capacity as usize == program.heap.len();
    let show_capacity = old.heap_capacity != new.heap_capacity && !(is_exact(old) && is_exact(new));
    let texts = [0, 1].map(|which| Text::of(&sides[which], &names[which], show_capacity));
    let (mut hunks, in_code) = (hunks::in_data(&texts), hunks::in_code(&texts, &segments)?);
    let mut changes = match hunks.is_empty() && in_code.is_empty() {
        true => Vec::new(),
        false => summary::changes(&sides, &names, &in_code),
    };
    changes.extend(interface::renames(&sides, &pairing.partners[0]));
    let data = csharp::Data { hunks: hunks.len(), lines: texts.each_ref().map(|it| it.data.len()) };
    hunks.extend(in_code);
    drop(texts);
    let mut diff = Diff { changes, hunks, ..Diff::default() };
    if !diff.is_empty() {
        (diff.dropped, diff.made_up) =
            (interface::dropped(old, new), naming::made_up(&sides, &names));
    }
    if let (View::CSharp(api), false) = (view, diff.hunks.is_empty()) {
        csharp::translate(&mut diff, data, &sides, &names, api)?;
    }
    Ok(diff)
}

/// A program as text for a line-by-line diff such as git's. It leaves out the container, sorts the
/// tables, shows constants by value and numbers temporaries anew in each function, so it can't be
/// assembled.
pub fn review_text(program: &Program) -> Result<String, Error> {
    instructions(&Side::of(program, &mut Keys::for_programs(&[program]))?)
}

/// Like [`review_text`], as C#. Its last line is a checksum of that text, so that a change which C#
/// doesn't show isn't hidden.
pub fn review_csharp(program: &Program) -> Result<String, Error> {
    Limit::CSHARP_REVIEW_SIZE.check(program.heap.len())?;
    let side = Side::of(program, &mut Keys::for_programs(&[program]))?;
    let (class, checksum) = (csharp::text(&side)?, checksum(&instructions(&side)?));
    Ok(format!("{class}\n// Checksum of the instructions: {checksum:016x}\n"))
}

fn instructions(side: &Side) -> Result<String, Error> {
    let names = Names::by_function(side)?;
    let text = Text::of(side, &names, true);
    let code = text.code(0..side.lines.len())?;
    let mut lines: Vec<&str> = text.data.iter().map(String::as_str).collect();
    let mut starts = text.functions.iter().map(|(start, _)| *start).peekable();
    for (index, line) in code.iter().enumerate() {
        lines.extend(starts.next_if_eq(&index).map(|_| ""));
        lines.push(line);
    }
    let class = side.program.class_name().map(|class| format!("# class {}\n", printable(&class)));
    Ok(class.unwrap_or_default() + &lines.join("\n") + "\n")
}
