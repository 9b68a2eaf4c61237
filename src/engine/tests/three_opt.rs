//! The modules of the engine with 3-opt.

use super::{Bench, build};
use crate::rule::Kind;

fn bench(name: &str) -> Bench {
    let build = build(Kind::Tsp, &[("search", "3-opt"), ("neighbours", "2")]);
    Bench::new(&crate::engine::top(&build).unwrap(), name)
}

#[test]
fn a_root_is_rounded_as_its_metric_says() {
    bench("root").run(
        "
          1 | start=1 square=20                    |                  | 4.47
          1 | start=0                              | ready=0
        ... |                                      | ready=1 length=4
          1 | start=1 square=21                    |                  | 4.58
        ... | start=0                              | ready=1 length=5
          1 | start=1 square=17 rounding_up=1      |                  | CEIL_2D
        ... | start=0                              | ready=1 length=5
          1 | start=1 square=160 rounding_tenth=1  |                  | ATT
        ... | start=0                              | ready=1 length=4
          1 | start=1 square=161                   |
        ... | start=0                              | ready=1 length=5
        ",
    );
}

#[test]
fn the_distance_unit_answers_an_edge_in_every_cycle() {
    bench("distance")
        .fill("points", [10, 10, 13, 14, 10, 10])
        .run(
            "
          1 | valid=1 from=0 to=1 lane=1 |
          1 | from=1 to=0 lane=0         |
          1 | from=0 to=2                |
        ... | valid=0                    | valid=1 length=5 quadrant=1 lane=1
          1 |                            | valid=1 length=5 quadrant=4 lane=0
          1 |                            | valid=1 length=0 quadrant=0        | the same point
          1 |                            | valid=0
        ",
        );
}

#[test]
fn a_list_prefers_another_quadrant_to_a_nearer_city() {
    bench("lists").run("
          1 | running=1 circle_last=3                                 | ready=0
          1 |                                                         | asks=1 from=0 to=0
          1 | measured_valid=1 measured_length=0 measured_quadrant=0  | asks=1 from=0 to=1
          1 | measured_length=5 measured_quadrant=1                   |
          1 | measured_length=6 measured_quadrant=1                   |
          1 | measured_length=9 measured_quadrant=4                   |
        ... | measured_valid=0 | write_valid=1 write_city=0 write_list_cities=1,3 write_list_lengths=5,9
        ");
}

#[test]
fn a_tour_answers_two_cycles_later() {
    bench("tour").run(
        "
        2 | put_valid=1 put_position=3 put_city=5 join_valid=1 join_position=3 join_length=70 |
        2 | put_valid=0 join_valid=0 find=5 read_city=3 read_edge=3 |
        1 |                                                         | position=3 city=5 length=70
        ",
    );
}

#[test]
fn a_city_is_queued_at_most_once() {
    bench("queue").run(
        "
          1 | enter=1 entering=4 due=1 |
          1 | entering=6 due=0         |
        ... | enter=0                  | ready=1 empty=0 front=4
          1 | wake=1 waking=4          |                         | it is queued already
          1 | waking=6                 |
        ... | wake=0                   | ready=1 front=4
          1 | pop=1                    |
        ... | pop=0                    | ready=1 empty=0 front=6
          1 | pop=1                    |
        ... | pop=0                    | ready=1 empty=1
        ",
    );
}

#[test]
fn a_branch_tries_both_sides_of_each_neighbour_within_its_gain() {
    bench("branches").run("
        1 | scanning=1 push=1 new_end=3 new_gain=10 |
        1 | push=0                                  | idle=0
        1 | turn=1                                  | head_end=3
        2 | turn=0                                  | valid=0
        1 | list_cities=5,6 list_lengths=9,10       | valid=0
        1 |                                         | valid=1 trial_city=5 trial_side=0
        1 |                                         | valid=1 trial_city=5 trial_side=1
        1 |                                         | valid=0 idle=1 | the second would leave no gain
        ");
}

#[test]
fn a_search_begins_with_a_branch_for_each_edge_of_its_city() {
    bench("gain").run(
        "
          1 | running=1 start=1 city=2 circle_last=7 tour_position=7 idle=1 |
          1 | start=0                     | scanning=1
          2 |                             | find=2
          1 |                             |
          1 |                             | read_city=0 read_edge=7 | the next position wraps round
          1 |                             | read_city=6 read_edge=6
          1 | tour_city=4 tour_length=30  | push=0
          1 | tour_city=5 tour_length=40  | push=1 new_deep=0 new_forward=0 new_end=2 new_gain=30
          1 |                             | push=1 new_deep=0 new_forward=1 new_end=2 new_gain=40
        ... |                             | scanning=0 found=0
        ",
    );
}

#[test]
fn a_2_opt_move_is_one_reversal_and_two_new_edges() {
    bench("mover").run(
        "
          1 | running=1 start=1 best_t1=1 best_t2=2 branch_end=2 best_trial_city=6 best_last=5 |
          2 | start=0 best_trial_length=7 closing=9 measured=1 circle_last=7 |
          1 |            | find=1 wake=0
          1 |            | find=2
          1 | position=1 | find=5
          1 | position=2 | find=6
          1 | position=5 |
          1 | position=6 |
          1 |            | reverse=1 cuts=1,5
          1 | reversed=1 |
        ... | reversed=0 | find=2 wake=1
        ... |            | join_valid=1 join_length=7
        ... |            | join_valid=1 join_length=9 done=1
        ",
    );
}

#[test]
fn a_reversal_takes_the_shorter_part() {
    bench("reversal").run("
        1 | running=1 start=1 cuts=1,6 circle_size=8 circle_last=7 | | five cities lie between, and three outside
        3 | start=0     | put_valid=0
        1 |             | read_city=7 read_edge=7
        1 |             | read_city=1 read_edge=0
        1 | tour_city=3 | put_valid=1 put_position=1 put_city=3 join_position=0 done=1
        1 | tour_city=4 | put_valid=1 put_position=7 put_city=4 join_position=7
        1 |             | put_valid=0
        ");
}

#[test]
fn the_collector_reports_a_tour_with_its_ants_buffer() {
    bench("collector_of_2").run(
        "
          1 | running=1 circle_last=1 take=1 lane=1 bank=1 buffer=3 | vacant=3
          1 | take=0 done=0,1                        | vacant=1
        ... |                                        | grant_valid=1 grant_lane=1
          1 | done=0,0                               |
          1 | stop_valid=1 stop_city=1 stop_length=4 | placed=1 position=0 item=1 bank=1 buffer=3
          1 | stop_city=0                            | placed=1 position=1 item=0
          1 | stop_valid=0                           | finished=1 cost=8
          1 |                                        | vacant=3
        ",
    );
}
