//! Takes one step of a test.

use super::file::{Action, Name, Step};
use crate::vm::Value;
use crate::world::error::Error;
use crate::world::given::Given;
use crate::world::part::Place;
use crate::world::record::{Halt, Refusal};
use crate::world::state::World;

/// One expectation that doesn't hold for one player. Its values are spelt as in a scenario.
#[derive(Debug)]
#[non_exhaustive]
pub struct Mismatch {
    /// Whose copy it was.
    pub player: String,
    /// The path, or `logs`.
    pub subject: String,
    /// What the step says.
    pub expected: String,
    /// `None` for a property that nothing has set.
    pub got: Option<String>,
}

/// An error comes with the line of what caused it.
pub fn perform(world: &mut World, step: &Step) -> Result<Vec<Mismatch>, (usize, Error)> {
    let at = |line: usize| move |error| (line, error);
    let players: Vec<String> = match (&step.players, &step.action) {
        (Some(names), _) => {
            let checked = |name: &Name| {
                world.player_named(&name.text).map(|_| name.text.clone()).map_err(at(name.line))
            };
            names.iter().map(checked).collect::<Result<_, _>>()?
        }
        (None, Action::Expect(_) | Action::Agree(_)) => {
            world.players().map(str::to_owned).collect()
        }
        (None, _) => world.players().take(1).map(str::to_owned).collect(),
    };
    let subject = step.subject.as_ref().map(|it| it.text.as_str());
    subject.map_or(Ok(()), |it| check_subject(world, it)).map_err(at(step.line))?;
    let mut mismatches = Vec::new();
    for player in &players {
        match &step.action {
            Action::Send(event, values) => world.send_with(player, &event.text, &by_name(values)),
            Action::Click(object, values) => world.click(player, &object.text, &by_name(values)),
            Action::Gesture(gesture, object) => world.gesture(player, *gesture, &object.text),
            Action::Network(lag) => world.set_lag(*lag),
            Action::Agree(paths) => {
                for path in paths {
                    mismatches
                        .extend(disagreements(world, &players, &path.text).map_err(at(path.line))?);
                }
                break;
            }
            Action::Refused(expected) => {
                return Ok(Vec::from_iter(refusals(world, expected, subject)));
            }
            Action::Halted(expected) => {
                halts(world, expected, subject).map(|it| mismatches.extend(it))
            }
            Action::Wait(seconds) => world.wait(*seconds),
            Action::Frames(count) => world.frames(*count),
            Action::Join(name) => world.join(&name.text),
            Action::Leave(name) => world.leave(&name.text),
            Action::Expect(values) => {
                for (path, expected) in values {
                    mismatches.extend(
                        compare(world, player, &path.text, expected).map_err(at(path.line))?,
                    );
                }
                Ok(())
            }
            Action::Logs(expected) => world.take_logs(player).map(|got| {
                mismatches.extend((got != *expected).then(|| Mismatch {
                    player: player.clone(),
                    subject: "logs".to_owned(),
                    expected: list_of(expected),
                    got: Some(list_of(&got)),
                }));
            }),
        }
        .map_err(at(step.line))?;
    }
    Ok(mismatches)
}

fn by_name(values: &[(Name, Given)]) -> Vec<(&str, Given)> {
    values.iter().map(|(key, value)| (&*key.text, value.clone())).collect()
}

fn list_of(lines: &[String]) -> String {
    let lines: Vec<_> = lines.iter().map(|line| Value::from(line.as_str()).to_string()).collect();
    format!("[{}]", lines.join(", "))
}

fn compare(
    world: &mut World,
    name: &str,
    path: &str,
    expected: &Given,
) -> Result<Option<Mismatch>, Error> {
    let player = world.player_named(name)?;
    let (target, ty) = world.target(player, path)?;
    world.read(player, expected, &ty)?;
    let got = world.value_of(player, &target);
    let agrees = got.as_ref().is_some_and(|got| world.agrees(player, expected, got, &ty));
    Ok((!agrees).then(|| Mismatch {
        player: name.to_owned(),
        subject: path.to_owned(),
        expected: expected.to_string(),
        got: got.map(|got| world.show(player, &got)),
    }))
}

