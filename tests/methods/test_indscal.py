import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.spatial.distance import pdist

import mdsteach as mds

RNG = np.random.default_rng(0)
GROUP = pd.DataFrame(RNG.normal(size=(12, 2)) * [2, 1], list("ABCDEFGHIJKL"))
STRETCHES = RNG.uniform(0.4, 1.6, (5, 2))
MODELS = ["indscal", "idioscal", "identity"]


def judges(noise=0.0, missing=0.0, bend=lambda d: d):
    rng, tables = np.random.default_rng(1), {}
    for i, stretch in enumerate(STRETCHES):
        values = bend(pdist(GROUP * stretch) * np.exp(noise * rng.normal(size=66)))
        values[rng.random(66) < missing] = np.nan
        tables[f"judge {i}"] = mds.Dissimilarities(values, GROUP.index).to_frame()
    return tables


@pytest.mark.parametrize(
    ("transform", "bend", "missing", "tolerance"),
    [
        ("ratio", lambda d: d, 0, 1e-5),
        ("ratio", lambda d: d, 0.3, 1e-4),
        ("interval", lambda d: d + 3, 0, 1e-4),
        ("spline", np.sqrt, 0, 0.02),
        ("ordinal", np.exp, 0.1, 0.03),
    ],
)
def test_recovers_planted_source_weights_and_axes(transform, bend, missing, tolerance):
    fit = mds.indscal(judges(0, missing, bend), transform=transform)
    # A source's size is normalised away, and an axis's length may sit in the map or the weights.
    found, planted = (np.log(w[:, 0] / w[:, 1]) for w in (fit.source_weights.to_numpy(), STRETCHES))
    assert_allclose(found - found.mean(), planted - planted.mean(), atol=2 * tolerance)
    assert_allclose(np.abs(np.corrcoef(fit.points.T, GROUP.T).diagonal(2)), 1, atol=tolerance)


def test_idioscal_fits_turned_stretches_that_indscal_cannot():
    tables = {
        i: mds.distances(GROUP @ np.random.default_rng(i).normal(size=(2, 2))) for i in range(5)
    }
    stress = [mds.indscal(tables, model=model).stress for model in MODELS]
    assert stress[1] < 1e-6
    assert 0.01 < stress[0] < stress[2]


@pytest.mark.parametrize("model", MODELS)
def test_everything_reported_follows_from_the_returned_maps(model):
    fit = mds.indscal(judges(0.15, 0.1), model=model, transform="ordinal")
    for name, own in fit.configurations.items():
        weights = fit.source_weights.loc[name].to_numpy()
        assert_allclose(own, fit.points @ weights if model == "idioscal" else fit.points * weights)
        assert_allclose(fit.pairs.loc[name, "distance"], pdist(own))
        alone = mds.nonmetric(fit.sources[name], init=own, max_iter=0)
        assert fit.stress_per_source[name] == pytest.approx(alone.stress)
    assert fit.history[-1] == pytest.approx(fit.stress)
    assert_allclose((fit.stretches @ fit.stretches).mean(axis=0), np.eye(2), atol=1e-9)
    assert fit.stress_per_point.sum() == pytest.approx(1)


def test_weighted_fit_is_a_minimum_for_a_general_optimiser():
    tables, rng = judges(0.2), np.random.default_rng(0)
    w = rng.uniform(0, 2, (5, 66))
    fit = mds.indscal(tables, weights=dict(zip(tables, w, strict=True)))
    target = fit.dissimilarities.reshape(5, 66)
    target = target / np.sqrt(np.average(target**2, axis=1, weights=w))[:, None]

    def stress(flat):
        d = np.array([pdist(flat[:24].reshape(12, 2) * c) for c in flat[24:].reshape(5, 2)])
        return np.sqrt(1 - (w * d * target).sum() ** 2 / (w * d**2).sum() / (w * target**2).sum())

    start = np.append(fit.points, fit.source_weights)
    assert (stress(start), minimize(stress, start).fun) == pytest.approx(
        (fit.stress,) * 2, rel=1e-5
    )


def test_one_source_is_ordinary_scaling(eurodist):
    assert_allclose(
        mds.indscal({1: eurodist}, model="identity").points, mds.smacof(eurodist).points, atol=2
    )


@pytest.mark.parametrize("model", MODELS)
def test_order_and_each_sources_unit_change_nothing(model):
    tables, rng = judges(0.2), np.random.default_rng(0)
    moved = {}
    for name in reversed(tables):
        order = rng.permutation(12)
        moved[name] = tables[name].iloc[order, order] * 10.0 ** rng.integers(-9, 9)
    first, second = (mds.indscal(each, model=model) for each in (tables, moved))
    x, y = first.coordinates, second.coordinates.loc[first.labels]
    assert_allclose(y / y.abs().max(axis=None), x / x.abs().max(axis=None), atol=2e-3)
    assert_allclose(second.stretches[::-1], first.stretches, atol=5e-3)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (
            lambda t: t.rename({"L": "Z"}).rename(columns={"L": "Z"}),
            {},
            "'judge 3'.*lacks 'L' and has 'Z'",
        ),
        (lambda t: t.iloc[1:, 1:], {}, "'judge 3'.*lacks 'A'"),
        (lambda t: -t, {}, "'judge 3'.*negative"),
        (lambda t: t * np.nan, {}, "'judge 3'.*zero or missing"),
        (lambda t: t, {"weights": {"judge 9": np.ones(66)}}, "keys are among 'judge 0'"),
        (lambda t: t, {"model": "parafac"}, "'idioscal'"),
    ],
)
def test_bad_sources_are_named(change, options, message):
    tables = judges()
    with pytest.raises(ValueError, match=message):
        mds.indscal(tables | {"judge 3": change(tables["judge 3"])}, **options)


def test_sources_must_be_a_dict_and_join_up():
    with pytest.raises(ValueError, match="dict of tables"):
        mds.indscal(list(judges().values()))
    with pytest.raises(ValueError, match="nothing links '0'"):
        mds.indscal({name: [np.nan] * 3 + [1, 2, 2] for name in "ab"})
