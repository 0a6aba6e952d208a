//! Whether an extern takes an instance, which is the one thing that its signature leaves open.

use super::api::Api;
use super::bases::derives_from;
use super::names::{BEHAVIOUR, EVENT_RECEIVER};
use super::signature::Signature;
use super::types::Type;

/// Common types whose methods are all static, but for those of every object.
const STATIC_CLASSES: [&str; 15] = [
    "SystemBitConverter",
    "SystemConvert",
    "SystemMath",
    "SystemObject",
    "UnityEngineDebug",
    "UnityEngineInput",
    "UnityEngineMathf",
    "UnityEnginePhysics",
    "UnityEngineRandom",
    "UnityEngineTime",
    "VRCInstantiate",
    "VRCSDK3PersistencePlayerData",
    "VRCSDKBaseNetworking",
    "VRCSDKBaseUtilities",
    "VRCSDKBaseVRCShader",
];

impl Signature<'_> {
    /// Whether an instance is pushed first, if the API list or the name itself settles that.
    pub fn takes_instance(&self, name: &str, api: Option<&Api>) -> Option<bool> {
        if let Some(listed) = api.and_then(|api| api.find_extern(name)) {
            return Some(listed.parameters.first().is_some_and(|first| first.name == "instance"));
        }
        if self.is_method_of_object() {
            return Some(true);
        }
        let works_on_argument = self.owner == "SystemArray"
            && matches!(self.parameters.first(), Some(&("SystemArray" | "TArray")))
            && self.method != "CopyTo";
        (self.is_surely_static() || works_on_argument || STATIC_CLASSES.contains(&self.owner))
            .then_some(false)
    }

    /// Where nothing settles it: whether a value of this Udon type, just below the arguments on
    /// the stack, is the instance.
    pub fn suits_instance(&self, ty: &str) -> bool {
        let as_class = |name| if name == EVENT_RECEIVER { BEHAVIOUR } else { name };
        let (ty, owner) = (as_class(ty), as_class(self.owner));
        // What a compiler leaves below the arguments is a return address.
        if ty == "SystemUInt32" {
            return owner == ty && matches!(self.method, "ToString" | "CompareTo" | "GetTypeCode");
        }
        // Compilers call these on a behaviour or an object under the name of any component.
        let is_misnamed =
            || self.method.starts_with("GetComponent") && derives_from(ty, "UnityEngineObject");
        derives_from(ty, owner)
            || derives_from(owner, ty)
            || is_misnamed()
            || (ty.ends_with("Array") && owner.ends_with("Array"))
            || Type::builtin(ty).is_none()
            || Type::builtin(owner).is_none()
    }
}