/// Holds each player's value against the first one's.
fn disagreements(
    world: &mut World,
    players: &[String],
    path: &str,
) -> Result<Vec<Mismatch>, Error> {
    let mut views = Vec::new();
    for name in players {
        let player = world.player_named(name)?;
        let (target, _) = world.target(player, path)?;
        let value = world.value_of(player, &target);
        views.push((name, world.seen(player, value.as_ref())));
    }
    let Some(((first, wanted), others)) = views.split_first() else { return Ok(Vec::new()) };
    let others = others.iter().filter(|(_, seen)| !seen.is_like(wanted));
    Ok(Vec::from_iter(others.map(|(name, seen)| Mismatch {
        player: name.to_string(),
        subject: path.to_owned(),
        expected: format!("{wanted}, as for {first}"),
        got: seen.is_set().then(|| seen.to_string()),
    })))
}

/// Whether `name` is a behaviour's, as any end of its path or with its class.
fn is_called(world: &World, at: Place, name: &str) -> bool {
    let client = world.client(at.player);
    let class = name.strip_suffix(client.part(at.part).class).and_then(|it| it.strip_suffix('.'));
    client.full_name(at.part) == name
        || [Some(name), class]
            .into_iter()
            .flatten()
            .any(|it| client.is_called(at.part, it).is_some())
}

/// A misspelt name would make a step that can't fail.
fn check_subject(world: &World, subject: &str) -> Result<(), Error> {
    let heads = subject.match_indices('.').map(|(dot, _)| &subject[..dot]).chain([subject]);
    let master = world.master_id();
    match heads.into_iter().any(|head| world.client(master).find(head).is_ok_and(|it| it.is_some()))
    {
        true => Ok(()),
        false => Err(world.unknown_name(master, "behaviour", subject)),
    }
}

fn refusals(world: &mut World, expected: &[Name], subject: Option<&str>) -> Option<Mismatch> {
    let mut refusals = std::mem::take(&mut world.record.refusals);
    let fits = |refusal: &Refusal, name: &str| {
        let head = name.strip_suffix(&refusal.what).and_then(|it| it.strip_suffix('.'));
        head.is_some_and(|head| is_called(world, refusal.at, head))
    };
    refusals
        .retain(|it| subject.is_none_or(|name| fits(it, name) || is_called(world, it.at, name)));
    let is_right = refusals.len() == expected.len()
        && refusals.iter().zip(expected).all(|(it, name)| fits(it, &name.text));
    let got = refusals.iter().map(|it| (it.at, format!("{}.{}", world.name_at(it.at), it.what)));
    (!is_right).then(|| listing_mismatch(world, "refused", expected, got.collect()))
}

/// The first halt that isn't expected fails the step as it would in any other world.
fn halts(
    world: &mut World,
    expected: &[Name],
    subject: Option<&str>,
) -> Result<Option<Mismatch>, Error> {
    let mut halts = std::mem::take(&mut world.record.halts);
    halts.retain(|it| subject.is_none_or(|name| is_called(world, it.at, name)));
    let is_expected =
        |halt: &Halt| expected.iter().any(|name| is_called(world, halt.at, &name.text));
    if let Some(position) = halts.iter().position(|it| !is_expected(it)) {
        return Err(Error::Stopped(Box::new(halts.swap_remove(position).stop)));
    }
    let has_halted = |name: &Name| halts.iter().any(|it| is_called(world, it.at, &name.text));
    let got = halts.iter().map(|it| (it.at, it.stop.behaviour.clone()));
    Ok((!expected.iter().all(has_halted))
        .then(|| listing_mismatch(world, "halted", expected, got.collect())))
}

fn listing_mismatch(
    world: &World,
    subject: &str,
    expected: &[Name],
    got: Vec<(Place, String)>,
) -> Mismatch {
    let player = got.first().map_or(world.master_id(), |(at, _)| at.player);
    Mismatch {
        player: world.client(player).name.clone(),
        subject: subject.to_owned(),
        expected: list_of(&Vec::from_iter(expected.iter().map(|it| it.text.clone()))),
        got: Some(list_of(&Vec::from_iter(got.into_iter().map(|(_, name)| name)))),
    }
}
