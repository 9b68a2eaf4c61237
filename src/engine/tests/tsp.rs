//! The lane for tours, and its shared tables.

use super::bench;
use crate::rule::Kind;

#[test]
fn a_lane_adds_a_city_to_a_tour_in_every_twelfth_cycle() {
    // Each of three cities lists the next two, with a heuristic value of 1.
    let listed = (0..3).flat_map(|city| [1, 2, 0, 0].map(|by| 8 + (city + by) % 3));
    let mut lane = bench(Kind::Tsp, "lane")
        .fill("neighbours", listed)
        .fill("lengths", [10, 20]);
    lane.run("
        12 | size=3 ant_valid=1 ant_buffer=4 |
        36 | running=1                       | take=0                     | each place clears 3 visited bits
         1 |                                 | take=1                     | its draws are all 0
        11 | ant_valid=0                     | placed=0
         1 |                                 | placed=1 position=0 item=0 buffer=4
        11 |                                 | placed=0
         1 |                                 | placed=1 position=1 item=1 | the first free slot
        11 |                                 | placed=0
         1 |                                 | placed=1 position=2 item=2
         1 |                                 | distance_request=0
         1 |                                 | distance_request=1 distance_from=2 distance_to=0
         5 |                                 |
         1 | distance_granted=1              |                            | six cycles after the request
         1 | distance_granted=0 distance=5   |
         2 |                                 | finished=0
         1 |                                 | finished=1 cost=35
        ");
}

#[test]
fn the_matrix_serves_the_lowest_lane_first() {
    let mut matrix = bench(Kind::Tsp, "distances_of_2").fill("distances_bank0", 100..136);
    matrix.run(
        "
        1 | distance_request=1,1 distance_from=3,2 distance_to=5,1 |
        1 | distance_request=0,1 |                      | lane 1 asks again
        4 | distance_request=0,0 | distance_granted=0,0
        1 |                      | distance_granted=1,0
        1 |                      | distance_granted=0,1 distance=118 | row 5 x 6 / 2 + 3
        1 |                      | distance_granted=0,0 distance=104 | row 2 x 3 / 2 + 1
        ",
    );
}

#[test]
fn a_page_comes_four_cycles_after_its_request() {
    let rows = (0..8).flat_map(|city| (1..=8).map(move |by| (city + by) % 8));
    let mut pages = bench(Kind::Tsp, "pages_of_2").fill("pages", rows);
    pages.run(
        "
        1 | page_request=1,1 page_city=2,5 |
        1 | page_request=0,1               |                  | lane 1 asks again
        2 | page_request=0,0               | page_granted=0,0
        1 |                                | page_granted=1,0 page=3,4,5,6,7,0,1,2
        1 |                                | page_granted=0,1 page=6,7,0,1,2,3,4,5
        1 |                                | page_granted=0,0
        ",
    );
}

#[test]
fn the_publisher_links_a_city_once_it_has_both_its_neighbours() {
    bench(Kind::Tsp, "publisher").run("
        1 | member_valid=1 member_first=1 member_present=1 member_item=2 |
        1 | member_valid=0 member_first=0 |
        1 | member_valid=1 member_item=0  |
        1 | member_valid=0                | edge_request=0
        1 | member_valid=1 member_item=1  |
        1 | member_valid=0                | edge_request=1 edge_from=0 edge_to=1 edge_tag=32
        1 |                               | edge_to=2 edge_tag=40 link_enable=1 link_row=0 link_word=1,2
        1 | answered=1 answered_tag=32 distance=9 | edge_request=0
        1 | answered=0                    | length_enable=1 length_row=32 length_word=9
        ");
}

#[test]
fn the_tables_pass_a_list_to_the_lanes_with_its_last_entry() {
    bench(Kind::Tsp, "tables_of_2").run("
        1 | load_valid=1 load_table=1 load_row=5 load_entry=11 | neighbour_enable=0
        1 | load_entry=12             | neighbour_enable=0
        1 | load_entry=13             | neighbour_enable=0
        1 | load_entry=14 load_last=1 | neighbour_enable=1 neighbour_row=5 neighbour_word=11,12,13,14
        ");
}
