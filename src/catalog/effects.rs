//! What an extern may do: read, write, fault, or run a behaviour's events.

use std::ops::BitOr;

use super::names::{EVENT_RECEIVER, NETWORK_CALLING};
use super::signature::Signature;
use super::types::Type;

/// What a call may do besides reading its operands and writing its results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Self = Self(0);
    /// It looks into an object, or at the world.
    pub const READS: Self = Self(1);
    /// It changes an object or the world.
    pub const WRITES: Self = Self(2);
    pub const FAULTS: Self = Self(4);
    /// The same call may give another answer a moment later, as a clock does.
    pub const VARIES: Self = Self(8);
    /// It may read any variable of a behaviour, this one too.
    pub const READS_VARIABLES: Self = Self(16);
    /// It may run this behaviour's events before it returns, and so write any of its variables.
    pub const WRITES_VARIABLES: Self = Self(32);

    pub const LOOKS: Self = Self::READS.with(Self::FAULTS);
    pub const ACTS: Self = Self::LOOKS.with(Self::WRITES);
    pub const ALL: Self = Self(63);

    const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has_any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    /// Whether a call with the `other` effects could tell if this one came before it or after.
    pub fn disturbs(self, other: Self) -> bool {
        let conflicts = [
            (Self::WRITES, Self::ACTS),
            (Self::VARIES, Self::VARIES),
            (Self::WRITES_VARIABLES, Self::READS_VARIABLES | Self::WRITES_VARIABLES),
        ];
        conflicts.into_iter().any(|(own, others)| self.has_any(own) && other.has_any(others))
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}

#[derive(Clone, Copy)]
enum Owners {
    All,
    /// Patterns, as for members.
    Named(&'static str),
    Integers,
    Primitives,
    /// `String`, and .NET's own value types.
    Plain,
    ValueTypes,
}

const MATHEMATICS: Owners = Owners::Named(
    "UnityEngineColor UnityEngineColor32 UnityEngineMathf UnityEngineMatrix4x4 UnityEngineQuaternion \
     UnityEngineRect UnityEngineVector2 UnityEngineVector2Int UnityEngineVector3 \
     UnityEngineVector3Int UnityEngineVector4",
);

const CLOCK: Effects = Effects::LOOKS.with(Effects::VARIES);

/// Owners, the patterns of their members, and what those may do. The first row that fits counts, and
/// what no row has may do anything: `SetActive`, `SetOwner` and many a setter run events at once.
const TABLE: [(Owners, &str, Effects); 24] = {
    use Owners::{All, Integers, Named, Plain, Primitives, ValueTypes};
    [
        // Calculations.
        (Integers, "op_Division op_Remainder op_Modulus", Effects::FAULTS),
        (MATHEMATICS, "get_Item set_Item GetRow GetColumn SetRow SetColumn", Effects::FAULTS),
        (MATHEMATICS, "*", Effects::NONE),
        (All, "op_Implicit op_Explicit", Effects::LOOKS),
        (Primitives, "op_*", Effects::NONE),
        (Plain, "op_Equality op_Inequality", Effects::NONE),
        (Named("SystemObject"), "op_Equality op_Inequality", Effects::NONE),
        // Chance and time.
        (Named("UnityEngineRandom SystemGuid"), "get_* NewGuid", CLOCK.with(Effects::WRITES)),
        (
            Named("UnityEngineTime UnityEngineAudioSettings SystemDiagnosticsStopwatch"),
            "get_*",
            CLOCK,
        ),
        (Named("SystemDateTime*"), "get_Now get_UtcNow get_Today", CLOCK),
        (Named("UnityEngineAudioSource"), "get_time get_timeSamples get_isPlaying", CLOCK),
        // Reading.
        (All, "op_* get_* IsValid", Effects::LOOKS),
        (Named("*Array"), "Get", Effects::LOOKS),
        (ValueTypes, "ctor", Effects::LOOKS),
        (Named("SystemString SystemConvert"), "CopyTo ToBase64CharArray", Effects::ACTS),
        (Named("SystemConvert SystemMath"), "*", Effects::LOOKS),
        (Plain, "*", Effects::LOOKS),
        (Named("UnityEnginePhysics* *PlayableDirector"), "Simulate Evaluate", Effects::ALL),
        // What runs no behaviour's code before it returns.
        (All, "GetProgramVariable*", Effects::ACTS.with(Effects::READS_VARIABLES)),
        (All, "SendCustomEventDelayed* ctor", Effects::ACTS),
        (
            All,
            "Get* TryGet* Is* Has* Can* Find* To* Equals* Compare* Contains* Evaluate* Transform* \
             InverseTransform*",
            Effects::ACTS,
        ),
        (Named("System* *Array VRCSDK3Data* VRCSDKBaseUtilities"), "*", Effects::ACTS),
        (Named("UnityEngineDebug UnityEnginePhysics* UnityEngineRandom"), "*", Effects::ACTS),
        (ValueTypes, "*", Effects::ACTS),
    ]
};

/// The members whose `Ref` parameters are `ref`. Those of all others are `out`.
const TAKE_REF: &str = "DisableKeyword EnableKeyword GetHumanPose GetInternalHumanPose Inverse3DAffine \
    IsKeywordEnabled OrthoNormalize PopulateUIVertex SetHumanPose SetInternalHumanPose SetKeyword \
    SmoothDamp SmoothDampAngle TriggerSubEmitter";

/// Whether `name` fits one of the patterns, which have spaces between them. A `*` at either end of
/// one stands for any text.
pub fn fits_any(patterns: &str, name: &str) -> bool {
    let name = name.as_bytes();
    patterns.as_bytes().split(|&byte| byte == b' ').any(|pattern| match pattern {
        [start @ .., b'*'] => name.starts_with(start),
        [b'*', end @ ..] => name.ends_with(end),
        _ => name == pattern,
    })
}

/// A call that reaches into a behaviour by a name.
pub struct ByName<'a, T> {
    pub behaviour: &'a T,
    pub name: &'a T,
    pub part: Part<'a, T>,
}

