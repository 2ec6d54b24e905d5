"""Does the map depend on any one object?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdsteach.assess.batches import Batch, Report, batch_sizes, standard_order, with_progress
from mdsteach.assess.procrustes import aligned
from mdsteach.engine.transformations import Regression
from mdsteach.messages import listing
from mdsteach.methods.checks import check_k
from mdsteach.methods.smacof import smacof
from mdsteach.methods.solution import Solution
from mdsteach.proximity.condensed import Array, Indices, reordered
from mdsteach.proximity.dissimilarities import Delta, Dissimilarities, as_dissimilarities
from mdsteach.proximity.weights import pair_weights


@dataclass(frozen=True, eq=False, repr=False)
class Jackknife(Report):
    """The outcome of `jackknife`.

    `fit` is the map of all n objects. `maps[i]` is the n × k map made without object i, laid
    over that one; its row i is NaN.
    """

    fit: Solution
    maps: Array

    @property
    def stability(self) -> float:
        """1 − the scatter of each object about its own mean place / the total scatter.

        It is 1 if leaving out an object never moves the others (de Leeuw and Meulman 1986).
        """
        within = np.nansum((self.maps - np.nanmean(self.maps, axis=0)) ** 2)
        return float(1 - within / np.nansum((self.maps - np.nanmean(self.maps, axis=(0, 1))) ** 2))

    @property
    def table(self) -> pd.DataFrame:
        """Root mean square shifts, in the map's units.

        `moves` is how far an object shifts when another is left out, and `influence` how far the
        others shift when it is.
        """
        squares = ((self.maps - self.fit.points) ** 2).sum(axis=2)
        shifts = {"moves": np.nanmean(squares, axis=0), "influence": np.nanmean(squares, axis=1)}
        return pd.DataFrame(shifts, self.fit.labels) ** 0.5

    def __repr__(self) -> str:
        moves, influence = self.table.idxmax()
        start = f"Leaving out each of {self.fit.n:,} objects gives stability {self.stability:.3f}."
        if self.stability > 1 - 1e-8:
            return f"{start} No object moves."
        return f"{start} {moves} moves most, and leaving out {influence} moves the others most."


def jackknife(
    delta: Delta,
    k: int = 2,
    *,
    transform: str | Regression = "ratio",
    ties: str = "primary",
    rng: int | np.random.Generator | None = 0,
) -> Jackknife:
    """Leave out each object in turn, map the rest, and see how far they move.

    Each refit starts both from the full map and afresh, keeps the lower stress, and is then
    turned and resized to match the full map. The parameters are those of `smacof`.

    Examples
    --------
    >>> import mdsteach as mds
    >>> round(mds.jackknife(mds.datasets.load("eurodist")).stability, 2)
    1.0
    """
    delta = as_dissimilarities(delta)
    check_k(k, delta.n)
    if delta.n < k + 2:
        raise ValueError(f"Leaving one of {delta.n} objects out leaves too few for k={k}. Lower k.")
    fit, generator = (
        smacof(delta, k, transform=transform, ties=ties, rng=rng),
        np.random.default_rng(rng),
    )
    order = np.arange(delta.n) if ties == "row_order" else standard_order(delta)
    maps = np.full((delta.n, delta.n, k), np.nan)

    def refit(places: Indices) -> None:
        kept = np.stack([np.delete(order, place) for place in places])
        tables = reordered(delta.values, kept)
        for left_out, table, rest in zip(order[places], tables, kept, strict=True):
            _check_remainder(table, delta.labels[rest], delta.labels[left_out])
        batch, full = Batch(tables, transform, ties, generator), fit.points[kept]
        x = np.concatenate([full.swapaxes(1, 2) / np.abs(full).max(), batch.usual_starts(k, 1)])
        found = batch.fit(x, tol=1e-7).x.swapaxes(1, 2)
        maps[order[places, None], kept] = aligned(found, full, scale=True)

    ends = np.cumsum(batch_sizes(delta.n, 2 * len(delta.values)))[:-1]
    list(with_progress(refit, np.split(np.arange(delta.n), ends), "Leaving out objects"))
    return Jackknife(fit, maps)


def _check_remainder(values: Array, labels: pd.Index, left_out: object) -> None:
    if values.min() > 0:  # false if any is NaN
        return
    try:
        pair_weights(Dissimilarities(values, labels), None)
    except ValueError as error:
        raise ValueError(f"{listing([left_out])} cannot be left out. {error}") from None
