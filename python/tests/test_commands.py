"""The functions give what the commands give."""

import pickle

import numpy as np
import paco
import pytest


def plain(value):
    if isinstance(value, dict):
        kept = [key for key in value if "seconds" not in key]
        return {key: plain(value[key]) for key in kept}
    if isinstance(value, list | np.ndarray):
        return [plain(each) for each in value]
    return value


def from_one(result):
    for entry in [result, *result.get("solutions", [])]:
        if "solution" in entry:
            entry.solution = entry.solution + 1
    return result


def assert_same(result, expected):
    expected = plain(expected)
    assert plain({key: result[key] for key in expected}) == expected


@pytest.fixture
def files(command):
    command("generate tsp --size 20 --seed 1 -o a.tsp")
    command("generate tsp --size 20 --seed 2 -o b.tsp")
    command("generate qap --size 8 --seed 1 -o a.dat")


@pytest.mark.usefixtures("files")
@pytest.mark.parametrize(
    ("line", "problem", "options"),
    [
        ("solve a.tsp", "a.tsp", {}),
        (
            "solve a.tsp -a mmas --set beta=3 --from 2 --fix 5 9",
            "a.tsp",
            {"algorithm": "mmas", "params": {"beta": 3}, "from_": 1, "fix": [(4, 8)]},
        ),
        ("solve a.dat", "a.dat", {}),
        ("solve a.tsp b.tsp", ["a.tsp", "b.tsp"], {}),
        ("sim a.tsp --lanes 2", "a.tsp", {"lanes": np.int64(2)}),
        ("sim a.dat --set search=tabu", "a.dat", {"params": {"search": "tabu"}}),
        ("check a.tsp", "a.tsp", {}),
    ],
)
def test_tours_and_assignments(command, line, problem, options):
    result = getattr(paco, line.split()[0])(problem, seed=3, iterations=4, **options)
    assert_same(from_one(result), command(f"{line} --seed 3 --iterations 4"))


def test_other_kinds_of_file(command, examples):
    delays = examples.parent / "tests/stored/delays.csv"
    for path in [examples / "vessel.toml", examples / "doors.toml", delays]:
        result = paco.solve(path, seed=3, evaluations=500)
        assert_same(result, command(f"solve {path} --seed 3 --evaluations 500"))


def test_arrays_give_what_their_files_give(command, points):
    matrix = np.random.default_rng(2).integers(1, 99, (12, 12))
    np.fill_diagonal(matrix, 0)
    np.savetxt("points.csv", points, delimiter=",")
    np.savetxt("a.csv", matrix, "%d", ",")
    np.savetxt("b.csv", matrix.T / 4, "%g", ",")
    for problem, files in [
        (paco.Tsp(points=points), "points.csv"),
        (paco.Tsp(places=points / 2), "--as places half.csv"),
        (paco.Tsp(matrix=matrix), "a.csv"),
        (paco.Qap(matrix, matrix.T / 4), "--problem qap a.csv b.csv"),
    ]:
        np.savetxt("half.csv", points / 2, delimiter=",")
        result = paco.solve(pickle.loads(pickle.dumps(problem)), seed=1, iterations=5)
        expected = command(f"solve {files} --seed 1 --iterations 5")
        assert (result.solution + 1).tolist() == expected["solution"]
        assert result.cost == expected["cost"] == problem.cost(result.solution)


def test_any_layout_of_an_array_is_read_rightly():
    matrix = np.random.default_rng(3).integers(1, 99, (9, 9))
    tour = np.arange(9)
    expected = matrix[tour, np.roll(tour, -1)].sum()
    wide = np.repeat(matrix, 2, axis=1)
    frozen = matrix.copy()
    frozen.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + matrix.tobytes(), matrix.dtype, offset=1).reshape(
        9, 9
    )
    for given in [
        np.asfortranarray(matrix),
        wide[:, ::2],
        matrix[::-1].copy()[::-1],
        frozen,
        unaligned,
        matrix.tolist(),
        *(
            matrix.astype(kind)
            for kind in (np.uint8, np.uint64, np.float32, ">f8", ">i8", object)
        ),
    ]:
        assert paco.Tsp(matrix=given).cost(tour) == expected


