//! Finds the methods that a program doesn't name among those of its script.
//!
//! Each method, on either side, is a set of clues: its words, its shape, and the named methods that
//! it calls or is called by. Two are paired if they are alike, and neither is nearly as like
//! another. A pair gives new clues to its callers and callees, so this goes on in rounds.
//!
//! The script may be newer than the build. Code that moved to another method there is as like as
//! ever, so a pair must also agree on a caller. In doubt a method stays unnamed.

use std::iter::zip;

use foldhash::{HashMap, HashSet};

use super::evidence::{Evidence, spoken};
use crate::decompile::tree::{Class, MethodId};
use crate::program::{ScriptMethod, ScriptWord};

const MOST_ROUNDS: usize = 24;
const MOST_METHODS: usize = 2048;

/// The weight of a word, a callee or a caller.
const TELLING: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Clue<'a> {
    /// A name or a string. A member of another behaviour is a name that is compiled to a string.
    Word(&'a str),
    Number(u32),
    Callee(Key<'a>),
    Caller(Key<'a>),
    Parameters(usize),
    HasResult(bool),
}

/// A method's owner and its name, which its overloads share.
type Key<'a> = (&'a str, &'a str);

type Clues<'a> = HashSet<Clue<'a>>;

impl<'a> Clue<'a> {
    fn of(word: &'a ScriptWord) -> Self {
        match word {
            ScriptWord::Name(it) | ScriptWord::Member(it) | ScriptWord::Text(it) => Self::Word(it),
            ScriptWord::Number(number) => Self::Number(*number),
        }
    }

    fn weight(&self) -> u32 {
        match self {
            // The compiler folds these, and makes some of enums and loops.
            Self::Number(_) | Self::Word("true" | "false" | "") => 1,
            Self::Parameters(_) | Self::HasResult(_) => 2,
            Self::Word(_) | Self::Callee(_) | Self::Caller(_) => TELLING,
        }
    }

    fn is_caller(&self) -> bool {
        matches!(self, Self::Caller(_))
    }

    fn is_content(&self) -> bool {
        matches!(self, Self::Word(_) | Self::Callee(_)) && self.weight() == TELLING
    }
}

/// A method that isn't paired yet, by its position, with all of its clues so far.
type Open<'a> = (usize, Clues<'a>);

/// A method of the program.
struct Compiled<'a> {
    id: MethodId,
    key: Option<Key<'a>>,
    /// Those that don't depend on which methods are named.
    clues: Clues<'a>,
    callees: Vec<usize>,
    callers: Vec<usize>,
}

/// A method of the script.
struct Written<'a> {
    method: &'a ScriptMethod,
    clues: Clues<'a>,
    /// Either accessor of a property counts as both.
    callees: Vec<Key<'a>>,
    callers: Vec<Key<'a>>,
    is_taken: bool,
}

struct Matcher<'a> {
    compiled: Vec<Compiled<'a>>,
    written: Vec<Written<'a>>,
}

/// `methods` are all that the author wrote, each with its name if the program holds that.
pub fn names(class: &Class, methods: &[(MethodId, Option<&str>)]) -> HashMap<MethodId, String> {
    let script = &class.program.origin.methods;
    let is_needed = !script.is_empty() && methods.iter().any(|(_, name)| name.is_none());
    if !is_needed || methods.len().max(script.len()) > MOST_METHODS {
        return HashMap::default();
    }
    let evidence: Vec<_> = methods.iter().map(|it| Evidence::of(class, &class[it.0])).collect();
    let mut matcher = Matcher::new(class, methods, &evidence, script);
    matcher.take_held_names();
    for _ in 0..MOST_ROUNDS {
        let pairs = matcher.sure_pairs();
        if pairs.is_empty() {
            break;
        }
        for (compiled, written) in pairs {
            matcher.compiled[compiled].key = Some(key(matcher.written[written].method));
            matcher.written[written].is_taken = true;
        }
    }
    let found = zip(methods, &matcher.compiled).filter(|((_, held), _)| held.is_none());
    found.filter_map(|(_, it)| Some((it.id, it.key?.1.to_owned()))).collect()
}

fn key(method: &ScriptMethod) -> Key<'_> {
    (&method.owner, &method.name)
}

fn as_called<'a>((owner, name): Key<'a>) -> Key<'a> {
    (owner, spoken(name))
}

/// The methods that the word at a position of a method calls, by C#'s rules as far as words tell.
fn called<'a>(method: &ScriptMethod, at: usize, namesakes: &[&'a ScriptMethod]) -> Vec<Key<'a>> {
    let is_member = matches!(method.words[at], ScriptWord::Member(_));
    let before = method.words[..at].last().and_then(ScriptWord::name);
    let is_near = |it: &ScriptMethod| match is_member {
        true => it.is_static && (before == Some(&it.owner) || it.owner.is_empty()),
        false => it.owner == method.owner,
    };
    let is_far = |it: &ScriptMethod| if is_member { it.is_extension } else { it.is_static };
    let has_near = namesakes.iter().any(|it| is_near(it));
    let meant = namesakes.iter().filter(|it| if has_near { is_near(it) } else { is_far(it) });
    meant.map(|it| as_called(key(it))).collect()
}

