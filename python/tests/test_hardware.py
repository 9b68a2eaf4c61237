"""The engine from Python."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import paco
import pytest

COUNTER = "shell.control.iteration_q"


@pytest.fixture
def tour(points):
    return paco.Tsp(points=points[:12], metric="EUC_2D")


@pytest.mark.parametrize("search", ["none", "3-opt"])
def test_stepping_gives_the_result_of_sim(tour, search):
    options = {"seed": 2, "iterations": 4, "lanes": 2, "params": {"search": search}}
    engine = paco.Simulator(tour, **options)
    engine.step(7)
    stepped, expected = engine.run(), paco.sim(tour, **options)
    assert stepped.solution.tolist() == expected.solution.tolist()
    assert [stepped[key] for key in ("cost", "cycles", "signature")] == [
        expected[key] for key in ("cost", "cycles", "signature")
    ]


def test_cycles_count_as_in_a_waveform(tour):
    engine = paco.Simulator(tour, seed=2, iterations=4)
    first = engine.cycle
    triggered = paco.sim(
        tour, seed=2, iterations=4, fst="a.fst", trigger=f"{COUNTER} == 2"
    )
    trace = engine.trace(["*.iteration_q", "done_o"], triggered.trigger_cycle + 5)
    assert first + np.argmax(trace[COUNTER] == 2) == triggered.trigger_cycle
    assert (
        engine.run_until(COUNTER, 3) > 0
        and engine[COUNTER] == engine.read("ITERATION") == 3
    )


def test_a_poke_changes_the_run_and_mistakes_are_named(tour):
    engine = paco.Simulator(tour, seed=2, iterations=4)
    engine["shell.control.iteration_limit_q"] = 2
    assert engine.run().iterations == 2
    assert any(engine.memory(name).any() for name in engine.memories("shell.*"))
    with pytest.raises(KeyError, match="iteration_q"):
        engine.peek("shell.control.iteration")
    with pytest.raises(ValueError, match="bits"):
        engine.poke(COUNTER, 2**40)
    with pytest.raises(TimeoutError):
        engine.run_until(COUNTER, 9)


def test_a_check_names_a_fault_in_edited_verilog(tour):
    written = paco.verilog(tour, output="rtl")
    assert written.top == "paco_top"
    options = {
        "against": "icarus",
        "verilog": "rtl",
        "run_only": True,
        "iterations": 1,
        "params": {"ants": 2},
    }
    assert paco.check(tour, **options).equal
    path = Path("rtl/paco_settings.v")
    path.write_text(
        path.read_text().replace("ants_q <= data_i[15:0]", "ants_q <= 16'd77")
    )
    result = paco.check(tour, **options)
    assert not result.equal and "ants_q" in repr(result)


def test_a_run_on_the_emulated_board_is_the_simulators(tour):
    words = [sys.executable, "-m", "paco", "fpga", "emulate", "--max-size", "16"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as board:
        try:
            port = next(
                word
                for line in board.stdout
                for word in line.split()
                if "/dev/" in word
            )
            result = paco.run_on_board(tour, port=port, seed=1, iterations=3)
        finally:
            board.terminate()
    assert result.signature == paco.sim(tour, seed=1, iterations=3).signature


def test_cocotb_runs_two_instances_from_their_vectors(examples):
    done = subprocess.run(
        [sys.executable, examples / "cocotb_bench.py"],
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0 and "PASS=2" in done.stdout, done.stdout + done.stderr
