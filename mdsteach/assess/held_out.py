"""Hide some pairs, map the rest, and see how well the map predicts the hidden ones."""

from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree

from mdsteach.assess.batches import Batch, batch_sizes, distances_of
from mdsteach.engine import starts
from mdsteach.engine.orientation import principal_axes
from mdsteach.engine.transformations import Regression
from mdsteach.progress import with_progress
from mdsteach.proximity.condensed import ROUNDING, Array, Indices, n_objects, position, square

#: Further folds add nothing once this many pairs have been predicted.
_ENOUGH_PAIRS = 5_000

#: Larger tables have fewer local minima that matter, and get quicker fits.
SMALL = 100


def folds(delta: Array, rng: np.random.Generator) -> list[Indices]:
    """Deal the known pairs into folds that take about equally many from every object.

    Small tables get more, smaller folds, since they can spare few pairs.
    """
    n = n_objects(len(delta))
    seats, spare = rng.permutation(n), ~np.isnan(delta)
    if not spare.all():  # one tree of pairs always stays, so that the rest hang together
        links = minimum_spanning_tree(square(spare * rng.uniform(1, 2, len(delta))))
        first, second = np.sort(links.nonzero(), axis=0)
        spare[position(first, second, n)] = False
    # As in a round-robin tournament, pairs with the same sum of seats share no object.
    rounds = seats[np.array(np.triu_indices(n, 1))].sum(axis=0) % n
    pairs = np.flatnonzero(spare)[np.argsort(rounds[spare], kind="stable")]
    parts = np.array_split(pairs, min(len(pairs), 30 if n <= 20 else 10))
    return [part[: _ENOUGH_PAIRS * 4] for part in parts[: -(-_ENOUGH_PAIRS // len(parts[0]))]]


def rank_range(delta: Array, values: Array) -> tuple[Array, Array]:
    """Give each value's place among the known pairs, from 0 to 1. Tied pairs share a range."""
    rising = np.sort(delta[~np.isnan(delta)])
    first = np.searchsorted(rising, values * (1 - ROUNDING), side="left")
    last = np.searchsorted(rising, values * (1 + ROUNDING), side="right") - 1
    return (first + 0.5) / len(rising), (last + 0.5) / len(rising)


def rank_errors(d: Array, delta: Array, pairs: Indices) -> Array:
    """Say how far some pairs' places by distance in a map are from their places by δ."""
    rising = np.sort(d[~np.isnan(delta)])
    # Distances that are equal up to rounding share the middle of their range.
    ends = (np.searchsorted(rising, d[pairs] + side * 1e-7 * rising[-1]) for side in (-1, 1))
    place = sum(ends) / 2 / len(rising)
    return np.abs(place - np.clip(place, *rank_range(delta, delta[pairs])))


def chance_error(delta: Array) -> float:
    """Give the mean rank error of a map that ranks the pairs at random: 1/3, or less with ties."""
    low, high = rank_range(delta, np.sort(delta[~np.isnan(delta)]))
    return float(np.mean(low**2 + (1 - high) ** 2) / 2)


def fold_maps(
    training: Array, max_k: int, transform: str | Regression, ties: str, rng: np.random.Generator
) -> list[Array]:
    """Map each fold for k = 1 to max_k. Hidden pairs are NaN here, so even the starts lack them."""
    batch = Batch(training, transform, ties, rng)
    classical = starts.classical_starts(training, max_k, batch.ranks)
    maps: list[Array] = []
    is_small = batch.ranks.shape[1] <= SMALL
    for k in range(max_k, 0, -1):
        x = starts.unstuck(np.ascontiguousarray(classical[:, :k]), training, batch.ranks, rng)
        if maps and is_small:  # a second start: the map of one more dimension, flattened
            x = np.concatenate([x, principal_axes(maps[0])[:, :k]])
        maps.insert(0, batch.fit(x, tol=1e-4 if is_small else 1e-3).x)
    return maps


def held_out_errors(
    delta: Array,
    hidden: list[Indices],
    max_k: int,
    transform: str | Regression,
    ties: str,
    rng: np.random.Generator,
) -> Array:
    """Return the rank error of each hidden pair (columns) for k = 1 to max_k (rows)."""

    def errors(some: list[Indices]) -> Array:
        training = np.tile(delta, (len(some), 1))
        for row, pairs in zip(training, some, strict=True):
            row[pairs] = np.nan
        by_k = []
        for x in fold_maps(training, max_k, transform, ties, rng):
            each = zip(distances_of(x), some, strict=True)
            by_k.append(np.concatenate([rank_errors(d, delta, pairs) for d, pairs in each]))
        return np.array(by_k)

    ends = np.cumsum([0, *batch_sizes(len(hidden), len(delta))])
    batches = [hidden[start:end] for start, end in pairwise(ends)]
    return np.hstack(list(with_progress(errors, batches, "Held-out pairs")))
