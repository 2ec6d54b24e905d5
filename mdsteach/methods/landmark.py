"""Classical scaling of more objects than could ever be compared pair by pair."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist

from mdsteach.engine.orientation import axis_signs, principal_axes
from mdsteach.engine.spectrum import projected
from mdsteach.messages import check_whole
from mdsteach.methods.checks import check_k
from mdsteach.methods.classical import classical
from mdsteach.methods.solution import Solution, read_only
from mdsteach.progress import with_progress
from mdsteach.proximity import metrics, tables
from mdsteach.proximity.condensed import Array, Indices, object_sums
from mdsteach.proximity.dissimilarities import Dissimilarities

#: Objects are placed in batches of about this many pairs.
_BATCH_PAIRS = 250_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LandmarkSolution(Solution):
    """A `Solution` that maps every object, but whose pairs are those of the landmarks alone.

    So `delta`, `stress`, `pairs` and `stress_per_point` describe that sample. `landmarks` gives
    its row numbers in the table.
    """

    landmarks: Indices
    _labels: pd.Index

    @property
    def labels(self) -> pd.Index:
        return self._labels

    @cached_property
    def distances(self) -> Array:
        return read_only(pdist(self.points[self.landmarks]))

    def _facts(self) -> dict[str, str]:
        return super()._facts() | {"measured on": f"{len(self.landmarks):,} landmarks"}


def landmark(
    table: tables.Table,
    k: int = 2,
    *,
    metric: str = "euclidean",
    p: float = 2,
    standardize: bool = False,
    n_landmarks: int = 500,
    rng: int | np.random.Generator | None = 0,
) -> LandmarkSolution:
    """Scale a sample of the rows classically, and place the rest (de Silva and Tenenbaum 2004).

    Each object is compared with the landmarks only, so time and memory grow in step with n.

    Parameters
    ----------
    table : frame or array
        Any number of objects by their variables, with no missing values.
    k : int
        The number of dimensions.
    metric, p, standardize
        As for `distances`.
    n_landmarks : int
        The size of the sample. More bring the map closer to that of `classical`, and take longer.
    rng : int or Generator
        The seed of the sample.

    Examples
    --------
    >>> import mdsteach as mds
    >>> table = np.random.default_rng(0).normal(size=(30_000, 2))
    >>> mds.landmark(table)
    Landmark scaling of 30,000 objects in 2 dimensions
      transformation: ratio
      stress-1: 0.0000
      measured on: 500 landmarks
    """
    check_whole("n_landmarks", n_landmarks, 2)
    frame = tables.as_frame(table)
    tables.check_size(min(n_landmarks, len(frame)))
    check_k(k, len(frame))
    if k >= n_landmarks:
        raise ValueError(f"{n_landmarks} landmarks cannot span k={k} dimensions. Use more.")
    labels = tables.unique_labels(frame.index, len(frame))
    x = metrics.comparable(frame, metric, p, standardize)
    tables.require_complete(frame, x, "landmark scaling")

    def compared(rows: Array, others: Array | None = None) -> Array:
        return np.fmax(metrics.between(rows, metric, p, others), 0.0)  # 0/0: both rows are empty

    chosen = _sample(x, n_landmarks, np.random.default_rng(rng))
    marks = x[chosen]
    base = classical(Dissimilarities(compared(marks), labels[chosen]), k)
    mean_squares, size = object_sums(base.dissimilarities**2) / base.n, _BATCH_PAIRS // base.n

    def placed(first: int) -> Array:
        return projected(base.points, mean_squares, compared(x[first : first + size], marks))

    batches = with_progress(placed, range(0, len(x), size), "Placing objects")
    points = principal_axes(np.concatenate(list(batches)).T).T
    return LandmarkSolution(
        method="Landmark scaling",
        delta=base.delta,
        points=points * axis_signs(points[chosen], np.arange(base.n)),
        landmarks=chosen,
        _labels=labels,
        _shape=base.dissimilarities,
    )


def _sample(x: Array, size: int, rng: np.random.Generator) -> Indices:
    """Line the rows up along a random direction, and take some at even steps.

    That spreads the sample over the data, and makes the given order of the rows play no part.
    """
    line = np.argsort(np.einsum("ij,j", x, rng.standard_normal(x.shape[1])))
    size = min(size, len(x))
    return line[(2 * np.arange(size) + 1) * len(x) // (2 * size)]
