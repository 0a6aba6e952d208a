//! Shares jobs out among the cores. A world stays on its thread, so each thread has a table of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::thread::{Builder, Scope};

use super::table::Table;

/// As many jobs as are handed out at once. More threads would only wait.
pub const MOST_AT_ONCE: usize = 16;

/// As much as a program's first thread usually has.
const STACK_SIZE: usize = 8 << 20;

type Shift<'s> = Arc<dyn Fn(&mut Table) + Send + Sync + 's>;

pub struct Crew<'s, 'a> {
    pub own: Table<'a>,
    helpers: Vec<Sender<Shift<'s>>>,
}

impl<'s, 'a> Crew<'s, 'a> {
    /// Where there are no threads, as in a browser, the caller does all the work.
    pub fn new(
        scope: &'s Scope<'s, '_>,
        own: Table<'a>,
        table: &'s (dyn Fn() -> Option<Table<'a>> + Sync),
    ) -> Self {
        let hire = |_| {
            let (sender, shifts) = channel::<Shift>();
            let work = move || {
                if let Some(mut table) = table() {
                    shifts.into_iter().for_each(|shift| shift(&mut table));
                }
            };
            Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).ok().map(|_| sender)
        };
        let threads = rayon::current_num_threads().min(MOST_AT_ONCE);
        Self { own, helpers: (1..threads).map_while(hire).collect() }
    }

    /// The results, in the order of the jobs' numbers.
    pub fn map<T: Send + 's>(
        &mut self,
        count: usize,
        job: impl Fn(&mut Table, usize) -> T + Send + Sync + 's,
    ) -> Vec<T> {
        let ((sender, results), next) = (channel(), AtomicUsize::new(0));
        let shift: Shift = Arc::new(move |table| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for number in numbers.take_while(|&number| number < count) {
                let _ = sender.send((number, job(table, number)));
            }
        });
        self.helpers.retain(|helper| helper.send(shift.clone()).is_ok());
        shift(&mut self.own);
        drop(shift);
        let mut results: Vec<_> = results.into_iter().take(count).collect();
        results.sort_by_key(|(number, _)| *number);
        results.into_iter().map(|(_, result)| result).collect()
    }
}
