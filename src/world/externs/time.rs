//! The clocks, and each player's random numbers.

use super::call::{Call, Row, function, give, method};
use super::networking::NETWORKING;
use crate::vm::inside::{
    Color, Date, Fallible, Quaternion, Span, TICKS_A_SECOND, Vector, from_hsv, meter, seeded_random,
};
use crate::vm::{Array, Object, Type, Value};
use crate::world::clock::FRAMES_A_SECOND;
use crate::world::random::Random;
use crate::world::state::World;

const TIME: &str = "UnityEngineTime";
const RANDOM: &str = "UnityEngineRandom";

const STOPWATCH: &str = "SystemDiagnosticsStopwatch";

/// The date and the hour at which every world starts.
const FIRST_DAY: [i32; 4] = [2025, 1, 1, 12];

const CLOCKS: &str = "get_time get_unscaledTime get_fixedTime get_fixedUnscaledTime \
    get_timeSinceLevelLoad get_realtimeSinceStartup get_timeAsDouble get_unscaledTimeAsDouble \
    get_fixedTimeAsDouble get_fixedUnscaledTimeAsDouble get_timeSinceLevelLoadAsDouble \
    get_realtimeSinceStartupAsDouble";
const FRAME_TIMES: &str = "get_deltaTime get_unscaledDeltaTime get_smoothDeltaTime \
    get_fixedDeltaTime get_fixedUnscaledDeltaTime";

pub const ROWS: &[Row] = &[
    function(TIME, CLOCKS, |world, call| {
        let seconds = world.seconds_for(call.player, world.frame);
        if call.signature.result == Some("SystemDouble") {
            give(seconds)
        } else {
            give(seconds as f32)
        }
    }),
    function(TIME, FRAME_TIMES, |world, _| {
        give((world.pace.frame_length as f64 / FRAMES_A_SECOND) as f32)
    }),
    function(TIME, "get_frameCount get_renderedFrameCount", |world, call| {
        give(world.client(call.player).frame_count)
    }),
    function(TIME, "get_inFixedTimeStep", |world, _| give(world.turn.is_in_fixed_update)),
    function("SystemDateTime", "get_UtcNow", |world, _| give(now(world, Date::UTC))),
    function("SystemDateTime", "get_Now", |world, _| give(now(world, Date::LOCAL))),
    function("SystemDateTime", "get_Today", |world, _| give(now(world, Date::LOCAL)?.midnight())),
    function(NETWORKING, "GetNetworkDateTime", |world, _| give(now(world, Date::UTC))),
    function("SystemRandom", "ctor", |world, call| match call.arguments.is_empty() {
        true => seeded_random(random(world, call).integer(0, i32::MAX)),
        false => seeded_random(call.get(0)?),
    }),
    function(STOPWATCH, "ctor StartNew", |world, call| {
        let watch = Object::new(Type::known(STOPWATCH), ());
        set_watch(world, call, &watch, 0, call.signature.method == "StartNew");
        give(Value::from(watch))
    }),
    method(STOPWATCH, "Start Stop Reset Restart get_Elapsed* get_IsRunning", stopwatch),
    function(RANDOM, "InitState", |world, call| {
        *random(world, call) = Random::new(call.get(0)?);
        give(())
    }),
    function(RANDOM, "get_value", |world, call| give(random(world, call).value())),
    function(RANDOM, "Range", |world, call| match call.signature.result {
        Some("SystemInt32") => give(random(world, call).integer(call.get(0)?, call.get(1)?)),
        _ => give(random(world, call).between(call.get(0)?, call.get(1)?)),
    }),
    function(RANDOM, "get_insideUnitCircle", |world, call| {
        let radius = random(world, call).value().sqrt();
        give(Vector(random(world, call).around(radius)))
    }),
    function(RANDOM, "get_onUnitSphere", |world, call| {
        give(Vector(random(world, call).direction()))
    }),
    function(RANDOM, "get_insideUnitSphere", |world, call| {
        let random = random(world, call);
        give(Vector(random.direction()) * random.value().cbrt())
    }),
    function(RANDOM, "get_rotation get_rotationUniform", |world, call| {
        give(Quaternion(random(world, call).rotation()))
    }),
    function(RANDOM, "ColorHSV", color),
    function("VRCSDKBaseUtilities", "ShuffleArray", |world, call| {
        let array: Array = call.get(0)?;
        meter::spend(array.len())?;
        random(world, call).shuffle(&mut array.values_mut());
        give(())
    }),
];

fn ticks(world: &World) -> i64 {
    world.frame as i64 * TICKS_A_SECOND / FRAMES_A_SECOND as i64
}

fn now(world: &World, kind: i64) -> Fallible<Date> {
    Date::new(Date::of(&FIRST_DAY)?.ticks() + ticks(world), kind)
}

/// A running stopwatch keeps the time at which it would have shown 0, and a stopped one what it shows.
fn set_watch(world: &mut World, call: &Call, watch: &Object, elapsed: i64, is_running: bool) {
    let kept = if is_running { ticks(world) - elapsed } else { elapsed };
    world.write_property(call.player, watch, "ticks", kept.into());
    world.write_property(call.player, watch, "IsRunning", is_running.into());
}

fn stopwatch(world: &mut World, call: &Call) -> Fallible<Value> {
    let watch = call.this()?;
    let state = ["ticks", "IsRunning"].map(|it| world.client(call.player).recorded(watch, it));
    let [Some(Value::Int64(kept)), Some(Value::Boolean(is_running))] = state else {
        return Err(call.unanswered());
    };
    let elapsed = if is_running { ticks(world) - kept } else { kept };
    match call.signature.method {
        "get_IsRunning" => return give(is_running),
        "get_Elapsed" => return give(Span(elapsed)),
        "get_ElapsedTicks" => return give(elapsed),
        "get_ElapsedMilliseconds" => return give(elapsed * 1000 / TICKS_A_SECOND),
        name @ ("Start" | "Stop") => set_watch(world, call, watch, elapsed, name == "Start"),
        name => set_watch(world, call, watch, 0, name == "Restart"),
    }
    give(())
}

fn random<'w>(world: &'w mut World, call: &Call) -> &'w mut Random {
    &mut world.client_mut(call.player).random
}

/// The arguments bound the hue, the saturation, the value and the alpha, as far as they go.
fn color(world: &mut World, call: &Call) -> Fallible<Value> {
    let mut bounds = [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 1.0, 1.0];
    for (position, bound) in bounds.iter_mut().enumerate().take(call.arguments.len()) {
        *bound = call.get(position)?;
    }
    let [hue, saturation, value, alpha] = [0, 2, 4, 6]
        .map(|at| bounds[at] + (bounds[at + 1] - bounds[at]) * random(world, call).value());
    let Color([r, g, b, _]) = from_hsv(hue, saturation, value);
    give(Color([r, g, b, alpha]))
}
