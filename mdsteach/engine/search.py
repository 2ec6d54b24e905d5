"""Run the loop from several starts, since stress has local minima."""

import numpy as np

from mdsteach.engine import starts
from mdsteach.engine.loop import majorize
from mdsteach.engine.models import FreePoints
from mdsteach.engine.orientation import principal_axes
from mdsteach.engine.transformations import Transformation
from mdsteach.proximity.condensed import Array, Indices

#: Extra starts are free while together they cost no more than a ratio fit of this many pairs.
_FREE_PAIRS = 200_000
_MOST_STARTS = 100


def free_starts(transformation: Transformation) -> int:
    """Say how many starts cost no noticeable time."""
    return int(np.clip(_FREE_PAIRS // transformation.cost, 1, _MOST_STARTS))


def spread_starts(
    transformation: Transformation,
    model: FreePoints,
    k: int,
    *,
    init: Array | str,
    count: int,
    ranks: Indices,
    rng: np.random.Generator,
) -> Array:
    """Build `count` starts for each problem, `init` first.

    After a classical or given start come, by turns, shaken copies of it and *squeezed* starts:
    maps improved in two more dimensions, where points can pass each other, then flattened.
    """
    delta = transformation.delta
    if isinstance(init, str) and init == "random":
        return starts.noise(count, k, ranks, rng)
    squeezed = count // 2 if isinstance(init, str) else 0
    if isinstance(init, str):
        roomy = starts.classical_starts(delta, min(k + 2, model.n) if squeezed else k, ranks)
        init = np.ascontiguousarray(roomy[:, :k])
    maps = [starts.unstuck(init, delta, starts.noise(1, k, ranks, rng))]
    if squeezed:
        wide = np.concatenate([roomy, starts.noise(squeezed - 1, roomy.shape[1], ranks, rng)])
        wide = majorize(model, transformation, wide, max_iter=20, tol=1e-4).parameters
        maps.append(principal_axes(wide)[:, :k])
    shaken = count - 1 - squeezed
    spread = np.sqrt(init.var(axis=2).mean(axis=1))[:, None, None]
    shakes = starts.noise(shaken, k, ranks, rng).reshape(shaken, *init.shape)
    maps.append((init + 0.7 * spread * shakes).reshape(-1, *init.shape[1:]))
    return np.concatenate(maps)
