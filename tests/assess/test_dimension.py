import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

import mdsteach as mds
from mdsteach.assess import held_out, score
from mdsteach.assess.rules import textbook_rules
from mdsteach.datasets import known_dimension

both_kinds = pytest.mark.parametrize("transform", ["ratio", "ordinal"])


def sentences(choice):
    return repr(choice).count(". ") + 1


@both_kinds
@pytest.mark.parametrize("k", [1, 2, 3, 4])
@pytest.mark.parametrize("missing", [0, 0.2])
def test_finds_a_planted_dimension(transform, k, missing):
    values = known_dimension(28, k, 0.06, rng=k).values ** (1 if transform == "ratio" else 3)
    values = np.where(np.random.default_rng(k).random(len(values)) < missing, np.nan, values)
    choice = mds.choose_dimension(values, transform=transform, max_k=6)
    assert (choice.k, choice.fit.k, choice.has_structure) == (k, k, True)
    assert repr(choice).startswith(f"Use {k} dimension")
    assert sentences(choice) == 2
    assert (choice.rules["trace criterion"] is pd.NA) == bool(missing)


def test_near_planar_data_get_two_where_the_textbook_rules_do_not():
    choice = mds.choose_dimension(mds.distances(mds.datasets.near_planar()))
    assert (choice.k, choice.rival) == (2, None)
    assert (choice.rules["0.8 rule, P1"], choice.rules["trace criterion"]) == (1, 3)


def test_table_agrees_with_separate_fits(eurodist):
    choice = mds.choose_dimension(eurodist, max_k=3)
    fits = [mds.smacof(eurodist, k) for k in (1, 2, 3)]
    assert_allclose(choice.table["stress"], [fit.stress for fit in fits], rtol=2e-3)
    footrule = np.abs(rankdata(fits[1].distances) - rankdata(eurodist.values)).mean() / 210
    assert choice.table.loc[2, "fitted"] == pytest.approx(footrule, abs=1e-3)
    assert_array_equal(choice.fit.points, fits[1].points)


def test_misfit_by_hand():
    line = [[0.0], [1.0], [4.0]]  # d = 1, 4, 3
    ratio = mds.smacof([1, 3, 4], 1, init=line, max_iter=0)
    gaps = np.array([1, 4, 3]) - np.array([1, 3, 4]) * 25 / 26
    assert score.misfit(ratio) == pytest.approx(np.abs(gaps).mean() / np.sqrt(26 / 3))
    # By rank, the targets are 1, 3, 4; or, with the last two tied, 1, 3.5, 3.5.
    for delta, total in ([10, 20, 30], 2), ([10, 20, 20], 1):
        ordinal = mds.nonmetric(delta, 1, init=line, max_iter=0)
        assert score.misfit(ordinal) == pytest.approx(total / 3 / np.sqrt(26 / 3))


def test_a_dimension_that_gains_nothing_raises_the_score():
    for misfit in 0, 0.01, 0.3:
        assert (np.diff(score.scores(np.full(4, misfit), 30, 435, ratio=True)) > 0).all()


def test_a_map_that_could_fit_anything_is_never_recommended(leaders):
    choice = mds.choose_dimension(leaders, transform="ordinal", max_k=9)
    assert choice.table["stress"][9] < 1e-3
    assert choice.k == 2
    assert list(choice.table["score"].dropna().index) == [1, 2, 3, 4, 5]


def test_textbook_rules():
    delta = mds.distances(mds.datasets.load("artificial"))
    rules = textbook_rules(delta, pd.Series([0.5, 0.2, 0.09, 0.07, 0.06, 0.05], range(1, 7)))
    assert list(rules) == [3, 3, 5, 5, 5, 3, 3]
    assert textbook_rules(delta, pd.Series([0.5, 0.2], [1, 2])).tail(2).isna().all()


