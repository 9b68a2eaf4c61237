"""The package leaves the process to Python."""

import doctest
import importlib
import runpy
import threading
import time

import paco
import pytest

INTERRUPTED = """
import os, signal, threading, time, warnings
import numpy as np, paco
tour = paco.Tsp(points=np.random.default_rng(1).uniform(0, 1, (300, 2)))
def slow(x):
    time.sleep(0.01)
    return x[0]
threading.Timer({delay}, os.kill, (os.getpid(), signal.SIGINT)).start()
with warnings.catch_warnings(record=True) as caught:
    result = {call}
print(result.stop, np.isfinite(result.cost), len(caught))
"""


@pytest.mark.parametrize(
    ("call", "delay"),
    [
        ("paco.solve(tour, seconds=100)", 2),
        ("paco.sim(seconds=100, on='reference')", 2),
        ("paco.minimize(slow, [(0, 1)], seconds=100)", 1),
        ("paco.minimize(np.sum, [(0, 1)], seconds=100)", 1),
    ],
)
def test_ctrl_c_gives_the_best_so_far(script, call, delay):
    assert script(INTERRUPTED.format(call=call, delay=delay)) == [
        "interrupted",
        "True",
        "1",
    ]


def test_no_signal_is_taken_over(script):
    code = """
import paco, re
masks = lambda: re.findall(r"Sig(?:Cgt|Ign).*", open("/proc/self/status").read())
import threading; threading.Thread().start()
before = masks()
paco.sim(iterations=1), paco.solve(function="sphere", evaluations=9)
print(before == masks())
"""
    assert script(code) == ["True"]


def test_other_threads_run_while_rust_works(points):
    problem = paco.Tsp(points=points)
    solver = threading.Thread(target=paco.solve, args=[problem], kwargs={"seconds": 1})
    solver.start()
    turns = 0
    while solver.is_alive():
        turns += 1
        time.sleep(0.001)
    # With the lock held, this thread would have the few turns before the solver takes it.
    assert turns > 50


def test_an_objective_may_itself_call_paco(points):
    def tuned(x):
        params = {"beta": x[0]}
        return paco.solve(
            paco.Tsp(points=points), algorithm="as", params=params, seed=1, iterations=1
        ).cost

    result = paco.minimize(tuned, [(0, 5)], evaluations=8, seed=1)
    assert result.fun == tuned(result.x)


@pytest.mark.parametrize("name", ["_commands", "_minimize", "_optimizer", "_simulator"])
def test_the_docstrings_examples(name):
    module = importlib.import_module(f"paco.{name}")
    outcome = doctest.testmod(
        module, extraglobs={"paco": paco}, optionflags=doctest.ELLIPSIS
    )
    assert outcome.attempted > 0 and outcome.failed == 0


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_manuals_examples(examples, page):
    blocks = (examples.parent / page).read_text().split("```python\n")[1:]
    assert blocks
    names = {}
    for block in blocks:
        exec(block.split("```")[0], names)  # noqa: S102


def test_the_design_example_agrees_with_scipy(examples):
    names = runpy.run_path(examples / "spring.py")
    assert names["ours"].fun == pytest.approx(0.0126652, rel=1e-4)
    assert names["theirs"].fun == pytest.approx(names["ours"].fun, rel=1e-2)


def test_the_sweep_example_gives_one_result_on_any_lanes(examples):
    runs = runpy.run_path(examples / "sweep.py")["runs"]
    for members in (1, 2, 4):
        narrow, wide = runs[members, 1], runs[members, 4]
        assert narrow.signature == wide.signature and narrow.cycles > 2 * wide.cycles


def test_the_interpreter_exits_during_a_run_on_another_thread(script):
    code = """
import threading, time, paco
called = threading.Event()
def f(x):
    called.set(), time.sleep(0.001)
    return x[0]
def work():
    while True:
        paco.minimize(f, [(0, 1)], seconds=100)
threading.Thread(target=work, daemon=True).start()
called.wait(), time.sleep(0.2), print("done")
"""
    assert script(code) == ["done"]


def test_ctrl_c_reaches_workers_and_runs_within_an_objective(script):
    code = """
import os, signal, threading, time, warnings, numpy as np, paco
os.setpgrp(), warnings.simplefilter("ignore")
tour = paco.Tsp(points=np.random.default_rng(1).uniform(0, 1, (30, 2)))
def slow(x):
    time.sleep(0.05)
    return x[0]
def nested(x):
    return paco.solve(tour, seconds=0.05).cost
for f, workers in [(slow, 4), (nested, 1)]:
    threading.Timer(2, os.killpg, (0, signal.SIGINT)).start()
    print(paco.minimize(f, [(0, 1)], workers=workers, seconds=100).stop)
"""
    assert script(code) == ["interrupted"] * 2
