//! From the blocks of each method to its statements.
//!
//! The nested form is only kept if it passes a last check. Otherwise the method is flat, with `goto`.

mod declarations;
mod flat;
mod jumps;
mod layout;
mod loops;
mod nesting;
mod switches;

use self::layout::Layout;
use crate::decompile::tree::{Block, Class, Statement, Uses};

/// A method with more blocks is left flat, since dominators can take quadratic time.
const MOST_BLOCKS: usize = 20_000;

pub fn build(class: &mut Class) {
    let uses = Uses::of(class);
    for id in class.method_ids() {
        let blocks = std::mem::take(&mut class[id].blocks);
        if blocks.is_empty() {
            continue;
        }
        let is_small = blocks.len() <= MOST_BLOCKS;
        let nested = if is_small { nested(class, &uses, &blocks) } else { None };
        debug_assert!(nested.is_some() || !is_small, "the last check fails for {blocks:#?}");
        let mut body = nested.unwrap_or_else(|| flat::statements(blocks));
        jumps::drop_unused_labels(&mut body);
        declarations::declare(class, &mut body);
        class[id].body = Some(body);
    }
}

/// `None` unless each block was placed once, and each `goto` has its label in scope.
fn nested(class: &Class, uses: &Uses, blocks: &[Block]) -> Option<Vec<Statement>> {
    let layout = Layout::of(blocks, class.naming.is_udonsharp);
    let mut body = nesting::statements(class, blocks, &layout)?;
    jumps::drop_unused_labels(&mut body);
    loops::shape(class, uses, &mut body);
    jumps::resolve(class, &mut body, &layout);
    jumps::are_in_scope(&body).then_some(body)
}
