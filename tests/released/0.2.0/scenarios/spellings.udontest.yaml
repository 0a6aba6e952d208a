%YAML 1.1
---
behaviours: { a: kind.uasm,
b: kind.uasm }
tests:
  what is a number or a Boolean:
  - { send: a.Tell, with: { any: 0x1F } }
  - { send: a.Tell, with: { any: +5 } }
  - { send: a.Tell, with: { any: -.5 } }
  - { send: a.Tell, with: { any: 1e3 } }
  - { send: a.Tell, with: { any: -.INF } }
  - { send: a.Tell, with: { any: 5000000000 } }
  - { send: a.Tell, with: { any: TRUE } }
  - { send: a.Tell, with: { any: !!int "7" } }
  - logs: [System.UInt32, 31, System.Int32, 5, System.Single, -0.5, System.Single, 1000,
  System.Single, -Infinity, System.Int64, 5000000000, System.Boolean, True, System.Int32, 7]
  what is text:
  - { send: a.Tell, with: { any: 007 } }
  - { send: a.Tell, with: { any: yes } }
  - { send: a.Tell, with: { any: 1_000 } }
  - { send: a.Tell, with: { any: nan } }
  - { send: a.Tell, with: { any: "1" } }
  - { send: a.Tell, with: { any: !!str 1.50 } }
  - logs: [&s System.String, 007, *s, yes, *s, 1_000, *s, nan, *s, 1, *s, 1.50]
  what is null:
  - &fill
    - send: a.Tell
      with: { any: 1, text: 1.50 }
    - expect: { a.text: "1.50" }
  - send: a.Tell
    with:
      text:
  - expect: { a.text: ~ }
  - *fill
  - { send: a.Tell, with: { text: NULL } }
  - expect: { a.text: null }
  ? long texts
  : - send: b.Tell
      with:
        any: one
          two # a comment
        text: |-
          a
           b
    - expect: { b.any: 'one two', b.text: "a\n\x20b" }
...
