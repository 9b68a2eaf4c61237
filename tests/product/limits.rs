//! Past a limit, the refusal comes within a gigabyte of address space.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::command::Scratch;

const GIGABYTE: &str = "-v 1048576";

#[track_caller]
fn assert_refused(scratch: &Scratch, arguments: &str, limit: &str) {
    let output = scratch.limited(GIGABYTE, arguments);
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(2) && message.contains(limit),
        "{arguments}: {}: {message}",
        output.status
    );
}

#[test]
fn files_past_a_limit_are_refused() {
    let function = |formula: String| format!("variables = ['x=0..1']\nminimize = '{formula}'");
    let plan = |rest: &str| {
        format!("problems = [{{ function = 'sphere' }}]\nbudget.iterations = 1\n{rest}")
    };
    let list = Vec::from_iter(1..=2000);
    let grid = format!(
        "[[algorithms]]\nname = 'cma-es'\nset = {{ ants = {list:?}, members = {list:?} }}\n"
    );
    let scratch = Scratch::with(&[("a.tsp", include_str!("../stored/a.tsp"))]);
    for (command, text, limit) in [
        (
            "eval",
            "DIMENSION: 4000000000\nNODE_COORD_SECTION".into(),
            "10000000",
        ),
        (
            "eval",
            "DIMENSION: 10001\nEDGE_WEIGHT_SECTION".into(),
            "10000",
        ),
        ("eval", "4000000000\n1 2".into(), "10000"),
        ("eval", "1,".repeat(1_000_000), "20000 columns"),
        (
            "eval",
            "1,".repeat(10_001) + &"\n1,1".repeat(10_000),
            "10000 rows and columns",
        ),
        ("solve", function("(".repeat(100_000)), "100 levels"),
        ("solve", function("-".repeat(100_000)), "100 levels"),
        ("solve", function("x^".repeat(100_000)), "100 levels"),
        (
            "solve",
            format!("minimize = {}", "[".repeat(100_000)),
            "depth",
        ),
        (
            "solve a.tsp --schedule",
            "[replace]\nfraction = 0.5\nevery = 1\nuntil = 4000000000".into(),
            "200000",
        ),
        (
            "study --check",
            plan("seeds = 4000000000\n[[algorithms]]\nname = 'cma-es'"),
            "5000000",
        ),
        (
            "study --check",
            plan(&format!("seeds = 1\n{grid}{grid}")),
            "5000000",
        ),
    ] {
        std::fs::write(scratch.path("file.csv"), text).unwrap();
        assert_refused(&scratch, &format!("{command} file.csv"), limit);
    }
}

#[test]
fn vast_and_endless_files_are_refused() {
    let scratch = Scratch::with(&[]);
    let mut member = GzEncoder::new(Vec::new(), Compression::fast());
    member.write_all(&vec![0; 1 << 22]).unwrap();
    std::fs::write(
        scratch.path("packed.gz"),
        member.finish().unwrap().repeat(1000),
    )
    .unwrap();
    let sparse = std::fs::File::create(scratch.path("sparse")).unwrap();
    sparse.set_len(1 << 32).unwrap();
    for file in ["packed.gz", "sparse", "/dev/zero"] {
        assert_refused(&scratch, &format!("solve {file}"), "512 MiB");
    }
}

#[test]
fn options_past_a_limit_are_refused() {
    let scratch = Scratch::with(&[]);
    scratch.run("generate tsp --size 5000 --seed 1 -o a.tsp", 0);
    scratch.run("generate tsp --size 20000 --seed 1 -o large.tsp", 0);
    let program = "solve --variable x=0..1 --command cat --iterations 1";
    for (arguments, limit) in [
        ("generate tsp --size 4000000000", "10000000"),
        ("generate qap --size 5001", "5000"),
        ("generate tsp --shape asymmetric --size 5001", "5000"),
        ("solve large.tsp --set ants=4e9", "13421"),
        ("generate antenna --size 4000000000", "64"),
        ("generate allocation --units 4000000000", "500"),
        ("solve a.tsp --threads 60000", "1024"),
        ("solve a.tsp --set ants=4e9", "53687"),
        ("solve a.tsp --set members=4e9", "53687"),
        (
            "solve a.tsp --set ants=50000 --set islands=256",
            "at most 209",
        ),
        ("solve a.tsp a.tsp", "4096"),
        ("solve --function sphere --dimensions 4000000000", "10000"),
        (
            "solve --function sphere --dimensions 10000 --set ants=1e5",
            "13421",
        ),
        ("solve --variable x[4000000000]=0..1 --minimize x1", "10000"),
        (&format!("{program} --workers 4000"), "256"),
        (&format!("{program} --constraints 4000000000"), "100000"),
        ("sim a.tsp", "4096"),
        ("sim --lanes 4000000000", "64"),
        ("check --set ants=4000000000", "65535"),
        ("verilog --max-size 4000000000 -o rtl", "4096"),
        (
            "fpga build --board ulx3s-85f --estimate --set members=4000000000",
            "8",
        ),
    ] {
        assert_refused(&scratch, arguments, limit);
    }
}
