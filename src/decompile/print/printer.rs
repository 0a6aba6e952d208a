//! The lines written so far, and what all parts of the printer share.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::extensions::Extensions;
use super::source::{Decompiled, Gap, Line, Member};
use super::template::cs;
use crate::base::limits::Limit;
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::names::members::Members;
use crate::decompile::tree::{Class, Label, MethodId, Var};
use crate::program::{Address, ObjectId, SyncRow};

pub struct Printer<'a, 'p> {
    pub class: &'a Class<'p>,
    pub members: &'a Members,
    pub extensions: &'a Extensions,
    /// The names of the class and its namespace.
    pub outer_names: HashSet<String>,
    /// How many methods have each name.
    pub overloads: HashMap<&'a str, usize>,
    pub synced: HashMap<&'p str, &'p SyncRow>,
    /// The rate of each event that is callable over the network.
    pub rates: HashMap<&'p str, i32>,
    /// The setter that a change of each field runs.
    pub callbacks: HashMap<Var, MethodId>,
    pub labels: HashMap<Label, usize>,
    /// The method that is being written, and the names of its variables.
    pub method: Option<MethodId>,
    pub locals: HashSet<&'a str>,
    /// The variables that the head which is being written still has to declare.
    pub undeclared: Vec<Var>,
    pub usings: BTreeSet<String>,
    /// The objects that have been written. A second value can't be the same one.
    pub objects: HashSet<ObjectId>,
    /// The locals of this method that take a value which nothing reads.
    pub unused: HashSet<String>,
    /// The project's enums that have been named.
    pub enums: BTreeSet<String>,
    /// Whether a member of one of the SDK's enums is written as a number.
    pub has_enum_number: bool,
    /// The methods that a base class declares.
    pub overrides: HashSet<MethodId>,
    pub namespace: Vec<String>,
    /// The instructions that the next line stands for.
    pub addresses: Vec<Address>,
    pub member: String,
    pub depth: usize,
    out: Decompiled,
    /// The bytes of all names and values, which the program may hold only once.
    spent: usize,
}

impl<'a, 'p> Printer<'a, 'p> {
    pub fn new(
        class: &'a Class<'p>,
        members: &'a Members,
        extensions: &'a Extensions,
        (namespace, name): (&[String], &str),
    ) -> Self {
        let outer_names = namespace.iter().cloned().chain([name.to_owned()]).collect();
        let mut overloads = HashMap::default();
        class.methods.iter().for_each(|method| *overloads.entry(&*method.name).or_default() += 1);
        let (method, locals, undeclared, usings, objects, addresses, member, depth, out, spent) =
            Default::default();
        let synced = class.program.sync.iter().map(|row| (&*row.variable, row)).collect();
        let rates = class.program.network.iter().map(|row| (&*row.name, row.rate)).collect();
        let callbacks =
            class.method_ids().filter_map(|id| Some((class[id].callback?.0, id))).collect();
        Self {
            synced,
            rates,
            callbacks,
            labels: HashMap::default(),
            unused: HashSet::default(),
            enums: BTreeSet::new(),
            has_enum_number: false,
            overrides: HashSet::default(),
            namespace: namespace.to_vec(),
            class,
            members,
            extensions,
            outer_names,
            overloads,
            method,
            locals,
            undeclared,
            usings,
            objects,
            addresses,
            member,
            depth,
            out,
            spent,
        }
    }

    /// Past the limit the text is refused, so it needn't be built.
    pub fn spend(&mut self, bytes: usize) -> bool {
        self.spent = self.spent.saturating_add(bytes);
        Limit::LISTING_SIZE.check(self.spent).is_ok()
    }

    pub fn counted(&mut self, text: Tokens) -> Tokens {
        if self.spend(text.len()) { text } else { Tokens::default() }
    }

    pub fn line(&mut self, text: Tokens) {
        let position = self.out.lines.len();
        self.spend(4 * self.depth);
        self.out.addresses.extend(self.addresses.drain(..).map(|address| (address, position)));
        self.out.lines.push(Line { depth: self.depth, text });
    }

    pub fn blank_line(&mut self) {
        if self.out.lines.last().is_some_and(|last| !matches!(&*last.text, "" | "{")) {
            self.line(Tokens::default());
        }
    }

    pub fn open(&mut self, head: Tokens) {
        self.line(head);
        self.line(cs!("{"));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        self.line(cs!("}"));
    }

    pub fn write_member(
        &mut self,
        name: &str,
        start: Option<Address>,
        write: impl FnOnce(&mut Self),
    ) -> &mut Member {
        let (position, first) = (self.out.members.len(), self.out.lines.len());
        self.out.members.push(Member {
            name: name.to_owned(),
            start,
            lines: first..first,
            ..Member::default()
        });
        name.clone_into(&mut self.member);
        write(self);
        self.out.members[position].lines.end = self.out.lines.len();
        &mut self.out.members[position]
    }

    pub fn gap(&mut self, address: Option<Address>, reason: &'static str) {
        let gap = Gap { member: self.member.clone(), address, reason };
        if self.out.gaps.last() != Some(&gap) {
            self.out.gaps.push(gap);
        }
    }

    pub fn finish(self, class_name: String, caveats: &[String]) -> Result<Decompiled, Limit> {
        Limit::LISTING_SIZE.check(self.spent)?;
        let mut out = Decompiled { class_name, ..self.out };
        let mut usings: Vec<_> = self.usings.into_iter().collect();
        usings.sort_by_key(|using| using.contains('='));
        let usings = usings.into_iter().map(|using| cs!("using {};", TokenKind::Type.of(using)));
        let header = [TokenKind::Comment.of(Decompiled::HEADER)]
            .into_iter()
            .chain(caveats.iter().map(|it| TokenKind::Comment.of(format!("// udonasm: {it}"))))
            .chain(usings)
            .chain([Tokens::default()]);
        let known = out.lines.len();
        out.lines.splice(..0, header.map(|text| Line { depth: 0, text }));
        let shift = out.lines.len() - known;
        out.addresses.iter_mut().for_each(|(_, line)| *line += shift);
        out.members
            .iter_mut()
            .for_each(|it| it.lines = it.lines.start + shift..it.lines.end + shift);
        out.addresses.sort_unstable();
        out.addresses.dedup_by_key(|(address, _)| *address);
        Ok(out)
    }
}
