//! The externs that need no engine, one family to a file.

mod array_algorithms;
mod arrays;
mod behaviour;
mod bytes;
mod chars;
mod colors;
mod containers;
mod convert;
mod debug;
mod decimal;
mod encoding;
mod json;
mod marshal;
mod math;
mod mathf;
mod objects;
mod operators;
mod quaternions;
mod random;
mod scalars;
mod string_builder;
mod string_search;
mod strings;
mod structs;
mod table;
mod time;
mod tokens;
mod types;
mod vectors;

use std::cell::RefCell;

use foldhash::HashMap;

pub use self::behaviour::name_to_find;
pub use self::colors::from_hsv;
pub use self::marshal::{Argument, Outcome, Vector};
pub use self::quaternions::{AXES, IDENTITY};
pub use self::random::seeded_random;
pub use self::structs::{Color, Quaternion, assemble};
use self::structs::{getters, setters};
use self::table::Table;
use super::call::{Extern, Externs};
use super::dotnet::time::{DATE, SPAN};
use super::runtime::data::{DICTIONARY, LIST, TOKEN};
use super::runtime::{EVENT_RECEIVER, Type, UNITY_OBJECT};
use crate::catalog::{derives_from, sdk_accepts, sdk_type_names};

type Family = fn(&mut Table);

/// Each type that has built-in externs, besides the array types, with what lists them.
const OWNERS: &[(&str, &[Family])] = &[
    ("SystemBoolean", &[scalars::boolean, operators::boolean]),
    ("SystemChar", &[scalars::char, operators::char, chars::list]),
    ("SystemSByte", &[scalars::integer::<i8>, operators::sbyte]),
    ("SystemByte", &[scalars::integer::<u8>, operators::byte]),
    ("SystemInt16", &[scalars::integer::<i16>, operators::int16]),
    ("SystemUInt16", &[scalars::integer::<u16>, operators::uint16]),
    ("SystemInt32", &[scalars::integer::<i32>, operators::int32]),
    ("SystemUInt32", &[scalars::integer::<u32>, operators::uint32]),
    ("SystemInt64", &[scalars::integer::<i64>, operators::int64]),
    ("SystemUInt64", &[scalars::integer::<u64>, operators::uint64]),
    ("SystemSingle", &[scalars::single, operators::single]),
    ("SystemDouble", &[scalars::double, operators::double]),
    ("SystemDecimal", &[decimal::list, decimal::rounding]),
    ("SystemString", &[strings::list, string_search::list]),
    ("SystemConvert", &[convert::list, bytes::base64]),
    ("SystemMath", &[math::list, decimal::rounding]),
    (DATE, &[time::date]),
    (SPAN, &[time::span]),
    ("SystemRandom", &[random::list]),
    ("SystemObject", &[objects::system_object]),
    ("SystemType", &[types::list]),
    ("SystemArray", &[arrays::untyped, array_algorithms::list]),
    ("SystemBitConverter", &[bytes::bit_converter]),
    ("SystemBuffer", &[bytes::buffer]),
    ("SystemGlobalizationCultureInfo", &[objects::culture]),
    ("SystemTextEncoding", &[encoding::list]),
    ("SystemTextStringBuilder", &[string_builder::list]),
    ("UnityEngineColor", &[getters, setters::<false>, colors::color]),
    ("UnityEngineColor32", &[getters, setters::<false>, colors::color32]),
    ("UnityEngineLayerMask", &[getters, setters::<true>, structs::layer_mask]),
    ("UnityEngineMatrix4x4", &[getters, setters::<false>]),
    ("UnityEngineQuaternion", &[getters, setters::<false>, quaternions::list]),
    ("UnityEngineRect", &[getters, setters::<true>, structs::rect]),
    ("UnityEngineVector2Int", &[getters, setters::<true>, structs::vector2_int]),
    ("UnityEngineDebug", &[debug::list]),
    ("UnityEngineMathf", &[mathf::list]),
    ("UnityEngineObject", &[objects::unity_object]),
    ("UnityEngineVector2", &[vectors::vector2]),
    ("UnityEngineVector3", &[vectors::vector3]),
    ("UnityEngineVector4", &[vectors::vector4]),
    (DICTIONARY, &[containers::dictionary]),
    (LIST, &[containers::list]),
    (TOKEN, &[tokens::list]),
    ("VRCSDK3DataVRCJson", &[json::list]),
    ("VRCSDKBaseVRCPlayerApiTrackingData", &[getters]),
    ("VRCSDKBaseVRCUrl", &[structs::url]),
    ("VRCUdonCommonDeserializationResult", &[getters]),
    ("VRCUdonCommonSerializationResult", &[getters]),
    ("VRCUdonCommonUdonInputEventArgs", &[getters]),
    ("VRCSDKBaseUtilities", &[objects::utilities]),
    (EVENT_RECEIVER, &[behaviour::list]),
];

/// The externs that every machine has. Those of a type are set up when the first is asked for.
#[derive(Debug, Default)]
pub struct Builtins {
    by_owner: RefCell<HashMap<String, HashMap<String, Extern>>>,
}

impl Builtins {
    /// The signatures of all built-in externs, sorted.
    pub fn signatures() -> Vec<String> {
        let owners = OWNERS.iter().map(|(owner, _)| (*owner).to_owned());
        let arrays =
            sdk_type_names().filter(|name| name != "SystemArray" && name.ends_with("Array"));
        let mut all: Vec<_> =
            owners.chain(arrays).flat_map(|owner| externs_of(&owner).into_keys()).collect();
        all.sort_unstable();
        all
    }
}

impl Externs for Builtins {
    fn resolve(&self, signature: &str) -> Option<Extern> {
        let (owner, _) = signature.split_once(".__")?;
        let mut by_owner = self.by_owner.borrow_mut();
        by_owner
            .entry(owner.to_owned())
            .or_insert_with(|| externs_of(owner))
            .get(signature)
            .cloned()
    }
}

fn externs_of(owner: &str) -> HashMap<String, Extern> {
    let mut table = Table::new(owner);
    if let Some((_, families)) = OWNERS.iter().find(|(listed, _)| *listed == owner) {
        families.iter().for_each(|family| family(&mut table));
    } else if derives_from(owner, UNITY_OBJECT) {
        // A graph calls these under the name of each class.
        objects::unity_object(&mut table);
    } else if let Some(ty) = Type::named(owner).filter(|_| sdk_accepts(owner)) {
        arrays::typed(&mut table, &ty);
    }
    table.finish()
}
