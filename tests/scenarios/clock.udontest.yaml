players: [ann, bob]
behaviours:
  clock: clock.uasm
tests:
  a frame's events run in Unity's order:
    - logs: [on]
    - { send: clock.InFrames, with: { loud: true, timing: 1 } }
    - { send: clock.InSeconds, with: { timing: 3 } }
    - frames: 1
    - logs: [fixedUpdate, seconds, update, lateUpdate, frames, postLateUpdate]
  those due by seconds run before those due by frames:
    - { send: clock.InFrames, with: { frames: 6 } }
    - { send: clock.InSeconds, with: { seconds: 0.1 } }
    - frames: 5
    - logs: [on]
    - frames: 1
    - logs: [seconds, frames]
  each player's time starts when they join:
    - wait: 1.5
    - join: cat
    - { send: clock.InSeconds, by: cat, with: { seconds: 0.25 } }
    - wait: 0.25
    - { expect: { clock.now: 0.25, clock.updates: 16 }, for: cat }
    - { expect: { clock.updates: 106 }, for: ann }
  one that is switched off gets a last update, and its delayed events:
    - { send: clock.InFrames, with: { clock.gameObject.activeSelf: false } }
    - frames: 3
    - { expect: { clock.updates: 2 }, for: ann }
    - { send: clock.Seed, with: { activeSelf: true } }
    - logs: [on, off, frames, on]
  players roll alike only after a shared seed:
    - send: clock.Roll
    - { send: clock.Roll, by: bob }
    - { expect: { clock.roll: 874 }, for: ann }
    - { expect: { clock.roll: 981 }, for: bob }
    - &seeded
      - send: clock.Seed
      - { send: clock.Seed, by: bob }
      - send: clock.Roll
      - { send: clock.Roll, by: bob }
      - expect: { clock.roll: 838 }
    - *seeded
