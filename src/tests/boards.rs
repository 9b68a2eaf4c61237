//! Board files, and the clocks that they allow.

use super::mutants::fuzz;
use crate::fpga::{Board, Clock};

#[test]
fn only_rates_that_the_adapter_makes_are_built() {
    let common = [9600, 115_200, 921_600, 1_500_000, 2_000_000, 3_000_000];
    let ulx3s = [100, 1_600_000, 1_843_200, 2_500_000, 4_000_000, 6_000_000];
    let hx8k = [100, 7_000_000, 9_000_000, 11_000_000, 13_000_000, 0];
    for (name, refused) in [("ulx3s-85f", ulx3s), ("ice40-hx8k", hx8k)] {
        let mut board = Board::find(name).unwrap();
        if name == "ulx3s-85f" {
            // As in a copy of the board's folder that does not name it.
            board.bridge = None;
        }
        let clock = |baud| Clock::at_most(&board, 120.0, baud);
        assert!(common.into_iter().all(|baud| clock(baud).is_ok()));
        for baud in refused {
            let message = clock(baud).unwrap_err().to_string();
            assert!(message.contains("cannot make"), "{message}");
        }
        assert_eq!(clock(8_000_000).is_ok(), name == "ice40-hx8k");
    }
}

#[test]
fn a_damaged_board_file_is_read_or_refused_without_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    fuzz(
        &[include_str!("../../fpga/ice40-hx8k/board.toml")],
        500,
        |_, bytes| {
            std::fs::write(folder.path().join("board.toml"), bytes).unwrap();
            let _ = Board::find(folder.path());
        },
    );
}
