//! A program as text.

use crate::catalog::Api;
use crate::container::Error;
use crate::disassemble::{Form, Named, Remarks, list, sdk_listing};
use crate::program::{Address, Program};

/// Options for [`disassemble`].
#[derive(Clone, Copy, Debug, Default)]
pub struct Disassembler {
    addresses: bool,
    sdk: bool,
    fold: bool,
}

impl Disassembler {
    /// The options that [`disassemble`] uses.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds each instruction's address and each slot's number as a comment.
    pub fn addresses(self, addresses: bool) -> Self {
        Self { addresses, ..self }
    }

    /// Keeps to the language of VRChat's assembler, and fails where that can't say the same.
    pub fn sdk(self, sdk: bool) -> Self {
        Self { sdk, ..self }
    }

    /// Prints each call and copy on one line. The SDK's language has no such lines, so
    /// [`sdk`](Self::sdk) overrides this.
    pub fn fold(self, fold: bool) -> Self {
        Self { fold, ..self }
    }

    /// The text of `program`.
    pub fn run(self, program: &Program) -> Result<String, Error> {
        self.text(program, &[])
    }

    /// The text of `program`, with each statement of its C# as a comment above its instructions.
    pub fn run_with_csharp(self, program: &Program, api: Option<&Api>) -> Result<String, Error> {
        let class = super::decompile::decompile(program, api)?;
        self.text(program, &class.statements())
    }

    fn text(self, program: &Program, statements: &[(Address, &str)]) -> Result<String, Error> {
        let named = &mut Named::of(program);
        if !self.fold {
            named.forget_graph();
        }
        let remarks = Remarks { with_addresses: self.addresses, statements };
        let form = if self.fold { Form::Folded } else { Form::Plain };
        if self.sdk { sdk_listing(named, remarks) } else { Ok(list(named, remarks, form)?.0) }
    }
}

/// The text of a program. Assembling it gives the same file again, byte for byte.
///
/// ```
/// let program = udonasm::assemble(".code_start  _start: JUMP, 0x8  NOP  .code_end")?;
/// assert!(udonasm::disassemble(&program)?.contains("JUMP, @_start_1"));
/// # Ok::<(), udonasm::Error>(())
/// ```
pub fn disassemble(program: &Program) -> Result<String, Error> {
    Disassembler::new().run(program)
}
