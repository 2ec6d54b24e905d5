"""Compiled loops over all pairs. Each skips the runs that have finished."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from mdsteach.proximity.condensed import Array

Mask = NDArray[np.bool_]

#: Sums may be reordered, which lets the processor work on several pairs at once.
kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz"})


@kernel
def weight(weights: Array | None, problem: int, pair: int) -> float:
    """Look up w for one pair."""
    if weights is None:
        return 1.0
    return weights[problem, pair]


@kernel
def problem_of(weights: Array | None, run: int) -> int:
    """Find the row of `weights` that a run uses."""
    if weights is None:
        return 0
    return run % len(weights)


@kernel
def pair_distances(x: Array, active: Mask, d: Array) -> None:
    """Fill d with dᵢⱼ = √Σₐ(xᵢₐ − xⱼₐ)²."""
    runs, k, n = x.shape
    for run in range(runs):
        if not active[run]:
            continue
        start = 0
        for i in range(n - 1):
            row = d[run, start : start + n - 1 - i]  # the pairs (i, j) with j > i
            start += len(row)
            for axis in range(k):
                own, later = x[run, axis, i], x[run, axis, i + 1 :]
                for j in range(len(row)):
                    total = (row[j] if axis else 0.0) + (own - later[j]) ** 2
                    row[j] = np.sqrt(total) if axis == k - 1 else total


@kernel
def pulls(x: Array, d: Array, dhat: Array, weights: Array | None, active: Mask) -> Array:
    """Compute B(X)X, whose row i is Σⱼ wᵢⱼ (d̂ᵢⱼ / dᵢⱼ)(xᵢ − xⱼ). A pair with d = 0 adds 0."""
    runs, k, n = x.shape
    result, ratio = np.zeros(x.shape), np.empty(n)
    for run in range(runs):
        if not active[run]:
            continue
        start, problem, target = 0, problem_of(weights, run), run % len(dhat)
        for i in range(n - 1):
            size = n - 1 - i
            have, want = d[run, start : start + size], dhat[target, start : start + size]
            for j in range(size):
                ratio[j] = want[j] / have[j] if have[j] > 0 else 0.0
            if weights is not None:
                w = weights[problem, start : start + size]
                for j in range(size):
                    ratio[j] *= w[j]
            start += size
            for axis in range(k):
                own, later = x[run, axis, i], x[run, axis, i + 1 :]
                on_later, on_own = result[run, axis, i + 1 :], 0.0
                for j in range(size):
                    pull = ratio[j] * (own - later[j])
                    on_own += pull
                    on_later[j] -= pull
                result[run, axis, i] += on_own
    return result


@kernel
def normalise(dhat: Array, weights: Array | None, active: Mask) -> None:
    """Rescale d̂ to Σwd̂² = 1, so that a fit cannot gain by shrinking to a point."""
    for run in range(len(dhat)):
        if active[run]:
            problem, row, total = problem_of(weights, run), dhat[run], 0.0
            for pair in range(len(row)):
                total += weight(weights, problem, pair) * row[pair] ** 2
            scale = 1 / np.sqrt(total) if total > 0 else 0.0
            for pair in range(len(row)):
                row[pair] *= scale


@kernel
def squared_stress(d: Array, dhat: Array, weights: Array | None, active: Mask) -> Array:
    """Compute stress-1 squared, which for normalised d̂ is 1 − (Σw d d̂)² / Σwd²."""
    loss = np.ones(len(d))
    for run in range(len(d)):
        if active[run]:
            problem, have, want = problem_of(weights, run), d[run], dhat[run % len(dhat)]
            cross = size = 0.0
            for pair in range(len(have)):
                weighted = weight(weights, problem, pair) * have[pair]
                cross += weighted * want[pair]
                size += weighted * have[pair]
            if size > 0:
                loss[run] = max(1 - cross**2 / size, 0.0)
    return loss
