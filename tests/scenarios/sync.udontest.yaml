players: [ann, bob]
behaviours:
  always: { program: network.uasm, sync: continuous }
  manual: network.uasm
  never: { program: network.uasm, sync: none }
tests:
  a continuous change arrives unasked:
    - { send: always.Count, with: { value: 3 } }
    - expect: { always.value: 3 }
    - { logs: [value 3, received], for: bob }
  another player's change is soon overwritten:
    - { send: always.Count, by: bob, with: { value: 3 } }
    - { expect: { always.value: 3 }, for: bob }
    - wait: 0.2
    - expect: { always.value: 0 }
  an array stays behind:
    - { send: always.Count, with: { value: 3, list: [5] } }
    - { expect: { always.value: 3, "always.list[0]": 0 }, for: bob }
  too much is not sent:
    - { send: manual.Sync, with: { value: 3, list: "{ 1; 80000 }" } }
    - { expect: { manual.value: 0 }, for: bob }
  without sync nothing travels:
    - { send: never.Sync, with: { value: 3 } }
    - send: never.Send
    - { expect: { never.value: 0, never.pings: 0 }, for: bob }
