//! What a player can really do, with the world as it is for them.

use super::moves::Deed;
use crate::inspect::Datum;
use crate::world::body::{Gesture, PICKUP};
use crate::world::client::Client;
use crate::world::given::Given;
use crate::world::part::{Origin, PartId, Place, PlayerId};
use crate::world::random::Random;
use crate::world::state::World;
use crate::world::stored::stored;

const COLLIDER: &str = "UnityEngineCollider";

/// What is typed into a field, besides the texts that the scene holds.
const TYPED_NUMBERS: [&str; 3] = ["1", "42", "1234"];
const TYPED_TEXT: &str = "hello";
const TYPED_URL: &str = "https://example.com/video.mp4";

/// A GameObject, and a gesture or else a click.
pub type Offer = (PartId, Option<Gesture>);

/// The offers that a scene has in any state.
pub struct Offers {
    planned: Vec<Offer>,
    has_colliders: bool,
}

impl Offers {
    pub fn new(world: &World) -> Self {
        let (master, parts) = (world.master_id(), &world.plan.parts);
        let planned = (0..parts.len()).flat_map(|id| world.offers_of(master.at(PartId(id))));
        Self { planned: planned.collect(), has_colliders: parts.iter().any(|it| it.is_a(COLLIDER)) }
    }

    pub fn open_to(&self, world: &World, player: PlayerId) -> Vec<Offer> {
        let added = world.client(player).parts.keys().filter(|id| id.0 >= world.plan.parts.len());
        let mut offers: Vec<_> = added.flat_map(|&id| world.offers_of(player.at(id))).collect();
        offers.sort_unstable();
        offers.extend(&self.planned);
        offers.retain(|&(id, gesture)| self.allows(world, player.at(id), gesture));
        offers
    }

    pub fn allows(&self, world: &World, at: Place, gesture: Option<Gesture>) -> bool {
        let client = world.client(at.player);
        let is_held = || world.server.held.contains(&at);
        let is_inside = || world.server.entered.contains(&at);
        client.is_active_in_hierarchy(at.part)
            && match gesture {
                None => world.can_click(at),
                Some(Gesture::PickUp) => {
                    let is_locked = |id| client.typed(id, "pickupable") == Some(false);
                    world.server.held.iter().all(|it| it.part != at.part)
                        && !client.holder(at.part).components.iter().copied().any(is_locked)
                        && client.is_solid(at.part) != Some(false)
                }
                Some(Gesture::Use | Gesture::Drop) => is_held(),
                Some(Gesture::Enter) => {
                    let may_have_one = !self.has_colliders || !client.part(at.part).is_whole();
                    !is_inside() && client.is_solid(at.part).unwrap_or(may_have_one)
                }
                Some(Gesture::Exit) => is_inside(),
            }
            && !client.handle(at.part).is_gone()
    }
}

impl Client<'_> {
    /// Whether a collider of a GameObject is on. `None` if it has none.
    fn is_solid(&self, id: PartId) -> Option<bool> {
        let components = self.part(id).components.iter().map(|&it| self.part(it));
        components.filter(|it| it.is_a(COLLIDER)).map(|it| it.is_on).max()
    }

    /// Whether no Canvas or Canvas Group above a control keeps clicks from it.
    fn takes_clicks(&self, id: PartId) -> bool {
        let is_off = |id, name| self.typed(id, name) == Some(false);
        let mut above = self.lineage(id).flat_map(|it| &it.components);
        above.all(|&id| match self.part(id).class {
            "Canvas" => self.part(id).is_on,
            "CanvasGroup" => !is_off(id, "interactable") && !is_off(id, "blocksRaycasts"),
            _ => true,
        })
    }
}

