"""Make each dimension pay for its coordinates.

A table can be passed on as a map plus a correction for every pair. More dimensions make the
corrections smaller, but there are more coordinates to write down. The best k makes the whole
message shortest. The constants here were tuned on simulated data.
"""

import numpy as np

from mdsteach.methods.solution import Solution
from mdsteach.proximity.condensed import ROUNDING, Array, Indices

#: An error below this is too small to be worth another dimension.
_GOOD_ENOUGH = 0.015

#: How coarsely coordinates may be written, and a flat charge on each dimension. A flexible
#: transformation hides part of the error, so its dimensions are dearer.
_RATIO_PRICES = 4.75, 0.025
_FLEXIBLE_PRICES = 1.4, 0.055


def free_coordinates(n: int, k: Indices) -> Indices:
    """Count the coordinates of a map, less those that only shift or turn it."""
    return n * k - k * (k + 1) // 2


def misfit(fit: Solution) -> float:
    """Give the mean gap between a distance and its target, beside the root mean square distance.

    The target is d̂ in a ratio fit. A flexible d̂ can follow almost any map, so there it is the
    distance that holds the same rank as the pair's δ (Guttman's rank image), averaged over ties.
    """
    known = ~np.isnan(fit.dissimilarities)
    d, target = fit.distances[known], fit.disparities[known]
    if fit.transform != "ratio":
        order = np.argsort(fit.dissimilarities[known])
        rising = fit.dissimilarities[known][order]
        tie = np.cumsum(np.append(False, rising[:-1] < rising[1:] * (1 - ROUNDING)))
        target[order] = (np.bincount(tie, np.sort(d)) / np.bincount(tie))[tie]
    return float(np.abs(d - target).mean() / np.sqrt(np.mean(d**2)))


def scores(misfits: Array, n: int, pairs: int, ratio: bool) -> Array:
    """Score the misfits of k = 1, 2, ... Its logarithm is the length of the message, per pair."""
    k = np.arange(1, len(misfits) + 1)
    free = free_coordinates(n, k)
    coarseness, charge = _RATIO_PRICES if ratio else _FLEXIBLE_PRICES
    # A map flatters the pairs that it was fitted to, as a regression does.
    error = np.maximum(misfits * np.sqrt(pairs / np.maximum(pairs - free, 1)), _GOOD_ENOUGH)
    # How many values of one coordinate its object's pairs can tell apart.
    levels = np.sqrt(1 + 2 * pairs / n / (coarseness * k * error) ** 2)
    return error * levels ** (free / pairs) * np.exp(charge * k)
