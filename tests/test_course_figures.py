"""The published and R-computed figures that the chapters rest on."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import mdsteach as mds

load = mds.datasets.load


def lower_by_rows(delta):
    return delta.to_frame().to_numpy()[np.tril_indices(delta.n, -1)]


def test_artificial_eigenvalues_and_criteria():
    fit = mds.classical(mds.distances(load("artificial")), 5)
    expected = [75.18716, 58.80560, 49.60516, 30.42789, 10.37419]
    assert fit.eigenvalues[:5] == approx(expected, abs=5e-6)
    assert list(fit.eigenvalues[5:]) == [0] * 5
    assert np.abs(fit.distances - fit.delta.values).max() < 1e-13
    assert list(fit.criteria.loc[3]) == approx([0.818173, 0.918013], abs=5e-7)


@pytest.mark.parametrize(
    ("metric", "p", "total"),
    [
        ("maximum", 2, 221),
        ("manhattan", 2, 586),
        ("canberra", 2, 112.281044),
        ("binary", 2, 8.6),
        ("minkowski", 3, 261.250209),
    ],
)
def test_artificial_distance_sums(metric, p, total):
    assert mds.distances(load("artificial"), metric, p=p).values.sum() == approx(total, abs=5e-7)


def test_artificial_manhattan_is_not_euclidean():
    fit = mds.classical(mds.distances(load("artificial"), "manhattan"))
    assert fit.eigenvalues[-1] == approx(-56.82752, abs=5e-6)


def test_classical_scaling_does_not_minimise_stress():
    delta = mds.distances(load("artificial"))
    raw = [
        ((fit.distances - delta.values) ** 2).sum()
        for fit in (mds.classical(delta), mds.smacof(delta))
    ]
    assert raw[0] == approx(255.0, abs=0.05)
    assert raw[1] <= 105.85


def test_five_objects():
    fit = mds.classical(load("five_objects"))
    assert fit.eigenvalues[:2] == approx([23.229909, 3.383652], abs=5e-7)
    assert fit.gof == approx((0.9806751, 0.9806751), abs=5e-8)
    ends = fit.coordinates.loc[["A", "E"]].to_numpy()
    expected = [[-1.837444, 0.428265], [3.128689, 0.060767]]
    assert_allclose(ends * np.sign(ends[1]), expected, atol=5e-7)
    assert fit.pairs.loc[("A", "B"), "distance"] == approx(0.5823727, abs=5e-8)


@pytest.mark.parametrize("rng", range(3))
def test_near_planar_draws(rng):
    cloud = mds.datasets.near_planar(rng=rng)
    assert set(zip(cloud.x, cloud.y, strict=True)) == {
        (x + 1, y + 1) for x, y in np.ndindex(10, 10)
    }
    assert 1.8 < (cloud.z - (2 + 3 * cloud.x - 2 * cloud.y)).abs().max() < 2
    assert mds.classical(mds.distances(cloud)).eigenvalues[1] == approx(825)


def test_near_planar_reference_draw(reference):
    fit = mds.classical(mds.distances(reference("plane_points")))
    assert fit.eigenvalues[:3] == approx([11890.76, 825.0, 9.053939], rel=1e-6)
    assert np.abs(fit.distances - fit.delta.values).max() == approx(0.5077681, abs=2e-7)


EPOCHS = ["c4000BC", "c3300BC", "c1850BC", "c200BC", "cAD150"]


def test_skulls_table_and_squared_mahalanobis():
    skulls = load("skulls")
    assert list(skulls.columns) == ["epoch", "mb", "bh", "bl", "nh"]
    assert list(skulls.epoch) == [epoch for epoch in EPOCHS for _ in range(30)]
    squared = mds.group_distances(skulls, "epoch", squared=True)
    assert list(squared.labels) == EPOCHS
    expected = [0.09103424, 0.90307383, 0.72893770, 1.88112615, 1.59401352]
    expected += [0.44311301, 2.69681662, 2.17568935, 0.91087158, 0.21928508]
    assert lower_by_rows(squared) == approx(expected, abs=5e-9)


@pytest.mark.parametrize(
    ("squared", "expected"),
    [
        (True, [4.842115, 0.092964, 0, -0.095521, -0.736506]),
        (False, [2.054628, 0.188495, 0.075905, 0.009765, 0]),
    ],
)
def test_skulls_eigenvalues_and_time_axis(squared, expected):
    fit = mds.classical(mds.group_distances(load("skulls"), "epoch", squared=squared))
    assert fit.eigenvalues == approx(expected, abs=5e-7)
    assert list(fit.coordinates["MDS1"].sort_values().index) in (EPOCHS, EPOCHS[::-1])


def test_leaders_textbook_fit(leaders):
    flat, solid = (mds.nonmetric(leaders, k, ties="row_order", n_starts=1) for k in (2, 3))
    assert flat.history[0] == approx(0.20504211, abs=5e-9)
    assert (flat.stress, solid.stress) == approx((0.15203, 0.09973), abs=5e-6)
    # isoMDS stops a little early, at 15.207% and 9.977%: the descent passes those figures.
    assert flat.stress < 0.15207 < flat.stress * 1.001
    assert solid.stress < 0.09977 < solid.stress * 1.001


def test_leaders_order_moves_the_textbook_figure_but_not_the_default(leaders):
    rng, table, textbook = np.random.default_rng(0), leaders.to_frame(), []
    for draw in range(500):
        order = rng.permutation(12)
        shuffled = table.iloc[order, order]
        textbook.append(mds.nonmetric(shuffled, ties="row_order", n_starts=1).stress)
        if draw < 10:
            assert mds.nonmetric(shuffled).stress == approx(0.10748, abs=5e-6)
            assert mds.nonmetric(shuffled, 3).stress == approx(0.06457, abs=5e-6)
    # The ends of a sample of orders, so they hold only roughly.
    assert (min(textbook), max(textbook)) == approx((0.134, 0.172), abs=0.002)


def test_leaders_other_fits(leaders):
    assert mds.nonmetric(leaders, 3).stress == approx(0.06457, abs=5e-6)
    assert mds.nonmetric(leaders, ties="secondary").stress == approx(0.17923, abs=5e-6)
    assert mds.sammon(leaders).sammon_error == approx(0.0414986, abs=5e-8)


def test_eurodist(eurodist):
    assert mds.classical(eurodist).gof == approx((0.7537543, 0.8679134), abs=5e-8)
    constants = [
        mds.classical(eurodist, correction=c).additive_constant for c in ("cailliez", "lingoes")
    ]
    assert constants[0] == approx(2132.6785, abs=5e-5)
    assert constants[1] == approx(2251844.33, abs=5e-3)
