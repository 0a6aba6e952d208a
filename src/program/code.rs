//! Bytecode: the opcode table, addresses and instructions.

use std::fmt;

/// A byte offset into a program's code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u32);

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:08X}", self.0)
    }
}

/// The number of a heap slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct HeapIndex(pub u32);

impl HeapIndex {
    /// The number, for indexing.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What an instruction's second word means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    Slot,
    Address,
}

macro_rules! opcodes {
    ($($variant:ident = $word:literal, $mnemonic:literal, $operand:expr;)*) => {
        /// What an instruction does. `as u32` gives its word in the bytecode.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Opcode { $(#[doc = concat!("`", $mnemonic, "`")] $variant = $word,)* }

        impl Opcode {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            pub(crate) const fn from_word(word: u32) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)* _ => None }
            }

            pub(crate) fn from_mnemonic(mnemonic: &str) -> Option<Self> {
                match mnemonic { $($mnemonic => Some(Self::$variant),)* _ => None }
            }

            /// Its name in assembly text.
            pub const fn mnemonic(self) -> &'static str {
                match self { $(Self::$variant => $mnemonic,)* }
            }

            pub(crate) const fn operand(self) -> Option<OperandKind> {
                match self { $(Self::$variant => $operand,)* }
            }
        }
    };
}

opcodes! {
    Nop = 0, "NOP", None;
    Push = 1, "PUSH", Some(OperandKind::Slot);
    Pop = 2, "POP", None;
    JumpIfFalse = 4, "JUMP_IF_FALSE", Some(OperandKind::Address);
    Jump = 5, "JUMP", Some(OperandKind::Address);
    Extern = 6, "EXTERN", Some(OperandKind::Slot);
    Annotation = 7, "ANNOTATION", Some(OperandKind::Slot);
    JumpIndirect = 8, "JUMP_INDIRECT", Some(OperandKind::Slot);
    Copy = 9, "COPY", None;
}

impl Opcode {
    /// The instruction's length in bytes.
    pub const fn size(self) -> u32 {
        if self.operand().is_some() { 8 } else { 4 }
    }
}

/// What stands at one address: an instruction, or bytes that are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operation {
    /// An opcode and its operand, which is 0 if it has none.
    Known(Opcode, u32),
    /// An unknown opcode, or a known one whose operand is cut off.
    Word(u32),
    /// One of the last bytes of code that is not a whole number of words.
    Byte(u8),
}

/// One step of the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Instruction {
    /// Where it starts.
    pub address: Address,
    /// What stands there.
    pub operation: Operation,
}

impl Instruction {
    /// `None` for bytes that are no instruction.
    pub fn opcode(self) -> Option<Opcode> {
        match self.operation {
            Operation::Known(opcode, _) => Some(opcode),
            _ => None,
        }
    }

    /// The heap slot that the operand names.
    pub fn slot(self) -> Option<HeapIndex> {
        self.operand(OperandKind::Slot).map(HeapIndex)
    }

    /// Where a direct jump goes.
    pub fn target(self) -> Option<Address> {
        self.operand(OperandKind::Address).map(Address)
    }

    fn operand(self, kind: OperandKind) -> Option<u32> {
        match self.operation {
            Operation::Known(opcode, operand) if opcode.operand() == Some(kind) => Some(operand),
            _ => None,
        }
    }

    /// The address of whatever follows.
    pub fn next(self) -> Address {
        let size = match self.operation {
            Operation::Known(opcode, _) => opcode.size(),
            Operation::Word(_) => 4,
            Operation::Byte(_) => 1,
        };
        Address(self.address.0 + size)
    }

    /// Whether control never falls through to the next instruction.
    pub(crate) fn is_terminator(self) -> bool {
        matches!(self.opcode(), Some(Opcode::Jump | Opcode::JumpIndirect))
    }
}

/// What starts at `address`, which need not be where an instruction does. `None` past the end.
#[inline]
pub fn instruction_at(code: &[u8], address: Address) -> Option<Instruction> {
    let word_at = |at: usize| Some(u32::from_be_bytes(*code.get(at..)?.first_chunk()?));
    let at = address.0 as usize;
    let operation = match word_at(at) {
        None => Operation::Byte(*code.get(at)?),
        Some(word) => match (Opcode::from_word(word), word_at(at + 4)) {
            (Some(opcode), _) if opcode.operand().is_none() => Operation::Known(opcode, 0),
            (Some(opcode), Some(operand)) => Operation::Known(opcode, operand),
            _ => Operation::Word(word),
        },
    };
    Some(Instruction { address, operation })
}
