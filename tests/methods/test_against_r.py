"""At default settings, stress is at most 0.1% above the lowest that R reaches."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize, nnls
from scipy.spatial.distance import pdist

import mdsteach as mds

ROWS = pd.read_csv(Path(__file__).parents[1] / "reference" / "r_stress.csv").fillna("")


def lowest_with_no_negative_disparity(delta, start):
    """Minimise interval stress with a general optimiser that shares no code with the package."""
    line = np.column_stack([np.ones_like(delta), delta - delta.min()])

    def stress(flat):
        d = pdist(flat.reshape(start.shape))
        return nnls(line, d)[1] / np.linalg.norm(d)

    return minimize(stress, start.ravel() / start.std()).fun


@pytest.mark.parametrize("row", list(ROWS.itertuples()), ids=lambda r: "-".join(map(str, r[1:5])))
def test_stress_is_as_low_as_rs(row):
    delta, target = mds.datasets.load(row.data), min(row.r_default, row.r_converged)
    if row.method == "sammon":
        found = mds.sammon(delta, row.k).sammon_error
    elif row.method == "nonmetric":
        found = mds.nonmetric(delta, row.k, ties=row.option).stress
    else:
        fit = mds.smacof(delta, row.k, transform=row.option)
        found = fit.stress
        assert fit.disparities.min() >= 0
    if (row.data, row.option, row.k) == ("voting", "interval", 2):
        # R gets its figure with negative disparities, which are not admissible here.
        assert found < 1.015 * target
        target = lowest_with_no_negative_disparity(delta.values, mds.classical(delta).points)
    assert 0.85 * target < found <= 1.001 * target
