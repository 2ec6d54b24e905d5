"""How much would the map change with another sample of individuals?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdsteach.assess.batches import Batch, Report, batch_sizes, distances_of
from mdsteach.assess.procrustes import aligned
from mdsteach.engine.spectrum import classical_maps
from mdsteach.engine.transformations import Regression
from mdsteach.messages import check_level, check_whole, count, listing
from mdsteach.methods.classical import classical
from mdsteach.methods.fitting import Seed
from mdsteach.methods.smacof import smacof
from mdsteach.methods.solution import Solution
from mdsteach.progress import with_progress
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array, Indices
from mdsteach.proximity.dissimilarities import Dissimilarities, pair_name
from mdsteach.proximity.mahalanobis import Groups, group_means, split_groups, whitened_means
from mdsteach.proximity.metrics import distances


@dataclass(frozen=True, eq=False, repr=False)
class Bootstrap(Report):
    """The outcome of `bootstrap`.

    `fit` is the map of the data, and `maps` (resamples × n × k) holds the resamples' maps, each
    shifted and turned, but not resized, to match it. `level` is the regions' confidence level.
    """

    fit: Solution
    maps: Array
    level: float

    @property
    def standard_errors(self) -> pd.DataFrame:
        """The standard deviation of each coordinate over the resamples."""
        return pd.DataFrame(self.maps.std(axis=0, ddof=1), *self.fit.coordinates.axes)

    def regions(self, axes: tuple[int, ...] | None = None) -> Array:
        """Give each object's confidence ellipse on some axes, as a matrix M (n × axes × axes).

        By default the axes are the first two. The ellipse is the object's place plus Mu, for all u
        of length at most 1. It has the shape of the resampled places, and is just large enough to
        hold the share `level` of them.
        """
        chosen = np.arange(min(self.fit.k, 2)) if axes is None else np.subtract(axes, 1)
        shifts = (self.maps - self.fit.points)[:, :, chosen].swapaxes(0, 1)
        directions, sizes, turned = np.linalg.svd(shifts.swapaxes(1, 2), full_matrices=False)
        lengths = np.linalg.norm(turned * (sizes > 1e-9 * sizes[:, :1])[:, :, None], axis=1)
        return directions * (sizes * np.quantile(lengths, self.level, axis=1)[:, None])[:, None]

    def __repr__(self) -> str:
        errors = np.sqrt((self.standard_errors**2).sum(axis=1))
        return (
            f"In {count(len(self.maps), 'resample')}, an object's place typically varies by "
            f"{errors.mean():.2g}; the map's mean distance is {self.fit.distances.mean():.2g}."
        )


def bootstrap(
    table: tables.Table,
    by: Groups | None = None,
    k: int = 2,
    *,
    metric: str = "mahalanobis",
    transform: str | Regression | None = None,
    n_resamples: int = 1000,
    level: float = 0.95,
    rng: Seed = 0,
) -> Bootstrap:
    """Resample individuals, repeat the whole analysis, and give each object a confidence region.

    Parameters
    ----------
    table : frame or array
        The raw observations: one row per individual.
    by : column name, or one label per row
        With `by`, the objects are the groups' means, and each group is resampled within itself.
        Without it, the objects are the table's columns.
    metric : str
        As for `distances`. "mahalanobis" needs groups, and uses their pooled covariance.
    transform : optional
        None scales classically; anything else is passed to `smacof`.
    level : float
        The confidence level of each region on its own.

    Examples
    --------
    >>> import mdsteach as mds
    >>> result = mds.bootstrap(mds.datasets.load("skulls"), by="epoch", n_resamples=200)
    >>> result.maps.shape
    (200, 5, 2)
    """
    check_whole("n_resamples", n_resamples, 20)
    check_level(level)
    labels, strata, measure = _design(table, by, metric)
    everyone = np.concatenate(strata)
    delta = Dissimilarities(measure(everyone[None])[0], labels)
    generator = np.random.default_rng(rng)
    fit = (
        classical(delta, k) if transform is None else smacof(delta, k, transform=transform, rng=rng)
    )

    # For each place in `everyone`: how many are in its stratum, and where that begins.
    counts = np.array([len(rows) for rows in strata])
    choices, firsts = counts.repeat(counts), (counts.cumsum() - counts).repeat(counts)

    def resampled(size: int) -> Array:
        rows = everyone[firsts + generator.integers(choices, size=(size, len(everyone)))]
        try:
            values = measure(rows)
            if (gaps := np.isnan(values).any(axis=0)).any():
                raise ValueError(f"{pair_name(labels, gaps.argmax())} have no dissimilarity.")
            return values
        except ValueError as error:
            raise ValueError(
                f"There are too few individuals to resample. In one resample: {error}"
            ) from None

    def maps(size: int) -> Array:
        values = resampled(size)
        if transform is None:
            return classical_maps(values, k).swapaxes(1, 2)
        batch = Batch(values, transform, "primary", generator)
        own = np.tile(fit.points.T / np.abs(fit.points).max(), (size, 1, 1))
        return batch.fit(np.concatenate([own, batch.usual_starts(k, 1)])).x.swapaxes(1, 2)

    sizes = batch_sizes(n_resamples, len(delta.values) + tables.as_frame(table).size)
    found = np.concatenate(list(with_progress(maps, sizes, "Resamples")))
    return Bootstrap(fit, aligned(found, fit.points, scale=False), level)


def _design(
    table: tables.Table, by: Groups | None, metric: str
) -> tuple[pd.Index, list[Indices], Callable[[Indices], Array]]:
    """Find the objects, the sets of rows to resample within, and how chosen rows give δ."""
    if isinstance(table, (Dissimilarities, Solution)):
        raise ValueError(
            "The bootstrap needs the raw observations, one row per individual. "
            "With dissimilarities alone, use mds.jackknife."
        )
    if by is not None:
        frame, codes, labels = split_groups(table, by)
    elif metric == "mahalanobis":
        raise ValueError(
            "Name the groups with by=, or, to map the table's columns, choose a metric such as "
            "'correlation' or 'euclidean'."
        )
    else:
        frame = tables.as_frame(table)
        codes, labels = np.zeros(len(frame), dtype=np.intp), frame.columns
    x = tables.numbers(frame)
    tables.require_complete(frame, x, "the bootstrap")
    sizes = np.bincount(codes, minlength=1)
    if sizes.min() < 2:
        who = "The table" if by is None else f"Group {listing(labels[sizes < 2])}"
        raise ValueError(f"{who} needs at least two rows to be resampled. Add rows or drop it.")

    # Rows are sorted by their values, so that the order in which they came changes nothing.
    order = np.lexsort(x.T)
    strata = sorted(
        (order[codes[order] == code] for code in range(len(sizes))),
        key=lambda rows: x[rows].tolist(),
    )

    def measure(rows: Indices) -> Array:
        """Give δ for each resample. All have the same groups in the same places."""
        if metric == "mahalanobis":
            return distances_of(whitened_means(x[rows], codes[rows[0]], frame).mT)
        clouds = x[rows].mT if by is None else group_means(x[rows], codes[rows[0]])
        return np.stack([distances(pd.DataFrame(each, labels), metric).values for each in clouds])

    return labels, strata, measure
