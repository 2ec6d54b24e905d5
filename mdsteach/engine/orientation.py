"""Distances leave a map free to shift, turn and flip. These rules settle on one position."""

import numpy as np

from mdsteach.proximity.condensed import Array, Indices


def principal_axes(x: Array) -> Array:
    """Centre each k × n map, and turn it so that its axes are uncorrelated, longest first."""
    x = x - x.mean(axis=-1, keepdims=True)
    return principal_turn(x) @ x


def principal_turn(x: Array) -> Array:
    """Find the rotation that puts the largest sums of squares of each k × n map first."""
    return np.linalg.eigh(x @ x.mT).eigenvectors[..., ::-1].mT


def axis_signs(points: Array, ranks: Indices) -> Array:
    """Give the sign, for each column of an n × k map, that puts its longer tail on the right.

    On a symmetric axis, the lowest-ranked object that is off the centre goes on the right.
    """
    scaled = points / np.maximum(np.abs(points).max(axis=0), 1e-300)
    skew = (scaled**3).mean(axis=0)
    ranked = scaled[np.argsort(ranks)]
    first = ranked[(np.abs(ranked) > 1e-3).argmax(axis=0), range(points.shape[1])]
    return np.where(np.where(np.abs(skew) > 1e-6, skew, first) < 0, -1.0, 1.0)
