//! The decoder of serial frames recovers from any noise.

use super::mutants::fuzz;
use crate::protocol::frame::{self, Decoder, Reply};

#[test]
fn frames() {
    let (mut line, body) = (Vec::new(), Vec::from_iter(0..=u8::MAX));
    frame::encode(&body, &mut line);
    fuzz(
        &[line.repeat(3), vec![frame::ESCAPE; 9]],
        500,
        |_, noise| {
            let mut decoder = Decoder::default();
            let frames = noise
                .iter()
                .chain(&line)
                .filter_map(|&byte| decoder.push(byte));
            let whole: Vec<_> = frames.flatten().collect();
            assert!(
                whole
                    .iter()
                    .all(|body| Reply::decode(body).is_some() == (body.len() >= 3))
            );
            assert_eq!(whole.last(), Some(&body));
        },
    );
}