impl<'a> Written<'a> {
    /// `is_comparable` says whether the program could show a word.
    fn all(
        script: &'a [ScriptMethod],
        is_comparable: impl Fn(&'a ScriptWord) -> bool,
    ) -> Vec<Self> {
        let mut by_name = HashMap::<_, Vec<_>>::default();
        for method in script {
            by_name.entry(spoken(&method.name)).or_default().push(method);
        }
        let (mut all, mut callers) = (Vec::new(), HashMap::<_, Vec<_>>::default());
        for method in script {
            let (mut clues, mut callees) = (Clues::default(), Vec::new());
            for (at, word) in method.words.iter().enumerate() {
                let namesakes = word.name().and_then(|name| by_name.get(name));
                let called = namesakes.map(|it| called(method, at, it)).unwrap_or_default();
                // The parameters of a static method lose their names.
                let is_parameter =
                    matches!(word, ScriptWord::Name(it) if method.parameters.contains(it));
                if called.is_empty() && !is_parameter && is_comparable(word) {
                    clues.insert(Clue::of(word));
                }
                callees.extend(called);
            }
            for callee in &callees {
                callers.entry(*callee).or_default().push(key(method));
            }
            let parameters = method.parameters.iter().filter(|_| !method.is_static);
            clues.extend(parameters.map(|it| Clue::Word(it)));
            clues.insert(Clue::Parameters(method.parameters.len()));
            clues.insert(Clue::HasResult(method.has_result));
            all.push(Self { method, clues, callees, callers: Vec::new(), is_taken: false });
        }
        for it in &mut all {
            it.callers = callers.get(&as_called(key(it.method))).cloned().unwrap_or_default();
        }
        all
    }
}

impl<'a> Matcher<'a> {
    /// A word that only one side can have says nothing: a keyword, or an extern that is implied.
    fn new(
        class: &Class,
        methods: &[(MethodId, Option<&'a str>)],
        evidence: &'a [Evidence],
        script: &'a [ScriptMethod],
    ) -> Self {
        let in_script: Clues = script.iter().flat_map(|it| &it.words).map(Clue::of).collect();
        let positions: HashMap<_, _> = methods.iter().map(|it| it.0).zip(0..).collect();
        let compiled = zip(methods, evidence).map(|(&(id, name), evidence)| {
            let implied = evidence.implied.iter().map(Clue::of).filter(|it| in_script.contains(it));
            let (count, has_result) = (class[id].parameters.len(), class[id].result.is_some());
            let shape = [Clue::Parameters(count), Clue::HasResult(has_result)];
            let clues = evidence.written.iter().map(Clue::of).chain(implied).chain(shape).collect();
            let callees = evidence.calls.iter().filter_map(|it| positions.get(it)).copied();
            Compiled {
                id,
                key: name.map(|it| ("", it)),
                clues,
                callees: callees.collect(),
                callers: Vec::new(),
            }
        });
        let mut compiled: Vec<_> = compiled.collect();
        for caller in 0..compiled.len() {
            for callee in compiled[caller].callees.clone().into_iter().filter(|&it| it != caller) {
                compiled[callee].callers.push(caller);
            }
        }
        let in_program: Clues = compiled.iter().flat_map(|it| &it.clues).copied().collect();
        let variables = evidence.iter().flat_map(|it| &it.written).filter_map(ScriptWord::name);
        let implied = evidence.iter().flat_map(|it| &it.implied).filter_map(ScriptWord::name);
        let names: HashSet<_> = variables.chain(implied).collect();
        let written = Written::all(script, |word| match word {
            ScriptWord::Text(_) => true,
            ScriptWord::Name(name) => names.contains(&**name),
            _ => in_program.contains(&Clue::of(word)),
        });
        Self { compiled, written }
    }

    /// Of overloads and overrides, a method that has its name takes the one that is most like it.
    fn take_held_names(&mut self) {
        for compiled in &mut self.compiled {
            let Some((_, name)) = compiled.key else { continue };
            let namesakes = self.written.iter_mut().filter(|it| it.method.name == name);
            let free = namesakes.filter(|it| !it.is_taken);
            let rank =
                |it: &Written<'a>| (it.method.is_static, distance(&compiled.clues, &it.clues));
            if let Some(own) = free.min_by_key(|it| rank(it)) {
                (own.is_taken, compiled.key) = (true, Some(key(own.method)));
            }
        }
    }

    fn open(&self) -> [Vec<Open<'a>>; 2] {
        let known: HashSet<_> = self.compiled.iter().filter_map(|it| it.key).collect();
        let callable: HashSet<_> = known.iter().copied().map(as_called).collect();
        let key = |&it: &usize| self.compiled[it].key;
        let compiled = self.compiled.iter().enumerate().filter(|(_, it)| it.key.is_none());
        let compiled = compiled.map(|(index, it)| {
            let callees = it.callees.iter().filter_map(key).map(as_called).map(Clue::Callee);
            let callers = it.callers.iter().filter_map(key).map(Clue::Caller);
            (index, it.clues.iter().copied().chain(callees).chain(callers).collect())
        });
        let written = self.written.iter().enumerate().filter(|(_, it)| !it.is_taken);
        let written = written.map(|(index, it)| {
            let callees = it.callees.iter().copied().filter(|it| callable.contains(it));
            let callers = it.callers.iter().copied().filter(|it| known.contains(it));
            let calls = callees.map(Clue::Callee).chain(callers.map(Clue::Caller));
            (index, it.clues.iter().copied().chain(calls).collect())
        });
        [compiled.collect(), written.collect()]
    }

    fn sure_pairs(&self) -> Vec<(usize, usize)> {
        let [compiled, written] = self.open();
        let distances = distances(&compiled, &written);
        let (mut called, mut others) = (Vec::new(), Vec::new());
        for (row, (index, clues)) in compiled.iter().enumerate() {
            let nearest = distances[row].iter().copied().zip(0..).min();
            let Some((distance, column)) = nearest else { continue };
            let in_row = distances[row].iter().copied();
            let in_column = distances.iter().map(|it| it[column]);
            // The more the two differ, the further off all others must be. Each list has the pair too.
            let close = in_row.chain(in_column).filter(|&it| it < distance + 2 + distance / 2);
            let (other, other_clues) = &written[column];
            if close.count() > 2 || !are_alike(clues, other_clues) {
                continue;
            }
            let is_called =
                [self.compiled[*index].callers.len(), self.written[*other].callers.len()]
                    .map(|callers| callers > 0);
            if clues.intersection(other_clues).any(Clue::is_caller) {
                called.push((*index, *other));
            } else if is_called[0] == is_called[1] && are_the_same(clues, other_clues) {
                others.push((*index, *other));
            }
        }
        // A caller that is named in this round may speak against the others in the next.
        match (called.is_empty(), others.is_empty()) {
            (false, _) => called,
            (true, false) => others,
            (true, true) => self.twins_in_order(&compiled, &written),
        }
    }

    /// Methods with the very same clues are paired in the order in which they stand, if each side
    /// also calls them in the same order.
    fn twins_in_order(&self, compiled: &[Open<'a>], written: &[Open<'a>]) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for (first, clues) in compiled {
            let [ours, theirs] = [compiled, written]
                .map(|side| Vec::from_iter(side.iter().filter(|it| it.1 == *clues).map(|it| it.0)));
            let agrees = |caller: &Compiled<'a>| {
                let mut texts = self.written.iter().filter(|it| Some(key(it.method)) == caller.key);
                let (Some(text), None) = (texts.next(), texts.next()) else { return false };
                let made = caller.callees.iter().filter_map(|it| ours.iter().position(|a| a == it));
                let named = text.callees.iter().filter_map(|&it| {
                    theirs.iter().position(|&a| as_called(key(self.written[a].method)) == it)
                });
                made.eq(named)
            };
            let mut callers = self.compiled[*first].callers.iter().map(|&it| &self.compiled[it]);
            if ours[0] == *first && ours.len() == theirs.len() && callers.any(agrees) {
                pairs.extend(zip(ours, theirs));
            }
        }
        pairs
    }
}

fn weight<'a>(clues: impl IntoIterator<Item = &'a Clue<'a>>) -> u32 {
    clues.into_iter().map(Clue::weight).sum()
}

