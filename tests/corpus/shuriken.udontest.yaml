# Shuriken Showdown: its lobby, and the start of a round. Each player has objects of their own.
scene: ../../../shared/worlds/IdreesInc+Shuriken-Showdown/Assets/Scenes/VRCDefaultWorldScene.unity
only: [Game Logic, Level Manager, Lobby, HUD, Local UI Manager, Scoreboard UI, Player Objects/Player Collider]
players: [host, guest]
stubs:
  VRCSDKBaseVRCPlayerApi.__IsUserInVR__SystemBoolean: false
  VRCSDKBaseVRCPlayerApi.__GetPosition__UnityEngineVector3: [0, 0, 0]
  VRCSDKBaseVRCPlayerApi.__GetRotation__UnityEngineQuaternion: [0, 0, 0, 1]
  VRCSDKBaseVRCPlayerApi.__GetTrackingData__VRCSDKBaseVRCPlayerApiTrackingDataType__VRCSDKBaseVRCPlayerApiTrackingData: null
tests:
  a guest leaves the game, and joins it again:
    - expect: { Game Logic.playerSlots: [1, 2, 0, 0, 0, 0, 0, 0], "Player Collider [2].owner": $guest }
    - { click: Join Button, by: guest }
    - expect: { "Game Logic.playerSlots[1]": 0 }
    - { click: Join Button, by: guest }
    - expect: { "Game Logic.playerSlots[1]": 2 }
  the host starts a round once the countdown allows it:
    - click: Start Game Button
    - expect: { Game Logic._currentGameState: 0 }
    - wait: 5.1
    - click: Start Game Button
    - expect: { Game Logic._currentGameState: 1, "Game Logic.playerLives[1]": 2 }
