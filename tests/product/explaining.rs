//! What `paco sim` says of a run: triggers, the variables that explain, and the history's cycles.

use std::collections::{BTreeMap, BTreeSet};

use crate::command::Scratch;
use crate::waves_read::Waves;

const RUN: &str = "sim a.tsp --seed 1 --lanes 2 --set ants=26";
const LANE: &str = "cluster0.station1.lane";
const STAGES: &str = "issue fetch gather look weigh sum1 sum2 sum3 draw compare pick choose";
/// An ant's number where there is no ant.
const NOBODY: u64 = (1 << 17) - 1;

type Row = BTreeMap<String, String>;

fn scratch() -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 16 --seed 1 -o a.tsp", 0);
    scratch
}

fn rows(scratch: &Scratch, name: &str) -> Vec<Row> {
    let mut reader = csv::Reader::from_reader(scratch.open(name));
    reader.deserialize().map(Result::unwrap).collect()
}

fn field(row: &Row, name: &str) -> u64 {
    row[name].parse().unwrap()
}

fn waves(scratch: &Scratch, name: &str) -> Waves {
    Waves::read(&scratch.path(name), "paco_top")
}

fn numbers(waves: &Waves, path: &str) -> Vec<u64> {
    let number = |digits: &String| u64::from_str_radix(digits, 2).unwrap();
    waves.variables[path].iter().map(number).collect()
}

#[test]
fn a_trigger_records_the_cycles_around_the_first_in_which_it_holds() {
    let scratch = scratch();
    let run = format!("{RUN} --iterations 9");
    let plain = scratch.json(&run, 0);
    scratch.run(&format!("{run} --fst all.fst --decisions log.csv"), 0);
    scratch.run(&format!("{run} --history h.csv"), 0);
    let (all, log) = (waves(&scratch, "all.fst"), rows(&scratch, "log.csv"));
    let first = |path: &str, value| numbers(&all, path).iter().position(|&it| it == value);
    let first = |path: &str, value| first(path, value).unwrap() as u64;
    let decided = |wanted: &[(&str, &str)]| {
        let fits = |row: &&Row| wanted.iter().all(|&(name, value)| row[name] == value);
        field(log.iter().find(fits).unwrap(), "cycle")
    };
    let (counter, history) = ("shell.control.iteration_q", rows(&scratch, "h.csv"));
    let fallback = decided(&[("how", "fallback")]);
    for (trigger, cycle) in [
        ("iteration==0", 0),
        // These are too far off for the first iterations to be read at all.
        ("iteration==8&&ant<30", decided(&[("iteration", "8")])),
        ("iteration==0&&cycle<0||iteration>7", first(counter, 8)),
        ("not\tcycle<50\tand(cycle%7==-1+4)or\t0", 52),
        ("iteration==3", first(counter, 3)),
        ("paco_top.shell.control.iteration_q[1]", first(counter, 2)),
        (
            "iteration==2&&ant==7",
            decided(&[("iteration", "2"), ("ant", "7")]),
        ),
        (
            "lane&&from==2*2+0x1",
            decided(&[("lane", "1"), ("from", "5")]),
        ),
        ("fallback||new_best", fallback),
        (
            "!fallback&&step>14",
            decided(&[("step", "15"), ("how", "roulette")]),
        ),
        ("new_best&&iteration>1", field(&history[1], "cycles")),
        (
            "COLLECT==control.state_q",
            first("shell.control.state_q", 8),
        ),
        ("trace_ant_o[1]==8'd25", first("trace_ant_o_1", 25)),
        (
            "station1.lane.look_ant==9",
            first(&format!("{LANE}.look_ant"), 9),
        ),
    ] {
        let options = format!("--trigger {trigger} --before 20 --after 3 --vcd t.vcd --fst t.fst");
        let report = scratch.json(&format!("{run} {options}"), 0);
        assert_eq!(report["trigger_cycle"], cycle, "{trigger}");
        for key in ["signature", "cycles"] {
            assert_eq!(report[key], plain[key]);
        }
        let window = cycle.saturating_sub(20) as usize..cycle as usize + 4;
        for part in ["t.vcd", "t.fst"].map(|name| waves(&scratch, name)) {
            assert_eq!(part.times, all.times[window.clone()], "{trigger}");
            for (name, values) in &all.variables {
                assert_eq!(part.variables[name], values[window.clone()], "{name}");
            }
        }
    }

    // A window that opens at a decision has all that led to it.
    let cycle = decided(&[("iteration", "2"), ("step", "3")]);
    let window = format!("--from-cycle {cycle} --to-cycle {cycle}");
    scratch.run(&format!("{run} {window} --vcd w.vcd"), 0);
    for (name, values) in waves(&scratch, "w.vcd").variables {
        assert_eq!(values[0], all.variables[&name][cycle as usize], "{name}");
    }
}

