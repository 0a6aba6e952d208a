//! What the worker does for this crate.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen(raw_module = "../src/worker/host")]
extern "C" {
    /// Fills `buffer` from a place in a file.
    #[wasm_bindgen(catch)]
    pub fn read(file: u32, offset: f64, buffer: &mut [u8]) -> Result<(), JsValue>;

    pub fn progress(done: usize, all: usize);

    /// The progress of work that isn't a count of things. `share` is from 0 to 1.
    pub fn stage(share: f32, words: &str);

    pub fn panicked(message: &str);
}

/// Reports progress as the items are taken.
pub fn counting<T>(items: Vec<T>) -> impl Iterator<Item = T> {
    let all = items.len();
    items.into_iter().enumerate().map(move |(done, item)| {
        progress(done, all);
        item
    })
}
