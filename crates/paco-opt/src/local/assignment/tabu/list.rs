//! The tabu list. A swap is tabu while both facilities are banned from where it would put them.

use super::effects::{Effects, Pair};
use super::word::Word;

pub(super) struct TabuList {
    size: usize,
    /// By facility and location: the last step of a ban, or an earlier step if there is none.
    banned: Vec<u32>,
    /// By facility: the locations whose bans had not ended when it last moved.
    left: Vec<Vec<u32>>,
    /// By location: the facility there.
    occupants: Vec<u32>,
    /// The swaps that are tabu, and so barred among the effects, each with its last such step.
    swaps: Vec<([u32; 2], u32)>,
}

impl TabuList {
    pub fn new(size: usize) -> Self {
        Self {
            size,
            banned: vec![0; size * size],
            left: vec![Vec::new(); size],
            occupants: vec![0; size],
            swaps: Vec::new(),
        }
    }

    pub fn start(&mut self, solution: &[u32]) {
        self.banned.fill(0);
        self.left.iter_mut().for_each(Vec::clear);
        self.swaps.clear();
        for (facility, &location) in solution.iter().enumerate() {
            self.occupants[location as usize] = facility as u32;
        }
    }

    /// Bans two facilities that have just been swapped from where they were, each until a step,
    /// and bars exactly the swaps that are tabu after `step`.
    #[inline(always)]
    pub fn record<W: Word, const L: usize>(
        &mut self,
        effects: &mut Effects<W, L>,
        [r, s]: Pair,
        untils: [u32; 2],
        step: u32,
    ) {
        retain(
            &mut self.swaps,
            #[inline(always)]
            |(pair, until)| {
                let pair @ [i, j] = widen(pair);
                let is_renewed = (i == r) | (i == s) | (j == r) | (j == s);
                if (until <= step) & !is_renewed {
                    effects.toggle(pair);
                }
                (until > step) & !is_renewed
            },
        );
        let (size, banned) = (self.size, &mut self.banned[..]);
        let (u, v) = (effects.solution[r], effects.solution[s]);
        (self.occupants[u as usize], self.occupants[v as usize]) = (r as u32, s as u32);
        banned[r * size + v as usize] = untils[0];
        banned[s * size + u as usize] = untils[1];
        effects.toggle([r, s]);
        self.swaps
            .push(([r as u32, s as u32], untils[0].min(untils[1])));
        for (facility, here, before) in [(r, u, v), (s, v, u)] {
            retain(
                &mut self.left[facility],
                #[inline(always)]
                |there| {
                    let other = self.occupants[there as usize] as usize;
                    let own = banned[facility * size + there as usize];
                    let until = own.min(banned[other * size + here as usize]);
                    if (until > step) & (there != before) && effects.is_useful([facility, other]) {
                        effects.toggle([facility, other]);
                        self.swaps.push(([facility as u32, other as u32], until));
                    }
                    (own > step) & (there != before)
                },
            );
            self.left[facility].push(before);
        }
    }

    /// The tabu swap with the least effect, if that is below `bound`.
    #[inline(always)]
    pub fn best_below<W: Word, const L: usize>(
        &self,
        effects: &Effects<W, L>,
        mut bound: i64,
    ) -> Option<Pair> {
        let mut best = None;
        for &(pair, _) in &self.swaps {
            let pair = widen(pair);
            let effect = effects.effect(pair);
            if effect < bound {
                (best, bound) = (Some(pair), effect);
            }
        }
        best
    }
}

/// `Vec::retain` with no branch on the verdict, which no processor could predict here.
#[inline(always)]
fn retain<T: Copy>(items: &mut Vec<T>, mut keep: impl FnMut(T) -> bool) {
    let (slice, mut kept) = (&mut items[..], 0);
    for index in 0..slice.len() {
        let item = slice[index];
        slice[kept] = item;
        kept += usize::from(keep(item));
    }
    items.truncate(kept);
}

#[inline(always)]
fn widen([r, s]: [u32; 2]) -> Pair {
    [r as usize, s as usize]
}
