import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist

import mdsteach as mds

POINTS = np.random.default_rng(0).normal(size=(6, 3))


@pytest.mark.parametrize("name", ["similarity_percent", "correlation", "confusion_counts"])
def test_similarities_are_refused_as_dissimilarities(reference, name):
    with pytest.raises(ValueError, match="from_similarities"):
        mds.classical(reference(name))


def test_subtract(reference):
    found = mds.from_similarities(reference("similarity_percent"), "subtract")
    assert_allclose(found.to_frame(), 4 * reference("base_square"))
    blank = [[np.nan, 3], [3, np.nan]]
    assert mds.from_similarities(blank, "subtract", maximum=7).values[0] == 4


def test_correlation(reference):
    fit = mds.classical(mds.from_similarities(reference("correlation"), "correlation"))
    assert_allclose(fit.eigenvalues[:2], [3.5, 0.7], atol=0.05)


def test_confusion(reference):
    found = mds.from_similarities(reference("confusion_counts"), "confusion")
    assert found.to_frame().loc["p", "b"] == pytest.approx(0.86)


@pytest.mark.parametrize(
    ("method", "similarity"),
    [
        ("covariance", lambda d: POINTS @ POINTS.T),
        ("log", lambda d: 5 * np.exp(-d)),
        ("reciprocal", lambda d: 1 / (d + np.eye(6))),
    ],
)
def test_conversion_recovers_the_distances(method, similarity):
    table = similarity(mds.distances(POINTS).to_frame().to_numpy())
    assert_allclose(mds.from_similarities(table, method).values, pdist(POINTS))


@pytest.mark.parametrize(
    ("table", "method", "message"),
    [
        ([[1, 0.5], [0.5, 1]], "guess", "not known.*'subtract'"),
        ([[1, 0.5], [0.4, 1]], "subtract", "not symmetric"),
        ([[0, 3], [3, 0]], "subtract", "'0' and '1' is 3, above the maximum of 0.*maximum="),
        ([[np.nan, 3], [3, np.nan]], "subtract", "diagonal is empty"),
        ([[1, 0], [0, 1]], "log", "needs positive"),
        ([[1, 2], [2, 1]], "correlation", "no correlation"),
        ([[0.5, 0.2], [0.2, 0.7]], "correlation", "'covariance'"),
        ([[1, 2], [2, 1]], "covariance", "no covariance"),
        ([[0, 0], [2, 1]], "confusion", "Row '0' is empty"),
    ],
)
def test_bad_similarities_are_explained(table, method, message):
    with pytest.raises(ValueError, match=message):
        mds.from_similarities(table, method)
