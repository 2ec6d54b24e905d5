import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx
from scipy.optimize import isotonic_regression, minimize
from scipy.spatial.distance import pdist, squareform

import mdsteach as mds


def test_weighted_ratio_fit_is_a_minimum_of_raw_stress_in_the_datas_units(eurodist):
    w = np.random.default_rng(0).uniform(0, 5, 210)
    x = mds.smacof(eurodist, weights=w).points.ravel() / 1000

    def raw(flat):
        return w @ (eurodist.values / 1000 - pdist(flat.reshape(-1, 2))) ** 2

    assert raw(x) == approx(minimize(raw, x).fun, rel=1e-5)


def test_sammons_error_follows_his_formula(eurodist):
    fit, delta = mds.sammon(eurodist), eurodist.values
    error = ((delta - pdist(fit.coordinates)) ** 2 / delta).sum() / delta.sum()
    assert fit.sammon_error == approx(error, rel=1e-10)


def test_sammon_keeps_twins_together_in_noisy_data(leaders):
    order = [*range(12), 5]
    fit = mds.sammon(leaders.to_frame().to_numpy()[np.ix_(order, order)], init="random")
    assert_allclose(fit.points[5], fit.points[12], atol=1e-6)


def test_ordinal_fit_depends_on_the_order_of_the_values_alone(leaders):
    fit, bent = mds.nonmetric(leaders), mds.nonmetric(np.exp(leaders.values / 2))
    assert bent.stress == approx(fit.stress, rel=1e-5)
    assert mds.procrustes(bent.points, fit.points).disparity < 1e-5


def test_tie_rules_on_ratings(reference):
    table = reference("ratings_tied")
    assert mds.nonmetric(table).stress < 1e-6
    assert mds.nonmetric(table, ties="secondary").stress == approx(0.0740, abs=5e-5)


def test_a_function_can_be_the_transformation(eurodist):
    def monotone(delta, d, weights):
        order = np.lexsort((d, delta))
        return isotonic_regression(d[order], weights=weights[order]).x[np.argsort(order)]

    own = mds.smacof(eurodist, transform=monotone, n_starts=1)
    assert own.stress == approx(mds.nonmetric(eurodist, n_starts=1).stress, rel=1e-9)
    assert "custom" in repr(own)


@pytest.mark.parametrize("n", [25, 120])
def test_missing_pairs_are_recovered(n):
    rng = np.random.default_rng(n)
    truth = pdist(rng.uniform(size=(n, 2)))
    for hidden in (rng.random(len(truth)) < 0.4, truth > 0.6):
        fit = mds.smacof(np.where(hidden, np.nan, truth), n_starts=1)
        assert_allclose(fit.distances, truth, atol=1e-4)
        assert_array_equal(fit.pairs.disparity.isna(), hidden)
        assert_array_equal(fit.pairs.weight == 0, hidden)


@pytest.mark.parametrize("transform", ["ratio", "spline", "ordinal"])
def test_a_pair_with_no_weight_has_no_influence_even_on_the_start(leaders, transform):
    out = np.arange(66) % 7 == 0
    weighted = mds.smacof(np.where(out, 500, leaders.values), transform=transform, weights=~out)
    missing = mds.smacof(np.where(out, np.nan, leaders.values), transform=transform)
    assert_array_equal(weighted.points, missing.points)


def test_weights_are_matched_by_label_and_may_be_one_over_delta(eurodist):
    weights = (1 / eurodist.to_frame()).iloc[::-1].sample(frac=1, axis=1, random_state=0)
    assert_allclose(
        mds.smacof(eurodist, weights=weights).points, mds.sammon(eurodist).points, atol=1e-3
    )


def test_restarts_find_lower_minima_and_follow_the_seed():
    voting = mds.datasets.load("voting")
    assert mds.nonmetric(voting).stress < 0.92 * mds.nonmetric(voting, n_starts=1).stress
    one, same, other = (
        mds.smacof(voting, init="random", n_starts=1, rng=seed) for seed in (1, 1, 2)
    )
    assert_array_equal(one.points, same.points)
    assert one.history[0] != other.history[0]


