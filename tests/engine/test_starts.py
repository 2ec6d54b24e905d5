import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist, squareform

import mdsteach as mds
from mdsteach.engine import starts
from mdsteach.engine.annealing import annealed
from mdsteach.engine.completion import completed

N = 150
CLOUDS = {
    "long": np.random.default_rng(0).normal(size=(N, 20)) * 0.8 ** np.arange(20),
    "two equal axes": np.array(list(np.ndindex(12, 12))),
}


@pytest.mark.parametrize("cloud", CLOUDS.values(), ids=CLOUDS)
@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
def test_the_quick_start_is_all_but_the_classical_map(cloud, metric):
    delta = pdist(cloud, metric)
    (start,) = starts.classical_starts(delta[None], 2, np.arange(len(cloud))[None])
    assert_allclose(pdist(start.T), mds.classical(delta).distances / delta.max(), atol=1e-3)


@pytest.mark.parametrize("fit", [mds.smacof, mds.nonmetric, mds.sammon])
def test_large_fits_ignore_order_and_unit(fit):
    values = pdist(CLOUDS["long"])
    table = squareform(np.where(np.arange(len(values)) % 9, values, np.nan))
    order = np.random.default_rng(0).permutation(N)
    moved = fit(table[np.ix_(order, order)] * 1e-9)
    assert_allclose(moved.points * 1e9, fit(table).points[order], atol=1e-4)


@pytest.mark.parametrize("n", [20, 21])
@pytest.mark.parametrize("gaps", [False, True])
def test_annealing_alone_nearly_recovers_a_plane(n, gaps):
    rng = np.random.default_rng(n)
    plane = rng.random((n, 2))
    known = rng.random((1, n * (n - 1) // 2)) > 0.2 * gaps
    delta, ranks = np.where(known, pdist(plane), np.nan), rng.permutation(n)[None]
    maps = annealed(delta, 0.01 * known if gaps else None, 2, 3, ranks, rng)
    assert min(procrustes(x.T, plane)[2] for x in maps) < 1e-4


def test_default_starts_escape_the_classical_starts_minimum_in_large_data():
    rng = np.random.default_rng([11, 500])
    delta = pdist(
        3 * rng.normal(size=(8, 12))[rng.integers(8, size=500)] + rng.normal(size=(500, 12))
    )
    assert mds.smacof(delta).stress < 0.99 * mds.smacof(delta, n_starts=1).stress


@pytest.mark.parametrize("share", [0.1, 0.7])
def test_missing_pairs_are_put_between_their_triangle_bounds(share):
    rng = np.random.default_rng(0)
    exact = pdist(rng.random((14, 2)))
    delta = np.where(rng.random(len(exact)) < share, np.nan, exact)
    reach = shortest_path(np.nan_to_num(squareform(delta)))
    middle = (pdist(reach, "chebyshev") + squareform(reach, checks=False)) / 2
    assert_allclose(completed(delta, np.arange(14)), np.where(np.isnan(delta), middle, delta))


def test_a_long_chain_is_completed_along_its_links():
    line = pdist(np.arange(60.0)[:, None])
    assert np.abs(completed(np.where(line > 1, np.nan, line), np.arange(60)) - line).max() <= 2
