"""Studies."""

import contextlib
import csv
import functools
import itertools
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import paco
import pytest
from paco._identity import identity
from scipy import optimize


def test_a_study_is_run_and_then_reused():
    Path("plan.toml").write_text(
        "seeds = 2\nalgorithms = ['default', 'random']\nbudget = { evaluations = 50 }\n"
        "[[problems]]\nfunction = 'sphere'\n"
    )
    assert paco.study("plan.toml", "out").made == 4
    assert paco.study("plan.toml", "out").reused == 4
    assert Path("out/report.html").exists()


SPHERE = "problems = [{ function = 'sphere', dimensions = 2 }]\n"


def run(function, plan=SPHERE, **options):
    Path("plan.toml").write_text("seeds = 2\nbudget = { evaluations = 40 }\n" + plan)
    return paco.study("plan.toml", "out", algorithms={"own": function}, **options)


def column(name):
    with open("out/results.csv") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_a_function_gets_its_task_and_ends_with_its_budget():
    seen = []

    def own(problem, seed, budget, step):
        seen.append(
            (seed, step, budget.evaluations, budget.seconds, problem.bounds.shape)
        )
        for x in itertools.count():
            with contextlib.suppress(Exception):
                problem([(40 - x) * step, 0])

    run(
        own,
        SPHERE + "algorithms = [{ name = 'own', set = { step = [0.125, 0.0625] } }]",
    )
    assert sorted(seen) == [
        (seed, step, 40, None, (2, 2)) for seed in (1, 2) for step in (0.0625, 0.125)
    ]
    assert column("cost") == ["0.015625"] * 2 + ["0.00390625"] * 2
    assert column("evaluations") == ["40"] * 4


def test_a_claimed_cost_is_not_trusted():
    run(lambda *_: SimpleNamespace(x=[1, 2], fun=-1))
    assert column("cost") == ["5", "5"]


def test_scipy_runs_beside_paco():
    def own(problem, seed, budget):
        return optimize.differential_evolution(problem, problem.bounds, seed=seed)

    assert run(own, SPHERE + "algorithms = ['default']").made == 4
    assert column("evaluations") == ["40"] * 4


def test_a_tour_counts_from_0_and_has_its_arrays():
    Path("t.csv").write_text("x,y\n0,0\n1.5,0\n1.5,2\n0,2\n")

    def own(problem, seed, budget):
        assert problem.matrices[0][0].tolist() == [0, 1.5, 2.5, 2]
        assert problem.points[2].tolist() == [1.5, 2]
        problem.submit([0, 2, 1, 3])
        return np.arange(4) if seed == 1 else None

    run(own, "problems = ['t.csv']")
    assert column("cost") == ["7", "9"]


def test_a_front_is_a_row_for_each_point():
    Path("f.toml").write_text(
        "variables = ['x=0..9']\nminimize = 'x'\nmaximize = 'x'\nsubject_to = ['x <= 5']"
    )

    def own(problem, seed, budget):
        assert [at.tolist() for at in problem.evaluate(2)] == [[2, -2], [-3]]
        return [[1], [4], [8]]

    run(own, "problems = ['f.toml']")
    assert column("solutions") == ["2", "2"]


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda *_: 1 / 0, "ZeroDivisionError.*test_study.py, line"),
        (lambda *_: sys.exit(3), "SystemExit: 3"),
        (lambda: None, "TypeError"),
        (lambda *_: None, "it returned no solution"),
        (lambda *_: "best", "must be real numbers"),
        (lambda *_: 0.0, "2 numbers, not 1"),
        (lambda *_: [np.nan, 0], "is outside"),
        (lambda *_: np.zeros((1, 1, 2)), "one axis"),
    ],
)
def test_an_exception_or_nonsense_is_a_failed_run(function, cause):
    with pytest.warns(RuntimeWarning, match="2 of the runs failed.*" + cause):
        result = run(function, SPHERE + "algorithms = ['random']")
    assert result.study == {"finished": 2, "failed": 2, "missing": 0}


def test_a_hang_is_a_failed_run_and_its_loop_is_ended():
    release, threads = threading.Event(), {}

    def own(problem, seed, budget):
        threads[seed] = threading.current_thread()
        while seed == 1:
            pass
        release.wait()

    with pytest.warns(RuntimeWarning, match="2 of the runs failed.*timed out"):
        run(own, timeout=0.5)
    release.set()
    for thread in threads.values():
        thread.join(60)
    assert [thread.is_alive() for thread in threads.values()] == [False, False]


def test_ctrl_c_keeps_the_finished_runs(script):
    Path("plan.toml").write_text("seeds = 5\nbudget = { evaluations = 1 }\n" + SPHERE)
    code = """
import os, signal, time, warnings, paco
calls = []
def own(problem, seed, budget):
    calls.append(seed)
    if len(calls) == 3:
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(1000)
    return [0, 0]
with warnings.catch_warnings(record=True) as caught:
    first = paco.study("plan.toml", "out", algorithms={"own": own})
second = paco.study("plan.toml", "out", algorithms={"own": own})
print(first.made, len(first.failures), len(caught), second.reused, second.made)
"""
    assert script(code) == ["2", "0", "1", "2", "3"]


def test_runs_are_reused_until_something_that_the_function_uses_changes(script):
    Path("plan.toml").write_text("seeds = 1\nbudget = { evaluations = 1 }\n" + SPHERE)
    code = """
import functools, numpy as np, paco
OFFSET, size = np.zeros(2), 0
class Helper:
    @property
    def size(self):
        return 2
    @staticmethod
    def point():
        return OFFSET + 1
@functools.cache
def factor():
    return 1.5
def own(problem, seed, budget, scale):
    return Helper.point()[: Helper().size] * factor() * scale * ("a" in {"a", "b", "c"})
bound = functools.partial(own, scale=0.25)
print(paco.study("plan.toml", "out", algorithms={"own": bound}).made)
"""
    for old, new, made in [
        ("", "", "1"),
        ("np.zeros(2), 0", "np.zeros(2), 1\n# moved", "0"),
        ("np.zeros", "np.ones", "1"),
        ("+ 1", "- 1", "1"),
        ("return 2", "return 3", "1"),
        ("1.5", "0.5", "1"),
        ("0.25", "0.75", "1"),
    ]:
        assert script(code.replace(old, new)) == [made], new


def test_a_version_stands_for_what_cannot_be_pickled():
    lock = threading.Lock()

    def own(*_):
        with lock:
            return [0, 0]

    assert [run(own).made, run(own).made] == [2, 2]
    own.version = 1
    assert [run(own).made, run(own).made] == [2, 0]


def test_bad_arguments_raise():
    with pytest.raises(TypeError, match="names and functions"):
        run("walk")
    with pytest.raises(ValueError, match="timeout must be"):
        run(print, timeout=-1)
    with pytest.raises(OSError, match="absent.toml"):
        paco.study("absent.toml", "out")


def test_a_functions_own_attributes_and_a_wrappers_arguments_are_part_of_it():
    def base(problem, seed, budget, v=1):
        return [base.scale * v]

    def wrapped(v):
        return functools.wraps(base)(functools.partial(base, v=v))

    base.scale = 1
    first = identity(base)
    assert identity(wrapped(1)) == identity(wrapped(1)) != identity(wrapped(2))
    base.scale = 2
    assert identity(base) != first
