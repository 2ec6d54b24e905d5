"""Which way does each known variable increase on a map?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from mdsteach.messages import listing
from mdsteach.methods.solution import Solution, axis_names
from mdsteach.proximity import tables
from mdsteach.proximity.metrics import standardized


@dataclass(frozen=True, eq=False, repr=False)
class Biplot:
    """The outcome of `biplot`.

    `arrows` has a row for each variable: the direction in which it rises fastest, with length
    √R². `r_squared` is the share of each variable's variance that the map accounts for.
    """

    fit: Solution
    arrows: pd.DataFrame

    @property
    def r_squared(self) -> pd.Series:
        """R² for each variable."""
        return (self.arrows**2).sum(axis=1).rename("r_squared")

    def __repr__(self) -> str:
        return self.arrows.join(self.r_squared).to_string(float_format="{:z.2f}".format)


def biplot(fit: Solution, external: tables.Table) -> Biplot:
    """Regress each variable on a map's coordinates. The map itself does not change.

    `external` has a row for each object, matched by label. Missing values are passed over.

    Examples
    --------
    >>> import mdsteach as mds
    >>> fit = mds.nonmetric(mds.distances(mds.datasets.load("dune"), "braycurtis"))
    >>> soil = mds.datasets.load("dune_env")[["A1", "Moisture", "Manure"]]
    >>> mds.biplot(fit, soil).r_squared.idxmax()
    'Moisture'
    """
    frame = tables.rows_for(fit.labels, external, "the external variables")
    arrows = []
    for name, y in zip(frame.columns, standardized(tables.numbers(frame), frame).T, strict=True):
        known = ~np.isnan(y)
        if known.sum() < fit.k + 2:
            raise ValueError(
                f"Column {listing([name])} has only {known.sum()} values, which any map would "
                f"fit. Give it at least {fit.k + 2}, or drop it."
            )
        x = fit.points[known] - fit.points[known].mean(axis=0)
        slopes = np.linalg.lstsq(x, y[known], rcond=1e-9)[0]
        r = np.linalg.norm(x @ slopes) / np.linalg.norm(y[known])
        arrows.append(r * slopes / (np.linalg.norm(slopes) or 1))
    return Biplot(fit, pd.DataFrame(arrows, frame.columns, axis_names(fit.k)))
