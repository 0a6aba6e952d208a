//! What a lagging network may do, and what it may not.

use std::collections::BTreeSet;

use udonasm::Program;
use udonasm::project::{Memory, Project};
use udonasm::world::{Lag, Setup, SyncMethod, World};

use crate::sandbox::Sandbox;

const COMMON: &str = include_str!("../explore/common.uasm");
const SOURCE: &str = r#".include "common.uasm"
.data_start
    .sync value, none
    value: %SystemInt32, 0
    onMasterTransferredNewMaster: %VRCSDKBaseVRCPlayerApi, null
.data_end
.code_start
    .export Take  Take:  take()  halt()
    .export Sync  Sync:  request()  halt()
    .export Tell  Tell:  tell(2, "First")  tell(2, "Second")  halt()
    .export Ask  Ask:  tell(1, "First")  halt()
    .export Hide  Hide:  tell(0, "_Hidden")  halt()
    .export Fail  Fail:  value = 1 / value  halt()
    .export First  First:  log("first")  halt()
    .export Second  Second:  log("second")  halt()
    .export _onDeserialization  _onDeserialization:  log(value)  halt()
    .export _onPlayerTriggerEnter  _onPlayerTriggerEnter:  log("in")  halt()
    .export _onPlayerTriggerExit  _onPlayerTriggerExit:  log("out")  halt()
    .export _onPickup  _onPickup:  log("up")  halt()
    .export _onPickupUseDown  _onPickupUseDown:  log("used")  halt()
    .export _onDrop  _onDrop:  log("down")  halt()
.code_end"#;

fn program() -> Program {
    let project =
        Project::new("", Memory::from_iter([("common.uasm", COMMON), ("it.uasm", SOURCE)]));
    project.input("it.uasm".as_ref()).unwrap().into_program(None).unwrap()
}

/// All that `look` gives over many seeds, half a second after `act`.
fn outcomes(act: impl Fn(&mut World), look: impl Fn(&mut World) -> String) -> Vec<String> {
    let (program, mut setup) = (program(), Setup::new(None));
    setup.player("ann").unwrap().player("bob").unwrap().player("cy").unwrap();
    setup.behaviour("it", &program, SyncMethod::Manual).unwrap();
    let mut start = World::new(&setup).unwrap();
    let outcome = |seed| {
        let mut world = start.copy().unwrap();
        world.set_lag(Lag { seconds: 0.3, seed }).unwrap();
        act(&mut world);
        world.wait(0.6).unwrap();
        look(&mut world)
    };
    (0..60).map(outcome).collect::<BTreeSet<_>>().into_iter().collect()
}

fn sync(world: &mut World, player: &str, value: i32) {
    world.send(player, "it.Take").unwrap();
    world.send_with(player, "it.Sync", &[("value", value.into())]).unwrap();
}

fn logs(player: &str) -> impl Fn(&mut World) -> String {
    move |world| world.take_logs(player).unwrap().join(" ")
}

fn values(world: &mut World) -> String {
    let players: Vec<_> = world.players().map(str::to_owned).collect();
    players.iter().map(|player| world.get(player, "it.value").unwrap().to_string()).collect()
}

#[test]
fn events_overtake_values_but_not_each_other() {
    let act = |world: &mut World| {
        sync(world, "bob", 5);
        world.send("bob", "it.Tell").unwrap();
        assert_eq!(logs("cy")(world), "");
    };
    assert_eq!(outcomes(act, logs("cy")), ["5 first second", "first second 5"]);
}

#[test]
fn requests_wait_and_merge() {
    let act = |world: &mut World| {
        sync(world, "ann", 1);
        world.frames(4).unwrap();
        sync(world, "ann", 2);
    };
    assert_eq!(outcomes(act, logs("bob")), ["1 2", "2"]);
}

#[test]
fn of_two_who_take_it_at_once_either_wins_for_all() {
    let act = |world: &mut World| {
        sync(world, "bob", 2);
        sync(world, "cy", 3);
    };
    assert_eq!(outcomes(act, values), ["222", "333"]);
}

#[test]
fn what_a_leaver_sent_arrives_and_older_values_never_follow_it() {
    let act = |world: &mut World| {
        sync(world, "bob", 2);
        world.frames(10).unwrap();
        sync(world, "ann", 1);
        world.leave("ann").unwrap();
    };
    assert!(outcomes(act, values).iter().all(|all| all == "11" || all == "22"));
    let act = |world: &mut World| {
        world.send("bob", "it.Tell").unwrap();
        world.leave("bob").unwrap();
        assert_eq!(logs("cy")(world), "first second");
    };
    assert_eq!(outcomes(act, logs("cy")), [""]);
}

#[test]
fn any_player_is_the_next_master_and_an_event_for_the_owner_follows() {
    let act = |world: &mut World| {
        world.send("bob", "it.Ask").unwrap();
        world.leave("ann").unwrap();
    };
    let look = |world: &mut World| {
        let master = world.players().next().unwrap().to_owned();
        format!("{master}: {}", logs(&master)(world))
    };
    assert_eq!(outcomes(act, look), ["bob: first", "cy: first"]);
}

#[test]
fn the_steps_for_the_network_and_the_body_pass_and_fail() {
    let sandbox = Sandbox::new();
    sandbox.write("common.uasm", COMMON).write("it.uasm", SOURCE);
    let run = |keys: &str, steps: &str| {
        let file = format!(
            "players: [ann, bob]\nbehaviours: {{ it: it.uasm }}\n{keys}\ntests: {{ a: [{steps}] }}"
        );
        sandbox.write("a.udontest.yaml", file).run("test .")
    };
    let (lag, sync) = ("network: { lag: 0.3, seed: 2 }", "{ send: it.Sync, with: { value: 4 } }");
    run(lag, &format!("{sync}, wait: 0.3, agree: it.value, refused: []")).exits(0);
    run("", &format!("{lag}, {sync}, agree: it.value")).exits(1).prints("expected: 4, as for ann");
    run("", "send: it.Hide, refused: []").exits(1).prints("got: [\"it._Hidden\"]");
    let both = "send: it.Hide, { send: it.Sync, by: bob }";
    run("", &format!("{both}, refused: [it._Hidden, it.RequestSerialization], refused: []"))
        .exits(0);
    run("", &format!("{both}, {{ refused: [], of: it.First }}")).exits(0);
    run("", "{ refused: [], of: ti }").exits(2).says("there is no behaviour `ti`");
    run("network: { seed: 1 }", "").exits(2).says("needs a `lag`");
    run("lenient: true", "send: it.Fail, halted: [it], halted: []").exits(0);
    run("lenient: true", "send: it.Fail, halted: []").exits(1).prints("DivideByZero");
    run("lenient: true", "halted: [it]").exits(1);
    let hands = "{ pick_up: it, by: bob }, { use: it, by: bob }, { drop: it, by: bob }";
    run("", &format!("{hands}, expect: {{ it.owner: $bob }}, {{ logs: [up, used, down], for: bob }}, logs: []")).exits(0);
    run("", "enter: it, join: cy, exit: it, { logs: [in, out], for: [ann, bob, cy] }").exits(0);
}
