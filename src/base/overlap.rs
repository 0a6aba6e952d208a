//! Does two jobs at once, where that is worth a thread.

/// Gives both results. `own` runs on this thread, and should be the longer one. Starting the
/// threads takes about as long as a small program's whole work, so those get none.
pub fn overlapped<A, B: Send>(
    is_large: bool,
    own: impl FnOnce() -> A,
    other: impl FnOnce() -> B + Send,
) -> (A, B) {
    if !is_large {
        return (own(), other());
    }
    let mut second = None;
    let first = rayon::in_place_scope(|scope| {
        scope.spawn(|_| second = Some(other()));
        own()
    });
    (first, second.expect("a scope waits for its jobs"))
}
