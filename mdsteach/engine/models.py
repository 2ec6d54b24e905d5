"""The second plug: how do parameters give distances, and how are they improved?"""

from typing import Protocol

import numpy as np
from scipy.linalg import inv

from mdsteach.engine import kernels
from mdsteach.engine.kernels import Mask
from mdsteach.proximity.condensed import Array, square


class Model(Protocol):
    """What the loop needs of a model. Its parameters are one array, with a row for each run."""

    n_pairs: int

    def distances(self, x: Array, active: Mask, d: Array) -> None:
        """Fill d with the distances that the parameters x give."""

    def improve(self, x: Array, d: Array, dhat: Array, active: Mask) -> Array:
        """Return new parameters whose distances are no further from d̂."""


class FreePoints:
    """n points that may go anywhere: the model of ordinary MDS."""

    def __init__(self, n: int, weights: Array | None) -> None:
        self.n, self.n_pairs, self.weights = n, n * (n - 1) // 2, weights
        self._v_inverse = None if weights is None else _laplacian_inverse(weights)

    def distances(self, x: Array, active: Mask, d: Array) -> None:
        kernels.pair_distances(x, active, d)

    def improve(self, x: Array, d: Array, dhat: Array, active: Mask) -> Array:
        """Take the Guttman transform, X ← V⁺B(X)X. With equal weights V⁺ just divides by n."""
        pulls = kernels.pulls(x, d, dhat, self.weights, active)
        if self._v_inverse is None:
            return pulls / self.n
        by_problem = pulls.reshape(-1, len(self._v_inverse), *x.shape[1:])
        return (by_problem @ self._v_inverse).reshape(x.shape)


def _laplacian_inverse(weights: Array) -> Array:
    """Invert V, which has −wᵢⱼ off the diagonal and rows that sum to 0.

    V1 = 0, so V is singular. Adding a constant to every entry cures that, and changes nothing
    for the centred columns to which the inverse is applied.
    """
    v = square(weights)
    totals = v.sum(axis=2)
    n = v.shape[1]
    np.subtract(np.median(totals, axis=1)[:, None, None] / n, v, out=v)
    v[:, range(n), range(n)] += totals
    return inv(v, assume_a="pos", overwrite_a=True, check_finite=False)
