//! `UnityEngine.Random`: Marsaglia's xorshift128, so that a seed always gives the same numbers.

use std::f32::consts::TAU;

#[derive(Clone)]
pub struct Random([u32; 4]);

impl Random {
    pub fn new(seed: i32) -> Self {
        let mut word = seed.cast_unsigned();
        Self([(); 4].map(|()| {
            let next = word.wrapping_mul(1_812_433_253).wrapping_add(1);
            std::mem::replace(&mut word, next)
        }))
    }

    /// A number that changes wholly with each of these, and is the same on every machine.
    pub fn mixed(words: impl IntoIterator<Item = u64>) -> u64 {
        words.into_iter().fold(0, |sum: u64, word| {
            let product = u128::from(sum ^ word ^ 0x2545_F491_4F6C_DD1D) * 0x9E37_79B9_7F4A_7C15;
            product as u64 ^ (product >> 64) as u64
        })
    }

    fn next(&mut self) -> u32 {
        let [x, y, z, w] = self.0;
        let mixed = x ^ x << 11;
        self.0 = [y, z, w, w ^ w >> 19 ^ mixed ^ mixed >> 8];
        self.0[3]
    }

    /// From 0 to 1, both included.
    pub fn value(&mut self) -> f32 {
        const MOST: u32 = 0x7F_FFFF;
        (self.next() & MOST) as f32 / MOST as f32
    }

    pub fn between(&mut self, first: f32, last: f32) -> f32 {
        let t = self.value();
        first * t + last * (1.0 - t)
    }

    /// From `first` up to `end`, or down to it, but never `end` unless the two are equal.
    pub fn integer(&mut self, first: i32, end: i32) -> i32 {
        match first.abs_diff(end) {
            0 => first,
            count if first < end => first.wrapping_add_unsigned(self.next() % count),
            count => first.wrapping_sub_unsigned(self.next() % count),
        }
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.value() < share
    }

    pub fn pick<'i, T>(&mut self, items: &'i [T]) -> Option<&'i T> {
        items.get(self.integer(0, items.len() as i32) as usize)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.integer(0, last as i32 + 1) as usize);
        }
    }

    /// A point on a circle.
    pub fn around(&mut self, radius: f32) -> [f32; 2] {
        let (sine, cosine) = (self.value() * TAU).sin_cos();
        [cosine * radius, sine * radius]
    }

    pub fn direction(&mut self) -> [f32; 3] {
        let z = self.between(-1.0, 1.0);
        let [x, y] = self.around((1.0 - z * z).max(0.0).sqrt());
        [x, y, z]
    }

    pub fn rotation(&mut self) -> [f32; 4] {
        let share = self.value();
        let ([x, y], [z, w]) = (self.around(share.sqrt()), self.around((1.0 - share).sqrt()));
        [x, y, z, w]
    }
}
