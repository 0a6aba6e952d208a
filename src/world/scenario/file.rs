//! The keys of a scenario file, read into a tree. Its names are checked once the programs are there.

use foldhash::HashSet;

use super::error::ScenarioError;
use super::yaml;
use crate::base::diagnostic::did_you_mean;
use crate::base::limits::Limit;
use crate::catalog::Signature;
use crate::container::Encoding;
use crate::world::body::Gesture;
use crate::world::given::{Form, Given};
use crate::world::network::Lag;
use crate::world::part::SyncMethod;

type Read<T> = Result<T, ScenarioError>;

/// Each kind of step, and the other keys that it takes.
const STEPS: [(&str, &[&str]); 17] = [
    ("send", &["by", "with"]),
    ("click", &["by", "with"]),
    ("pick_up", &["by"]),
    ("use", &["by"]),
    ("drop", &["by"]),
    ("enter", &["by"]),
    ("exit", &["by"]),
    ("network", &[]),
    ("wait", &[]),
    ("frames", &[]),
    ("join", &[]),
    ("leave", &[]),
    ("expect", &["for"]),
    ("agree", &["for"]),
    ("logs", &["for"]),
    ("refused", &["of"]),
    ("halted", &["of"]),
];

/// A `*.udontest.yaml` file that has been read. [`Scenario::prepare`] gives it its programs and its scene.
#[derive(Debug, Default)]
pub struct Scenario {
    pub(super) players: Vec<Name>,
    pub(super) scene: Option<Name>,
    pub(super) only: Vec<Name>,
    pub(super) lag: Option<Lag>,
    pub(super) is_lenient: bool,
    pub(super) is_fragment: bool,
    pub(super) behaviours: Vec<Behaviour>,
    /// Each with its type.
    pub(super) objects: Vec<(Name, Name)>,
    /// By their paths.
    pub(super) settings: Vec<(Name, Given)>,
    /// Each with the object or the player that it is for.
    pub(super) stubs: Vec<(Option<Name>, Name, Given)>,
    pub(super) tests: Vec<(Name, Vec<Step>)>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub line: usize,
}

#[derive(Debug)]
pub struct Behaviour {
    pub name: Name,
    pub program: Name,
    pub sync: SyncMethod,
}

#[derive(Debug)]
pub struct Step {
    pub line: usize,
    pub action: Action,
    /// What `by` or `for` says.
    pub players: Option<Vec<Name>>,
    /// What `of` says.
    pub subject: Option<Name>,
}

#[derive(Debug)]
pub enum Action {
    Send(Name, Vec<(Name, Given)>),
    Click(Name, Vec<(Name, Given)>),
    Gesture(Gesture, Name),
    Network(Lag),
    Wait(f32),
    Frames(u64),
    Join(Name),
    Leave(Name),
    Expect(Vec<(Name, Given)>),
    Agree(Vec<Name>),
    Logs(Vec<String>),
    Refused(Vec<Name>),
    Halted(Vec<Name>),
}

impl Scenario {
    /// Reads a file in UTF-8 or UTF-16.
    pub fn read(file: &[u8]) -> Result<Self, ScenarioError> {
        let (scenario, line) = Self::read_with_line(file)?;
        match scenario.tests.is_empty() {
            true => Err(ScenarioError::new(line, "the file has no `tests`")),
            false => Ok(scenario),
        }
    }

    /// The same without its tests, of which it need have none.
    pub fn read_setup(file: &[u8]) -> Result<Self, ScenarioError> {
        Ok(Self { tests: Vec::new(), ..Self::read_with_line(file)?.0 })
    }

    fn read_with_line(file: &[u8]) -> Read<(Self, usize)> {
        Limit::SCENARIO_SIZE.check(file.len()).map_err(ScenarioError::at(1))?;
        let text = Encoding::of(file).decode(file).map_err(ScenarioError::at(1))?;
        let root = yaml::read(text.trim_start_matches('\u{FEFF}'))?;
        let known = [
            "scene",
            "only",
            "players",
            "behaviours",
            "objects",
            "set",
            "stubs",
            "network",
            "lenient",
            "tests",
        ];
        let keys = Keys::of(&root, &known)?;
        let list = |key, what| keys.get(key).map_or(Ok(Vec::new()), |it| names(it, what));
        let mut scenario = Self {
            players: list("players", "player")?,
            scene: keys.get("scene").map(|it| name(it, "scene's path")).transpose()?,
            only: list("only", "object")?,
            lag: keys.get("network").map(lag).transpose()?,
            is_lenient: keys
                .get("lenient")
                .map(|it| parsed(it, "`true` or `false`"))
                .transpose()?
                .unwrap_or(false),
            ..Self::default()
        };
        if let (None, Some(first)) = (&scenario.scene, scenario.only.first()) {
            return Err(ScenarioError::new(first.line, "`only` needs a `scene`"));
        }
        for (key, value) in keys.values("stubs")? {
            if Signature::parse(&key.text).is_some() || !matches!(value.form, Form::Map(_)) {
                scenario.stubs.push((None, key, value));
                continue;
            }
            for (signature, result) in Keys::any(&value)?.0 {
                scenario.stubs.push((Some(key.clone()), signature, result.clone()));
            }
        }
        for (name, body) in keys.values("behaviours")? {
            let (program, keys) =
                scenario.declaration(&name, &body, &["program", "set", "sync"])?;
            let sync = keys.get("sync").map(sync_method).transpose()?.unwrap_or_default();
            scenario.behaviours.push(Behaviour { name, program, sync });
        }
        for (name, body) in keys.values("objects")? {
            let (ty, _) = scenario.declaration(&name, &body, &["type", "set"])?;
            scenario.objects.push((name, ty));
        }
        scenario.settings.extend(keys.values("set")?);
        for (name, body) in keys.values("tests")? {
            scenario.tests.push((name, steps(&body)?));
        }
        Ok((scenario, root.line))
    }

