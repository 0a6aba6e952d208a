//! What an extern or a method may do.

use std::ops::BitOr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effects(u8);

impl Effects {
    pub const NONE: Self = Self(0);
    /// It looks at something outside the variables, or may throw.
    pub const READS_WORLD: Self = Self(1);
    pub const ACTS: Self = Self(2);
    pub const READS_ANY_FIELD: Self = Self(4);
    pub const WRITES_ANY_FIELD: Self = Self(8);
    pub const ALL: Self = Self(15);

    pub fn has_any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }
}

impl BitOr for Effects {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
