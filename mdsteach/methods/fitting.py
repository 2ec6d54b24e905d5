"""The steps that every stress fit shares: check, run the loop, pick the best start, report."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np

from mdsteach.engine import search, starts, transformations
from mdsteach.engine.loop import majorize
from mdsteach.engine.models import FreePoints, Model
from mdsteach.engine.transformations import Regression, Transformation
from mdsteach.messages import check_whole
from mdsteach.methods import checks
from mdsteach.methods.solution import Solution
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array, Indices
from mdsteach.proximity.dissimilarities import Dissimilarities
from mdsteach.proximity.weights import pair_weights

S = TypeVar("S", bound=Solution)
Seed = int | np.random.Generator | None


@dataclass(frozen=True)
class Settings:
    """The options that all stress fits take. `smacof` describes them."""

    transform: str | Regression
    ties: str
    n_starts: int | None
    rng: Seed
    max_iter: int
    tol: float | None

    def __post_init__(self) -> None:
        checks.check_stopping(self.max_iter, self.tol)
        if self.n_starts is not None:
            check_whole("n_starts", self.n_starts, 1)

    def prepare(self, data: Array, weights: Array | None) -> Transformation:
        """Build the transformation."""
        return transformations.prepare(self.transform, self.ties, data, weights)

    def starts(self, transformation: Transformation, dearness: int) -> int:
        """Say how many starts to try, for a model whose steps cost `dearness` times the usual."""
        return self.n_starts or max(search.free_starts(transformation) // dearness, 1)

    def run(
        self,
        model: Model | FreePoints,
        transformation: Transformation,
        x: Array,
        accelerate: bool = True,
    ) -> tuple[Array, dict[str, Any]]:
        """Run the loop. Return the best parameters (one row) and what a `Solution` says of them."""
        tol = search.usual_tol(transformation) if self.tol is None else self.tol
        stopping: dict[str, Any] = {"max_iter": self.max_iter, "tol": tol}
        runs = majorize(model, transformation, x, accelerate=accelerate, **stopping)
        (best,) = runs.best()
        return runs.parameters[[best]], {
            "transform": self.transform if isinstance(self.transform, str) else "custom",
            "ties": self.ties if self.transform == "ordinal" else None,
            "converged": bool(runs.converged[best]),
            "_history": runs.history(best),
        }

    def recipe(self, method: Callable[..., Solution], **others: Any) -> partial[Solution]:
        """Bind a method to all its options, so that the fit can be repeated on other data."""
        return partial(method, **vars(self), **others)


class OneTable:
    """One table of dissimilarities, laid out for the engine."""

    def __init__(
        self, delta: Dissimilarities, weights: tables.Table | None, settings: Settings
    ) -> None:
        self.weights = pair_weights(delta, weights)
        self.data, self.w = as_problem(delta.values, self.weights)
        self.transformation = settings.prepare(self.data, self.w)
        self.by_label = checks.label_ranks(delta.labels)
        self.ranks: Indices = starts.object_ranks(self.data, self.by_label)
        self.rng = np.random.default_rng(settings.rng)
        #: The user's weights with their labels, for the recipe.
        self.given = None if weights is None else Dissimilarities(self.weights, delta.labels)

    def free_starts(self, k: int, count: int, init: Array | str = "classical") -> Array:
        """Build the starts of an unconstrained fit."""
        return search.spread_starts(
            self.transformation, k, init=init, count=count, ranks=self.ranks, rng=self.rng
        )


def as_problem(values: Array, weights: Array | None) -> tuple[Array, Array | None]:
    """Give data the engine's leading axis. A pair with no weight is hidden even from the starts."""
    if weights is None:
        return np.atleast_2d(values), None
    data = values if weights.all() else np.where(weights > 0, values, np.nan)
    return np.atleast_2d(data), np.atleast_2d(weights / weights.max())


def checked(fit: S) -> S:
    """Warn of anything about a fit that its stress would hide."""
    checks.warn_if_unfinished(fit)
    checks.warn_if_collapsed(fit)
    return fit