/// The weight of the clues that only one has.
fn distance<'a>(first: &Clues<'a>, second: &Clues<'a>) -> u32 {
    weight(first.symmetric_difference(second))
}

/// That of each pair, without a look at the clues that it doesn't share.
fn distances<'a>(rows: &[Open<'a>], columns: &[Open<'a>]) -> Vec<Vec<u32>> {
    let mut holders = HashMap::<_, Vec<_>>::default();
    for (column, (_, clues)) in columns.iter().enumerate() {
        for clue in clues {
            holders.entry(clue).or_default().push(column);
        }
    }
    let totals: Vec<_> = columns.iter().map(|(_, clues)| weight(clues)).collect();
    let row = |(_, clues): &Open<'a>| {
        let own = weight(clues);
        let mut row: Vec<_> = totals.iter().map(|total| own + total).collect();
        for clue in clues {
            for &column in holders.get(clue).into_iter().flatten() {
                row[column] -= 2 * clue.weight();
            }
        }
        row
    };
    rows.iter().map(row).collect()
}

/// Whether they share most of what they do, wherever they are called from.
fn are_alike<'a>(first: &Clues<'a>, second: &Clues<'a>) -> bool {
    let shared = first.intersection(second).filter(|it| it.is_content()).count();
    let different = first.symmetric_difference(second).filter(|it| it.is_content()).count();
    different <= shared && distance(first, second) <= weight(first.intersection(second))
}

/// What it takes where no caller vouches for a pair.
fn are_the_same<'a>(first: &Clues<'a>, second: &Clues<'a>) -> bool {
    let shared = first.intersection(second).filter(|it| it.is_content()).count() as u32;
    let has_caller = first.iter().chain(second).any(Clue::is_caller);
    !has_caller && shared > 0 && distance(first, second) < shared.max(TELLING)
}
