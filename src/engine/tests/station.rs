//! What surrounds a lane of any problem.

use super::bench;
use crate::rule::Kind;
use crate::rule::stream::{DRAW_BITS, Stream};

#[test]
fn the_seeder_needs_twelve_rounds_for_the_stream_of_the_rule() {
    let mut seeder = bench(Kind::Tsp, "seeder");
    seeder.run(
        "
         1 | start=1 seed=7 iteration=3 ant=5 |
        12 | start=0                          | ready=0
         2 |                                  | ready=1
        ",
    );
    let [x, y] = ["x_o", "y_o"].map(|word| seeder.0.get(word).unwrap() as u32);
    assert_eq!(
        x.wrapping_add(y) >> (32 - DRAW_BITS),
        Stream::new(7, 3, 5).take().draw
    );
}

#[test]
fn the_dispatch_gives_its_lane_every_second_ant_with_a_free_buffer() {
    bench(Kind::Tsp, "ant_dispatch").run(
        "
         1 | lane=1 ants=2 occupied=3 |
         2 | running=1 open=1         | claim_valid=0
         1 |                          | claim_valid=1 claim_ant=1 claim_buffer=2
        13 |                          | ant_valid=0            | the seeder works
         2 |                          | ant_valid=1 ant_bank=0 ant_buffer=2
         1 | take=1                   | ant_valid=1
         2 | take=0                   | ant_valid=0 issued=0   | there is no ant 3
         4 |                          | issued=1 claim_valid=0 | bank 1 is not open
        ",
    );
}

#[test]
fn the_solution_buffer_keeps_the_best_ant_and_answers_for_it() {
    bench(Kind::Tsp, "solution_buffer").run(
        "
        1 | running=1 open=1 claim_valid=1 claim_buffer=2 claim_ant=7 |
        1 | claim_valid=0 placed=1 buffer=2 item=5 draw=3 | occupied=4
        1 | placed=0 finished=1 cost=40 | trace_placed=1 trace_ant=7
        1 | finished=0 issued=1         | trace_finished=1 unfinished=3
        1 | query_valid=1               | occupied=4 unfinished=2       | the best keeps its buffer
        1 |                             | answer_key=0x280007           | cost 40, ant 7
        1 |                             | answer_signature=55           | 5 x 3 + 40
        1 | query_lane=1                | answer_found=1 answer_item=5
        1 | open=0                      | answer_found=0 answer_key=0   | another lane is asked
        1 |                             | occupied=0
        ",
    );
}

#[test]
fn the_roulette_takes_a_spin_in_every_cycle() {
    bench(Kind::Tsp, "roulette").run(
        "
        1 | valid=1 items=7,6,5,4,3,2,1,0 weights=1,0,2,0,0,0,0,1 |               | spin A
        1 | weights=0,0,0,0,0,0,0,0 |               | spin B
        1 | draw=0x20000            |               | spin C, and a half for all three
        1 | valid=0                 |
        1 | uniform=1 range=6       | empty=0       | C is uniform; A has weight
        1 |                         | empty=1       | B has none
        1 |                         | empty=0
        1 |                         | slot=2 item=5 | A: half of 4 falls into slot 2
        1 |                         |
        1 |                         | item=3        | C: half of 6
        ",
    );
}

#[test]
fn a_station_builds_its_ants_and_says_when_they_have_finished() {
    bench(Kind::Qap, "station").run(
        "
          2 | size=1 ants=1    | activity=0,0,0,1            | it waits
        ... | running=1 open=1 | activity=1,0,0,0            | it decides
        ... |                  | trace_placed=1 unfinished=3
          1 |                  | trace_finished=1
          1 |                  | unfinished=2 fault=0        | bank 0 is finished
        ",
    );
}

#[test]
fn a_cluster_answers_for_its_lanes_after_two_cycles() {
    bench(Kind::Qap, "cluster_of_2").run(
        "
          2 | size=1 ants=2              |
        ... | running=1 open=1           | trace_finished=1,1 trace_ant=0,1
        ... |                            | unfinished=2 activity=0,0,0,2
          2 | query_valid=1 query_lane=1 | answer_found=0
          1 |                            | answer_found=1 answer_key=1   | cost 0, ant 1
        ",
    );
}
