"""Population-based ant colony optimisation, on the CPU and in hardware.

`solve` takes tours, assignments and any file that `paco solve` reads. `minimize` and `Optimizer`
take your own function. `sim`, `check`, `verilog`, `vectors`, `Simulator` and `run_on_board` use the
hardware engine, and `study` compares algorithms.

Keywords are the options of the command line, with `_` for `-`; `params` stands for `--set`. A result
has the keys of the command's JSON as attributes. Cities, facilities and locations count from 0.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ._paco import __version__

# NumPy takes longer to load than most runs of the `paco` command take, so these load on first use.
_MODULES = {
    "_commands": ["algorithms", "check", "run_on_board", "sim", "solve", "verilog"],
    "_minimize": ["minimize"],
    "_optimizer": ["Optimizer"],
    "_problems": ["Qap", "Tsp"],
    "_result": ["Picture", "Result"],
    "_simulator": ["Simulator"],
    "_study": ["study"],
    "_vectors": ["vectors"],
}

__all__ = [
    "Optimizer",
    "Picture",
    "Qap",
    "Result",
    "Simulator",
    "Tsp",
    "__version__",
    "algorithms",
    "check",
    "minimize",
    "run_on_board",
    "sim",
    "solve",
    "study",
    "vectors",
    "verilog",
]

if TYPE_CHECKING:
    from ._commands import algorithms, check, run_on_board, sim, solve, verilog
    from ._minimize import minimize
    from ._optimizer import Optimizer
    from ._problems import Qap, Tsp
    from ._result import Picture, Result
    from ._simulator import Simulator
    from ._study import study
    from ._vectors import vectors
else:

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module 'paco' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
