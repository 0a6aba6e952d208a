//! The stable code of each kind of finding. `docs/diagnostics.md` explains them all.

macro_rules! codes {
    ($($variant:ident $name:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            pub const NAMES: &[&str] = &[$($name),*];
        }
    };
}

codes! {
    Syntax "syntax"
    UnknownInstruction "unknown-instruction"
    UnknownDirective "unknown-directive"
    Misplaced "misplaced"
    InvalidDirective "invalid-directive"
    UnknownType "unknown-type"
    UndefinedVariable "undefined-variable"
    UndefinedLabel "undefined-label"
    UndefinedObject "undefined-object"
    MacroCall "macro-call"
    Include "include"
    ConstantWritten "constant-written"
    Duplicate "duplicate"
    AliasedEntryPoints "aliased-entry-points"
    InvalidValue "invalid-value"
    TypeMismatch "type-mismatch"
    UnknownMember "unknown-member"
    AmbiguousCall "ambiguous-call"
    NeedsApi "needs-api"
    OverLimit "over-limit"
    SdkExtension "sdk-extension"
    RoundedDouble "rounded-double"
    RoundedNumber "rounded-number"
    CarriageReturn "carriage-return"
    BareNumber "bare-number"
    ReceiverType "receiver-type"
    UnresolvableThis "unresolvable-this"
    UnknownSyncMode "unknown-sync-mode"
    UndeclaredSync "undeclared-sync"
    UnsyncableType "unsyncable-type"
    UnsyncableMode "unsyncable-mode"
    NetworkNotExported "network-not-exported"
    NetworkParameter "network-parameter"
    NetworkParameterCount "network-parameter-count"
    NetworkRate "network-rate"
    StackUnderflow "stack-underflow"
    StackLeftover "stack-leftover"
    NonBooleanBranch "non-boolean-branch"
    NonAddressJump "non-address-jump"
    MisalignedJump "misaligned-jump"
    OutsideHeap "outside-heap"
    InvalidOpcode "invalid-opcode"
    MalformedExtern "malformed-extern"
    UnknownExtern "unknown-extern"
    ExternArgumentCount "extern-argument-count"
    ExternArgumentType "extern-argument-type"
    MisspeltEvent "misspelt-event"
    EventParameter "event-parameter"
    UnknownEvent "unknown-event"
    UnexportedEvent "unexported-event"
    UnknownVariable "unknown-variable"
    NetworkCall "network-call"
    ChangeEvent "change-event"
    FallsThrough "falls-through"
    UnsetJump "unset-jump"
    SyncedType "synced-type"
    SyncConflict "sync-conflict"
    EventOvertakesSync "event-overtakes-sync"
    SavedByPush "saved-by-push"
    Unloadable "unloadable"
    MissingEvent "missing-event"
    SyncNone "sync-none"
}

impl Code {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}
