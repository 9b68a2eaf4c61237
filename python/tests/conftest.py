import json
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"

# A shell starts a background job with SIGINT ignored, and the tests' processes would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def examples():
    return EXAMPLES


@pytest.fixture
def command():
    """Runs the `paco` command of the package, and gives its JSON."""

    def run(line):
        words = [sys.executable, "-m", "paco", *line.split(), "--json"]
        done = subprocess.run(words, capture_output=True, text=True, check=False)
        assert done.returncode <= 1, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def script():
    """Runs Python code in a process of its own, and gives what it printed."""

    def run(code):
        words = [sys.executable, "-c", code]
        done = subprocess.run(
            words, capture_output=True, text=True, check=False, timeout=120
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.split()

    return run


@pytest.fixture
def points():
    return np.random.default_rng(1).uniform(0, 100, (30, 2))
