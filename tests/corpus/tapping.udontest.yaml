# World-Based Shoulder Tapping: CyanPlayerObjectPool gives each player an object, which others tap.
scene: ../../../shared/worlds/Caeden117+World-Based-Shoulder-Tapping/Assets/World-Based Shoulder Tapping/Scenes/Example.unity
players: [host, guest]
stubs:
  VRCSDKBaseVRCPlayerApi.__IsUserInVR__SystemBoolean: false
  VRCSDKBaseVRCPlayerApi.__GetPosition__UnityEngineVector3: [0, 0, 0]
  VRCSDKBaseVRCPlayerApi.__GetRotation__UnityEngineQuaternion: [0, 0, 0, 1]
  VRCSDKBaseVRCPlayerApi.__GetBonePosition__UnityEngineHumanBodyBones__UnityEngineVector3: [0, 1, 0]
  VRCSDKBaseVRCPlayerApi.__GetTrackingData__VRCSDKBaseVRCPlayerApiTrackingDataType__VRCSDKBaseVRCPlayerApiTrackingData: null
# With every bone in one place, an arm's reach would be nothing.
set: { Player Tap Object (1).localPlayerController.IsTracking: false }
tests:
  the host learns who tapped, and keeps their object:
    - &assigned
      - wait: 2
      - expect: { Player Tap Pool Assigner/Player Tap Object.Owner: $host, Player Tap Object (1).Owner: $guest }
    - { click: Player Tap Pool Assigner/Player Tap Object/Left Tap, by: guest }
    - { expect: { Player Tap Pool Assigner/Player Tap Object.lastTappedBy: guest }, for: host }
    - expect: { Player Tap Pool Assigner/Player Tap Object.owner: $host }
  the guest no longer wants to be tapped:
    - *assigned
    - { click: Others Tap You, by: guest }
    - expect: { Player Tap Pool Assigner/Player Tap Object.EnabledByPlayer: true, Player Tap Object (1).EnabledByPlayer: false }
    - frames: 1
    - { expect: { Player Tap Object (1)/Left Tap.activeSelf: false }, for: host }
