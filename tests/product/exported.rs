//! A folder of `paco verilog` says which engine it holds, and on which bus.

use std::fs;

use paco::job::hardware::{Bus, Core, Uart};

use crate::command::Scratch;

#[test]
fn a_folder_gives_back_its_engine_on_every_bus() {
    let scratch = Scratch::with(&[]);
    let uart = Bus::Uart(Uart::new(27.0, Some(115_200)).unwrap());
    for (number, (engine, options, bus)) in [
        ("--problem tsp --lanes 2", "native", Bus::Native),
        ("--problem qap", "axi4-lite", Bus::Axi4Lite),
        ("--set search=3-opt", "wishbone", Bus::Wishbone),
        ("--set search=tabu", "uart --clock 27 --baud 115200", uart),
    ]
    .into_iter()
    .enumerate()
    {
        let options = format!("--prefix ants --bus {options}");
        let first = scratch.json(
            &format!("verilog --max-size 6 {engine} {options} -o {number}"),
            0,
        );
        let folder = scratch.path(&number.to_string());
        let core = Core::open(&folder, None).unwrap().unwrap();
        assert_eq!((core.bus, &*core.prefix), (bus, "ants"));
        assert_eq!(first["top"], core.top());
        for file in core.export().unwrap().files {
            assert_eq!(
                fs::read_to_string(folder.join(file.name)).unwrap(),
                file.text
            );
        }
        let again = scratch.json(&format!("verilog --build {number} -o again{number}"), 0);
        assert_eq!(again["parameters"], first["parameters"]);
    }
}

#[test]
fn options_may_be_repeated_but_must_name_the_folders_engine() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 6 --seed 1 -o a.tsp", 0);
    let engine = "--max-size 8 --lanes 2 --set share=4 --set depth=100";
    scratch.run(&format!("verilog {engine} -o rtl"), 0);
    scratch.run(
        "sim a.tsp --build rtl --lanes 2 --set share=4 --set depth=100 --iterations 1",
        0,
    );
    for (options, cause) in [
        (
            "--max-size 9",
            "up to 8 cities in 2 lanes, and the options name another",
        ),
        ("--problem qap", "the options name another"),
        ("--lanes 3", "cannot change"),
    ] {
        let refusal = scratch.refusal(&format!("sim a.tsp --on icarus --verilog rtl {options}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(
        scratch
            .refusal("fpga program --build rtl")
            .contains("no bitstream")
    );
}

#[test]
fn a_damaged_description_is_named_and_a_missing_one_is_that_of_an_old_folder() {
    let scratch = Scratch::with(&[]);
    scratch.run("verilog --max-size 8 --bus uart -o rtl", 0);
    let path = scratch.path("rtl/paco_engine.json");
    let text = fs::read_to_string(&path).unwrap();
    for (from, to, cause) in [
        (
            "\"size\": 8",
            "\"size\": 9",
            "not those that the Verilog was written with",
        ),
        ("\"lanes\": 1", "\"lanes\": 0", "lanes"),
        ("\"format\": 1", "\"format\": 2", "its format is 2"),
        ("3000000", "0", "does not suit 0 baud"),
        ("\"uart\"", "\"spi\"", "at line"),
    ] {
        fs::write(&path, text.replace(from, to)).unwrap();
        let refusal = scratch.refusal("verilog --build rtl -o again");
        assert!(
            refusal.contains("paco_engine.json") && refusal.contains(cause),
            "{refusal}"
        );
    }
    fs::remove_file(path).unwrap();
    assert_eq!(Core::open(&scratch.path("rtl"), None).unwrap(), None);
}

#[test]
fn a_baud_rate_must_suit_the_clock() {
    let scratch = Scratch::with(&[]);
    let written = scratch.json("verilog --max-size 4 --bus uart --clock 50 -o rtl", 0);
    assert_eq!(written["bus"]["uart"]["baud"], 2_000_000);
    for (options, cause) in [
        ("uart --clock 50 --baud 3000000", "2000000 baud suits it"),
        ("uart --clock 12 --baud 3000000", "1000000 baud suits it"),
        ("uart --clock NaN", "1 to 1000 MHz"),
        ("wishbone --baud 9600", "need --bus uart"),
    ] {
        let refusal = scratch.refusal(&format!("verilog -o none --bus {options}"));
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(!scratch.path("none").exists());
}

#[test]
fn a_small_engine_runs_an_instance_that_fits_when_it_is_given_none() {
    let scratch = Scratch::with(&[("a.csv", "0,1,2\n1,0,1\n2,1,0\n")]);
    scratch.run("generate qap --size 4 --seed 1 -o a.dat", 0);
    for (file, folder) in [("a.csv", "tour"), ("a.dat", "assignment")] {
        scratch.run(&format!("verilog {file} -o {folder}"), 0);
        let verdict = scratch.json(&format!("check --build {folder} --iterations 1"), 0);
        assert_eq!(verdict["equal"], true);
    }
}
