//! All that a machine holds.

use std::io;

use super::bundle::{Bundle, WORD};
use super::linker::Linker;
use super::report::{Fault, Step};
use crate::program::{Address, HeapIndex, Program, Symbol};
use crate::vm::behaviour::Behaviour;
use crate::vm::call::Logger;
use crate::vm::runtime::{ExternId, Loader};

type Tracer<'a> = dyn FnMut(&Step) -> io::Result<()> + 'a;

/// An extern at which a machine has paused, for its host to answer. Its arguments are popped.
#[derive(Clone)]
pub struct Request {
    pub id: ExternId,
    pub address: Address,
    pub arguments: Vec<HeapIndex>,
}

/// How often the instruction at each word of the code has run, and those that have.
pub struct Tally {
    pub counts: Vec<u64>,
    pub ran: Vec<Address>,
}

impl Tally {
    #[inline]
    pub fn count(&mut self, address: Address) {
        if let Some(count) = self.counts.get_mut((address.0 / WORD) as usize) {
            if *count == 0 {
                self.ran.push(address);
            }
            *count += 1;
        }
    }
}

/// One running behaviour. Its heap and its stack persist from event to event.
pub struct Machine<'a> {
    pub(super) program: &'a Program,
    pub(super) symbols: Vec<Option<&'a Symbol<HeapIndex>>>,
    pub(super) bundles: Vec<Bundle>,
    pub(super) behaviour: Behaviour,
    pub(super) stack: Vec<HeapIndex>,
    /// Where each event goes on that is waiting for a nested one.
    pub(super) waiting_events: Vec<Address>,
    /// Kept while the senders of the faulty event run on.
    pub(super) first_fault: Option<Box<Fault>>,
    pub(super) request: Option<Request>,
    pub(super) tally: Option<Tally>,
    pub(crate) loader: Loader,
    pub(super) linker: Linker<'a>,
    pub(super) logger: Box<Logger<'a>>,
    pub(super) tracer: Option<Box<Tracer<'a>>>,
    pub(super) has_started: bool,
    pub(super) steps: u64,
    pub(super) max_steps: u64,
    pub(super) work_left: u64,
}
