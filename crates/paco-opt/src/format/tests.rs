use super::*;
use crate::problem::samples::{self, cases, permutation};
use crate::problem::{Change, Tsp};

const TRIANGLE: &str = "NAME: t\nTYPE: TSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EUC_2D\n\
                        NODE_COORD_SECTION\n1 0 0\n2 3 0\n3 3 4\nEOF\n";
const ASSIGNMENT: &str = "3\n\n0 1 2\n3 0 4\n5 6 0\n\n0 7 1\n2 0 9\n4 3 0\n";

fn problem(text: &str) -> Result<Problem, String> {
    problem_from(&Source::new("f", text), &TableOptions::default())
        .map(|read| read.0)
        .map_err(|error| error.to_string())
}

fn tsp(text: &str) -> Tsp {
    let Problem::Tsp(tsp) = problem(text).unwrap() else {
        panic!("not a TSP")
    };
    tsp
}

fn matrix(kind: &str, size: usize, layout: &str, weights: &str) -> String {
    format!(
        "TYPE: {kind}\nDIMENSION: {size}\nEDGE_WEIGHT_TYPE: EXPLICIT\n\
         EDGE_WEIGHT_FORMAT: {layout}\nEDGE_WEIGHT_SECTION\n{weights}\n"
    )
}

fn solution(instance: &str, text: &str) -> Result<SolutionFile, String> {
    solution::read(&Source::new("s", text), &problem(instance).unwrap())
        .map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, String>, start: &str) {
    let message = result.unwrap_err();
    assert!(message.starts_with(start), "{message}");
}

#[test]
fn every_spelling_gives_the_same_instance() {
    for (from, to) in [
        (": ", ":"),
        (": ", " : "),
        (" ", "\t"),
        (" ", "\u{a0}"),
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " \n\n"),
        ("EOF\n", ""),
        ("3 3 4", "3.0 3.0e+00 +4. # last"),
        ("1 0 0\n2 3 0", "2,3,0\n1;0;0"),
        ("TYPE: TSP", "COMMENT: 1\nCOMMENT: EOF\nTYPE: TSP (M.~H)"),
        ("_SECTION", "_SECTION :"),
    ] {
        assert_eq!(tsp(&TRIANGLE.replace(from, to)), tsp(TRIANGLE), "{to:?}");
    }
    assert_eq!(tsp(&TRIANGLE.to_lowercase()).unchecked_cost(&[0, 1, 2]), 12);
}

#[test]
fn faults_are_named_with_their_line() {
    for (from, to, message) in [
        (
            "DIMENSION: 3",
            "DIMENSION: 4",
            "f, line 8: DIMENSION is 4, but the section has 3",
        ),
        ("DIMENSION: 3", "DIMENSION: 1", "f, line 7: DIMENSION is 1"),
        (
            "DIMENSION: 3",
            "DIMENSION: 4000000000",
            "f, line 3: a size of 4000000000 is above",
        ),
        (
            "DIMENSION: 3",
            "DIMENSION: 3\nDIMENSION: 4",
            "f, line 4: DIMENSION is given twice",
        ),
        ("DIMENSION: 3\n", "", "f: the file has no DIMENSION"),
        ("2 3 0", "1 3 0", "f, line 7: city 1 is numbered twice"),
        ("2 3 0", "0 3 0", "f, line 7: 0 is not between 1 and 3"),
        (
            "2 3 0",
            "2 nan 0",
            "f, line 7: `nan` is not a finite number",
        ),
        (
            "2 3 0",
            "2 3,5 0",
            "f, line 7: expected a city's number and 2 coordinates",
        ),
        (
            "3 0\n3 3 4",
            "0.3 0\n3 0.3 0.9",
            "f, line 5: TSPLIB rounds distances",
        ),
        (
            "EUC_2D",
            "SPECIAL",
            "f, line 4: EDGE_WEIGHT_TYPE is `SPECIAL`, but must be EUC_2D or",
        ),
        (
            "TYPE: TSP",
            "TYPE: CVRP",
            "f, line 2: TYPE is `CVRP`, but must be TSP or ATSP",
        ),
        (
            "EOF",
            "FIXED_EDGE_SECTION:\n1 2",
            "f, line 10: these numbers belong to no known section",
        ),
        (
            "EOF",
            "FIXED_EDGES_SECTION\n1 2\n3\n-1",
            "f, line 11: this edge has only one end",
        ),
    ] {
        assert_refused(problem(&TRIANGLE.replace(from, to)), message);
    }
    assert_refused(problem(" \n"), "f: the file is empty");
    for (size, weights, message) in [
        (
            2,
            "0 1\n2 0",
            "f, line 7: TYPE is TSP, but the weights from 2 to 1",
        ),
        (2, "0 nan\n1 0", "f, line 6: `nan` is not a finite number"),
        (2, "0 1\n1", "f, line 7: DIMENSION 2 needs 4 weights"),
        (
            10_000,
            "0",
            "f, line 6: DIMENSION 10000 needs 100000000 weights",
        ),
    ] {
        assert_refused(
            problem(&matrix("TSP", size, "FULL_MATRIX", weights)),
            message,
        );
    }
}

