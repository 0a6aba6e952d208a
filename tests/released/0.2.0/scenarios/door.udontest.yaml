players: [host, guest]
objects:
  panel: UnityEngineGameObject
behaviours:
  door:
    program: ../door.uasm
    set: { panel: $panel, delay: 2 }
tests:
  a guest opens it for everyone:
    - send: door._interact
      by: guest
    - expect: { door.open: true, panel.activeSelf: false, door.owner: $guest }
  it shuts by itself:
    - send: door._interact
    - wait: 1.9
    - expect: { door.open: true }
    - wait: 0.1
    - expect: { door.open: false, panel.activeSelf: true }
  opening it again starts the time anew:
    - send: door._interact
    - wait: 1
    - send: door._interact
    - send: door._interact
    - wait: 1.5
    - expect: { door.open: true }
  a late joiner finds it open:
    - send: door._interact
    - join: late
    - expect: { panel.activeSelf: false }
      for: late
  it shuts though its owner has left:
    - send: door._interact
      by: guest
    - leave: guest
    - wait: 2
    - expect: { door.open: false }
