import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.spatial.distance import pdist

import mdsteach as mds

both = pytest.mark.parametrize("distance", ["chord", "great_circle"])


def measure(points, distance):
    radius = np.linalg.norm(points[0])
    angles = np.arccos(1 - pdist(points, "cosine"))
    return pdist(points) if distance == "chord" else radius * angles


def planted(n, k, centre=0.0):
    x = np.random.default_rng(n).normal(size=(n, k)) + centre
    return 7 * x / np.linalg.norm(x, axis=1, keepdims=True)


@both
@pytest.mark.parametrize(("n", "k", "centre"), [(12, 2, 0), (25, 3, 0), (25, 3, 2), (150, 3, 0)])
@pytest.mark.parametrize("missing", [0, 0.3])
def test_recovers_a_planted_globe_or_part_of_one(distance, n, k, centre, missing):
    truth = planted(n, k, centre)
    delta = measure(truth, distance)
    delta[np.random.default_rng(0).random(len(delta)) < missing] = np.nan
    fit = mds.spherical(delta, k, distance=distance)
    assert fit.radius == pytest.approx(7, rel=2e-3)
    assert mds.procrustes(fit, truth, scale=False).residuals.max() < 0.01


def test_recovers_the_earth_from_the_order_of_distances_alone():
    cities = mds.datasets.load("world_cities")
    ranks = mds.datasets.great_circles(cities).values.argsort().argsort() + 1
    fit = mds.spherical(ranks**2, 3, distance="great_circle", transform="ordinal")
    assert mds.procrustes(fit, mds.datasets.on_unit_sphere(cities)).disparity < 1e-3


@both
@pytest.mark.parametrize("transform", ["ratio", "interval", "spline", "ordinal"])
@pytest.mark.parametrize("k", [2, 3])
def test_points_are_exactly_on_the_sphere(leaders, distance, transform, k):
    fit = mds.spherical(leaders, k, distance=distance, transform=transform)
    assert_allclose(np.linalg.norm(fit.coordinates, axis=1), fit.radius, rtol=1e-13)
    assert_allclose(fit.pairs["distance"], measure(fit.points, distance), atol=1e-6)
    assert fit.history[-1] == pytest.approx(fit.stress)


@both
def test_weighted_fit_is_a_minimum_for_a_general_optimiser(leaders, distance):
    w = np.random.default_rng(0).uniform(0, 2, 66)
    fit = mds.spherical(leaders, 3, distance=distance, weights=w)

    def raw(flat):
        x = flat[1:].reshape(12, 3)
        on_sphere = flat[0] * x / np.linalg.norm(x, axis=1, keepdims=True)
        return w @ (leaders.values - measure(on_sphere, distance)) ** 2

    start = np.append(fit.radius, fit.points)
    assert raw(start) == pytest.approx(minimize(raw, start).fun, rel=1e-4)


@both
def test_order_and_unit_change_nothing_else(leaders, distance):
    moved = mds.spherical(leaders.to_frame().iloc[::-1, ::-1] * 1e9, distance=distance)
    assert_allclose(
        moved.points[::-1] / 1e9, mds.spherical(leaders, distance=distance).points, atol=0.01
    )


def test_a_line_is_no_sphere(leaders):
    with pytest.raises(ValueError, match="k=2 for a circle"):
        mds.spherical(leaders, 1)
