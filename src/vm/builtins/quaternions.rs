//! `UnityEngine.Quaternion`. Unity does half of this in native code, so it follows the mathematics.

use super::marshal::Vector;
use super::mathf::{DEGREES_PER_RADIAN, clamp01, min};
use super::structs::{self, Quaternion};
use super::table::Receiver::Instance;
use super::table::{Overload, Table};
use super::vectors::{Vector3, cross};
use crate::vm::runtime::{Cause, Fallible};

const EPSILON: f32 = 1e-6;
pub const IDENTITY: Quaternion = Quaternion([0.0, 0.0, 0.0, 1.0]);
pub const AXES: [Vector3; 3] =
    [Vector([1.0, 0.0, 0.0]), Vector([0.0, 1.0, 0.0]), Vector([0.0, 0.0, 1.0])];

impl Quaternion {
    fn from_parts(Vector([x, y, z]): Vector3, w: f32) -> Self {
        Self([x, y, z, w])
    }

    fn parts(self) -> (Vector3, f32) {
        let [x, y, z, w] = self.0;
        (Vector([x, y, z]), w)
    }

    fn dot(self, other: Self) -> f32 {
        Vector(self.0).dot(Vector(other.0))
    }

    fn is_near(self, other: Self) -> bool {
        self.dot(other) > 1.0 - EPSILON
    }

    pub fn normalized(self) -> Self {
        let length = Vector(self.0).length();
        if length > 0.0 { Self((Vector(self.0) / length).0) } else { IDENTITY }
    }

    pub fn inverse(self) -> Self {
        let [x, y, z, w] = self.0;
        Self([-x, -y, -z, w])
    }

    pub fn after(self, first: Self) -> Self {
        let ((a, aw), (b, bw)) = (self.parts(), first.parts());
        Self::from_parts(b * aw + a * bw + cross(a, b), aw * bw - a.dot(b))
    }

    pub fn turn(self, point: Vector3) -> Vector3 {
        let (axis, w) = self.parts();
        let side = cross(axis, point) * 2.0;
        point + side * w + cross(axis, side)
    }

    pub fn around(degrees: f32, axis: Vector3) -> Self {
        let (sine, cosine) = (degrees.to_radians() / 2.0).sin_cos();
        if axis.length() > EPSILON {
            Self::from_parts(axis / axis.length() * sine, cosine)
        } else {
            IDENTITY
        }
    }

    /// Around z, then x, then y.
    pub fn euler(Vector(degrees): Vector3) -> Self {
        let [x, y, z] = [0, 1, 2].map(|at| Self::around(degrees[at], AXES[at]));
        y.after(x).after(z)
    }

    pub fn euler_angles(self) -> Vector3 {
        let [x, y, z, w] = self.0.map(f64::from);
        let (unit, sine) = (x * x + y * y + z * z + w * w, 2.0 * (w * x - y * z));
        let radians = match sine.abs() > 0.999_999 * unit {
            // Looking straight up or down, y and z are one axis.
            true => [90_f64.copysign(sine).to_radians(), 2.0 * y.atan2(w), 0.0],
            false => [
                if unit > 0.0 { (sine / unit).asin() } else { 0.0 },
                (2.0 * (w * y + x * z)).atan2(unit - 2.0 * (x * x + y * y)),
                (2.0 * (w * z + x * y)).atan2(unit - 2.0 * (x * x + z * z)),
            ],
        };
        Vector(radians.map(|angle| angle.to_degrees().rem_euclid(360.0) as f32 % 360.0 + 0.0))
    }

    fn angle(self, other: Self) -> f32 {
        let cosine = min(self.dot(other).abs(), 1.0);
        if cosine > 1.0 - EPSILON { 0.0 } else { cosine.acos() * 2.0 * DEGREES_PER_RADIAN }
    }

    /// `other`, with the sign that makes the way there the short one.
    fn nearer(self, other: Self) -> Vector<4> {
        Vector(other.0) * if self.dot(other) < 0.0 { -1.0 } else { 1.0 }
    }

    fn lerp(self, to: Self, t: f32) -> Self {
        Self(Vector(self.0).lerp(self.nearer(to), t).0).normalized()
    }

    fn slerp(self, to: Self, t: f32) -> Self {
        if self.dot(to).abs() > 1.0 - EPSILON {
            return self.lerp(to, t);
        }
        let angle = self.dot(to).abs().acos();
        let sum = Vector(self.0) * ((1.0 - t) * angle).sin() + self.nearer(to) * (t * angle).sin();
        Self((sum / angle.sin()).0)
    }

