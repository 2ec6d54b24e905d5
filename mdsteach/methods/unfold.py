"""One map for people and the things that they rank."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

from mdsteach.engine import starts
from mdsteach.engine.orientation import axis_signs, principal_axes
from mdsteach.engine.transformations import NAMES, Transformation
from mdsteach.engine.unfolding import EachPart, Penalised, TwoSets
from mdsteach.messages import check_choice, count, listing, warn
from mdsteach.methods import checks
from mdsteach.methods.fitting import Seed, Settings
from mdsteach.methods.solution import Solution, axis_names, read_only
from mdsteach.proximity import preferences, tables
from mdsteach.proximity.condensed import Array, inner


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class UnfoldingSolution(Solution):
    """A `Solution` whose `coordinates` place the rows. `delta` is the table, and a pair is a cell.

    `history` follows the root of the loss that was minimised, in which every part counts
    equally, and which includes any penalty. So it need not end at `stress`.
    """

    delta: Any
    column_points: Array

    @property
    def labels(self) -> pd.Index:
        return self.delta.index

    @property
    def column_coordinates(self) -> pd.DataFrame:
        """The columns' places in the same map."""
        return pd.DataFrame(self.column_points, self.delta.columns, axis_names(self.k), copy=True)

    @property
    def all_coordinates(self) -> pd.DataFrame:
        return pd.concat([self.coordinates, self.column_coordinates])

    @property
    def data(self) -> pd.DataFrame:
        return self.delta.copy()

    @property
    def stress_per_column(self) -> pd.Series:
        """Each column's share of the misfit, as `stress_per_point` gives each row's."""
        return self._shares(
            pd.Series(self._misfits().reshape(self.n, -1).sum(axis=0), self.delta.columns)
        )

    @cached_property
    def dissimilarities(self) -> Array:
        return read_only(self.delta.to_numpy().flatten())

    @cached_property
    def distances(self) -> Array:
        return read_only(cdist(self.points, self.column_points).ravel())

    def pair_labels(self, pairs: np.ndarray) -> pd.MultiIndex:
        codes = np.divmod(pairs, len(self.column_points))
        return pd.MultiIndex(
            self.delta.axes, codes, names=["row", "column"], verify_integrity=False
        )

    def _per_object(self, values: Array) -> pd.Series:
        return pd.Series(values.reshape(self.n, -1).sum(axis=1), self.labels)

    def _heading(self) -> str:
        sizes = f"{count(self.n, 'row')} and {count(len(self.column_points), 'column')}"
        return f"{self.method} of {sizes} in {count(self.k, 'dimension')}"

    def _facts(self) -> dict[str, str]:
        facts = super()._facts()
        facts["transformation"] += ", by row" if self.parts > 1 else ", one for all rows"
        return facts


def unfold(
    table: tables.Table,
    k: int = 2,
    *,
    transform: str = "ratio",
    by_row: bool = False,
    ties: str = "primary",
    weights: tables.Table | None = None,
    n_starts: int | None = None,
    rng: Seed = 0,
    max_iter: int = 5000,
    tol: float = 1e-6,
) -> UnfoldingSolution:
    """Place each row at its ideal point, nearest to the columns that it likes best (Coombs 1950).

    Fits other than ratio minimise penalised stress (Busing, Groenen and Heiser 2005), which
    keeps the map from collapsing to equal distances. `stress` is the usual stress-1 even so.

    Parameters
    ----------
    table : frame or array
        People by things. Small means near or liked, as with ranks. NaN is missing.
    transform : {"ratio", "interval", "spline", "ordinal"}
    by_row : bool
        Give each row a transformation of its own, so that values are compared only within
        a row. Use this for rankings.
    weights : frame or array, optional
        A weight for each cell.
    k, ties, n_starts, rng, max_iter, tol
        As for `smacof`.

    Examples
    --------
    >>> import mdsteach as mds
    >>> fit = mds.unfold(mds.datasets.load("rankrock"), transform="ordinal", by_row=True)
    >>> fit.coordinates.shape, fit.column_coordinates.shape
    ((51, 2), (10, 2))
    """
    check_choice("transform", transform, NAMES)
    settings = Settings(transform, ties, n_starts, rng, max_iter, tol)
    frame, cell_weights = preferences.checked_table(table, weights)
    (n, p), parts = frame.shape, len(frame) if by_row else 1
    checks.check_k(k, min(n, p) + 1)
    w = cell_weights.reshape(parts, -1) / cell_weights.max()
    data = np.where(w > 0, frame.to_numpy().reshape(parts, -1), np.nan)
    preferences.check_variation(data, frame.index, needs_order=transform != "ratio")

    each, rough = settings.prepare(data, w), data / np.nanmax(data, axis=1, keepdims=True)
    transformation = EachPart(each)
    if transform != "ratio":
        ranks = rankdata(rough.round(10), axis=1, nan_policy="omit")
        rough = ranks / np.nanmax(ranks, axis=1, keepdims=True)
        transformation = Penalised(each, np.nan_to_num(ranks))
    by_label, tries = checks.label_ranks(frame.columns), int(np.clip(20_000 // frame.size, 1, 24))
    generator = np.random.default_rng(rng)
    x = starts.unfolding_starts(rough.reshape(n, p), k, n_starts or tries, by_label, generator)
    (best,), facts = settings.run(TwoSets(w.reshape(n, p), parts), transformation, x)

    both = principal_axes(best).T
    dhat, size = _settled(each, cdist(both[:n], both[n:]).reshape(parts, -1), w)
    both *= size * axis_signs(both[n:], by_label)
    labelled = None if weights is None else pd.DataFrame(cell_weights, *frame.axes)
    solution = UnfoldingSolution(
        method="Unfolding",
        delta=frame,
        points=both[:n],
        column_points=both[n:],
        weights=None if (cell_weights == 1).all() else cell_weights.ravel(),
        parts=parts,
        recipe=settings.recipe(unfold, k=k, by_row=by_row, weights=labelled),
        _shape=dhat.ravel(),
        **facts,
    )
    checks.warn_if_unfinished(solution)
    if (few := np.count_nonzero(cell_weights, axis=1) <= min(k, p - 1)).any():
        warn(f"Row {listing(frame.index[few])} has too few values to fix its place. Ignore it.")
    return solution


def _settled(each: Transformation, d: Array, w: Array) -> tuple[Array, float]:
    """Find each part's closest disparities, with no penalty, and the factor to the data's units."""
    dhat = each.disparities(d, np.ones(len(d), dtype=bool), np.zeros(d.shape))
    dhat = dhat * inner(dhat, d, w)[:, None]
    data, fitted, mapped = (inner(v, v, w).sum() for v in (np.nan_to_num(each.delta), dhat, d))
    return dhat, np.sqrt(data * fitted) / mapped
