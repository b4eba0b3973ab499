//! Rotary positions: each query and key is turned by angles that grow with its place in the text.

use fearless_simd::{Level, dispatch};

pub struct Rotary {
    half_head: usize,
    /// For each position, the cosines and then the sines.
    turns: Vec<f32>,
}

impl Rotary {
    pub fn new(base: f32, head_width: usize, positions: usize) -> Self {
        let half_head = head_width / 2;
        let speeds: Vec<f32> =
            (0..half_head).map(|pair| base.powf(pair as f32 / half_head as f32).recip()).collect();
        let turns = (0..positions).flat_map(|position| {
            let angles = speeds.iter().map(move |speed| speed * position as f32);
            angles.clone().map(f32::cos).chain(angles.map(f32::sin))
        });
        Self { half_head, turns: turns.collect() }
    }

    /// Each row holds a token's query, key and value, of `width` each.
    pub fn apply(&self, rows: &mut [f32], width: usize) {
        dispatch!(Level::new(), _ => self.turn(rows, width));
    }

    #[inline(always)]
    fn turn(&self, rows: &mut [f32], width: usize) {
        let head_width = 2 * self.half_head;
        for (row, turns) in rows.chunks_exact_mut(3 * width).zip(self.turns.chunks_exact(head_width)) {
            let (cosines, sines) = turns.split_at(self.half_head);
            let (query_and_key, _) = row.split_at_mut(2 * width);
            for head in query_and_key.chunks_exact_mut(head_width) {
                let (xs, ys) = head.split_at_mut(self.half_head);
                for ((x, y), (cos, sin)) in xs.iter_mut().zip(ys).zip(cosines.iter().zip(sines)) {
                    (*x, *y) = (*x * cos - *y * sin, *y * cos + *x * sin);
                }
            }
        }
    }
}
