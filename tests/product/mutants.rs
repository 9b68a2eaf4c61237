//! Seeded damage to valid input.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{RngSeed, TestRunner};

/// Pieces that mean something to a reader, with `|` between them.
const PIECES: &str = "\n|\r| |\t|,|;|:|=|#|\"|'|.|-|[|]|(|)|é|\u{feff}|\0|0|1|-1|2|255|4294967296|\
                      9223372036854775807|-9223372036854775808|1e308|1e-320|nan|inf|1.200|EOF";

#[derive(Clone, Debug)]
enum Edit {
    Insert(&'static str),
    /// Replaces the word or number that is there.
    Replace(&'static str),
    Delete(usize),
    Repeat(usize),
    Set(u8),
    Add(u8),
    Cut,
}

fn edits() -> impl Strategy<Value = Vec<(Index, Edit)>> {
    let piece = || select(Vec::from_iter(PIECES.split('|')));
    let edit = prop_oneof![
        3 => piece().prop_map(Edit::Insert),
        6 => piece().prop_map(Edit::Replace),
        2 => (1..20_usize).prop_map(Edit::Delete),
        2 => (1..60_usize).prop_map(Edit::Repeat),
        2 => any::<u8>().prop_map(Edit::Set),
        3 => select(&[1, 2, 8, 255][..]).prop_map(Edit::Add),
        1 => Just(Edit::Cut),
    ];
    vec((any::<Index>(), edit), 1..4)
}

fn mutant(original: &[u8], edits: &[(Index, Edit)]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for (place, edit) in edits {
        let (before, after) = bytes.split_at(place.index(bytes.len() + 1));
        let skipping = |count: usize| after.get(count..).unwrap_or_default();
        let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'.';
        bytes = match *edit {
            Edit::Insert(piece) => [before, piece.as_bytes(), after].concat(),
            Edit::Replace(piece) => {
                let start = before.len() - before.iter().rev().take_while(is_word).count();
                let rest = skipping(after.iter().take_while(is_word).count());
                [&before[..start], piece.as_bytes(), rest].concat()
            }
            Edit::Delete(count) => [before, skipping(count)].concat(),
            Edit::Repeat(count) => [before, &after[..count.min(after.len())], after].concat(),
            Edit::Set(byte) => [before, &[byte], skipping(1)].concat(),
            Edit::Add(step) => {
                let byte = step.wrapping_add(*after.first().unwrap_or(&0));
                [before, &[byte], skipping(1)].concat()
            }
            Edit::Cut => before.to_vec(),
        };
    }
    bytes
}

/// Runs `test` on mutants of the originals. One whose cases are slow gets a share of the number.
pub fn fuzz(originals: &[impl AsRef<[u8]>], per_cent: u32, test: impl Fn(usize, Vec<u8>)) {
    let mut config = ProptestConfig::default();
    config.cases = config.cases.div_ceil(100) * per_cent;
    config.failure_persistence = None;
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let mutants = (0..originals.len(), edits()).prop_map(|(index, edits)| {
        let bytes = mutant(originals[index].as_ref(), &edits);
        (index, Shown(bytes))
    });
    let outcome = TestRunner::new(config).run(&mutants, |(index, Shown(bytes))| {
        test(index, bytes);
        Ok(())
    });
    outcome.unwrap();
}

struct Shown(Vec<u8>);

impl std::fmt::Debug for Shown {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "b\"{}\"", self.0.escape_ascii())
    }
}