#[test]
fn nine_layouts_wrapped_anywhere_give_one_matrix() {
    let full = "0 12 13 14 12 0 23 24 13 23 0 34 14 24 34 0";
    let expected = tsp(&matrix("TSP", 4, "FULL_MATRIX", full));
    assert_eq!(expected.distance(3, 1), 24);
    for (layout, weights) in [
        ("FULL_MATRIX", full),
        ("UPPER_ROW", "12 13 14 23 24 34"),
        ("LOWER_ROW", "12 13 23 14 24 34"),
        ("UPPER_DIAG_ROW", "0 12 13 14 0 23 24 0 34 0"),
        ("LOWER_DIAG_ROW", "0 12 0 13 23 0 14 24 34 0"),
        ("UPPER_COL", "12 13 23 14 24 34"),
        ("LOWER_COL", "12 13 14 23 24 34"),
        ("UPPER_DIAG_COL", "0 12 0 13 23 0 14 24 34 0"),
        ("LOWER_DIAG_COL", "0 12 13 14 0 23 24 0 34 0"),
    ] {
        let words: Vec<_> = weights.split(' ').collect();
        for width in 1..=words.len() {
            let lines: Vec<_> = words.chunks(width).map(|line| line.join(" ")).collect();
            assert_eq!(
                tsp(&matrix("TSP", 4, layout, &lines.join("\n"))),
                expected,
                "{layout}"
            );
        }
    }
}

#[test]
fn inf_forbids_an_edge_and_the_diagonal_is_ignored() {
    let tsp = tsp(&matrix(
        "ATSP",
        3,
        "FULL_MATRIX",
        "9999999 1 2\ninf 1e30 4\n5 6 INF",
    ));
    assert_eq!(
        (tsp.distance_bound(), tsp.listed_edges().collect()),
        (6, vec![(1, 0)])
    );
}

#[test]
fn edge_data_lists_the_only_edges() {
    let with = |sections| tsp(&TRIANGLE.replace("EOF", sections));
    let list = with("EDGE_DATA_FORMAT: EDGE_LIST\nEDGE_DATA_SECTION\n1 2\n3 2\n-1");
    assert_eq!(
        list.unchecked_violations(&[0, 1, 2]).forbidden_used,
        [(2, 0)]
    );
    assert_eq!(
        with("EDGE_DATA_FORMAT: ADJ_LIST\nEDGE_DATA_SECTION\n2 1 3 -1\n-1"),
        list
    );
}

#[test]
fn the_count_of_numbers_settles_a_qaplib_header() {
    let expected = problem(ASSIGNMENT);
    for text in [
        ASSIGNMENT.replacen('3', "3 79", 1),
        format!("{ASSIGNMENT}\n79\n"),
        ASSIGNMENT.replace('\n', " "),
        ASSIGNMENT.replace(' ', ","),
    ] {
        assert_eq!(problem(&text), expected);
    }
    let short = ASSIGNMENT.replacen('3', "3 79", 1).replace("4 3 0", "4 3");
    assert_refused(
        problem(&short),
        "f, line 9: a QAPLIB file of size 3 has 18 matrix entries, but this has 17",
    );
    assert_refused(
        problem(&ASSIGNMENT.replace('7', "1,000")),
        "f, line 9: a QAPLIB file of size 3",
    );
    assert_refused(
        problem("4000000000\n1 2"),
        "f, line 1: a size of 4000000000",
    );
}

