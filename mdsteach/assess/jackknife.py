"""Does the map depend on any one object?"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdsteach.assess import refits
from mdsteach.assess.batches import Batch, Report, batch_sizes, standard_order
from mdsteach.assess.procrustes import aligned
from mdsteach.engine.transformations import Regression
from mdsteach.messages import listing
from mdsteach.methods.checks import check_k
from mdsteach.methods.fitting import Seed
from mdsteach.methods.smacof import smacof
from mdsteach.methods.solution import Solution
from mdsteach.progress import with_progress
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
    rng: Seed = 0,
) -> Jackknife:
    """Leave out each object in turn, map the rest, and see how far they move.

    Each refit starts both from the full map and afresh, keeps the lower stress, and is then
    turned and resized to match the full map. The parameters are those of `smacof`.

    `delta` may instead be a fit of any model, which is repeated afresh without each object.

    Examples
    --------
    >>> import mdsteach as mds
    >>> round(mds.jackknife(mds.datasets.load("eurodist")).stability, 2)
    1.0
    """
    if isinstance(delta, Solution):
        refits.check_repeatable(delta, k, transform, ties)
        return _jackknife_fit(delta)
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
            if not table.min() > 0:  # with zeros or NaN, the rest may not make a map
                with _leaving_out(delta.labels[left_out]):
                    pair_weights(Dissimilarities(table, delta.labels[rest]), None)
        batch, full = Batch(tables, transform, ties, generator), fit.points[kept]
        x = np.concatenate([full.swapaxes(1, 2) / np.abs(full).max(), batch.usual_starts(k, 1)])
        found = batch.fit(x, tol=1e-7).x.swapaxes(1, 2)
        maps[order[places, None], kept] = aligned(found, full, scale=True)

    ends = np.cumsum(batch_sizes(delta.n, 2 * len(delta.values)))[:-1]
    list(with_progress(refit, np.split(np.arange(delta.n), ends), "Leaving out objects"))
    return Jackknife(fit, maps)


def _jackknife_fit(fit: Solution) -> Jackknife:
    def without(i: int) -> Array:
        with _leaving_out(fit.labels[i]):
            rest = aligned(refits.map_without(fit, i), np.delete(fit.points, i, axis=0), scale=True)
        return np.insert(rest, i, np.nan, axis=0)

    return Jackknife(
        fit, np.stack(list(with_progress(without, range(fit.n), "Leaving out objects")))
    )


@contextmanager
def _leaving_out(label: object) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{listing([label])} cannot be left out. {error}") from None
