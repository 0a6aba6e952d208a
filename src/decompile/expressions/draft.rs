//! A method's blocks while a pass rewrites them.
//!
//! Every statement comes and goes through here, so the use counts follow from what the blocks hold.

use crate::decompile::tree::{Block, Class, Expr, Label, Uses, tidy};

/// How many statements back a value is looked for.
pub const WINDOW: usize = 64;

pub struct Draft<'a, 'p> {
    pub class: &'a mut Class<'p>,
    uses: Uses,
    blocks: Vec<Block>,
    /// Statements that are on their way into a block, the next one last. They count too.
    waiting: Vec<Expr>,
}

/// What stands for a block's last statements, from the one at `start` on.
pub struct Fold {
    pub start: usize,
    pub statements: Vec<Expr>,
}

impl Fold {
    pub fn from(start: usize, statement: Expr) -> Option<Self> {
        Some(Self { start, statements: vec![statement] })
    }
}

/// Gives `rewrite` each method in turn, and tidies up after it.
pub fn rewrite_methods(class: &mut Class, rewrite: impl Fn(&mut Draft)) {
    let mut draft = Draft { uses: Uses::of(class), class, blocks: Vec::new(), waiting: Vec::new() };
    for id in draft.class.method_ids() {
        draft.blocks = std::mem::take(&mut draft.class[id].blocks);
        rewrite(&mut draft);
        tidy(&mut draft.blocks);
        draft.class[id].blocks = std::mem::take(&mut draft.blocks);
    }
}

impl Draft<'_, '_> {
    pub fn uses(&self) -> &Uses {
        &self.uses
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn statements(&self, label: Label) -> &[Expr] {
        &self.blocks[label].statements
    }

    pub fn next_mut(&mut self, label: Label) -> &mut Vec<Label> {
        &mut self.blocks[label].next
    }

    pub fn push(&mut self, label: Label, statement: Expr) {
        self.uses.add(&statement);
        self.blocks[label].statements.push(statement);
    }

    pub fn pop(&mut self, label: Label) -> Option<Expr> {
        self.blocks[label].statements.pop().inspect(|it| self.uses.remove(it))
    }

    pub fn remove(&mut self, label: Label, index: usize) -> Expr {
        let statement = self.blocks[label].statements.remove(index);
        self.uses.remove(&statement);
        statement
    }

    pub fn edit(&mut self, label: Label, index: usize, edit: impl FnOnce(&mut Expr)) {
        let statement = &mut self.blocks[label].statements[index];
        self.uses.remove(statement);
        edit(statement);
        self.uses.add(statement);
    }

    pub fn apply(&mut self, label: Label, fold: Fold) {
        while self.statements(label).len() > fold.start {
            self.pop(label);
        }
        for statement in fold.statements {
            self.push(label, statement);
        }
    }

    /// Goes backwards, so that what only a dropped statement read is unread when its turn comes.
    pub fn drop_where(&mut self, label: Label, is_dropped: impl Fn(&Class, &Uses, &Expr) -> bool) {
        let statements = &mut self.blocks[label].statements;
        statements.reverse();
        statements.retain(|statement| {
            let is_dropped = is_dropped(self.class, &self.uses, statement);
            if is_dropped {
                self.uses.remove(statement);
            }
            !is_dropped
        });
        statements.reverse();
    }

    /// Empties `source`, and adds its statements to `target` one by one, calling `after` for each.
    pub fn transfer(&mut self, source: Label, target: Label, after: impl Fn(&mut Self, Label)) {
        self.waiting.extend(self.blocks[source].statements.drain(..).rev());
        while let Some(statement) = self.waiting.pop() {
            self.blocks[target].statements.push(statement);
            after(self, target);
        }
    }
}
