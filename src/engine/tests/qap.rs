//! The lane for assignments.

use super::{Bench, bench};
use crate::rule::Kind;

/// The module `name` with an instance in the matrices below `path`. There is a flow of 1 each way
/// between facilities 0 and 1, and the distances are 9 (0 to 1), 1 (0 to 2) and 5 (1 to 2).
fn loaded(name: &str, path: &str) -> Bench {
    let rows = |matrix: [[u64; 3]; 3]| {
        matrix
            .into_iter()
            .flat_map(|row| row.into_iter().chain([0; 5]))
    };
    let (flows, distances) = (
        [[0, 1, 0], [1, 0, 0], [0; 3]],
        [[0, 9, 1], [9, 0, 5], [1, 5, 0]],
    );
    bench(Kind::Qap, name)
        .fill(&format!("{path}flows"), rows(flows))
        .fill(&format!("{path}distances"), rows(distances))
}

#[test]
fn construction_places_a_facility_in_27_cycles_with_two_members() {
    bench(Kind::Qap, "construction").run(
        "
         1 | running=1 size=2 begin=1 draw=0x3ffff |                | always the last free location
        28 | begin=0 | choice_valid=0 | two more for the free list
         1 |         | choice_valid=1 choice_facility=0 choice_location=1 choice_last=0
        26 |         | choice_valid=0
         1 |         | choice_valid=1 choice_facility=1 choice_location=0 choice_last=1
        ",
    );
}

#[test]
fn the_difference_is_whole_seven_cycles_after_its_last_term() {
    loaded("difference", "").run(
        "
        1 | valid=1 s=2 at_r=2 at_s=0 at_k=2 |                | exchange 0 and 2 in 2, 1, 0
        1 | k=1 at_k=1                       |
        1 | k=2 at_k=0 ends=1                |
        6 | ends=0                           | summed=0
        1 |                                  | summed=1 sum=8 | 2 x (9 - 5)
        ",
    );
}

#[test]
fn the_exchange_reports_an_assignment_that_no_pair_improves() {
    loaded("exchange", "difference.").run(
        "
          1 | running=1 choice_valid=1     |                            | it begins as 0, 1, 2
          1 | choice_facility=1 choice_location=1 |
          1 | choice_facility=2 choice_location=2 choice_last=1 | searching=0
        ... | choice_valid=0 choice_last=0 | searching=1 cost=18        | the sum of the rows
        ... |                              | cost=10                    | 2, 1, 0
        ... |                              | settled=1 cost=2
          1 |                              | placed=1 position=0 item=2
          1 |                              | placed=1 position=1 item=0
          1 |                              | placed=1 position=2 item=1
          1 |                              | placed=0 finished=1
        ",
    );
}

#[test]
fn the_lane_takes_its_ant_only_when_it_begins_to_report() {
    loaded("lane", "exchange.difference.").run(
        "
          1 | running=1 size=2 ant_valid=1 ant_buffer=3 | activity=0,0,0,1
         56 |             | take=0                     | construction
          1 |             | activity=0,0,1,0           | exchange
        ... |             | take=1
          1 | ant_valid=0 | placed=1 position=0 item=0 buffer=3
          1 |             | placed=1 position=1 item=1
          1 |             | finished=1 cost=18
        ",
    );
}

#[test]
fn the_tables_pass_on_entries_and_members_a_cycle_later() {
    bench(Kind::Qap, "tables_of_2").run(
        "
        1 | load_valid=1 load_table=1 load_row=9 load_entry=4 | flows_enable=0
        1 | load_valid=0   | flows_enable=1 flows_row=9 flows_word=4 distances_enable=0
        1 | member_valid=1 member_present=1 member_number=1 member_position=2 member_item=5 |
        1 | member_valid=0 | guide_enable=1 guide_row=0x12 guide_word=0xd
        ",
    );
}