/// What the name stands for.
pub enum Part<'a, T> {
    /// An event that runs at once.
    Event,
    /// An event that runs after this many frames or seconds.
    Delayed(&'a T),
    /// With its arguments. The sender's own copy runs at once.
    NetworkEvent(&'a [T]),
    /// A variable that gets this value, after which its change event runs.
    Set(&'a T),
    /// A variable whose value goes to this operand.
    Get(&'a T),
    TypeOfVariable,
}

impl Signature<'_> {
    pub fn effects(&self) -> Effects {
        let owner = std::cell::LazyCell::new(|| Type::builtin(self.owner));
        let primitive = || owner.as_ref().and_then(Type::primitive);
        let is_value = || owner.as_ref().is_some_and(|ty| ty.shape.is_value_type());
        let has = |owners| match owners {
            Owners::All => true,
            Owners::Named(patterns) => fits_any(patterns, self.owner),
            Owners::Integers => primitive().is_some_and(|kind| kind.is_integer()),
            Owners::Primitives => primitive().is_some(),
            Owners::Plain => {
                self.owner == "SystemString" || self.owner.starts_with("System") && is_value()
            }
            Owners::ValueTypes => is_value(),
        };
        let row = TABLE.iter().find(|row| fits_any(row.1, self.method) && has(row.0));
        let takes_array = self.parameters.iter().any(|ty| ty.ends_with("Array"));
        row.map_or(Effects::ALL, |row| row.2)
            | if takes_array { Effects::LOOKS } else { Effects::NONE }
    }

    /// Whether its `Ref` parameters are read before they are written.
    pub fn reads_references(&self) -> bool {
        fits_any(TAKE_REF, self.method)
    }

    /// `operands` are all that a call takes, in the order of their pushes.
    pub fn by_name<'a, T>(&self, operands: &'a [T]) -> Option<ByName<'a, T>> {
        let has_behaviour = self.owner == NETWORK_CALLING
            || self.owner == EVENT_RECEIVER && operands.len() > self.arguments_without_instance();
        let (behaviour, rest) = operands.split_first().filter(|_| has_behaviour)?;
        let (name, part) = match (self.method, rest) {
            ("SendCustomEvent", [name]) => (name, Part::Event),
            (
                "SendCustomEventDelayedFrames" | "SendCustomEventDelayedSeconds",
                [name, delay, ..],
            ) => (name, Part::Delayed(delay)),
            ("SendCustomNetworkEvent", [_, name, arguments @ ..]) => {
                (name, Part::NetworkEvent(arguments))
            }
            ("SetProgramVariable", [name, value]) => (name, Part::Set(value)),
            ("GetProgramVariable", [name, .., result]) => (name, Part::Get(result)),
            ("GetProgramVariableType", [name, _]) => (name, Part::TypeOfVariable),
            _ => return None,
        };
        Some(ByName { behaviour, name, part })
    }
}

#[cfg(test)]
mod tests {
    use super::{EVENT_RECEIVER, Effects, Signature};

    fn of(owner: &str, member: &str) -> Effects {
        Signature::parse(&format!("{owner}.__{member}")).unwrap().effects()
    }

    #[test]
    fn whatever_may_call_back_writes_variables() {
        let calls_back = |owner, member| of(owner, member).has_any(Effects::WRITES_VARIABLES);
        assert!(calls_back(EVENT_RECEIVER, "SendCustomEvent__SystemString__SystemVoid"));
        assert!(calls_back(EVENT_RECEIVER, "SetProgramVariable__SystemString_T__SystemVoid"));
        assert!(calls_back("UnityEngineGameObject", "SetActive__SystemBoolean__SystemVoid"));
        assert!(calls_back("UnityEngineUIToggle", "set_isOn__SystemBoolean__SystemVoid"));
        assert!(calls_back("VRCOfALaterSdk", "Open__SystemVoid"));
        assert!(!calls_back(EVENT_RECEIVER, "SendCustomEventDelayedFrames__A_B_C__SystemVoid"));
        assert!(!calls_back("UnityEngineDebug", "Log__SystemObject__SystemVoid"));
    }

    #[test]
    fn two_reads_keep_their_order_only_if_the_answer_moves() {
        let clashes = |owner, member| of(owner, member).disturbs(of(owner, member));
        assert!(clashes("UnityEngineRandom", "get_value__SystemSingle"));
        assert!(clashes("UnityEngineTime", "get_realtimeSinceStartup__SystemSingle"));
        assert!(clashes("SystemDateTime", "get_UtcNow__SystemDateTime"));
        assert!(clashes("SystemGuid", "NewGuid__SystemGuid"));
        assert!(!clashes("SystemDateTime", "get_Hour__SystemInt32"));
        assert!(!clashes("UnityEngineTransform", "get_position__UnityEngineVector3"));
    }

    #[test]
    fn a_calculation_faults_or_reads_only_where_it_must() {
        assert_eq!(of("SystemInt32", "op_Division__A_A__A"), Effects::FAULTS);
        assert_eq!(of("SystemSingle", "op_Division__A_A__A"), Effects::NONE);
        assert_eq!(of("UnityEngineMathf", "Max__SystemInt32Array__SystemInt32"), Effects::LOOKS);
    }
}
