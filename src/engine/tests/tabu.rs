//! The lane with tabu search.

use super::{Bench, build};
use crate::rule::Kind;

fn bench(name: &str) -> Bench {
    let build = build(Kind::Qap, &[("search", "tabu")]);
    Bench::new(&crate::engine::top(&build).unwrap(), name)
}

#[test]
fn a_swap_sweeps_the_fields_then_the_effects_and_inserts_two_rows() {
    bench("sweep").run(
        "
          1 | running=1 size=6 start=1 swaps=1 r=1 s=4 |
          1 | start=0 | order_forget=1 order_fetch=1 order_row=4
          1 |         | order_forget=0 order_fetch=1 order_row=1
          2 |         | order_fetch=0 order_peek=0     | the cells subtract the two flows
          1 |         | order_peek=1 order_is_r=1      | for the two facilities' own fields
          1 |         | order_peek=1 order_is_s=1
          1 |         | order_field=1 order_row=5
          5 |         | order_field=1
          1 |         | order_latch=1
          6 |         | order_effect=1
          1 |         | order_effect=0 order_insert=0
          1 |         | order_insert=1 order_row=1
          1 |         | order_insert=1 order_row=4
         13 |         | done=0                         | the cells, and three levels of the tree
          1 |         | done=1
        ",
    );
}

#[test]
fn a_cell_adds_its_product_to_a_word_and_offers_it_when_its_ban_has_run_out() {
    bench("tabu_cell").fill("words", [1 << 37 | 100]).run(
        "
        1 | number=2 size=8 r=2 forget=1 | | it holds a field of 100, with a ban of 1
        2 | |
        1 | forget=0 flow=3 distance=5   | | (3 - 0) x (0 - 5)
        1 | age=1                        |
        1 | age=0 offer=1                |
        1 | offer=0                      | of_r=85 of_s=0 merit=0
        1 |                              | merit=0x2fffffffaa
        ",
    );
}

#[test]
fn of_equal_swaps_the_lowest_pair_wins() {
    bench("minimum").run(
        "
        1 | valid=1 row=6 merits=0,0,0,0x3000000001,0,0x3000000001,0,0 |  | two effects of -2
        1 | row=7 merits=0,0,0x3000000001,0,0x3000000000,0,0,0         |  | -2 and -1
        3 | valid=0 | found=0
        1 |         | found=1 r=3 s=6 effect=0x1ffffffffe
        1 | clear=1 | found=1 r=2 s=7
        1 |         | found=0
        ",
    );
}