    /// The scene's path from the file's folder, and that path's line.
    pub fn scene(&self) -> Option<(&str, usize)> {
        self.scene.as_ref().map(|it| (it.text.as_str(), it.line))
    }

    /// For each behaviour: its name, its program's path from the file's folder, and that path's line.
    pub fn programs(&self) -> impl Iterator<Item = (&str, &str, usize)> {
        self.behaviours
            .iter()
            .map(|it| (it.name.text.as_str(), it.program.text.as_str(), it.program.line))
    }

    /// Reads a behaviour or an object, and returns the value of the first key, which may stand alone.
    fn declaration<'g>(
        &mut self,
        owner: &Name,
        body: &'g Given,
        known: &[&str],
    ) -> Read<(Name, Keys<'g>)> {
        if body.scalar().is_some() {
            return Ok((name(body, known[0])?, Keys(Vec::new())));
        }
        let keys = Keys::of(body, known)?;
        let missing =
            || ScenarioError::new(owner.line, format!("`{}` needs a `{}`", owner.text, known[0]));
        let first = name(keys.get(known[0]).ok_or_else(missing)?, known[0])?;
        for (Name { text, line }, value) in keys.values("set")? {
            self.settings.push((Name { text: format!("{}.{text}", owner.text), line }, value));
        }
        Ok((first, keys))
    }
}

/// The entries of a mapping, whose keys are names and differ.
struct Keys<'g>(Vec<(Name, &'g Given)>);

impl<'g> Keys<'g> {
    fn any(given: &'g Given) -> Read<Self> {
        let entries = match &given.form {
            Form::Null => &[][..],
            Form::Map(entries) => entries,
            _ => return Err(expected("`key: value` pairs", given)),
        };
        let mut seen = HashSet::default();
        let entry = |(key, value): &'g (Given, Given)| match name(key, "name")? {
            key if seen.insert(key.text.clone()) => Ok((key, value)),
            key => Err(ScenarioError::new(key.line, format!("`{}` is given twice", key.text))),
        };
        entries.iter().map(entry).collect::<Read<_>>().map(Self)
    }

    fn of(given: &'g Given, known: &[&str]) -> Read<Self> {
        let keys = Self::any(given)?;
        let Some((key, _)) = keys.0.iter().find(|(key, _)| !known.contains(&&*key.text)) else {
            return Ok(keys);
        };
        let help = did_you_mean(&key.text, known)
            .unwrap_or_else(|| format!("expected `{}`", known.join("`, `")));
        Err(ScenarioError::new(key.line, format!("unknown key `{}`; {help}", key.text)))
    }

    fn get(&self, wanted: &str) -> Option<&'g Given> {
        self.0.iter().find(|(key, _)| key.text == wanted).map(|(_, value)| *value)
    }

    /// The entries of the mapping under a key, if that is there.
    fn values(&self, key: &str) -> Read<Vec<(Name, Given)>> {
        let entries = self.get(key).map(Self::any).transpose()?.into_iter().flat_map(|keys| keys.0);
        Ok(entries.map(|(key, value)| (key, value.clone())).collect())
    }
}

fn expected(what: &str, found: &Given) -> ScenarioError {
    let found_text = match &found.form {
        Form::Null => "nothing".to_owned(),
        Form::List(_) => "a list".to_owned(),
        Form::Map(_) => "`key: value` pairs".to_owned(),
        _ => found.to_string().replace('\u{A0}', "<no-break space>"),
    };
    ScenarioError::new(found.line, format!("expected {what}, found {found_text}"))
}

fn name(given: &Given, what: &str) -> Read<Name> {
    let text = given.scalar().filter(|text| !text.is_empty());
    let text = text.ok_or_else(|| expected(&format!("a {what}"), given))?;
    Ok(Name { text: text.to_owned(), line: given.line })
}

/// One name, or a list of at least one.
fn names(given: &Given, what: &str) -> Read<Vec<Name>> {
    match &given.form {
        Form::List(items) if items.is_empty() => {
            Err(ScenarioError::new(given.line, format!("the list has no {what}")))
        }
        Form::List(items) => items.iter().map(|item| name(item, what)).collect(),
        _ => Ok(vec![name(given, what)?]),
    }
}

