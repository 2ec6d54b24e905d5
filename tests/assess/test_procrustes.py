import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import spatial, stats

import mdsteach as mds


@given(st.integers(0, 999), st.integers(2, 4), st.sampled_from([1e-9, 3, 1e9]))
def test_undoes_any_rigid_motion_and_resizing(seed, k, size):
    rng = np.random.default_rng(seed)
    target = rng.normal(size=(8, k))
    source = size * (target @ stats.ortho_group.rvs(k, random_state=rng) + rng.normal(size=k))
    match = mds.procrustes(source, target)
    assert_allclose(match.aligned, target, atol=1e-12)
    assert_allclose(match.scale * source @ match.rotation + match.translation, target, atol=1e-12)
    assert match.scale == pytest.approx(1 / size)


def test_disparity_is_scipys_and_rows_are_matched_by_label(leaders):
    source, target = mds.classical(leaders), mds.nonmetric(leaders)
    match = mds.procrustes(source.coordinates.iloc[::-1], target)
    assert match.disparity == pytest.approx(spatial.procrustes(target.points, source.points)[2])
    assert (match.residuals**2).sum() == pytest.approx(match.disparity * (target.points**2).sum())
    assert list(match.aligned.index) == list(leaders.labels)


def test_without_scaling_distances_are_kept_and_dimensions_are_padded(leaders):
    source = mds.classical(leaders)
    match = mds.procrustes(source, mds.smacof(leaders, 3), scale=False)
    assert match.aligned.shape == (12, 3)
    assert_allclose(spatial.distance.pdist(match.aligned), source.distances)


def test_mismatches_are_explained(leaders):
    x = mds.classical(leaders).coordinates
    for other, message in [
        (x.head(5), "12 objects and the target 5"),
        (x.rename(index={"Tito": "Broz"}), "'Broz' cannot be found"),
        (x * 0, "one spot"),
    ]:
        with pytest.raises(ValueError, match=message):
            mds.procrustes(x, other)
