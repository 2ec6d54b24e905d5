import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import mdsteach as mds


def test_arrows_point_up_the_planted_slope_with_length_r(eurodist):
    fit = mds.smacof(eurodist)
    exact = fit.coordinates @ [3, -4]
    noisy = exact + np.random.default_rng(0).normal(0, 4000, 21)
    variables = pd.DataFrame({"exact": 1e-9 * exact, "noisy": noisy, "gappy": exact.iloc[5:]})
    result = mds.biplot(fit, variables.iloc[::-1])
    assert_allclose(result.arrows.loc[["exact", "gappy"]], [[0.6, -0.8]] * 2)
    r = fit.coordinates.corrwith(noisy)  # the axes are uncorrelated, so these add up
    assert result.r_squared["noisy"] == pytest.approx((r**2).sum())


def test_unusable_variables_are_named(eurodist):
    fit = mds.classical(eurodist)
    with pytest.raises(ValueError, match="'level' does not vary"):
        mds.biplot(fit, {"level": [1] * 21})
    with pytest.raises(ValueError, match="'few' has only 3 values"):
        mds.biplot(fit, {"few": [1, 2, 4] + [np.nan] * 18})


def test_dicts_are_matched_by_label_too(eurodist):
    fit = mds.classical(eurodist)
    shuffled = fit.coordinates.sort_values("MDS2")
    for variables in ({"x": shuffled["MDS1"]}, shuffled.to_dict(), shuffled["MDS1"].to_dict()):
        assert mds.biplot(fit, variables).r_squared.min() == pytest.approx(1)
    assert mds.procrustes(shuffled.to_dict(), fit).disparity < 1e-20
    weights = (1 / eurodist.to_frame()).iloc[::-1].to_dict()
    assert mds.smacof(eurodist, weights=weights).stress == pytest.approx(
        mds.sammon(eurodist).stress
    )
