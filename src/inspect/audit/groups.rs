//! The abilities that an audit knows, each with the externs and the events that give it.

pub struct Group {
    pub id: &'static str,
    pub title: &'static str,
    /// The patterns of owners, each with those of their members.
    pub externs: &'static [(&'static str, &'static str)],
    /// The patterns of entry points.
    pub events: &'static str,
}

pub const EVERY_FRAME: &str = "run-every-frame";
pub const ON_A_TIMER: &str = "run-on-a-timer";
pub const HIDDEN: &str = "call-hidden-externs";

const PLAYER: &str = "*VRCPlayerApi";
const STATION: &str = "*VRCStation";
const DRONE: &str = "*VRCDroneApi";
const CAMERA: &str = "*VRCCameraSettings";
const PICKUP: &str = "*VRCPickup *VRC_Pickup";

const fn group(
    id: &'static str,
    title: &'static str,
    externs: &'static [(&'static str, &'static str)],
) -> Group {
    Group { id, title, externs, events: "" }
}

impl Group {
    const fn or_events(self, events: &'static str) -> Self {
        Self { events, ..self }
    }
}

pub const GROUPS: [Group; 20] = [
    group(
        "load-from-web",
        "load from the web",
        &[
            ("*VRCStringDownloader", "LoadUrl"),
            ("*VRCImageDownloader", "DownloadImage"),
            ("*VideoPlayer", "LoadURL PlayURL"),
        ],
    ),
    group(
        "move-players",
        "move, trap or kill players",
        &[
            (PLAYER, "TeleportTo Respawn SetVelocity Immobilize UseAttachedStation CombatSet*"),
            (STATION, "UseStation ExitStation set_station* set_PlayerMobility"),
            (STATION, "set_disableStationExit set_canUseStationFromStation"),
            (DRONE, "TeleportTo SetVelocity"),
        ],
    ),
    group(
        "change-movement",
        "change how players move",
        &[
            (PLAYER, "SetWalkSpeed SetRunSpeed SetStrafeSpeed SetJumpImpulse SetGravityStrength"),
            (PLAYER, "UseLegacyLocomotion"),
            ("UnityEnginePhysics", "set_gravity"),
        ],
    ),
    group(
        "change-voices",
        "change voices",
        &[(PLAYER, "SetVoice* SetAvatarAudio* SetSilenced* ClearSilence")],
    ),
    group(
        "change-avatars",
        "change avatars",
        &[
            (PLAYER, "SetAvatarEyeHeight* SetManualAvatarScaling*"),
            ("*AvatarPedestal", "SetAvatarUse SwitchAvatar set_blueprintId set_ChangeAvatarsOnUse"),
            (STATION, "set_animatorController"),
        ],
    ),
    group(
        "change-view",
        "change what players' cameras show",
        &[(CAMERA, "set_*"), ("*VRCQualitySettings", "Set* set_*"), ("*DollyAnimation", "Import")],
    ),
    group(
        "take-pickups",
        "take things out of players' hands",
        &[(PLAYER, "EnablePickups"), (PICKUP, "Drop"), ("*VRCPhysBone", "ReleaseGrabs")],
    ),
    group(
        "vibrate-controllers",
        "make controllers vibrate",
        &[(PLAYER, "PlayHapticEventInHand"), (PICKUP, "PlayHaptics GenerateHapticEvent")],
    ),
    group("take-ownership", "take ownership", &[("*Networking", "SetOwner")]),
    group(
        "keep-player-data",
        "keep player data",
        &[
            ("*PlayerData", "Set* Get* TryGet* HasKey IsType"),
            ("*Networking *VRCPlayerApi", "GetPlayerObjects FindComponentInPlayerObjects"),
        ],
    )
    .or_events("_onPlayerDataUpdated"),
    group("send-network-events", "send network events", &[("*", "SendCustomNetworkEvent")]),
    group("read-player-names", "read players' names", &[(PLAYER, "get_displayName")]),
    group(
        "watch-players",
        "watch where players are and look",
        &[
            (
                PLAYER,
                "GetPosition GetRotation GetVelocity GetTrackingData GetBone* GetPickupInHand",
            ),
            (DRONE, "*Position *Rotation *Velocity"),
            (CAMERA, "GetEye* get_Position get_Rotation get_Forward get_Right get_Up get_Active"),
        ],
    ),
    group(
        "read-pictures",
        "read back what is drawn",
        &[("*VRCAsyncGPUReadback", "Request"), ("UnityEngineTexture2D", "ReadPixels")],
    ),
    group(
        "read-keys",
        "read keys, buttons and other input",
        &[
            ("UnityEngineInput", "GetKey* GetButton* GetAxis* GetMouse* GetJoystickNames get_*"),
            ("*InputManager", "GetLastUsedInputMethod IsUsingHandController"),
        ],
    )
    .or_events(
        "_inputJump _inputUse _inputGrab _inputDrop _inputMoveHorizontal _inputMoveVertical \
         _inputLookHorizontal _inputLookVertical _onInputMethodChanged _onMouse* _midiNoteOn \
         _midiNoteOff _midiControlChange",
    ),
    group(
        "change-portals",
        "change where portals lead",
        &[("*PortalMarker", "set_roomId RefreshPortal")],
    ),
    group(
        "use-store",
        "use the store",
        &[("VRCEconomyStore *VRCOpenMenu", "Open* List* Does* GetPlayers* Send*")],
    )
    .or_events(
        "_onPurchaseConfirmed* _onPurchaseExpired _onPurchasesLoaded _onProductEvent \
         _onVRCPlusMassGift",
    ),
    group(EVERY_FRAME, "run every frame", &[]).or_events(
        "_update _lateUpdate _postLateUpdate _fixedUpdate _onAnimatorMove _onAnimatorIK _onPreCull \
         _onPreRender _onPostRender _onRenderObject _onWillRenderObject _onRenderImage \
         _onAudioFilterRead _onParticleTrigger _onMouseOver _onMouseDrag _onTriggerStay \
         _onTriggerStay2D _onCollisionStay _onCollisionStay2D _onPlayerTriggerStay \
         _onPlayerCollisionStay _onDroneTriggerStay _onControllerColliderHit*",
    ),
    group(ON_A_TIMER, "run again and again on a timer", &[]),
    group(HIDDEN, "call externs named at run time", &[]),
];
