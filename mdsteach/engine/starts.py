"""Where the loop begins. No start depends on the order in which the objects are listed."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from mdsteach.engine import kernels
from mdsteach.engine.spectrum import classical_maps
from mdsteach.proximity.condensed import Array, Indices, object_sums, objects_of

#: A missing pair is estimated by way of this many objects.
_PIVOTS = 16


def object_ranks(delta: Array, tie_break: Indices | None = None) -> Indices:
    """Rank each problem's objects by a fingerprint of their dissimilarities.

    Random numbers are dealt to the objects by rank, so that reordering them changes nothing.
    Objects with equal fingerprints are ranked by `tie_break`.
    """
    # Irrational terms make equal sums unlikely; a missing pair adds a term of its own.
    terms = np.sqrt(delta / np.fmax.reduce(delta, axis=1, keepdims=True))
    np.fmin(terms, np.pi, out=terms)
    prints = object_sums(terms)
    prints = np.round(prints / prints.max(axis=1, keepdims=True), 11)
    second = np.arange(prints.shape[1]) if tie_break is None else tie_break
    return np.argsort(np.lexsort((np.broadcast_to(second, prints.shape), prints)), axis=1)


def noise(count: int, k: int, ranks: Indices, rng: np.random.Generator) -> Array:
    """Draw `count` standard normal maps for each problem."""
    draws = rng.standard_normal((count, len(ranks), k, ranks.shape[1]))
    return np.take_along_axis(draws, ranks[None, :, None, :], axis=3).reshape(-1, *draws.shape[2:])


def classical_starts(delta: Array, k: int, ranks: Indices) -> Array:
    """Scale each problem classically, in units of its largest δ, estimating any missing pairs."""
    if np.isnan(delta).any():
        delta = np.stack([completed(row, rank) for row, rank in zip(delta, ranks, strict=True)])
    return signed(classical_maps(delta, k) / delta.max(axis=1)[:, None, None], ranks)


def completed(delta: Array, ranks: Indices) -> Array:
    """Put each missing δᵢⱼ midway between the bounds that the triangle inequality sets.

    For any pivot p, |δₚᵢ − δₚⱼ| ≤ δᵢⱼ ≤ δₚᵢ + δₚⱼ, with δₚᵢ read along the shortest known path.
    """
    n, missing = len(ranks), np.isnan(delta)
    if not missing.any():
        return delta
    known = np.flatnonzero(~missing)
    graph = csr_array((delta[known], objects_of(known, n)), shape=(n, n))
    pivots = np.argsort(ranks)[np.linspace(0, n - 1, min(n, _PIVOTS)).round().astype(int)]
    i, j = objects_of(np.flatnonzero(missing), n)
    low, high = np.zeros(len(i)), np.full(len(i), np.inf)
    for reach in dijkstra(graph, directed=False, indices=pivots):
        low = np.maximum(low, np.abs(reach[i] - reach[j]))
        high = np.minimum(high, reach[i] + reach[j])
    filled = delta.copy()
    filled[missing] = (low + high) / 2
    return filled


def signed(x: Array, ranks: Indices) -> Array:
    """Undo an eigensolver's arbitrary signs, by making each axis agree with a fixed pattern."""
    return x * np.where(x @ np.cos(ranks**2)[:, :, None] < 0, -1.0, 1.0)


def unstuck(x: Array, delta: Array, jitter: Array) -> Array:
    """Shake the starts that majorization could never leave, in proportion to their misfit.

    An axis on which all points are equal stays so, and so may two points that coincide.
    """
    runs, everything = len(x), np.ones(len(x), dtype=bool)
    d = np.empty((runs, delta.shape[1]))
    kernels.pair_distances(x, everything, d)
    size = d.max(axis=1, keepdims=True)
    stuck = (np.ptp(x, axis=2) <= 1e-9 * size).any(axis=1)
    stuck |= ((d <= 1e-9 * size) & (delta > 0)).any(axis=1)
    if not stuck.any():
        return x
    shape = delta / np.fmax.reduce(delta, axis=1, keepdims=True)
    misfit = np.fmax.reduce(np.abs(d - size * shape), axis=1)
    return x + (0.01 * stuck * misfit)[:, None, None] * jitter


def unfolding_starts(
    table: Array, k: int, count: int, tie_break: Indices, rng: np.random.Generator
) -> Array:
    """Place the columns of a table with values up to 1, and each row among its favourites.

    The first start takes the columns from the double-centred table; the rest shake that.
    """
    filled = np.where(np.isnan(table), np.nanmean(table, axis=1, keepdims=True), table)
    centred = filled**2 - (filled**2).mean(axis=1, keepdims=True)
    _, sizes, axes = np.linalg.svd(centred - centred.mean(axis=0), full_matrices=False)
    ranks = np.argsort(np.lexsort((tie_break, np.round(np.sqrt(filled).mean(axis=0), 10))))[None]
    first = signed(axes[None, :k] * np.sqrt(sizes[:k, None] / max(sizes[0], 1e-9)), ranks)
    strengths = np.append(0.01, np.resize([0.3, 0.6, 1.5], count - 1))[:, None, None]
    columns = first + strengths * noise(count, k, ranks, rng) / np.sqrt(table.shape[1])
    liking = np.exp(-6 * filled)
    rows = columns @ (liking / liking.sum(axis=1, keepdims=True)).T
    return np.concatenate([rows, columns], axis=2)
