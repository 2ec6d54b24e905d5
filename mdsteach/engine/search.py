"""Run the loop from several starts, since stress has local minima."""

from math import log10

import numpy as np

from mdsteach.engine import starts
from mdsteach.engine.annealing import annealed
from mdsteach.engine.loop import majorize
from mdsteach.engine.models import FreePoints
from mdsteach.engine.orientation import principal_axes
from mdsteach.engine.transformations import Transformation
from mdsteach.proximity.condensed import Array, Indices, n_objects

#: Extra starts are free while together they cost no more than a ratio fit of this many pairs.
_FREE_PAIRS = 200_000
_MOST_STARTS = 100

#: Starts are run side by side, so memory limits them too.
_MOST_PAIRS = 300_000_000


def free_starts(transformation: Transformation) -> int:
    """Say how many starts cost no noticeable time."""
    return min(max(_FREE_PAIRS // transformation.cost, 1), _MOST_STARTS)


def usual_starts(transformation: Transformation) -> int:
    """Say how many starts to try. Large data have local minima too, so they still get a few."""
    few = min(12, int(22.5 - 2.4 * log10(transformation.cost)), _MOST_PAIRS // transformation.cost)
    return max(free_starts(transformation), few)


def usual_tol(transformation: Transformation) -> float:
    """Say how small a gain is negligible: tiny where steps cost nothing, and 5e-5 from n = 56.

    Maps of few known pairs creep to their place, so they are given longer.
    """
    n, w = n_objects(transformation.delta.shape[1]), transformation.weights
    known = 1.0 if w is None else np.count_nonzero(w) / w.size
    return max(5e-5 * min(n / 56, 1) ** 4 * known**3, 1e-7)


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

    A given start is followed by shaken copies of it. A classical one is followed by annealed starts
    and then, if many are wanted, by *squeezed* and shaken ones as well.
    """
    delta = transformation.delta
    if isinstance(init, str) and init == "random":
        return starts.noise(count, k, ranks, rng)
    first = starts.classical_starts(delta, k, ranks) if isinstance(init, str) else init
    maps = [starts.unstuck(first, delta, ranks, rng)]
    shaken = count - 1
    if shaken and isinstance(init, str):
        shaken = max(count - 10, 0) // 3
        fresh = count - 1 - 2 * shaken
        maps.append(annealed(delta, transformation.weights, k, fresh, ranks, rng))
        if shaken:
            maps.append(_squeezed(transformation, starts.noise(shaken, k + 2, ranks, rng), k))
    if shaken:
        spread = np.sqrt(first.var(axis=2).mean(axis=1))[:, None, None]
        shakes = starts.noise(shaken, k, ranks, rng).reshape(shaken, *first.shape)
        maps.append((first + 0.7 * spread * shakes).reshape(-1, *first.shape[1:]))
    return np.concatenate(maps)


def _squeezed(transformation: Transformation, wide: Array, k: int) -> Array:
    """Improve maps in spare dimensions, where points can pass each other, then flatten them."""
    model = FreePoints(wide.shape[2], transformation.weights)
    wide = majorize(model, transformation, wide, max_iter=20, tol=1e-4).parameters
    return principal_axes(wide)[:, :k]
