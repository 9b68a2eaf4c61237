"""Studies."""

from typing import Any

from ._call import Invocation, PathLike
from ._result import Result


def study(plan: PathLike, output: PathLike | None = None, **options: Any) -> Result:
    """Runs the study that a TOML plan describes into the folder `output`, as `paco study` does."""
    return Invocation("study", plan, {"output": output, **options}).run()
