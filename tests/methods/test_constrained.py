import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.spatial.distance import pdist

import mdsteach as mds

DESIGN = pd.DataFrame(np.random.default_rng(0).normal(size=(14, 3)), columns=list("abc")) + 5
MIX = np.array([[2, 0.5], [-1, 1], [0.3, 2]])


@pytest.fixture(scope="module")
def meadows():
    soil = mds.datasets.load("dune_env")[["A1", "Moisture", "Manure"]]
    return mds.distances(mds.datasets.load("dune"), "braycurtis"), soil


@pytest.mark.parametrize(("transform", "tolerance"), [("ratio", 1e-10), ("ordinal", 1e-3)])
def test_recovers_a_planted_mixture(transform, tolerance):
    delta = pdist(DESIGN @ MIX) ** (1 if transform == "ratio" else 3)
    fit = mds.constrained(delta, DESIGN, transform=transform)
    assert mds.procrustes(fit, DESIGN @ MIX).disparity < tolerance


def test_recovers_planted_scales_and_missing_values():
    gappy = DESIGN.copy()
    gappy.iloc[3, 0] = gappy.iloc[8, 2] = np.nan
    fit = mds.constrained(pdist(DESIGN * [1, 4, 2]), gappy, 3, constraint="diagonal")
    assert_allclose(fit.coefficients, np.diag([1, 4, 2]), atol=1e-4)
    assert_allclose(fit.external, DESIGN, atol=1e-4)
    assert gappy.isna().sum().sum() == 2


@pytest.mark.parametrize("transform", ["ratio", "interval", "spline", "ordinal"])
@pytest.mark.parametrize(("constraint", "k"), [("linear", 1), ("linear", 2), ("diagonal", 3)])
def test_constraint_holds_exactly(meadows, constraint, k, transform):
    delta, soil = meadows
    gappy = mds.Dissimilarities(np.where(np.arange(190) % 9, delta.values, np.nan), delta.labels)
    fit = mds.constrained(gappy, soil, k, constraint=constraint, transform=transform)
    assert_allclose(fit.coordinates, (soil - soil.mean()) @ fit.coefficients, atol=1e-14)
    assert np.count_nonzero(fit.coefficients) == (3 if constraint == "diagonal" else 3 * k)
    assert fit.history[-1] == pytest.approx(fit.stress)
    assert fit.stress > mds.smacof(gappy, k, transform=transform).stress


def test_weighted_fit_is_the_best_that_a_general_optimiser_finds(meadows):
    (delta, soil), rng = meadows, np.random.default_rng(0)
    w = rng.uniform(0, 2, 190)

    def raw(flat):
        return w @ (delta.values - pdist(soil.to_numpy() @ flat.reshape(3, 2))) ** 2

    best = min(minimize(raw, rng.normal(size=6)).fun for _ in range(8))
    found = mds.constrained(delta, soil, weights=w).coefficients.to_numpy()
    assert raw(found) == pytest.approx(best, rel=1e-5)


def test_order_and_units_change_nothing_else(meadows):
    delta, soil = meadows
    moved = mds.constrained(
        delta.to_frame().iloc[::-1, ::-1], soil.sample(frac=1, random_state=0) * [1e-9, 1, 1e9]
    )
    assert_allclose(moved.coordinates[::-1], mds.constrained(delta, soil).coordinates, atol=1e-3)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda z: z.assign(pH=7), {}, "'pH' does not vary.*Drop"),
        (lambda z: z.assign(twice=2 * z.A1), {}, "'A1', 'twice' is a linear combination"),
        (lambda z: z.assign(use="hay"), {}, "Column 'use' has 'hay'"),
        (lambda z: z.drop(4), {}, "'4' cannot be found in the labels of the external"),
        (lambda z: z, {"k": 4}, "3 variables cannot give k=4"),
        (lambda z: z, {"constraint": "diagonal"}, "Use k=3"),
    ],
)
def test_bad_variables_are_named(meadows, change, options, message):
    with pytest.raises(ValueError, match=message):
        mds.constrained(meadows[0], change(meadows[1]), **options)
