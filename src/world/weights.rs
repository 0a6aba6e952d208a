//! What each instruction costs, as VRChat's VM was measured under Mono.

use crate::catalog::{self, Shape, Signature};
use crate::program::{Address, HeapIndex, Opcode, Operation, Program};

/// In tenths of an Int32 addition with its pushes. A call and its return are a jump, a copy of a
/// number and an indirect jump.
const JUMP: u8 = 1;
const INDIRECT_JUMP: u8 = 2;
const BRANCH: u8 = 3;
const NUMBER_COPY: u8 = 4;
const OTHER_COPY: u8 = 16;
const EXTERN: u8 = 10;
const VARIABLE_BY_NAME: u8 = 26;
const EVENT_BY_NAME: u8 = 41;

/// The cost of the instruction at each word of a program's code.
#[derive(Debug, Default)]
pub struct Weights(Vec<u8>);

/// The position of an address among the words of the code.
pub fn word(address: Address) -> usize {
    address.0 as usize / size_of::<u32>()
}

impl Weights {
    pub fn of(program: &Program) -> Self {
        let (mut weights, mut pushed) = (vec![0; word(program.code_end()) + 1], None);
        for instruction in program.instructions() {
            let Operation::Known(opcode, operand) = instruction.operation else { continue };
            weights[word(instruction.address)] = match opcode {
                Opcode::Jump => JUMP,
                Opcode::JumpIndirect => INDIRECT_JUMP,
                Opcode::JumpIfFalse => BRANCH,
                Opcode::Copy => of_copy(program, pushed),
                Opcode::Extern => of_extern(program, HeapIndex(operand)),
                Opcode::Push | Opcode::Pop | Opcode::Nop | Opcode::Annotation => 0,
            };
            pushed = (opcode == Opcode::Push).then_some(HeapIndex(operand));
        }
        Self(weights)
    }

    /// In tenths of an addition.
    pub fn at(&self, address: Address) -> u64 {
        self.0.get(word(address)).copied().unwrap_or(0).into()
    }
}

fn of_copy(program: &Program, target: Option<HeapIndex>) -> u8 {
    let ty = target.and_then(|it| catalog::Type::from_dotnet(&program.slot(it)?.ty));
    if ty.is_some_and(|ty| matches!(ty.shape, Shape::Scalar(_))) { NUMBER_COPY } else { OTHER_COPY }
}

fn of_extern(program: &Program, slot: HeapIndex) -> u8 {
    let name = String::from_utf16_lossy(program.string_at(slot).unwrap_or_default());
    match Signature::parse(&name).map(|signature| signature.method) {
        Some("GetProgramVariable" | "SetProgramVariable") => VARIABLE_BY_NAME,
        Some("SendCustomEvent") => EVENT_BY_NAME,
        _ => EXTERN,
    }
}
