//! What never changes, and so is shared by all players and by all copies of a world.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::error::Error;
use super::part::{COMPONENT, Label, Origin, Part, PartId, Pose, Role, SyncMethod};
use super::setup::{Setup, Thing};
use super::stored::{floats, stored};
use super::weights::Weights;
use crate::catalog::sync_modes_of;
use crate::inspect::{Datum, Piece, Stage};
use crate::program::Program;
use crate::vm::inside::{GAME_OBJECT, Memory, Quaternion, TRANSFORM, Vector};
use crate::vm::{Machine, Text, Type};

/// The events of a frame, in order, each with the `EventTiming` that runs just after it.
pub const PHASES: [(&str, usize); 4] =
    [("_fixedUpdate", 3), ("_update", 0), ("_lateUpdate", 1), ("_postLateUpdate", 2)];

pub const RECT_TRANSFORM: &str = "UnityEngineRectTransform";

/// Where the SDK keeps the components that a scene can have.
const NAMESPACES: &str = "UnityEngine UnityEngineUI TMPro VRCUdon VRCSDK3Components VRCSDK3Midi \
    UnityEngineAI UnityEngineAnimations UnityEnginePlayables UnityEngineRenderingPostProcessing";

pub struct Plan<'a> {
    pub setup: Rc<Setup<'a>>,
    /// By their ids: the scene's at their positions in it, and then those that are listed.
    pub parts: Vec<Part<'a>>,
    pub roots: Vec<PartId>,
    /// Those that have a program, from the top of the hierarchy down.
    pub behaviours: Vec<PartId>,
    /// The GameObjects by their first names.
    pub named: HashMap<Vec<u16>, Vec<PartId>>,
    /// What each of the setup's things has become.
    pub listed: Vec<PartId>,
    /// For each player object, its parts, the root first.
    pub templates: Vec<Vec<PartId>>,
    pub codes: Vec<Code<'a>>,
    /// What stands for a part that is gone.
    pub nothing: Part<'a>,
    /// What the machines have logged since one last paused.
    pub logs: Rc<RefCell<Vec<Text>>>,
    /// For each property's name, the types that have it, each with the type of its value.
    pub properties: OnceCell<HashMap<String, Vec<(String, Type)>>>,
}

/// One program, for all the behaviours that run it.
pub struct Code<'a> {
    pub program: &'a Program,
    pub machine: RefCell<Machine<'a>>,
    pub first_memory: RefCell<Memory>,
    /// Whether it has the event of each phase.
    pub phases: [bool; 4],
    /// The name and type of each variable that can sync.
    pub synced: Vec<(String, Type)>,
    pub weights: Weights,
}

impl Code<'_> {
    pub fn has(&self, event: &str) -> bool {
        self.machine.borrow_mut().behaviour().event(event).is_some()
    }
}

/// The Udon type of a component of this class.
pub fn type_of_class(class: &str) -> Type {
    let class = if class.ends_with("VideoPlayer") { "BaseVRCVideoPlayer" } else { class };
    let names = NAMESPACES.split(' ').chain(["VRCSDK3VideoComponentsBase"]);
    let name = names.map(|it| it.to_owned() + class).find(|it| Type::named(it).is_some());
    Type::known(name.as_deref().unwrap_or(COMPONENT))
}

impl<'a> Plan<'a> {
    pub fn new(setup: &Setup<'a>) -> Result<Self, Error> {
        let (parts, roots, behaviours, listed, templates, codes, logs, properties) =
            Default::default();
        let nothing = Part::new(Type::known("SystemObject"), Origin::Local, PartId(usize::MAX));
        let setup = Rc::new(setup.clone());
        let mut plan = Self {
            setup: setup.clone(),
            parts,
            roots,
            named: HashMap::default(),
            behaviours,
            listed,
            templates,
            codes,
            nothing,
            logs,
            properties,
        };
        if let Some(stage) = setup.stage {
            plan.add_scene(stage);
        }
        setup.things.iter().for_each(|(name, thing)| plan.add_listed(name, thing));
        for part in &plan.parts {
            if let Some(name) = &part.name {
                plan.named.entry(name.to_vec()).or_default().push(part.holder);
            }
        }
        for (position, program) in setup.programs.iter().enumerate() {
            let user = setup.things.iter().find(|(_, thing)| thing.program == Some(position));
            let name = user.map_or("a program of the scene", |(name, _)| name);
            let code = plan.load(program).map_err(Error::in_program(name))?;
            plan.codes.push(code);
        }
        Ok(plan)
    }