def test_a_given_start_is_matched_by_label_and_measured_as_it_is(eurodist):
    start = mds.classical(eurodist)
    fit = mds.smacof(eurodist, init=start.coordinates.iloc[::-1], max_iter=0)
    assert list(fit.history) == approx([start.stress])


def test_a_start_with_a_flat_axis_or_coincident_points_gets_free(leaders):
    start = mds.classical(leaders).coordinates.assign(MDS2=0.0)
    start.iloc[1] = start.iloc[0]
    fit = mds.smacof(leaders, init=start)
    assert fit.stress < 0.25 < mds.smacof(leaders, 1).stress
    assert fit.distances.min() > 0.1


def test_plain_steps_each_lower_the_stress(leaders):
    fit = mds.nonmetric(leaders, accelerate=False, n_starts=1)
    assert (np.diff(fit.history) < 0).all()
    assert fit.stress == approx(0.10748, abs=5e-6)


def test_stopping_early_is_said(leaders):
    with pytest.warns(mds.MDSWarning, match="after 3 steps.*max_iter"):
        fit = mds.smacof(leaders, max_iter=3)
    assert (fit.converged, len(fit.history)) == (False, 4)
    assert "not converged" in repr(fit)


def test_collapsed_clusters_are_said(reference):
    with pytest.warns(mds.MDSWarning, match="collapsed.*metric fit"):
        assert mds.nonmetric(reference("two_clusters")).stress < 1e-4


def test_worst_pairs(leaders):
    fit = mds.sammon(leaders)
    misfit = fit.pairs.eval("weight * (distance - disparity) ** 2")
    assert list(fit.worst_pairs(4).index) == list(misfit.nlargest(4).index)
    assert len(fit.worst_pairs(1000)) == 66


def test_reprs_name_the_transformation_and_tie_rule(leaders):
    fit = mds.nonmetric(leaders, ties="secondary")
    for text in (repr(fit), fit._repr_html_()):
        assert "ordinal, secondary ties" in text
        assert "0.1792" in text


ISLAND = squareform(np.equal.outer(*[np.arange(12) < 2] * 2), checks=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": ISLAND}, "2 disconnected groups.*'Hitler', 'Mussolini' to.*Add"),
        ({"weights": np.zeros(66)}, "nothing to map"),
        ({"weights": -np.ones(66)}, "weight of 'Hitler' and 'Mussolini' is negative"),
        ({"weights": np.full(66, np.nan)}, "weight of 'Hitler' and 'Mussolini' is missing"),
        ({"weights": np.ones(12)}, "12 × 12 table or a condensed vector of 66"),
        ({"weights": np.tri(12)}, "not symmetric: 'Hitler' and 'Mussolini'"),
        ({"transform": "monotone"}, "'ordinal'"),
        ({"transform": np.sqrt}, r"transform\(delta, d, weights\)"),
        ({"transform": lambda delta: delta}, r"transform\(delta, d, weights\)"),
        ({"transform": lambda delta, d, w: -d}, "none negative"),
        ({"ties": "secondary"}, "transform='ordinal'"),
        ({"init": "pca"}, "'classical', 'random'"),
        ({"init": np.ones((12, 2))}, "one spot"),
        ({"init": np.eye(12)}, "12 columns but k=2"),
        ({"init": np.eye(2)}, "12 objects but 2 rows"),
        ({"n_starts": 0}, "n_starts"),
        ({"max_iter": -1}, "max_iter"),
        ({"tol": np.nan}, "tol"),
    ],
)
def test_bad_options_are_explained(leaders, options, message):
    with pytest.raises(ValueError, match=message):
        mds.smacof(leaders, **options)


def test_disconnected_missing_pairs_are_named(leaders):
    delta = mds.Dissimilarities(np.where(ISLAND, leaders.values, np.nan), leaders.labels)
    with pytest.raises(ValueError, match="nothing links 'Hitler', 'Mussolini'"):
        mds.sammon(delta)
