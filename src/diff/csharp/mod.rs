//! Shows as C# what the instructions have shown to differ.
//!
//! The decompiler makes up the names that a program doesn't hold, and numbers them, so one edit can
//! rename much else. As with slots and labels, they are paired:
//!
//! 1. [`parts`] cuts each class into its fields and methods, with a mark for each made-up name.
//! 2. [`pairing`] pairs those by name, then by content, and then by where paired methods use them.
//! 3. [`naming`] pairs the locals of each pair, and prints both sides in one's names.
//! 4. [`statements`] diffs each pair, whatever the order of the parts, and [`lines`] whatever the depth.
//!
//! What C# doesn't show is named in the summary, or shown as instructions. [`unseen`] finds that
//! in code, and [`declarations`] in data.

mod alone;
mod declarations;
mod lines;
mod naming;
mod owners;
mod pairing;
mod parts;
mod statements;
mod unseen;

use std::collections::BTreeSet;

use self::naming::stem;
use self::owners::Owners;
use self::parts::Kind;
use self::statements::{Pair, Statements};
use self::unseen::{Account, has_unseen};
use super::model::{Change, ChangeKind, Diff, Hunk, Subject};
use super::naming::Names;
use super::side::Side;
use crate::analysis::Analysis;
use crate::base::limits::Limit;
use crate::catalog::Api;
use crate::decompile::{self, Decompiled};

/// How much of a diff of instructions is about declarations, which come first.
pub struct Data {
    pub hunks: usize,
    pub lines: [usize; 2],
}

/// Turns a diff of instructions into one of C#.
pub fn translate(
    diff: &mut Diff,
    data: Data,
    sides: &[Side; 2],
    names: &[Names; 2],
    api: Option<&Api>,
) -> Result<(), Limit> {
    let classes = [class(&sides[0], api)?, class(&sides[1], api)?];
    let parts = [0, 1].map(|which| parts::of(&classes[which], sides[which].program));
    let Statements { hunks, pairs, made_up } = statements::compare([&parts[0], &parts[1]]);
    if hunks.is_empty() {
        // UdonSharp writes a base class's methods in another order from build to build.
        let is_understood = classes.iter().all(|class| class.gaps().is_empty());
        diff.hunks.retain(|hunk| !(hunk.is_move && is_understood));
        diff.changes.extend((!diff.hunks.is_empty()).then(|| only_instructions("")));
        return Ok(());
    }
    let owners = owners::of(&pairs, sides, names);
    let accounts = [0, 1].map(|it| Account::new(&sides[it], &classes[it], data.lines[it]));
    let mut in_data = std::mem::replace(&mut diff.hunks, hunks);
    let in_code = in_data.split_off(data.hunks);
    let in_statements = declarations::in_statements(sides, names);
    let unseen_data = declarations::unseen(&in_data, &diff.changes, &pairs, &in_statements);
    name_methods(&mut diff.changes, private_changes(&pairs, &owners, sides), &owners);
    diff.changes.extend(
        unseen(&in_code, &owners, &accounts).into_iter().chain(unseen_data).map(only_instructions),
    );
    // Where C# can't say something, it can't show that changing either.
    let is_in_gap = |hunk: &Hunk| owners.get(&*hunk.function).is_some_and(|it| it.has_gap());
    diff.hunks.extend(declarations::in_gaps(in_data, &pairs));
    diff.hunks.extend(in_code.into_iter().filter(is_in_gap));
    let with_stem = |name: String| (name.clone(), stem(&name).to_owned());
    diff.made_up.extend(made_up.into_iter().map(with_stem));
    Ok(())
}

/// One side alone, for a line-by-line diff such as git's.
pub fn text(side: &Side) -> Result<String, Limit> {
    Ok(alone::text(&parts::of(&class(side, None)?, side.program)))
}

fn class(side: &Side, api: Option<&Api>) -> Result<Decompiled, Limit> {
    match api {
        Some(_) => decompile::run(&Analysis::of(side.program, api), api),
        None => decompile::run(&side.named.analysis, None),
    }
}

fn only_instructions(method: &str) -> Change {
    Change::new(Subject::OnlyInstructions, ChangeKind::Changed, method)
}

/// Keeps the events whose C# changed, and puts the `private` methods in the place of functions.
fn name_methods(changes: &mut Vec<Change>, private: Vec<Change>, owners: &Owners) {
    changes.retain(|change| match (change.subject, change.kind) {
        (Subject::Event, ChangeKind::Changed) => {
            owners.get(&*change.name).is_some_and(|it| it.is_changed)
        }
        (subject, _) => subject != Subject::Function,
    });
    let place = changes
        .iter()
        .take_while(|it| matches!(it.subject, Subject::Class | Subject::Event))
        .count();
    changes.splice(place..place, private);
}

/// The changed methods that are no event.
fn private_changes(pairs: &[Pair], owners: &Owners, sides: &[Side; 2]) -> Vec<Change> {
    let events = sides.iter().flat_map(|side| &side.program.entry_points.exports);
    let public: BTreeSet<_> = events.filter_map(|it| Some(&owners.get(&**it)?.name)).collect();
    let mut changes: Vec<_> = pairs
        .iter()
        .filter(|pair| pair.is_changed && pair.kind == Kind::Method && !public.contains(&pair.name))
        .map(|pair| Change::new(Subject::Function, pair.change_kind(), &pair.name))
        .collect();
    changes.sort_by_key(|change| change.kind as u8);
    changes
}

/// The methods whose instructions changed in a way that their C# doesn't show.
fn unseen<'a>(
    in_code: &'a [Hunk],
    owners: &Owners<'a>,
    accounts: &[Account; 2],
) -> BTreeSet<&'a str> {
    let name = |hunk: &'a Hunk| match owners.get(&*hunk.function) {
        Some(owner) => (!owner.is_changed || has_unseen(hunk, accounts)).then_some(&*owner.name),
        None => Some(&*hunk.function),
    };
    in_code.iter().filter(|hunk| !hunk.is_move).filter_map(name).collect()
}
