"""Prints the seconds that the Python package takes for the call that stands for a command."""

import sys
import time
from typing import Any

import paco

words = " ".join(sys.argv[1:]).replace("fpga run", "run_on_board").split()
call = getattr(paco, words.pop(0))
files: list[str] = []
options: dict[str, Any] = {}
while words:
    word = words.pop(0)
    name = {"-o": "output", "--problem": "kind"}.get(word, word.removeprefix("--"))
    if not word.startswith("-"):
        files.append(word)
    elif name == "set":
        options.setdefault("params", {}).update([words.pop(0).split("=")])
    else:
        options[name] = name == "optima" or words.pop(0)

began = time.perf_counter()
call(files[0] if len(files) == 1 else files, **options)
print(time.perf_counter() - began)