#[test]
fn a_bad_trigger_or_ram_gets_its_cause_and_leaves_no_file() {
    let scratch = scratch();
    let deep = format!("--trigger {}", "(".repeat(5000));
    for (options, cause) in [
        (
            "--trigger iteraton==5",
            "no signal is called iteraton; similar names: iteration",
        ),
        (
            "--trigger iteration=5",
            "expected == at column 10, and found =",
        ),
        ("--trigger (ant==5", "expected ) at its end"),
        (
            "--trigger ant==é",
            "a name or a number at column 6, and found é",
        ),
        ("--trigger ant==99999999999999999999", "a name or a number"),
        (
            "--trigger choose_valid_q",
            "4 signals are called choose_valid_q",
        ),
        ("--trigger trace_ant_o[2]", "has elements 0 to 1"),
        ("--trigger control.state_q==GAHTER", "GATHER"),
        ("--trigger ant==26", "`ant==26` never fired"),
        ("--trigger iteration==9/0+3", "ended before iteration 2"),
        (&deep, "more than 1000 parts"),
        ("--before 3", "--trigger"),
        (
            "--ram solution",
            "no RAM matches solution; the RAMs are called ants, buffers",
        ),
        ("--decisions a.tsp", "a.tsp"),
    ] {
        let message = scratch.refusal(&format!("{RUN} --iterations 2 --fst t.fst {options}"));
        assert!(message.contains(cause), "{options}: {message}");
        assert_eq!(scratch.path("").read_dir().unwrap().count(), 1);
    }
    let message = scratch.refusal(&format!("{RUN} --on reference --decisions log.csv"));
    assert!(message.contains("compiled simulator"), "{message}");
}

#[test]
fn a_waveform_names_ants_and_states_splits_ports_and_holds_a_ram() {
    let scratch = scratch();
    let outputs = "--fst a.fst --ram shell.store --decisions log.csv";
    let report = scratch.json(&format!("{RUN} --iterations 2 {outputs}"), 0);
    let waves = waves(&scratch, "a.fst");

    // An ant moves on by a stage in each cycle, and the trace port reports it after the last.
    let ants = STAGES
        .split(' ')
        .map(|stage| numbers(&waves, &format!("{LANE}.{stage}_ant")));
    let (ants, end) = (
        Vec::from_iter(ants),
        report["cycles"].as_u64().unwrap() as usize,
    );
    assert!(
        ants.windows(2)
            .all(|pair| pair[0][..end] == pair[1][1..=end])
    );
    let (reported, placed) = (
        numbers(&waves, "trace_ant_o_1"),
        numbers(&waves, "trace_placed_o"),
    );
    let valid = numbers(&waves, &format!("{LANE}.choose_valid_q"));
    for cycle in 0..end {
        assert_eq!(ants[11][cycle] == NOBODY, valid[cycle] == 0);
        assert!(placed[cycle + 1] & 2 == 0 || reported[cycle + 1] == ants[11][cycle]);
    }
    let whole = numbers(&waves, "trace_ant_o");
    assert!(whole.iter().map(|both| both >> 16).eq(reported));

    for name in ["iteration", "ant", "step", "chosen", "draw", "threshold"] {
        let shown = numbers(&waves, &format!("cluster0.station1.decision_{name}"));
        for row in rows(&scratch, "log.csv")
            .iter()
            .filter(|row| row["lane"] == "1")
        {
            assert_eq!(shown[field(row, "cycle") as usize], field(row, name));
        }
    }

    let spelt = numbers(&waves, "shell.control.state_name").into_iter();
    let spelt = spelt.map(|name| String::from_utf8(name.to_be_bytes()[1..].into()).unwrap());
    let states = BTreeSet::from_iter(
        numbers(&waves, "shell.control.state_q")
            .into_iter()
            .zip(spelt),
    );
    assert_eq!(
        String::from_iter(states.into_iter().map(|(_, name)| name)),
        "IDLE   PREPAREASSESS DECIDE ADMIT  PUBLISHABSORB GATHER COLLECTDRAIN  "
    );

    // The best solution is in the last of the store's four places.
    let word = |address| numbers(&waves, &format!("shell.store.solutions.[{address}]"))[end] + 1;
    let mut stored = Vec::from_iter((48..64).map(word));
    let first = stored.iter().position(|&city| city == 1).unwrap();
    stored.rotate_left(first);
    assert_eq!(report["solution"], serde_json::json!(stored));

    let view = std::fs::read_to_string(scratch.path("a.gtkw")).unwrap();
    assert!(view.contains("@820\npaco_top.shell.control.state_name[55:0]\n"));
    assert!(view.contains("trace_ant_o_1[15:0]") && !view.contains("paco_top.trace_ant_o["));
}

