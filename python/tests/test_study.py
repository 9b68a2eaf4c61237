"""Studies."""

from pathlib import Path

import paco


def test_a_study_is_run_and_then_reused():
    Path("plan.toml").write_text(
        "seeds = 2\nalgorithms = ['default', 'random']\nbudget = { evaluations = 50 }\n"
        "[[problems]]\nfunction = 'sphere'\n"
    )
    assert paco.study("plan.toml", "out").made == 4
    assert paco.study("plan.toml", "out").reused == 4
    assert Path("out/report.html").exists()
