//! The form that is right for any blocks: one after another, each with its label and its jumps.

use crate::decompile::tree::{Block, Expr, Node, Section, Shape, Statement, Switch};

pub fn statements(blocks: Vec<Block>) -> Vec<Statement> {
    let mut body: Vec<Statement> = Vec::new();
    for (label, Block { statements, next, .. }) in blocks.into_iter().enumerate() {
        body.pop_if(|last| last.as_goto() == Some(label));
        body.push(Shape::Label(label).into());
        let mut jumps = next.into_iter().map(|target| Statement::from(Shape::Goto(target)));
        for Expr { node, at } in statements {
            match node {
                Node::Branch(condition) => {
                    let condition = Expr { at: condition.at.or(at), ..*condition };
                    body.extend(jumps.next().map(|jump| Statement::when(condition, jump)));
                }
                Node::Switch(keys, subject) => {
                    let sections = keys.into_iter().zip(&mut jumps).map(|(key, jump)| Section {
                        values: vec![Node::Number(key).into()],
                        body: vec![jump],
                    });
                    let (subject, sections) = (subject.at(at), sections.collect());
                    body.push(
                        Shape::Switch(Switch { subject, sections, follow: None }.into()).into(),
                    );
                }
                node => body.push(node.at(at).into()),
            }
        }
        body.extend(jumps);
    }
    body
}