@both_kinds
@pytest.mark.parametrize("n", [10, 30])
def test_noise_is_said_to_have_no_structure(transform, n):
    tables = np.random.default_rng(n).random((6, n * (n - 1) // 2))
    choices = [mds.choose_dimension(table, transform=transform, max_k=4) for table in tables]
    assert [choice.has_structure for choice in choices] == [False] * 6
    assert "no structure" in repr(choices[0])
    assert sentences(choices[0]) == 2


def test_equal_dissimilarities_have_no_structure():
    assert not mds.choose_dimension(np.ones(45)).has_structure


def test_a_close_call_is_said():
    choices = [mds.choose_dimension(known_dimension(12, 4, 0.15, seed)) for seed in range(12)]
    close = [choice for choice in choices if choice.rival]
    assert len(close) >= 3
    assert f"cannot separate {close[0].k} from {close[0].rival}" in repr(close[0])
    assert sentences(close[0]) == 2


def test_running_out_of_k_is_said():
    text = repr(mds.choose_dimension(known_dimension(30, 5, 0.02), max_k=3))
    assert "3 dimensions or more" in text
    assert "raise max_k" in text


@both_kinds
def test_order_and_unit_change_nothing(transform, leaders):
    order = np.random.default_rng(0).permutation(12)
    moved = leaders.to_frame().to_numpy()[np.ix_(order, order)] * 1e-9
    first, second = (
        mds.choose_dimension(d, transform=transform, max_k=3) for d in (leaders, moved)
    )
    pd.testing.assert_frame_equal(first.table, second.table, atol=2e-3)
    assert (first.k, list(first.rules)) == (second.k, list(second.rules))


@pytest.mark.parametrize("transform", ["ratio", "spline", "ordinal"])
def test_held_out_pairs_reach_neither_the_fit_nor_its_start(transform, monkeypatch):
    maps, fit = [], held_out.fold_maps
    monkeypatch.setattr(held_out, "fold_maps", lambda *a: maps.append(fit(*a)) or maps[-1])
    values, hidden = known_dimension(15, 2).values, np.arange(0, 105, 9)
    spoilt = values.copy()
    spoilt[hidden] = 1000 - values[hidden]
    errors = [
        held_out.held_out_errors(table, [hidden], 3, transform, "primary", np.random.default_rng(0))
        for table in (values, spoilt)
    ]
    for honest, other in zip(*maps, strict=True):
        assert_array_equal(honest, other)
    assert errors[1].mean() > 2 * errors[0].mean()


@pytest.mark.parametrize("n", [5, 12, 37])
def test_folds_hold_out_each_pair_once_and_spare_every_object(n):
    folds = held_out.folds(np.ones(n * (n - 1) // 2), np.random.default_rng(0))
    assert sorted(np.concatenate(folds)) == list(range(n * (n - 1) // 2))
    for fold in folds:
        lost = squareform(np.isin(np.arange(n * (n - 1) // 2), fold)).sum(axis=0)
        assert lost.max() <= n / 10 + 2


def test_an_object_with_one_known_pair_is_never_cut_off():
    values = known_dimension(20, 2, 0.03).values.copy()
    values[1:19] = np.nan
    assert mds.choose_dimension(values).k == 2


def test_rank_errors_by_hand():
    delta, d = np.array([1, 2, 2, 3, np.nan]), np.array([2.0, 1, 3, 4, 0])
    errors = held_out.rank_errors(d, delta, np.arange(4))
    assert_allclose(errors, [0.25, 0.25, 0, 0])
    assert held_out.chance_error(np.arange(1.0, 1001)) == pytest.approx(1 / 3, abs=1e-5)


@pytest.mark.parametrize(
    ("delta", "options", "message"),
    [
        (pdist(np.eye(4)), {}, "at least 5 objects"),
        (np.arange(1, 16), {"max_k": 6}, "max_k=6 is too large"),
        (np.arange(1, 16), {"transform": "rank"}, "'ordinal'"),
        ([np.nan] * 5 + [*range(1, 11)], {}, "nothing links '0'"),
    ],
)
def test_bad_requests_are_explained(delta, options, message):
    with pytest.raises(ValueError, match=message):
        mds.choose_dimension(delta, **options)
