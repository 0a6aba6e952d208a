//! A program as one UdonSharp class that compiles and does the same.
//!
//! Each folder is a stage, and uses only `tree` and those before it. [`Passes`] lists their passes
//! in order. Each leaves a correct program, and one that can't prove its rewrite leaves the longer
//! form.

mod classes;
mod expressions;
mod lift;
mod names;
mod print;
mod structure;
mod tree;
mod variables;

pub(crate) use names::MADE_UP;
pub use print::{Decompiled, Gap};
pub(crate) use print::{Finished, Line, Member};

use self::classes::interface::{self, Interfaces};
use self::classes::{access, finders, inference};
use self::expressions::{conditions, copies, inline};
use self::lift::{constants, entries, methods, plumbing, recursion, stack_arguments};
use self::names::members::Members;
use self::names::{locals, members};
use self::tree::{Calls, Class, Storage, Uses, broken_invariant, tidy};
use self::variables::known::{self, Known};
use self::variables::{own_object, retype, signatures, storage, webs};
use crate::analysis::Analysis;
use crate::base::limits::Limit;
use crate::catalog::Api;
use crate::program::{Peers, Program};

pub(crate) fn run(analysis: &Analysis, api: Option<&Api>) -> Result<Decompiled, Limit> {
    finish(analysis, api).write()
}

pub(crate) fn finish<'p>(analysis: &Analysis<'p>, api: Option<&'p Api>) -> Finished<'p> {
    let peers = analysis.code.program.origin.peers.as_deref();
    let (mut class, members) = outline(analysis, api, peers);
    let mut bases = Vec::new();
    if let Some(peers) = class.peers {
        let describe = |program: &Program| {
            let (class, members) = outline(&Analysis::of(program, api), api, Some(peers));
            interface::describe(&class, &members)
        };
        let interfaces = Interfaces { peers, describe: &describe };
        bases = interface::bases(&class, &members, interfaces);
        interface::inherit(&mut class, &bases, interfaces);
        inference::complete(&mut class, &members, interfaces);
        access::rewrite(&mut class, interfaces);
    }
    for id in class.method_ids() {
        let is_setter = members.accessors.contains_key(&id);
        locals::name(&mut class, id, &members.names, is_setter);
    }
    Finished::new(class, members, bases)
}

/// The class with the names and the types of its members.
fn outline<'p>(
    analysis: &Analysis<'p>,
    api: Option<&'p Api>,
    peers: Option<&'p Peers>,
) -> (Class<'p>, Members) {
    // A graph's variables hold the UdonBehaviours themselves, and so do its prefabs.
    let (name, peers) = analysis.code.program.class_name().zip(peers).unzip();
    let mut class = recover(analysis, api, peers, &mut |_, _| {});
    let uses = Uses::of(&class);
    let members = members::name(&mut class, &uses);
    class.own_type = Some(class.types.any_script());
    if let Some(name) = name {
        class.own_type = Some(class.script_type(&name));
        finders::fold(&mut class);
        inference::outline(&mut class, &members);
    }
    (class, members)
}

/// Is shown the class after each pass, with the name of that pass.
type Watcher<'a> = &'a mut dyn FnMut(&str, &Class);

struct Passes<'a, 'p> {
    class: Class<'p>,
    watcher: Watcher<'a>,
}

/// The class with its statements, but without names.
fn recover<'p>(
    analysis: &Analysis<'p>,
    api: Option<&'p Api>,
    peers: Option<&'p Peers>,
    watcher: Watcher,
) -> Class<'p> {
    let empty = || Class { peers, ..Class::of(analysis.code.program, api) };
    let mut passes = Passes { class: empty(), watcher };
    passes.find_variables(analysis, true);
    // Only a local can do without the stack that it was saved on.
    if passes.class.saved.iter().any(|(_, var)| passes.class[*var].storage == Storage::Field) {
        passes.class = empty();
        passes.find_variables(analysis, false);
    }
    passes.run("copies", copies::replace);
    passes.run("inline", inline::simplify);
    passes.run("conditions", conditions::fold);
    passes.run("narrow", retype::narrow);
    passes.run("structure", structure::build);
    passes.run("own object", own_object::resolve);
    passes.class
}

impl<'p> Passes<'_, 'p> {
    fn run<T>(&mut self, name: &str, pass: impl FnOnce(&mut Class<'p>) -> T) -> T {
        let result = pass(&mut self.class);
        debug_assert_eq!(broken_invariant(&self.class), None, "after {name}:\n{}", self.class);
        (self.watcher)(name, &self.class);
        result
    }

    /// From stack code to methods with parameters, results and locals.
    fn find_variables(&mut self, analysis: &Analysis<'p>, unstacks: bool) {
        let tidy_all = |class: &mut Class| {
            class.methods.iter_mut().for_each(|method| tidy(&mut method.blocks));
        };
        let passed = self.run("lift", |class| methods::lift(class, analysis));
        self.run("named variables", constants::keep_named_variables);
        self.run("unmarked parameters", known::find_unmarked_parameters);
        self.run("plumbing", |class| plumbing::remove(class, analysis, &passed));
        self.run("stack arguments", |class| stack_arguments::pass(class, passed));
        self.run("tidy", tidy_all);
        self.run("constants", constants::substitute);
        self.run("tidy", tidy_all);
        if unstacks {
            self.run("recursion", recursion::remove_stack);
        }
        self.run("entries", entries::join);
        self.run("empty methods", |class| entries::drop_empty(class, &analysis.code));
        self.run("widen", retype::widen);
        let calls = Calls::in_class(&self.class);
        let known = self.run("known parameters", |class| Known::of(class, &calls));
        let traffic = self.run("storage", |class| storage::decide(class, &calls, &known, analysis));
        self.run("signatures", |class| signatures::write(class, &calls, &known, traffic));
        self.run("webs", webs::separate);
        self.run("effects", |class| calls.sum_up_effects(class));
    }
}

#[cfg(test)]
mod properties;
