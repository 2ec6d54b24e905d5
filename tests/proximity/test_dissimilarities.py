import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

import mdsteach as mds
from mdsteach.proximity import condensed

BASE = [9, 16, 12, 5, 7, 15, 14, 20, 21, 13]


@pytest.fixture
def base(reference):
    return reference("base_square").astype(float)


def test_every_form_gives_the_same_values(base):
    forms = [
        base,
        base.to_numpy(),
        base.to_numpy().tolist(),
        base.astype("uint8"),
        base.astype("Int64"),
        base.astype(object),
        base[base.columns[::-1]],
        base.reset_index(drop=True),
        BASE,
        pd.Series(BASE),
        mds.Dissimilarities(BASE),
    ]
    for form in forms:
        delta = mds.Dissimilarities(form)
        assert delta.values.dtype == np.float64
        assert_array_equal(delta.values, BASE)
    assert mds.Dissimilarities(base).to_frame().equals(base)


def test_number_labels_match_their_text(base):
    table = base.set_axis([1, 2, 3, 4, 5]).set_axis(list("12345"), axis="columns")
    assert_array_equal(mds.Dissimilarities(table[list("35124")]).values, BASE)


def test_a_shuffled_unlabelled_frame_is_matched_by_its_numbers():
    table = pd.DataFrame(squareform(BASE)).iloc[[2, 0, 1, 4, 3]]
    assert mds.Dissimilarities(table).to_frame().loc[0, 2] == 16


def test_input_and_result_are_independent():
    vector = np.array(BASE, dtype=float)
    delta = mds.Dissimilarities(vector)
    vector[0] = 99
    frame = delta.to_frame()
    frame.iloc[0, 1] = 99
    assert delta.values[0] == 9
    with pytest.raises(ValueError, match="read-only"):
        delta.values[0] = 99


def test_nan_and_masks_are_missing_but_zero_is_not(reference):
    assert mds.Dissimilarities(reference("missing_pair")).n_missing == 1
    assert mds.Dissimilarities(reference("duplicate_object")).n_missing == 0
    assert mds.Dissimilarities(np.ma.masked_equal(BASE, 20)).n_missing == 1
    assert mds.Dissimilarities(np.ma.masked_equal(squareform(BASE), 20)).n_missing == 1


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize(
    ("cells", "value", "message"),
    [
        ([(1, 3)], 15.01, "not symmetric: 'Birch' and 'Dale'.*average"),
        ([(1, 3)], np.nan, "not symmetric: 'Birch' and 'Dale'.*mirror"),
        ([(1, 3), (3, 1)], -1, "'Birch' and 'Dale' is negative.*NaN"),
        ([(1, 3), (3, 1)], np.inf, "'Birch', column 'Dale' is infinite.*NaN"),
        ([(2, 2)], 0.01, "diagonal.*'Cedar'.*from_similarities"),
    ],
)
def test_bad_cells_are_named_in_any_unit(base, unit, cells, value, message):
    for cell in cells:
        base.iloc[cell] = value
    with pytest.raises(ValueError, match=message):
        mds.Dissimilarities(base * unit)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
def test_rounding_is_accepted_in_any_unit(base, unit):
    base.iloc[1, 3] *= 1 + 1e-14
    base.iloc[2, 2] = 1e-14
    assert_allclose(mds.Dissimilarities(base * unit).values / unit, BASE, rtol=1e-13)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t * 0, "'Ash'.* are zero or missing"),
        (lambda t: t.rename(index={"Elm": "Ash"}), "Duplicate labels: 'Ash'. Rename"),
        (lambda t: t.rename(columns={"Elm": "Oak"}), "'Elm' cannot be found"),
        (lambda t: t.iloc[:, :3], "not square.*mds.distances"),
        (lambda t: t.reset_index(), "'index' has 'Ash'.*set_index"),
        (lambda t: t.astype(object).replace(20, "far"), "'Cedar' has 'far' in row 'Dale'"),
        (lambda t: t.iloc[:1, :1], "at least 2 objects"),
        (lambda t: BASE[:-1], "4 objects have 6 and 5 have 10"),
        (lambda t: [1, np.inf, 2], "'0' and '2' is infinite"),
        (lambda t: [1, "far", 2], "must be a number.*far"),
        (lambda t: [[0, 1], [1]], "differ in length"),
        (lambda t: "table.csv", "Expected a table"),
        (lambda t: np.broadcast_to(1.0, (20_001, 20_001)), "limit is 20,000"),
    ],
)
def test_bad_tables_are_explained(base, change, message):
    with pytest.raises(ValueError, match=message):
        mds.Dissimilarities(change(base))


def test_labels_must_be_as_many_as_objects():
    with pytest.raises(ValueError, match="5 objects but 2 labels"):
        mds.Dissimilarities(BASE, ["A", "B"])


def test_html_shows_labels_as_text_and_only_a_corner():
    labels = ["<script>", *range(29)]
    html = mds.Dissimilarities(np.arange(1, 436), labels)._repr_html_()
    assert "&lt;script&gt;" in html
    assert html.count("<td>") == 15 * 15
    assert "<td>30</td>" in html  # the pair (1, 2)


@pytest.mark.parametrize("n", [2, 3, 11])
def test_condensed_layout_is_scipys(n):
    values = np.arange(1.0, n * (n - 1) // 2 + 1)
    assert_array_equal(condensed.square(values), squareform(values))
    assert_array_equal(condensed.square(np.stack([values, -values]))[1], -squareform(values))
    assert_array_equal(condensed.object_sums(values), squareform(values).sum(axis=0))
    assert_array_equal(condensed.objects_of(range(len(values)), n), np.triu_indices(n, 1))
    assert_array_equal(condensed.position(*np.triu_indices(n, 1), n), range(len(values)))
