"""The second plug: how do parameters give distances, and how are they improved?"""

from functools import cached_property
from typing import Protocol

import numpy as np

from mdsteach.engine import kernels
from mdsteach.engine.kernels import Mask
from mdsteach.proximity.condensed import Array, inner, object_sums, square


class Model(Protocol):
    """What the loop needs of a model. Its parameters are one array, with a row for each run."""

    n_pairs: int

    def distances(self, x: Array, active: Mask, d: Array) -> None:
        """Fill d with the distances that the parameters x give."""

    def improve(self, x: Array, d: Array, dhat: Array, active: Mask) -> Array:
        """Return new parameters whose distances are no further from d̂."""


class FreePoints:
    """n points that may go anywhere: the model of ordinary MDS.

    With many objects a step is far cheaper than finding d̂, so several are taken towards each d̂,
    unless they are to be `plain`.
    """

    def __init__(self, n: int, weights: Array | None, plain: bool = False) -> None:
        self.n, self.n_pairs, self.weights = n, n * (n - 1) // 2, weights
        self._repeats = 1 if plain or n < 50 else 4

    def distances(self, x: Array, active: Mask, d: Array) -> None:
        kernels.pair_distances(x, active, d)

    def improve(self, x: Array, d: Array, dhat: Array, active: Mask) -> Array:
        for _ in range(self._repeats):
            x = self.guttman(x, dhat, active)[0]
        return x

    def guttman(self, x: Array, dhat: Array, active: Mask) -> tuple[Array, Array]:
        """Return the Guttman transform, V⁺B(X)X, and the loss of X itself."""
        pulls, loss = kernels.pulls(x, dhat, self.weights, active)
        return self.divided(pulls), loss

    def divided(self, x: Array) -> Array:
        """Multiply centred maps by V⁺. With equal weights that just divides by n."""
        if self.weights is None:
            return x / self.n
        return _solved(self._v_factor, np.ascontiguousarray(x))

    def multiplied(self, x: Array) -> Array:
        """Multiply one problem's maps by V: −wᵢⱼ off the diagonal, and rows that sum to 0."""
        if self.weights is None:
            return self.n * (x - x.mean(axis=2, keepdims=True))
        return x * self.totals - x @ self._square_weights

    @cached_property
    def totals(self) -> Array:
        """The diagonal of V: each object's total weight."""
        return np.full(self.n, self.n - 1.0) if self.weights is None else object_sums(self.weights)

    @cached_property
    def _square_weights(self) -> Array:
        assert self.weights is not None
        return square(self.weights)

    @cached_property
    def _v_factor(self) -> Array:
        assert self.weights is not None
        return _laplacian_factor(self.weights)


def best_size(d: Array, dhat: Array, weights: Array | None) -> Array:
    """Find, for each run, the factor that brings its distances closest to d̂."""
    return inner(d, dhat, weights) / np.maximum(inner(d, d, weights), 1e-300)


def _laplacian_factor(weights: Array) -> Array:
    """Find each problem's lower triangle L with LLᵀ = V (Cholesky's factor).

    V1 = 0, so V is singular. Adding a constant to every entry cures that, and changes nothing
    for the centred columns to which V⁺ is applied.
    """
    v = square(weights)
    totals = v.sum(axis=2)
    n = v.shape[1]
    np.subtract(np.median(totals, axis=1)[:, None, None] / n, v, out=v)
    v[:, range(n), range(n)] += totals
    return np.linalg.cholesky(v)


@kernels.kernel
def _solved(factors: Array, b: Array) -> Array:
    """Solve LLᵀx = b for each axis of each run: forwards through L, then backwards."""
    x = b.copy()
    for run in range(len(x)):
        lower, n = factors[run % len(factors)], x.shape[2]
        for i in range(n):
            for axis in range(x.shape[1]):
                y = x[run, axis]
                y[i] = (y[i] - kernels.dot(lower[i, :i], y)) / lower[i, i]
        for i in range(n - 1, -1, -1):
            for axis in range(x.shape[1]):
                y = x[run, axis]
                y[i] = known = y[i] / lower[i, i]
                for j in range(i):
                    y[j] -= known * lower[i, j]
    return x
