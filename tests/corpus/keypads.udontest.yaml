# UdonKeyPad's demo scene: keypads that each player unlocks alone, by buttons or with a card.
scene: ../../../shared/worlds/Sonic853+UdonKeyPad/Demo/Keypad Demo Full.unity
players: [host, guest]
stubs:
  VRCSDKBaseVRCPlayerApi.__IsUserInVR__SystemBoolean: false
tests:
  a wrong code stays with its player:
    - { click: Keypad/Canvas/KeypadButtons/Button_4, by: guest }
    - { click: Keypad/Canvas/KeypadButtons/Button_2, by: guest }
    - { expect: { Keypad.text.text: "42" }, for: guest }
    - { expect: { Keypad.text.text: "" }, for: host }
  the keypad remembers who has unlocked it:
    - { send: Keypad.ButtonPushEnter, by: guest, with: { Keypad/Canvas/Input/Text.text: "1234567890" } }
    - { expect: { Keypad.isLocked: false, VRCMirror.activeSelf: true }, for: guest }
    - leave: guest
    - join: guest
    - { expect: { Keypad.isLocked: false, VRCMirror.activeSelf: true }, for: guest }
    - { expect: { Keypad.isLocked: true, VRCMirror.activeSelf: false }, for: host }
  only the red card opens its reader:
    - { send: KeypadReader/ReadCardArea.OnTriggerEnter, with: { other: $Card_Green } }
    - expect: { KeypadReader.isLocked: true }
    - { send: KeypadReader/ReadCardArea.OnTriggerEnter, with: { other: $Card_Global_Red } }
    - { expect: { KeypadReader.isLocked: false }, for: host }
    - { expect: { KeypadReader.isLocked: true }, for: guest }