    fn load(&self, program: &'a Program) -> Result<Code<'a>, crate::vm::Error> {
        let (mut machine, logs) = (Machine::new(program)?, self.logs.clone());
        machine.set_api(self.setup.api);
        machine.set_host(self.setup.clone());
        machine.on_log(move |_, message| {
            logs.borrow_mut().push(message.into());
            Ok(())
        });
        let synced = program.sync.iter().filter_map(|row| {
            let ty = machine.declared_type(&row.variable).ok()?;
            (!sync_modes_of(ty.udon_name()).is_empty()).then(|| (row.variable.clone(), ty))
        });
        let (synced, is_counted) =
            (synced.collect(), self.setup.is_profiled || self.setup.is_lenient);
        if is_counted {
            machine.count_instructions();
        }
        Ok(Code {
            weights: if is_counted { Weights::of(program) } else { Weights::default() },
            program,
            synced,
            phases: PHASES.map(|(event, _)| machine.behaviour().event(event).is_some()),
            first_memory: machine.take_memory().into(),
            machine: machine.into(),
        })
    }

    /// A behaviour or a component gets a GameObject of its own.
    fn add_listed(&mut self, name: &str, thing: &Thing) {
        let holder = PartId(self.parts.len());
        let new = |ty: Type| Part::new(ty, Origin::Listed, holder);
        let role = thing.program.map(|code| Role { code, sync: thing.sync, runs: true });
        let own = Part { role, ..new(thing.ty.clone()) };
        let is_ui = own.is_a("UnityEngineUIGraphic") || own.is_a("UnityEngineUISelectable");
        let others = [GAME_OBJECT, if is_ui { RECT_TRANSFORM } else { TRANSFORM }];
        let (others, position) = match own.is_a(COMPONENT) {
            true if own.is_a(TRANSFORM) => (&others[..1], 1),
            true => (&others[..], 2),
            false => (&others[1..][..own.is_game_object().into()], 0),
        };
        let mut parts: Vec<_> = others.iter().map(|ty| new(Type::known(ty))).collect();
        parts.insert(position, own);
        parts[0].components = (1..parts.len()).map(|at| PartId(holder.0 + at)).collect();
        (parts[0].name, parts[0].label.name) = (Some(name.into()), Some(name.into()));
        self.roots.extend(parts[0].is_game_object().then_some(holder));
        self.parts.extend(parts);
        self.listed.push(PartId(holder.0 + position));
        self.behaviours.extend(role.and(self.listed.last()));
    }

    fn add_scene(&mut self, stage: &'a Stage) {
        let mut types = HashMap::default();
        for (at, piece) in stage.pieces.iter().enumerate() {
            let ty = types.entry(&piece.class).or_insert_with(|| type_of_class(&piece.class));
            let part = self.part_of(piece, Part::new(ty.clone(), Origin::Scene, PartId(at)));
            self.parts.push(part);
        }
        self.roots = stage.roots.iter().copied().map(PartId).collect();
        let prefabs: Vec<_> = stage.prefabs.iter().copied().map(PartId).collect();
        self.link(prefabs, Origin::Prefab);
        for id in self.link(self.roots.clone(), Origin::Scene) {
            let part = &self.parts[id.0];
            let is_in = |template: &Vec<_>| template.contains(&id);
            let hidden = match (part.class, part.piece.and_then(|it| stored(it, "Pool"))) {
                ("VRCPlayerObject", _) if !self.templates.iter().any(is_in) => {
                    self.templates.push(below(part.holder, |id| &self.parts[id.0]));
                    vec![part.holder.0]
                }
                ("VRCObjectPool", Some(Datum::List(members))) => {
                    members.iter().filter_map(Datum::position).collect()
                }
                _ => Vec::new(),
            };
            self.behaviours.extend(part.role.map(|_| id));
            hidden.into_iter().for_each(|at| self.parts[at].is_on = false);
        }
    }

    fn part_of(&self, piece: &'a Piece, blank: Part<'a>) -> Part<'a> {
        let behaviour = piece.behaviour.as_deref();
        let role = behaviour.and_then(|behaviour| {
            let code =
                *self.setup.program_positions.get(&(&raw const **behaviour.code.as_ref()?))?;
            let sync = match behaviour.sync {
                Some("manual") => SyncMethod::Manual,
                Some("none") => SyncMethod::None,
                _ => SyncMethod::Continuous,
            };
            Some(Role { code, sync, runs: true })
        });
        let class = role.and(behaviour).and_then(|it| it.program.as_deref()?.rsplit('.').next());
        Part {
            class: class.unwrap_or(&piece.class),
            name: piece.name.as_deref().map(Text::from),
            label: Label { name: piece.name.as_deref().map(Rc::from), ..Label::default() },
            children: piece.children.iter().copied().map(PartId).collect(),
            components: piece.components.iter().copied().map(PartId).collect(),
            is_on: piece.is_on,
            piece: Some(piece),
            role,
            ..blank
        }
    }