#[test]
fn solutions_are_read_in_their_usual_forms() {
    for text in [
        "3 79\n2 3 1",
        "3 79\n1,2,\n0\n",
        "79\n2 3 1",
        "2 3 1",
        "3\n1 2 0",
        "2\n3\n1\n",
    ] {
        let file = solution(ASSIGNMENT, text).unwrap();
        assert_eq!(
            (file.permutation, file.is_inverse),
            (vec![1, 2, 0], false),
            "{text}"
        );
    }
    assert!(solution(ASSIGNMENT, "3 98\n2 3 1").unwrap().is_inverse);
    for text in [
        "TOUR_SECTION\n2 3\n1\n-1\n-1\nEOF",
        "tour_section\n1 2 0",
        "2 3 1 2",
    ] {
        assert_eq!(
            solution(TRIANGLE, text).unwrap().permutation,
            [1, 2, 0],
            "{text}"
        );
    }
    for (text, message) in [
        ("4 79\n2 3 1 4", "s, line 1: the solution is of size 4"),
        ("3 79\n2 3", "s, line 2: the solution has 2 entries"),
        ("TOUR_SECTION\n1\n2\n2", "s, line 4: 2 appears twice"),
        (
            "TOUR_SECTION\n1\n0\n3",
            "s, line 3: 0 is not between 1 and 3",
        ),
        (
            "TOUR_SECTION\n1 2 3 -1\n3 2 1 -1",
            "s, line 3: a second tour",
        ),
    ] {
        assert_refused(solution(TRIANGLE, text), message);
    }
}

#[test]
fn what_is_written_reads_back_the_same() {
    let folder = tempfile::tempdir().unwrap();
    for (seed, mut random) in cases(80) {
        let size = 1 + seed as usize % 9;
        let problem: Problem = match seed % 4 {
            0 => samples::qap(&mut random, size).into(),
            1 => samples::tsp(&mut random, size)
                .with_display(vec![[0.5, -1e-9]; size])
                .into(),
            _ => samples::tsp(&mut random, size).into(),
        };
        let path = folder.path().join(if seed % 5 == 0 {
            "sample.x.gz"
        } else {
            "sample.x"
        });
        write_problem(&path, &problem).unwrap();
        assert_eq!(read_problem(&path).unwrap(), problem, "seed {seed}");
        let solution = permutation(&mut random, size);
        write_solution(&path, &problem, &solution).unwrap();
        assert_eq!(
            read_solution(&path, &problem).unwrap(),
            solution,
            "seed {seed}"
        );
    }
}

fn schedule(instance: &str, text: &str) -> Result<Schedule, String> {
    schedule::read(&Source::new("s", text), &problem(instance).unwrap())
        .map_err(|error| error.to_string())
}

#[test]
fn a_schedule_applies_in_its_stated_order() {
    let text = "[[change]]\niteration = 9\nremove = [4]\nadd = [{ at = [1, 2.5] }]";
    let mut expected = Schedule::default();
    expected.push(9, Change::AddPoint([1.0, 2.5, 0.0]));
    expected.push(9, Change::Remove(4));
    assert_eq!(schedule(TRIANGLE, text), Ok(expected));
}

#[test]
fn a_schedule_is_checked_whole() {
    let start = "[[change]]\niteration = 5\nremove = [2]\n[[change]]\niteration = 900\n";
    for (rest, message) in [
        (
            "remove = [\n1,\n2]",
            "s, line 8: at iteration 900, 2 cannot be removed",
        ),
        (
            "restore = [4]",
            "s, line 6: at iteration 900, nothing has the label 4",
        ),
        (
            "add = [{ row = [1, 2, 3, 0] }]",
            "s, line 6: at iteration 900, this TSP has coordinates",
        ),
        (
            "move = [{ city = 1, to = [nan, 0] }]",
            "s, line 6: at iteration 900, city 1 has a",
        ),
        ("delete = [1]", "s, line 6: unknown field `delete`"),
        ("", "s, line 4: this change changes nothing"),
        (
            "remove = [3]\n[replace]\nfraction = 5\nevery = 1\nuntil = 9",
            "s, line 7: fraction is 5",
        ),
    ] {
        assert_refused(schedule(TRIANGLE, &[start, rest].concat()), message);
    }
}

#[test]
fn the_manuals_schedules_are_valid() {
    let manual = std::fs::read_to_string("../../docs/files.md").unwrap();
    let examples = manual
        .split("```toml")
        .skip(1)
        .filter_map(|rest| rest.split("```").next());
    let cities = tsplib::Instance(&Tsp::example()).to_string();
    let counts = examples
        .zip([&cities, ASSIGNMENT, &cities])
        .map(|(example, instance)| schedule(instance, example).unwrap().after(0).count());
    assert_eq!(counts.collect::<Vec<_>>(), [2, 1, 20]);
}
