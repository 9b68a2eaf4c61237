//! The shell and its parts. `docs/registers.md` has the addresses.

use super::{Bench, bench, build};
use crate::engine;
use crate::rule::stream::Stream;
use crate::rule::{Kind, MAX_ANTS};

/// The strategy `name`, for three ordinary members.
fn strategy(name: &str) -> Bench {
    let build = build(Kind::Tsp, &[("members", "4"), ("replacement", name)]);
    Bench::new(&engine::top(&build).unwrap(), name)
}

#[test]
fn the_bus_responds_after_three_cycles_and_refuses_a_size_beyond_the_build() {
    bench(Kind::Tsp, "bus").run("
        1 | req_valid=1 req_address=0x20       | req_ready=1                   | read SIZE
        1 | req_valid=0                        | req_ready=0 checking=1
        1 | read_data=5                        | accessing=1 writing=0
        2 |                                    | rsp_valid=1 rsp_data=5        | held until it is taken
        1 | rsp_ready=1                        | rsp_valid=1 rsp_error=0
        1 | req_valid=1 req_write=1 req_data=9 | req_ready=1                   | more than 8 cities
        2 | req_valid=0                        | writing=0
        1 |                                    | rsp_valid=1 rsp_error=1
        1 | req_valid=1 req_data=8             | req_ready=1
        1 | req_valid=0                        | checking=1
        1 |                                    | writing=1 address=0x20 data=8
        1 |                                    | rsp_valid=1 rsp_error=0
        ");
}

#[test]
fn settings_answer_only_for_their_own_registers() {
    bench(Kind::Tsp, "settings").run(
        "
        1 | address=0x20 data=6 writing=1 | size=1               | write SIZE
        1 | writing=0 checking=1          | size=6               | read it
        1 | address=0x00                  | read_data=6          | read MAGIC
        1 | address=0x54                  | read_data=0x50414301 | ITERATION is another module's
        1 |                               | read_data=0
        ",
    );
}

#[test]
fn the_window_moves_on_after_the_last_entry_of_a_row() {
    bench(Kind::Tsp, "window").run(
        "
        1 | address=0xb0 data=1 writing=1 |                              | TABLE: rows of 4 x 9 bits
        2 | writing=0                     |
        1 | address=0xb8 data=0x200       | writable=0 readable=0        | too wide
        1 | data=7 writing=1 accessing=1  | writable=1
        1 | writing=0 accessing=0         | load_valid=1 load_table=1 load_entry=7 load_last=0
        1 | writing=1 accessing=1         | load_valid=0
        1 | writing=0 accessing=0         | load_valid=1 load_last=0
        1 | writing=1 accessing=1         |
        1 | writing=0 accessing=0         | load_valid=1 load_last=0
        1 | writing=1 accessing=1         | row=0                        | the fourth entry
        1 | writing=0 accessing=0         | load_row=0 load_last=1 row=1
        ",
    );
}

#[test]
fn control_takes_one_iteration_through_its_steps() {
    bench(Kind::Tsp, "control").run("
         1 | address=0x3c data=1 writing=1 |                           | ITERATION_LIMIT
         1 | address=0x18                  | starting=1                | START
        18 | writing=0                     | busy=1 running=0          | the lanes forget their ants
         1 |                               | running=1 publish=1
         1 | published=1                   | publish=0 publish_bank=0
        16 | published=0 unfinished=1      | open=0                    | the clusters absorb the members
         1 |                               | open=1 admit=1
         1 | settled=1                     |
         3 | settled=0                     | select=0                  | the lanes work
         2 | unfinished=0                  | select=0
         1 |                               | select=1
         1 | settled=1                     | iteration=0
        18 | settled=0                     | iteration=1 open=0 busy=1 | the limit is reached
         1 |                               | running=0 busy=0 done=1
        ");
}

#[test]
fn the_counters_add_up_the_lanes_while_the_engine_is_busy() {
    bench(Kind::Tsp, "counters").run(
        "
        1 | activity=2,0,0,0               | cycles=0             | both lanes decide
        3 | busy=1                         |
        1 | busy=0 checking=1 address=0x90 | cycles=3             | read ACTIVITY_0
        1 | starting=1                     | cycles=3 read_data=6
        1 |                                | cycles=0
        ",
    );
}

#[test]
fn best_selection_asks_each_lane_and_fetches_the_lowest_key() {
    bench(Kind::Tsp, "best_selection").run("
        1 | start=1 size=2 answer_found=1   | query_valid=0
        1 | start=0                         | query_valid=1 query_lane=0
        1 |                                 | query_lane=1
        1 | answer_key=0x90000 answer_signature=3 |                               | lane 0 has cost 9
        1 | answer_key=0x70001 answer_signature=4 |                               | lane 1 has cost 7
        4 | answer_key=0 answer_signature=0 |
        1 |                                 | query_lane=1 query_position=0
        2 |                                 | query_position=1
        1 | answer_item=1                   | winner_write=0                | three cycles after its query
        1 | answer_item=0                   | winner_write=1 winner_position=0 winner_item=1
        1 |                                 | winner_write=1 winner_position=1 winner_item=0
        1 |                                 | winner_write=0 done=0
        1 |                                 | done=1 cost=7 signature=7
        ");
}

#[test]
fn the_first_winner_becomes_the_best_and_then_the_elite() {
    bench(Kind::Tsp, "population").run(
        "
        1 | selected=1 winner_cost=50 | best_present=0
        2 | selected=0                | copy=0
        1 |                           | copy=1 copy_place=3           | the place of the best
        1 | copied=1                  | improved=1 best_cost=50
        1 | copied=0 admit=1          | settled=1 present=0
        3 | admit=0                   | copy=0
        1 |                           | copy=1 copy_place=0 changed=1 | the elite's place
        1 | copied=1                  | present=1 changed=0
        1 | copied=0                  | settled=1
        ",
    );
}

#[test]
fn the_store_publishes_a_member_round_to_its_second_item() {
    bench(Kind::Tsp, "store").run("
        1 | busy=1 size=3 winner_write=1 winner_item=2 |                              | the winner is 2, 0, 1
        1 | winner_position=1 winner_item=0 |
        1 | winner_position=2 winner_item=1 |
        1 | winner_write=0 copy=1 changed=1 |                              | it becomes member 0
        4 | copy=0 changed=0 present=1      | copied=0
        1 | publish=1                       | copied=1
        3 | publish=0                       | member_valid=0
        1 |                                 | member_valid=1 member_first=1 member_item=2
        1 |                                 | member_valid=0
        2 |                                 | member_first=0 member_item=0
        2 |                                 | member_item=1
        2 |                                 | member_item=2                | round again
        1 |                                 | member_valid=1 member_item=0
        1 |                                 | member_valid=0 published=1
        ");
}

#[test]
fn the_shell_publishes_vacant_members_and_opens_the_first_iteration() {
    bench(Kind::Tsp, "shell").run("
          1 | req_valid=1 req_write=1 rsp_ready=1 req_address=0x3c req_data=1 |                              | ITERATION_LIMIT
          3 | req_valid=0                  | req_ready=0
          1 | req_valid=1 req_address=0x18 | req_ready=1                  | START
        ... | req_valid=0 unfinished=3     | member_valid=1 member_number=0 member_present=0
        ... |                              | member_valid=1 member_number=1 open=0
        ... |                              | running=1 open=1 iteration=0
        ... | unfinished=0                 | query_valid=1
        ... |                              | done=1 iteration=1
        ");
}

#[test]
fn age_replaces_the_members_in_turn() {
    strategy("age").run(
        "
        1 | choose=1 oldest=1 | chosen=1 leaves=1 leaving=1 oldest=2
        1 | oldest=2          | chosen=1 leaves=1 leaving=2 oldest=0
        1 | choose=0          | chosen=0
        ",
    );
}

#[test]
fn quality_replaces_the_worst_member_if_the_winner_is_better() {
    strategy("quality").run("
        1 | choose=1 costs=30,50,40 winner=35 |
        3 | choose=0                          | chosen=0                    | a cycle for each member
        1 |                                   | chosen=1 leaves=1 leaving=1
        1 | choose=1 winner=60                | chosen=0
        3 | choose=0                          | chosen=0
        1 |                                   | chosen=1 leaves=0
        ");
}

#[test]
fn probability_spins_a_wheel_of_the_costs() {
    for seed in 0..4 {
        // The weights are 11, 21 and 31.
        let threshold = Stream::new(seed, 0, MAX_ANTS).take().below(63);
        let leaving = [11, 32].iter().filter(|&&sum| sum <= threshold).count();
        strategy("probability").run(&format!(
            "
          1 | choose=1 costs=10,20,30 seed={seed} |
        ... | choose=0 | chosen=1 leaves=1 leaving={leaving}
        "
        ));
    }
}