    /// Tells each part at or under these roots where it stands, and returns them all.
    fn link(&mut self, roots: Vec<PartId>, origin: Origin) -> Vec<PartId> {
        self.number_twins(&roots);
        let all: Vec<_> = roots.iter().flat_map(|&it| below(it, |id| &self.parts[id.0])).collect();
        for &id in &all {
            let Part { children, components, .. } = self.parts[id.0].clone();
            self.number_twins(&children);
            for child in children {
                (self.parts[child.0].parent, self.parts[child.0].label.above) =
                    (Some(id), Some(id));
            }
            components.iter().for_each(|component| self.parts[component.0].holder = id);
            let transform = components.first().and_then(|it| self.parts[it.0].piece);
            let field = |name| stored(transform?, name);
            self.parts[id.0].origin = origin;
            self.parts[id.0].pose = Pose {
                position: field("localPosition").and_then(floats).map(Vector),
                rotation: field("localRotation").and_then(floats).map(Quaternion),
                scale: field("localScale").and_then(floats).map(Vector),
            };
        }
        all
    }

    fn number_twins(&mut self, siblings: &[PartId]) {
        let mut namesakes = HashMap::<_, Vec<_>>::default();
        for id in siblings {
            namesakes.entry(self.parts[id.0].label.name.clone()).or_default().push(id.0);
        }
        for twins in namesakes.into_values().filter(|twins| twins.len() > 1) {
            (0..).zip(twins).for_each(|(twin, at)| self.parts[at].label.twin = Some(twin));
        }
    }

    /// Stops every behaviour of the scene that isn't at or under one of these objects.
    pub fn run_only(&mut self, objects: &[PartId]) {
        let mut runs = vec![false; self.parts.len()];
        for id in objects.iter().flat_map(|&it| below(it, |id| &self.parts[id.0])) {
            runs[id.0] = true;
        }
        for (part, runs) in self.parts.iter_mut().zip(runs) {
            if let (Some(role), Origin::Scene) = (&mut part.role, part.origin) {
                role.runs = runs;
            }
        }
    }
}

/// A part and all that is under it, from the top down. Each GameObject is followed by its components.
pub fn below<'p, 'a: 'p>(top: PartId, part: impl Fn(PartId) -> &'p Part<'a>) -> Vec<PartId> {
    let (mut all, mut waiting) = (Vec::new(), vec![top]);
    while let Some(id) = waiting.pop() {
        all.push(id);
        all.extend(&part(id).components);
        waiting.extend(part(id).children.iter().rev());
    }
    all
}
