"""Run the loop from several starts, since stress has local minima."""

from math import log10

import numpy as np

from mdsteach.engine import starts
from mdsteach.engine.annealing import annealed
from mdsteach.engine.transformations import Transformation
from mdsteach.proximity.condensed import Array, Indices

#: Extra starts are free while together they cost no more than a ratio fit of this many pairs.
_FREE_PAIRS = 200_000
_MOST_STARTS = 100


def free_starts(transformation: Transformation) -> int:
    """Say how many starts cost no noticeable time."""
    return min(max(_FREE_PAIRS // transformation.cost, 1), _MOST_STARTS)


def usual_starts(transformation: Transformation) -> int:
    """Say how many starts to try. Large data have local minima too, so they still get a few."""
    return max(free_starts(transformation), min(int(22.5 - 2.4 * log10(transformation.cost)), 12))


def usual_tol(n: int) -> float:
    """Say how small a gain is negligible: tiny where steps cost nothing, and 2e-5 from n = 45."""
    return min(max(2e-5 * (n / 45) ** 4, 1e-7), 2e-5)


def spread_starts(
    transformation: Transformation,
    k: int,
    *,
    init: Array | str,
    count: int,
    ranks: Indices,
    rng: np.random.Generator,
) -> Array:
    """Build `count` starts for each problem, `init` first.

    Shaken copies of it follow. After a classical start, three in four are annealed ones instead.
    """
    delta = transformation.delta
    if isinstance(init, str) and init == "random":
        return starts.noise(count, k, ranks, rng)
    first = starts.classical_starts(delta, k, ranks) if isinstance(init, str) else init
    first = starts.unstuck(first, delta, ranks, rng)
    if count == 1:
        return first
    fresh = 3 * count // 4 if isinstance(init, str) else 0
    spread = np.sqrt(first.var(axis=2).mean(axis=1))[:, None, None]
    shakes = starts.noise(count - 1 - fresh, k, ranks, rng).reshape(-1, *first.shape)
    maps = [first, (first + 0.7 * spread * shakes).reshape(-1, *first.shape[1:])]
    if fresh:
        maps.append(annealed(delta, transformation.weights, k, fresh, ranks, rng))
    return np.concatenate(maps)