fn parsed<T: std::str::FromStr>(given: &Given, what: &str) -> Read<T> {
    given.scalar().and_then(|text| text.parse().ok()).ok_or_else(|| expected(what, given))
}

fn seconds(given: &Given) -> Read<f32> {
    const WHAT: &str = "a number of seconds";
    Some(parsed(given, WHAT)?).filter(|it| *it >= 0.0).ok_or_else(|| expected(WHAT, given))
}

fn lag(given: &Given) -> Read<Lag> {
    let keys = Keys::of(given, &["lag", "seed"])?;
    let lag =
        keys.get("lag").ok_or_else(|| ScenarioError::new(given.line, "`network` needs a `lag`"))?;
    let seed = keys.get("seed").map(|it| parsed(it, "a whole number from 0 to 4294967295"));
    Ok(Lag { seconds: seconds(lag)?, seed: seed.transpose()?.unwrap_or(1) })
}

/// A list that may be empty.
fn listed(given: &Given, what: &str) -> Read<Vec<Name>> {
    let Form::List(items) = &given.form else { return Err(expected("a list", given)) };
    items.iter().map(|item| name(item, what)).collect()
}

fn sync_method(given: &Given) -> Read<SyncMethod> {
    match given.scalar().map(str::to_lowercase).as_deref() {
        Some("manual") => Ok(SyncMethod::Manual),
        Some("continuous") => Ok(SyncMethod::Continuous),
        Some("none") => Ok(SyncMethod::None),
        _ => Err(expected("`manual`, `continuous` or `none`", given)),
    }
}

/// A list inside the list stands for its steps, so that an alias can repeat several.
fn steps(given: &Given) -> Read<Vec<Step>> {
    let Form::List(items) = &given.form else {
        return Err(expected("a list of steps, each after a `-`", given));
    };
    let mut all = Vec::new();
    for item in items {
        all.extend(if matches!(item.form, Form::List(_)) {
            steps(item)?
        } else {
            vec![step(item)?]
        });
    }
    Ok(all)
}

fn step(given: &Given) -> Read<Step> {
    let kinds = STEPS.map(|(kind, _)| kind);
    let keys = Keys::of(given, &[&kinds[..], &["by", "with", "for", "of"]].concat())?;
    let found = keys
        .0
        .iter()
        .find_map(|(key, body)| Some((STEPS.iter().find(|it| it.0 == key.text)?, *body)));
    let none =
        || ScenarioError::new(given.line, format!("a step needs one of `{}`", kinds.join("`, `")));
    let (&(kind, options), body) = found.ok_or_else(none)?;
    if let Some((key, _)) =
        keys.0.iter().find(|(key, _)| key.text != kind && !options.contains(&&*key.text))
    {
        let help = if kinds.contains(&&*key.text) { "; start another step with `-`" } else { "" };
        return Err(ScenarioError::new(
            key.line,
            format!("`{}` doesn't go with `{kind}`{help}", key.text),
        ));
    }
    let action = match kind {
        "send" => Action::Send(name(body, "behaviour and its event")?, keys.values("with")?),
        "click" => Action::Click(name(body, "control")?, keys.values("with")?),
        _ if let Some(gesture) = Gesture::ALL.into_iter().find(|it| it.key() == kind) => {
            Action::Gesture(gesture, name(body, "object")?)
        }
        "network" => Action::Network(lag(body)?),
        "wait" => Action::Wait(seconds(body)?),
        "frames" => Action::Frames(parsed(body, "a number of frames")?),
        "agree" => Action::Agree(names(body, "path")?),
        "refused" => Action::Refused(listed(body, "behaviour and its event")?),
        "halted" => Action::Halted(listed(body, "behaviour")?),
        "join" => Action::Join(name(body, "player")?),
        "leave" => Action::Leave(name(body, "player")?),
        "expect" if matches!(body.form, Form::Null) => {
            return Err(expected("what to expect", body));
        }
        "expect" => Action::Expect(keys.values(kind)?),
        _ => {
            let Form::List(lines) = &body.form else {
                return Err(expected("a list of lines", body));
            };
            let line = |line: &Given| match (&line.form, line.scalar()) {
                // What `Debug.Log` makes of null is spelt like YAML's.
                (Form::Null, _) => Ok("Null".to_owned()),
                (_, Some(text)) => Ok(text.to_owned()),
                _ => Err(expected("a line, in quotes if it has `: ` or brackets", line)),
            };
            Action::Logs(lines.iter().map(line).collect::<Read<_>>()?)
        }
    };
    let sender = keys.get("by").map(|by| name(by, "player").map(|name| vec![name]));
    let players =
        sender.or_else(|| keys.get("for").map(|players| names(players, "player"))).transpose()?;
    let subject = keys.get("of").map(|it| name(it, "behaviour")).transpose()?;
    Ok(Step { line: given.line, action, players, subject })
}