impl World<'_> {
    fn offers_of(&self, at: Place) -> Vec<Offer> {
        let (client, part) = (self.client(at.player), self.part(at));
        if !part.is_game_object() || part.label.name.is_none() || part.origin == Origin::Prefab {
            return Vec::new();
        }
        let codes: Vec<_> =
            self.behaviours_on(at).into_iter().filter_map(|it| self.code(it)).collect();
        let hears = |events: &[&str]| events.iter().any(|it| codes.iter().any(|code| code.has(it)));
        let controls = client.controls(at.part);
        let does_something = |&id: &PartId| {
            let is_wired = client.part(id).piece.is_some_and(|it| !it.events.is_empty());
            is_wired
                || client.control_value(id).is_some_and(|_| client.part(id).class != "Scrollbar")
        };
        // The controls of a missing prefab have no names by which to click one alone.
        let is_one =
            controls.iter().all(|&it| client.part(it).holder == client.part(controls[0]).holder);
        let is_clicked = if controls.is_empty() {
            hears(&["_interact"])
        } else {
            is_one && controls.iter().any(does_something)
        };
        let is_pickup =
            !codes.is_empty() && part.components.iter().any(|&it| client.part(it).is_a(PICKUP));
        let hears_any = |gestures: &[Gesture]| gestures.iter().any(|it| hears(it.events()));
        let is_pickup = is_pickup
            || (!part.is_whole() && hears_any(&[Gesture::PickUp, Gesture::Use, Gesture::Drop]));
        let is_offered = |gesture: &Gesture| match gesture {
            Gesture::PickUp | Gesture::Drop => is_pickup,
            Gesture::Use => is_pickup && hears(gesture.events()),
            Gesture::Enter | Gesture::Exit => hears_any(&[Gesture::Enter, Gesture::Exit]),
        };
        let gestures = Gesture::ALL.into_iter().filter(is_offered).map(Some);
        gestures.chain(is_clicked.then_some(None)).map(|it| (at.part, it)).collect()
    }

    fn can_click(&self, at: Place) -> bool {
        let client = self.client(at.player);
        let controls = client.controls(at.part);
        if !controls.is_empty() {
            return controls.iter().any(|&it| client.is_usable(it)) && client.takes_clicks(at.part);
        }
        let is_ready = |&it: &Place| {
            self.status(it).is_some_and(|status| status.has_started && !status.is_halted)
                && client.is_usable(it.part)
        };
        self.behaviours_on(at).iter().any(is_ready) && client.is_solid(at.part) != Some(false)
    }

    /// An offer as a scenario says it, with a value that its control could take.
    pub(super) fn deed_for(
        &self,
        player: PlayerId,
        (id, gesture): Offer,
        random: &mut Random,
    ) -> Deed {
        let client = self.client(player);
        let Some(gesture) = gesture else {
            let value =
                client.controls(id).into_iter().find_map(|it| value_for(client, it, random));
            return Deed::Click(client.path_of(id), value);
        };
        Deed::Gesture(gesture, client.path_of(id))
    }
}

fn value_for(
    client: &Client,
    control: PartId,
    random: &mut Random,
) -> Option<(&'static str, Given)> {
    let (name, piece) = (client.control_value(control)?.0, client.part(control).piece);
    let field = |name| stored(piece?, name);
    let value = match (name, client.part(control).class) {
        ("value", "Slider" | "Scrollbar") => {
            let [least, most] = [("minValue", 0.0), ("maxValue", 1.0)]
                .map(|(name, usual)| client.typed(control, name).unwrap_or(usual));
            let share: f32 = *random.pick(&[0.0, 0.25, 0.5, 1.0])?;
            Given::from(least + share * (most - least))
        }
        ("value", _) => {
            let Datum::List(options) = field("options")?.field("m_Options")? else { return None };
            random.integer(0, options.len() as i32).into()
        }
        ("url", _) => TYPED_URL.into(),
        ("text", _) => {
            let mut texts = Vec::from(TYPED_NUMBERS);
            if client.typed(control, "characterValidation").unwrap_or(0) == 0 {
                texts.push(TYPED_TEXT);
                texts.extend(texts_near(client, control));
            }
            let limit = client.typed::<i32>(control, "characterLimit").filter(|it| *it > 0);
            let typed: String = random
                .pick(&texts)?
                .chars()
                .take(limit.map_or(usize::MAX, |it| it as usize))
                .collect();
            typed.as_str().into()
        }
        _ => return None,
    };
    Some((name, value))
}

/// The Inspector's texts in the behaviours that hold a field, among which a password would be.
fn texts_near<'a>(client: &Client<'a>, control: PartId) -> Vec<&'a str> {
    let behaviours =
        client.plan.behaviours.iter().filter_map(|&id| client.part(id).piece?.behaviour.as_ref());
    let holders =
        behaviours.filter(|it| it.values.iter().any(|it| it.value.position() == Some(control.0)));
    let text =
        |value: &'a Datum| if let Datum::Text(text) = value { Some(text.as_str()) } else { None };
    holders
        .flat_map(|it| &it.values)
        .filter_map(|it| text(&it.value))
        .filter(|it| !it.is_empty())
        .collect()
}