    pub fn between(from: Vector3, to: Vector3) -> Fallible<Self> {
        let (from, to) = (from.normalized(), to.normalized());
        match from.dot(to) < EPSILON - 1.0 {
            true => Err(Cause::NeedsEngine("a rotation between opposite vectors".into())),
            false => Ok(Self::from_parts(cross(from, to), 1.0 + from.dot(to)).normalized()),
        }
    }

    pub fn looking(forward: Vector3, up: Vector3) -> Fallible<Self> {
        let z = forward.normalized();
        let x = cross(up, z).normalized();
        if x.length() == 0.0 {
            return Self::between(AXES[2], z);
        }
        let [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]] = [x.0, cross(z, x).0, z.0];
        // Each row is the quaternion times one of its parts. The one for the largest is the most exact.
        let rows = [
            [1.0 + xx - yy - zz, xy + yx, xz + zx, yz - zy],
            [xy + yx, 1.0 - xx + yy - zz, yz + zy, zx - xz],
            [xz + zx, yz + zy, 1.0 - xx - yy + zz, xy - yx],
            [yz - zy, zx - xz, xy - yx, 1.0 + xx + yy + zz],
        ];
        let largest = (0..4).max_by(|&a, &b| rows[a][a].total_cmp(&rows[b][b])).unwrap_or(3);
        Ok(Self(rows[largest]).normalized())
    }
}

pub fn list(table: &mut Table) {
    structs::indexed::<Quaternion>(table);
    structs::equatable::<Quaternion>(table);
    table.constant("identity", IDENTITY);
    table.constant("kEpsilon", EPSILON);
    table.function("op_Multiply", Quaternion::after);
    table.function("op_Multiply", Quaternion::turn);
    for (name, same) in [("op_Equality", true), ("op_Inequality", false)] {
        table.function(name, move |a: Quaternion, b: Quaternion| a.is_near(b) == same);
    }
    table.function("Dot", Quaternion::dot);
    table.function("Angle", Quaternion::angle);
    table.function("AngleAxis", Quaternion::around);
    table.function("Euler", Quaternion::euler);
    table.function("Euler", |x: f32, y: f32, z: f32| Quaternion::euler(Vector([x, y, z])));
    table.function("FromToRotation", Quaternion::between);
    table.function("LookRotation", Quaternion::looking);
    table.function("LookRotation", |forward| Quaternion::looking(forward, AXES[1]));
    table.function("Inverse", Quaternion::inverse);
    table.function("Normalize", Quaternion::normalized);
    table.function("Lerp", |a: Quaternion, b, t: f32| a.lerp(b, clamp01(t)));
    table.function("LerpUnclamped", Quaternion::lerp);
    table.function("Slerp", |a: Quaternion, b, t: f32| a.slerp(b, clamp01(t)));
    table.function("SlerpUnclamped", Quaternion::slerp);
    table.function("RotateTowards", |from: Quaternion, to, most: f32| match from.angle(to) {
        0.0 => to,
        angle => from.slerp(to, min(1.0, most / angle)),
    });
    table.method("get_normalized", Quaternion::normalized);
    table.method("get_eulerAngles", Quaternion::euler_angles);
    table.overloads(Instance, "ToAngleAxis", "SingleRef UnityEngineVector3Ref", |call| {
        let (axis, w) = call.take::<Quaternion>()?.normalized().parts();
        call.give(2.0 * w.acos() * DEGREES_PER_RADIAN)?;
        call.give(if axis.length() > EPSILON { axis / axis.length() } else { AXES[0] })
    });
    // These write the struct back to the slot that it came from.
    type Remake = fn(Quaternion, &mut Overload) -> Fallible<Quaternion>;
    let vector = "UnityEngineVector3";
    let remakes: [(&str, &str, Remake); 5] = [
        ("Normalize", "", |this, _| Ok(this.normalized())),
        ("Set", &"Single ".repeat(4), |_, call| {
            Ok(Quaternion([call.take()?, call.take()?, call.take()?, call.take()?]))
        }),
        ("set_eulerAngles", vector, |_, call| call.take().map(Quaternion::euler)),
        ("SetFromToRotation", &format!("{vector} {vector}"), |_, call| {
            Quaternion::between(call.take()?, call.take()?)
        }),
        ("SetLookRotation", &format!("{vector} [{vector}]"), |_, call| {
            Quaternion::looking(call.take()?, call.optional()?.unwrap_or(AXES[1]))
        }),
    ];
    for (name, parameters, remake) in remakes {
        table.overloads(Instance, name, parameters, move |call| {
            let remade = remake(call.take()?, call)?;
            call.write(0, remade)
        });
    }
}
