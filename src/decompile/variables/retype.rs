//! Gives a variable the type of what it holds, where its slot's type says less or something else.

use crate::decompile::tree::{
    Class, OBJECT, STRING, Storage, Ty, Uses, Var, fits, is, is_enum, is_integer,
};

/// Udon's `COPY` converts nothing, and C# would. So a slot that is given an unrelated type is an
/// object. This runs before anything is folded, since a fold trusts the types.
pub fn widen(class: &mut Class) {
    let is_plain = |ty: &Ty| ty.shape.is_value_type() || is(ty, STRING);
    let is_number = |ty: &Ty| is_enum(ty) || is_integer(ty);
    let mixed: Vec<_> = (class.statements())
        .filter_map(|statement| {
            let (var, value) = statement.as_assignment()?;
            let (declared, given) = (&class[var].ty, &class.type_of(value));
            let is_related = fits(given, declared)
                || fits(declared, given)
                || is_number(given) && is_number(declared) && (is_enum(given) || is_enum(declared));
            (!is_related && !class.is_null(value) && (is_plain(declared) || is_plain(given)))
                .then_some(var)
        })
        .collect();
    mixed.into_iter().for_each(|var| class[var].ty = class.types.get(OBJECT));
}

/// A temporary that is given one value has that value's type.
pub fn narrow(class: &mut Class) {
    let uses = Uses::of(class);
    let is_once = |&var: &Var| class[var].storage == Storage::Temporary && uses.writes(var) == 1;
    let places = class.places().filter(|(_, it)| it.variable().as_ref().is_some_and(is_once));
    for place in Vec::from_iter(places.map(|(place, _)| place)) {
        let Some((var, value)) = class.statement(place).as_assignment() else { continue };
        let ty = class.type_of(value);
        if fits(&ty, &class[var].ty) {
            class[var].ty = ty;
        }
    }
}