#[test]
fn a_lane_that_has_one_ant_at_a_time_shows_it() {
    let scratch = scratch();
    for (run, ant) in [
        (
            "a.tsp --set search=3-opt",
            "cluster0.station0.lane.group0.lane1",
        ),
        ("--problem qap", "cluster0.station1.lane"),
    ] {
        let outputs = "--signals *_ant --fst a.fst --decisions log.csv";
        let budget = "--seed 1 --lanes 2 --set ants=6 --iterations 1";
        scratch.run(&format!("sim {run} {budget} {outputs}"), 0);
        let shown = numbers(&waves(&scratch, "a.fst"), &format!("{ant}.current_ant"));
        let mut log = rows(&scratch, "log.csv");
        log.retain(|row| row["lane"] == "1");
        let agrees = |row: &Row| shown[field(row, "cycle") as usize] == field(row, "ant");
        assert!(!log.is_empty() && log.iter().all(agrees) && shown[0] == NOBODY);
    }
}

#[test]
fn the_history_has_the_cycle_that_counted_each_improvement() {
    let scratch = scratch();
    let run = format!("{RUN} --iterations 16");
    scratch.run(
        &format!("{run} --fst a.fst --signals shell.control.iteration_q"),
        0,
    );
    let counted = numbers(&waves(&scratch, "a.fst"), "shell.control.iteration_q");
    // Each kind of history replaces the other.
    for (on, cycles) in [("sim", ",cycles"), ("reference", ""), ("sim", ",cycles")] {
        scratch.run(&format!("{run} --history h.csv --on {on}"), 0);
        let text = std::fs::read_to_string(scratch.path("h.csv")).unwrap();
        assert!(text.starts_with(&format!("iterations,evaluations,seconds,cost{cycles}\n")));
    }
    let history = rows(&scratch, "h.csv");
    assert!(history.len() > 2);
    for row in history {
        let cycle = counted
            .iter()
            .position(|&it| it == field(&row, "iterations"));
        assert_eq!(cycle, Some(field(&row, "cycles") as usize));
    }
}

#[test]
fn the_log_keeps_the_files_numbers_and_whole_iterations_across_stops() {
    let scratch = scratch();
    std::fs::write(
        scratch.path("s.toml"),
        "[[change]]\niteration = 2\nremove = [3]\n",
    )
    .unwrap();
    let options = "--schedule s.toml --local-search 2-opt --iterations 4 --decisions log.csv";
    scratch.run(&format!("{RUN} {options}"), 0);
    // This stop comes while the lanes are in the next iteration.
    let report = scratch.json(&format!("{RUN} --cycles 600 --decisions short.csv"), 0);
    assert_ne!(report["lane_cycles"]["dropped"], 0);
    for (name, iterations) in [("log.csv", 4), ("short.csv", 1)] {
        let mut tours: BTreeMap<_, Vec<u64>> = BTreeMap::new();
        for row in rows(&scratch, name) {
            let ant = (field(&row, "iteration"), field(&row, "ant"));
            tours.entry(ant).or_default().push(field(&row, "chosen"));
        }
        assert_eq!(tours.len(), iterations * 26, "{name}");
        for ((iteration, _), mut tour) in tours {
            tour.sort_unstable();
            assert!((1..=16).filter(|&city| city != 3 || iteration < 2).eq(tour));
        }
    }
}

#[test]
fn the_walk_through_shows_what_its_trigger_prints() {
    let page = std::fs::read_to_string("docs/start-hardware.md").unwrap();
    let (page, scratch) = (page.replace("\\\n", " "), Scratch::with(&[]));
    let line = |part| page.lines().find(|line| line.contains(part)).unwrap();
    scratch.run(&line("paco generate tsp")["paco ".len()..], 0);
    let arguments = shlex::split(line(" --trigger ")).unwrap();
    let output = scratch.command("sim").args(&arguments[2..]).output();
    let summary = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(summary.contains(line("trigger      cycle")), "{summary}");
    assert_eq!(rows(&scratch, "why.csv").len(), 192 * 20);
}
