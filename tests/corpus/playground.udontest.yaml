# Udon playground: a list of players, buttons that switch cubes, and one that puts a pickup back.
scene: ../../../shared/worlds/jetdog8808+Udon-playground/Assets/Scenes/SampleScene.unity
only: [info panel (1), object state controller example, set gameobjects button, playermods controls]
players: [host, guest]
tests:
  the panel lists who is there:
    - join: late
    - leave: guest
    - expect: { info panel (1).usersdisplay.text: "host\nlate\n" }
  a button shows its cube to whoever presses it:
    - { click: object state controller example/button (2), by: guest }
    - for: guest
      expect:
        object state controller example.receivers[0].activeSelf: false
        object state controller example.receivers[1].activeSelf: true
    - { expect: { "object state controller example.receivers[1].activeSelf": false }, for: host }
  the wand's owner puts it back for everyone:
    - expect: { pickup info/wand.position: [-12.4800005, 1.322, 15.27] }
    - { click: set gameobjects button, by: guest }
    - expect: { pickup info/wand.position: &rest [-13.038, 1.1819999, 15.281], set gameobjects button.resetpoint.position: *rest }
