"""A Python function as an objective, with the conventions of SciPy's global optimisers."""

import inspect
import os
import pickle
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _paco
from ._arrays import Floats, floats, shaped
from ._call import Invocation
from ._constraints import Constraints
from ._interrupts import whole
from ._result import Result
from ._space import Space, chosen_seed, senses, session_settings


def minimize(
    f: Callable[..., Any],
    bounds: Any,
    args: Any = (),
    *,
    constraints: Any = (),
    integrality: ArrayLike | None = None,
    x0: ArrayLike | None = None,
    vectorized: bool = False,
    workers: int | Callable[..., Any] = 1,
    callback: Callable[..., Any] | None = None,
    objectives: Any = None,
    equality_tolerance: float | None = None,
    noisy: bool = False,
    seed: Any = None,
    rng: Any = None,
    **options: Any,
) -> Result:
    """Minimises `f(x, *args)` within bounds.

    f
        Returns a number, or several for a front. NaN marks a point that cannot be computed.
    bounds
        A (low, high) pair for each variable, or SciPy's `Bounds`, or a dictionary by name. In place
        of a pair, give "1e-12..1:log", `bool`, or a set of numbers or of categories' names.
    constraints
        SciPy's `NonlinearConstraint`, `LinearConstraint` or dictionaries, or a list of them.
    integrality
        For each variable, whether it is whole.
    x0
        A point to start from, or a list of them.
    vectorized
        `f` and the constraints take the shape (variables, points), and give a value or a column
        for each point.
    workers
        A number of processes, or -1 for one a core, or a function like `map`. `f` must then
        be one that can be pickled. It never changes the result.
    callback
        Called after each iteration, with the best `x`; or with a result, if its parameter is
        called `intermediate_result`. It ends the run by returning True or raising StopIteration.
    objectives
        The senses, such as "max" or "min,max". By default all values are minimised, and the
        first answer shows how many there are.
    optima
        True gives every optimum, as the result's `solutions`.
    seed, algorithm, params, evaluations, seconds, target, checkpoint, ...
        As for `solve`. With no budget, a run has 100,000 evaluations or 10 seconds.

    The result has `x`, `fun`, `success` and `nfev`, and the keys of `paco solve --json`. Ctrl-C
    ends the run with its best so far. An exception of `f` is raised again, with that best as its
    `paco_result`.

    >>> found = paco.minimize(lambda x: (x[0] - 1) ** 2 + x[1] ** 2, [(-5, 5)] * 2, target=1e-12)
    >>> found.x.round(3).tolist()
    [1.0, ...0.0]
    """
    if not callable(f):
        raise TypeError(f"f must be callable, not {type(f).__name__}")
    space, seed = Space(bounds, integrality), rng if seed is None else seed
    starts, checkpoint = space.starts(x0), options.get("checkpoint")
    is_resumed = checkpoint is not None and os.path.exists(checkpoint)
    seed = None if seed is None and is_resumed else chosen_seed(seed)

    def first_point(counts: tuple[int, int]) -> Floats:
        shape = space.shape("", ["min"], counts, None)
        start = [space.encode(point) for point in starts]
        point: Floats = _paco.Session(shape, session_settings(seed or 0), start).ask()[
            0
        ]
        return point

    def given(point: Floats) -> NDArray[Any]:
        return space.decode(point[:, None] if vectorized else point).copy()

    limits = Constraints(constraints, given(first_point((0, 0))))
    args = tuple(args) if np.iterable(args) and not isinstance(args, str) else (args,)
    plain = _WithArguments(f, args) if args else f
    # The first value shows how many objectives there are, and the search does not ask for it again.
    point = first_point(limits.counts)
    with whole():
        first = floats(plain(given(point)), "the objective's answer")
    goals = senses(first.size if objectives is None else objectives)
    known = shaped(first, (len(goals),))
    if limits.parts:
        known = np.append(known, limits.values(given(point)))

    def with_constraints(x: NDArray[Any]) -> Floats:
        values = limits.values(x)
        return np.concatenate([shaped(plain(x), (len(goals), *x.shape[1:])), values])

    with _mapper(workers, plain) as mapper:
        if mapper is not None and vectorized:
            raise ValueError("give workers or vectorized, not both")

        def mapped(x: NDArray[Any]) -> Floats:
            points = [column.copy() for column in x.T]
            rows = [shaped(row, (len(goals),)) for row in mapper(plain, points)]
            if limits.parts:
                rows = [np.append(row, limits.values(at)) for row, at in zip(rows, x.T)]
            return np.array(rows).T

        compute = mapped if mapper else with_constraints if limits.parts else plain
        objective = _paco.Objective(
            space.shape(_name(f), goals, limits.counts, equality_tolerance),
            (
                (lambda x: compute(space.decode(x)))
                if space.has_categories
                else compute,
                shaped,
                None if callback is None else _observer(callback, space),
            ),
            (bool(vectorized or mapper), bool(noisy)),
            (point.tolist(), known.tolist()),
        )
        if starts:
            options["start"] = {"solutions": [{"solution": start} for start in starts]}
        result = Invocation("solve", None, {**options, "seed": seed}).run(objective)
    result.nfev = objective.calls
    return result


class _WithArguments:
    """Unlike a closure, it can be pickled for a worker."""

    def __init__(self, f: Callable[..., Any], args: tuple[Any, ...]) -> None:
        self.f, self.args = f, args

    def __call__(self, x: NDArray[Any]) -> Any:
        return self.f(x, *self.args)


def _name(f: Callable[..., Any]) -> str:
    name = str(getattr(f, "__name__", ""))
    return name if name.isidentifier() else "function"


@contextmanager
def _mapper(workers: int | Callable[..., Any], f: Any) -> Iterator[Any]:
    if callable(workers):
        yield workers
    elif workers == 1:
        yield None
    else:
        # The pool would hang on what it cannot pickle, and on workers that Ctrl-C has ended.
        pickle.dumps(f)
        pool = ProcessPoolExecutor(
            None if workers == -1 else workers,
            initializer=signal.signal,
            initargs=(signal.SIGINT, signal.SIG_IGN),
        )
        try:
            yield pool.map
        finally:
            pool.shutdown(wait=False, cancel_futures=True)


def _observer(callback: Callable[..., Any], space: Space) -> Callable[..., bool]:
    try:
        parameters = inspect.signature(callback).parameters
    except ValueError:
        parameters = inspect.signature(lambda x: None).parameters
    required = [at for at in parameters.values() if at.default is at.empty]
    # SciPy's differential evolution also passes how far it has converged, which we cannot know.
    more = [0.0] if len(required) == 2 or "convergence" in parameters else []

    def observe(best: tuple[Floats, list[float], float], nit: int, nfev: int) -> bool:
        x, costs, violation = space.decode(best[0]), best[1], best[2]
        try:
            if "intermediate_result" not in parameters:
                return bool(callback(x, *more))
            fun = costs[0] if len(costs) == 1 else np.array(costs)
            found = Result(x=x, fun=fun, violation=violation, nit=nit, nfev=nfev)
            return bool(callback(intermediate_result=found))
        except StopIteration:
            return True

    return observe
