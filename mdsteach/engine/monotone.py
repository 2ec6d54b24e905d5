"""Compiled monotone regression, with Kruskal's rules for tied dissimilarities."""

import numpy as np
from numpy.typing import NDArray

from mdsteach.engine.kernels import Mask, kernel, problem_of, weight
from mdsteach.proximity.condensed import Array

Order = NDArray[np.uint32]

NO_TIES, PRIMARY, SECONDARY, TERTIARY = range(4)

#: Up to this many values, insertion is the quickest sort.
_SHORT = 128


@kernel
def regress(
    d: Array,
    weights: Array | None,
    orders: Order,
    tied: Mask,
    sizes: NDArray[np.intp],
    rule: int,
    active: Mask,
    dhat: Array,
) -> None:
    """Fill d̂ with the values closest to d that never fall as δ rises.

    `orders` lists each problem's pairs by rising δ, the first `sizes` of them known, and `tied`
    marks those whose δ equals the one before.
    """
    work, ends = np.empty((3, d.shape[1])), np.empty(d.shape[1], np.uint32)
    for run in range(len(d)):
        if not active[run]:
            continue
        p, problem = run % len(sizes), problem_of(weights, run)
        order, have, result = orders[run % len(orders), : sizes[p]], d[run], dhat[run]
        y = work[0, : len(order)]
        for i in range(len(y)):
            y[i] = have[order[i]]
        if rule != NO_TIES:
            _settle_ties(y, order, tied[p], weights, problem, rule)
        means = y.copy() if rule == TERTIARY else y
        _pool_violators(y, order, weights, problem, work[1], work[2], ends)
        for i in range(len(y)):
            # Tertiary: only the means of the ties must rise; each pair keeps its own deviation.
            result[order[i]] = y[i] + (have[order[i]] - means[i] if rule == TERTIARY else 0.0)


@kernel
def _settle_ties(
    y: Array, order: Order, tied: Mask, weights: Array | None, problem: int, rule: int
) -> None:
    """Sort each block of ties by distance (primary), or replace it by its mean."""
    start = 0
    for end in range(1, len(y) + 1):
        if end < len(y) and tied[end]:
            continue
        if end - start > 1 and rule == PRIMARY:
            if end - start > _SHORT:
                _sort_roughly(y[start:end], order[start:end])
            for i in range(start + 1, end):  # then by insertion
                value, pair, j = y[i], order[i], i
                while j > start and y[j - 1] > value:
                    y[j], order[j], j = y[j - 1], order[j - 1], j - 1
                y[j], order[j] = value, pair
        elif end - start > 1:
            total = mass = 0.0
            for i in range(start, end):
                w = weight(weights, problem, order[i])
                total, mass = total + w * y[i], mass + w
            y[start:end] = total / mass
        start = end


@kernel
def _pool_violators(
    y: Array,
    order: Order,
    weights: Array | None,
    problem: int,
    totals: Array,
    masses: Array,
    ends: Order,
) -> None:
    """Replace every stretch of y that falls by its weighted mean, until none falls.

    The last three arrays are room for each pool's Σwy, its Σw and where it ends.
    """
    pools = i = 0
    while i < len(y):
        mass = weight(weights, problem, order[i])
        total, i = mass * y[i], i + 1
        while True:  # means are compared as total / mass, multiplied out
            while i < len(y) and y[i] * mass <= total:
                w = weight(weights, problem, order[i])
                total, mass, i = total + w * y[i], mass + w, i + 1
            if pools == 0 or totals[pools - 1] * mass < total * masses[pools - 1]:
                break
            pools -= 1
            total, mass = total + totals[pools], mass + masses[pools]
        totals[pools], masses[pools], ends[pools] = total, mass, i
        pools += 1
    for pool in range(pools):
        y[ends[pool - 1] if pool else 0 : ends[pool]] = totals[pool] / masses[pool]


@kernel
def _sort_roughly(y: Array, order: Order) -> None:
    """Bring each y near its sorted place, and `order` with it, in about linear time."""
    crowded = [(0, len(y))]
    while crowded:
        start, end = crowded.pop()
        first = start
        for size in _into_buckets(y[start:end], order[start:end]):
            if _SHORT < size < end - start:
                crowded.append((first, first + size))
            first += size


@kernel
def _into_buckets(y: Array, order: Order) -> Order:
    """Deal y into as many equal-width buckets as it has values, and return their sizes."""
    low = high = y[0]
    for value in y:
        low, high = min(low, value), max(high, value)
    per_unit = (len(y) - 1) / max(high - low, 1e-290)
    buckets, sizes = np.empty(len(y), np.uint32), np.zeros(len(y), np.uint32)
    for i in range(len(y)):
        buckets[i] = min(int((y[i] - low) * per_unit), len(y) - 1)
        sizes[buckets[i]] += 1
    free, total = np.empty_like(sizes), 0
    for bucket in range(len(y)):
        free[bucket], total = total, total + sizes[bucket]
    values, pairs = y.copy(), order.copy()
    for i in range(len(y)):
        place = free[buckets[i]]
        y[place], order[place], free[buckets[i]] = values[i], pairs[i], place + 1
    return sizes
