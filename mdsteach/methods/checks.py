"""What the methods check before and after a fit."""

import numpy as np
import pandas as pd

from mdsteach.messages import check_whole, count, warn
from mdsteach.methods.solution import Solution
from mdsteach.proximity.condensed import Indices


def check_k(k: int, n: int, name: str = "k") -> None:
    """Refuse a number of dimensions that n points cannot fill."""
    check_whole(name, k, 1)
    if k >= n:
        raise ValueError(
            f"{name}={k} is too large: {n} objects span at most {count(n - 1, 'dimension')}. "
            f"Choose {name} between 1 and {n - 1}."
        )


def check_stopping(max_iter: int, tol: float | None) -> None:
    """Refuse a stopping rule that makes no sense."""
    check_whole("max_iter", max_iter, 0)
    if tol is not None and not 0 <= tol < 1:
        raise ValueError(f"tol must be at least 0 and below 1, but is {tol!r}. Try 1e-7.")


def label_ranks(labels: pd.Index) -> Indices:
    """Rank objects by label: the last resort where their data cannot tell them apart."""
    keys = labels.to_numpy() if labels.dtype.kind == "i" else np.array(list(map(str, labels)))
    return keys.argsort(kind="stable").argsort()


def warn_if_unfinished(fit: Solution) -> None:
    """Say so if a fit ran out of steps."""
    if not fit.converged and len(fit.history) > 1:
        warn(
            f"The fit stopped after {count(len(fit.history) - 1, 'step')} while stress was still "
            "falling. Raise max_iter to let it finish."
        )


def warn_if_collapsed(fit: Solution) -> None:
    """Say so if a flexible transformation has won its low stress by squashing clusters flat."""
    if fit.transform == "ratio" or fit.history[-1] > 0.02:
        return
    known = ~np.isnan(fit.disparities)
    d, delta = fit.distances[known], fit.dissimilarities[known]
    squashed = d / d.max() < np.minimum(0.02, 0.1 * delta / delta.max())
    if squashed.mean() >= 0.1:
        warn(
            f"The map has collapsed: {squashed.mean():.0%} of the pairs differ in the data but "
            "share a spot in the map, so its low stress says nothing about them. Use a metric "
            "fit, mds.smacof(delta), or scale each cluster on its own."
        )
