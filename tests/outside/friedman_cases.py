"""Prints blocks, with and without ties, beside SciPy's mean ranks and Friedman test of them."""

import json

import numpy as np
from scipy import stats

random = np.random.default_rng(1)
cases = []
for _ in range(300):
    levels = random.choice([2, 5, 10**9])
    shape = random.choice([2, 3, 10, 60]), random.choice([3, 4, 7, 30])
    lead = levels // 2 * random.integers(2, size=shape[1]) * random.integers(2)
    blocks = (random.integers(0, levels, shape) + lead) / 8
    if np.ptp(blocks, axis=1).any():
        ranks = stats.rankdata(blocks, axis=1).mean(axis=0)
        cases.append([blocks.tolist(), [*ranks, *stats.friedmanchisquare(*blocks.T)]])
print(json.dumps(cases))