def test_a_start_and_names(points):
    problem = paco.Tsp(points=points, names=[f"c{at}" for at in range(30)])
    best = paco.solve(problem, seed=1, iterations=20)
    assert best.names == [f"c{at}" for at in best.solution]
    again = paco.solve(problem, start=best.solution, algorithm="as", iterations=1)
    assert again.cost == best.cost
    assert paco.solve(problem, from_="c7", to=3, iterations=2).solution[
        [0, -1]
    ].tolist() == [7, 3]


@pytest.mark.parametrize(
    ("call", "kind", "cause"),
    [
        (lambda: paco.Tsp(points=np.zeros((4, 5))), ValueError, "shape"),
        (lambda: paco.Tsp(points=[[0, 1], [2]]), ValueError, "rectangular"),
        (lambda: paco.Tsp(points=[[0, 1], [2, np.nan]]), ValueError, "finite"),
        (lambda: paco.Tsp(points=[["0", "1"]]), TypeError, "real numbers"),
        (lambda: paco.Tsp(points=[[0, None]]), TypeError, "real numbers"),
        (lambda: paco.Tsp(points=np.zeros((0, 2))), ValueError, "at least one"),
        (lambda: paco.Tsp(points=[[0, 1]], metric="EUC_3D"), ValueError, "EUC_2D"),
        (lambda: paco.Tsp(matrix=np.ones((2, 3))), ValueError, "square"),
        (lambda: paco.Tsp(matrix=np.ones((2, 2)) * 1j), TypeError, "real numbers"),
        (lambda: paco.Tsp(), TypeError, "one of"),
        (lambda: paco.Qap(np.ones((3, 3)), np.ones((2, 2))), ValueError, "locations"),
        (lambda: paco.Qap([[np.nan]], [[1]]), ValueError, "finite"),
        (lambda: paco.solve(np.zeros((3, 2))), TypeError, "paco.Tsp"),
        (lambda: paco.solve("missing.tsp"), FileNotFoundError, "missing.tsp"),
        (lambda: paco.sim(iteration=3), TypeError, "did you mean iterations"),
        (lambda: paco.sim(help=True), TypeError, "help"),
        (lambda: paco.sim(iterations=-1), ValueError, "whole number"),
        (lambda: paco.sim(params={"antz": 1}), ValueError, "antz"),
        (lambda: paco.sim(start=[0, 0, 1]), ValueError, "the start"),
    ],
)
def test_mistakes_raise_ordinary_exceptions(call, kind, cause):
    with pytest.raises(kind, match=cause):
        call()


def test_a_result_is_shown_and_pickled_with_its_picture(points):
    problem = paco.Tsp(points=points, name="<b>")
    result = pickle.loads(pickle.dumps(paco.solve(problem, seed=1, iterations=5)))
    assert result.history["cost"][-1] == pytest.approx(result.cost)
    assert str(result.cost) in repr(result)
    assert "<b>" not in result._repr_html_() and "<img" in result._repr_html_()
    assert result.plot()._repr_svg_().startswith("<svg")


def test_an_index_is_not_taken_for_a_name_that_is_a_number(points):
    tour = paco.Tsp(points=points, names=range(30))
    assert paco.solve(tour, from_=3, iterations=1).solution[0] == 3
    assert paco.solve(tour, from_="3", iterations=1).solution[0] == 3
    with pytest.raises(ValueError, match="has the index 30"):
        paco.solve(tour, from_=30)
    with pytest.raises(ValueError, match="counts from 1"):
        tour.cost([0] * 30)
    flows = np.ones((4, 4))
    named = paco.Qap(flows, flows, facilities=range(4), locations=range(4))
    assert paco.solve(named, fix={0: 3}, iterations=1).solution[0] == 3


def test_a_result_serves_as_a_start(points):
    tour = paco.Tsp(points=points)
    best = paco.solve(tour, seed=1, iterations=5)
    assert paco.solve(tour, start=best, algorithm="as", iterations=1).cost == best.cost
