"""How much each pair counts in a fit."""

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from mdsteach.messages import count, listing
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array, objects_of, reordered, square
from mdsteach.proximity.dissimilarities import (
    Dissimilarities,
    pair_name,
    pair_values,
    symmetric_half,
)


def pair_weights(delta: Dissimilarities, weights: tables.Table | None) -> Array | None:
    """Check the user's weights and give missing pairs weight 0. None means all are equal."""
    if weights is None and not delta.n_missing:
        return None
    values = known_weights(delta, weights)
    _check_connected(values > 0, delta)
    return values


def known_weights(delta: Dissimilarities, weights: tables.Table | None) -> Array:
    """Give every pair its weight, whether or not the known pairs join up."""
    values = np.ones_like(delta.values) if weights is None else _read(weights, delta)
    values[np.isnan(delta.values)] = 0.0
    if np.isnan(values).any():
        raise ValueError(
            f"The weight of {pair_name(delta.labels, np.isnan(values).argmax())} is missing. "
            "Give it a number; 0 leaves the pair out."
        )
    if not (delta.values[values > 0] > 0).any():
        raise ValueError(
            "No pair has both a positive weight and a positive dissimilarity, so there is "
            "nothing to map. Give weight to some pairs that differ."
        )
    return values


def inverse_power_weights(values: Array, power: float, like: Array | None = None) -> Array:
    """Compute w = δ^−power, capped at a million times the median pair's (in `like`, if given)."""
    like = values if like is None else like
    floor = np.median(like[like > 0]) * 1e-6 ** (1 / max(power, 1))
    return np.fmax(values, floor) ** -power


def _read(weights: tables.Table, delta: Dissimilarities) -> Array:
    if isinstance(weights, Dissimilarities):  # it may cover more objects than are being fitted
        places = pd.Series(range(weights.n), weights.labels)
        order = tables.one_per_row(places, delta.labels, "the weights").to_numpy()
        return reordered(weights.values, order)
    if isinstance(weights, dict):
        weights = tables.as_frame(weights)
    if np.ndim(weights) == 2 and np.shape(weights) == (delta.n, delta.n):
        # 1 / δ is a natural thing to pass, and its infinite diagonal belongs to no pair.
        matrix, labels = tables.square_matrix(weights, any_diagonal=True)
        if isinstance(weights, pd.DataFrame):
            places = pd.Series(range(delta.n), labels)
            order = tables.one_per_row(places, delta.labels, "the weights").to_numpy()
            matrix = matrix[np.ix_(order, order)]
        values = symmetric_half(matrix, delta.labels)
    elif np.shape(weights) == delta.values.shape:
        values = weights
    else:
        raise ValueError(
            f"The weights have shape {np.shape(weights)}. For {delta.n} objects, give a "
            f"{delta.n} × {delta.n} table or a condensed vector of {len(delta.values)} values."
        )
    return pair_values(values, delta.labels, "weight")[0]


def _check_connected(known: np.ndarray, delta: Dissimilarities) -> None:
    """Refuse objects that no chain of known pairs joins: nothing says how far apart they go."""
    gaps = np.flatnonzero(~known)
    if (
        len(gaps) < delta.n - 1
        or np.bincount(np.ravel(objects_of(gaps, delta.n))).max() < delta.n // 2
    ):
        return  # too few gaps to cut anything off, or every object knows half of the others
    n_groups, group = connected_components(square(known.astype(float)) > 0, directed=False)
    if n_groups > 1:
        apart = delta.labels[group == np.bincount(group).argmin()]
        raise ValueError(
            f"The known pairs fall into {count(n_groups, 'disconnected group')}: nothing links "
            f"{listing(apart)} to the other objects. Add a dissimilarity (with a positive "
            "weight) between the groups, or scale each group on its own."
        )
