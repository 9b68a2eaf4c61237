"""`minimize` and `Optimizer`."""

import pickle
import traceback

import numpy as np
import paco
import pytest
from scipy.optimize import Bounds, LinearConstraint, NonlinearConstraint

BOX = [(-3, 3), (-2, 4)]
VARIABLES = "--variable x1=-3..3 --variable x2=-2..4"


def bowl(x, centre=1):
    return (x[0] - centre) * (x[0] - centre) + x[1] * x[1]


def pair(x):
    return bowl(x), bowl(x, -1)


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(
    ("f", "line", "options"),
    [
        (bowl, "", {}),
        (bowl, "--optima", {"optima": True}),
        (bowl, "-a acocd", {"algorithm": "acocd"}),
        (pair, "--minimize (x1+1)^2+x2^2", {}),
        (
            bowl,
            "--subject-to x1<=0.5 --subject-to x2>=1",
            {"constraints": Bounds([-np.inf, 1], [0.5, np.inf])},
        ),
    ],
)
def test_the_result_is_the_commands(command, f, line, options, vectorized):
    calls = []

    def counted(x):
        calls.append(x.size // 2)
        return f(x)

    result = paco.minimize(
        counted, BOX, seed=4, evaluations=700, vectorized=vectorized, **options
    )
    line = (
        f"solve {VARIABLES} --minimize (x1-1)^2+x2^2 {line} --seed 4 --evaluations 700"
    )
    expected = command(line)
    rows = [at["solution"] for at in expected.get("solutions", [])]
    assert result.x.tolist() == expected.get("solution", rows)
    assert result.success and result.nfev == sum(calls)
    assert result.nfev == 700 or "algorithm" in options


@pytest.mark.parametrize("vectorized", [False, True])
@pytest.mark.parametrize(
    "constraints",
    [
        NonlinearConstraint(lambda x: x[0] + x[1], 3, 3),
        NonlinearConstraint(lambda x: [x[0] + x[1], x[0]], [3, -np.inf], [9, 2.5]),
        LinearConstraint([[1, 1]], 3),
        {"type": "eq", "fun": lambda x, c: 1e-20 * (x[0] + x[1] - c), "args": (3,)},
        [{"type": "ineq", "fun": lambda x: x[0] + x[1] - 3}, Bounds(0, 5)],
    ],
)
def test_scipys_constraints(constraints, vectorized):
    result = paco.minimize(
        bowl,
        BOX,
        constraints=constraints,
        vectorized=vectorized,
        seed=1,
        evaluations=500,
    )
    assert result.success and result.x == pytest.approx([2, 1], abs=1e-5)


def test_an_infeasible_run_is_no_success():
    result = paco.minimize(
        bowl, BOX, constraints=LinearConstraint([[1, 0]], 5), evaluations=300
    )
    assert not result.success and result.nearest_miss.violation == pytest.approx(2)


def test_every_kind_of_variable():
    def f(x):
        a, on, d, m, n = x
        return (np.log10(a) + 7) ** 2 - on + abs(d - 21) + (m != "oak") + (n - 2.2) ** 2

    bounds = {
        "a": "1e-12..1:log",
        "on": bool,
        "d": {10, 20, 35},
        "m": {"steel", "oak"},
        "n": (0, 9),
    }
    options = {"integrality": [0, 0, 0, 0, 1], "x0": [1, 0, 10, "steel", 9], "seed": 1}
    result = paco.minimize(f, bounds, evaluations=3000, **options)
    assert result.x.tolist() == [pytest.approx(1e-7, rel=1e-3), 1, 20, "oak", 2]
    optimizer = paco.Optimizer(bounds, **options)
    assert optimizer.ask().tolist() == [options["x0"]]
    while not optimizer.tell([f(x) for x in optimizer.ask()]):
        if optimizer.result.nfev >= 3000:
            break
    assert optimizer.result.fun == pytest.approx(result.fun)


def test_arguments_workers_and_a_start():
    options = {"args": (2,), "x0": [2.1, 0], "seed": 1, "evaluations": 200}
    alone = paco.minimize(bowl, Bounds([-3, -2], [3, 4]), **options)
    assert alone.fun < 1e-12 and alone.history["cost"][0] == pytest.approx(0.01)
    for workers in (2, map):
        assert (
            paco.minimize(bowl, BOX, workers=workers, **options).x.tolist()
            == alone.x.tolist()
        )


def test_a_callback_sees_the_best_and_may_stop():
    seen = []

    def note(intermediate_result):
        seen.append(intermediate_result)
        if len(seen) == 3:
            raise StopIteration

    result = paco.minimize(bowl, BOX, callback=note, seed=1)
    assert (result.nit, result.fun, result.success) == (3, seen[-1].fun, False)
    assert (
        paco.minimize(bowl, BOX, callback=lambda x, convergence: x.shape == (2,)).nit
        == 1
    )


def test_an_exception_keeps_its_traceback_and_the_best():
    values = []

    def brittle(x):
        values.append(bowl(x))
        return values[-1] / (len(values) < 30) if len(values) < 30 else 1 / 0

    with pytest.raises(ZeroDivisionError) as caught:
        paco.minimize(brittle, BOX)
    assert "brittle" in "".join(traceback.format_tb(caught.tb))
    assert len(values) == 30 and caught.value.paco_result.fun == min(values[:-1])


@pytest.mark.parametrize("late", [False, True])
@pytest.mark.parametrize(
    "answer", [None, "1.5", 1j, [[1, 2], [3]], {}, np.ones((2, 2)), []]
)
def test_nonsense_is_refused(answer, late):
    answers = iter([1.0] * 20 * late)
    with pytest.raises((TypeError, ValueError), match="objective"):
        paco.minimize(lambda x: next(answers, answer), BOX, evaluations=50)


def test_other_numbers_nan_and_a_changed_argument_are_taken():
    def f(x):
        value = np.nan if x[0] < 0 else bowl(x)
        x[:] = 99
        return np.array([value], dtype=np.float32)

    result = paco.minimize(f, BOX, seed=1, evaluations=800)
    assert result.failures > 0 and result.x == pytest.approx([1, 0], abs=1e-3)
    assert not paco.minimize(lambda x: np.nan, BOX, evaluations=20).success


@pytest.mark.parametrize(
    ("bounds", "options", "cause"),
    [
        ([], {}, "variables"),
        ([(1, 0)], {}, "lower bound"),
        ([(0, np.inf)], {}, "finite"),
        ([(0, 1, 2)], {}, "two finite"),
        (BOX, {"x0": [9, 9]}, "not a value"),
        (BOX, {"x0": [0]}, "2 values"),
        (BOX, {"integrality": [1, 0, 1]}, "2 entries"),
        (BOX, {"seed": -1}, "seed"),
        (BOX, {"constraints": bowl}, "NonlinearConstraint"),
        (BOX, {"objectives": 2}, "shape"),
        (BOX, {"maxiter": 3}, "no keyword maxiter"),
    ],
)
def test_mistakes_are_named(bounds, options, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        paco.minimize(bowl, bounds, **options)


def test_a_checkpoint_resumes_but_not_for_another_function():
    whole = paco.minimize(lambda x: bowl(x), BOX, seed=2, iterations=40)
    paco.minimize(lambda x: bowl(x), BOX, seed=2, iterations=9, checkpoint="c")
    resumed = paco.minimize(lambda x: bowl(x), BOX, iterations=40, checkpoint="c")
    assert resumed.x.tolist() == whole.x.tolist()
    with pytest.raises(ValueError, match="another function"):
        paco.minimize(lambda x: bowl(x, 2), BOX, iterations=50, checkpoint="c")


@pytest.mark.parametrize(("f", "objectives"), [(bowl, 1), (pair, 2)])
def test_ask_and_tell_visits_the_same_points_through_pickles(f, objectives):
    optimizer = paco.Optimizer(BOX, objectives=objectives, equalities=1, seed=5)
    for _ in range(25):
        points = optimizer.ask()
        optimizer = pickle.loads(pickle.dumps(optimizer))
        optimizer.tell(points, [np.append(f(x), x[0] * x[1] - 1) for x in points])
    circle = {"type": "eq", "fun": lambda x: x[0] * x[1] - 1}
    expected = paco.minimize(f, BOX, constraints=circle, seed=5, iterations=25)
    assert optimizer.result.x.tolist() == expected.x.tolist()
    with pytest.raises(ValueError, match="shape"):
        optimizer.tell([1.0] * 999)


@pytest.mark.parametrize("args", [(1, 2), [1, 2], np.array([1, 2])])
def test_arguments_are_unpacked_as_scipy_unpacks_them(args):
    found = paco.minimize(lambda x, a, b: x[0] + a * b, [(0, 1)], args, evaluations=50)
    assert found.fun == 2


def test_a_set_keeps_its_numbers_and_refuses_a_mixture():
    assert (
        paco.minimize(lambda x: 1 if x[0] else 0, [{True, False}], evaluations=20).fun
        == 0
    )
    with pytest.raises(TypeError, match="unless all are strings"):
        paco.minimize(sum, [{1, 2, "auto"}])


def test_one_nan_marks_a_failed_point_of_a_front():
    def f(x):
        return [x[0], -x[0]] if x[0] < 0 else np.nan

    found = paco.minimize(f, [(-1, 1)], objectives=2, seed=1, evaluations=200)
    assert found.failures > 0 and np.all(found.x < 0)


def test_workers_refuse_what_cannot_be_pickled():
    with pytest.raises((pickle.PicklingError, AttributeError), match="local"):
        paco.minimize(lambda x: x @ x, [(0, 1)], workers=2)
