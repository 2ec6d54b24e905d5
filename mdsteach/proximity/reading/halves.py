"""Take one value for each pair from the two halves of a matrix."""

import numpy as np
import pandas as pd

from mdsteach.proximity.condensed import Array, condense
from mdsteach.proximity.dissimilarities import disagreements, pair_name

TRIANGLES = ("lower", "upper", "mean")


def one_per_pair(
    matrix: Array, labels: pd.Index, triangle: str | None, *, listed: bool, signed: bool
) -> tuple[Array, str]:
    """Give the condensed values, and a phrase for where they came from.

    `listed` says that the matrix was a list of pairs, and `signed` that negative values are fine.
    """
    halves = {"lower": condense(matrix.T), "upper": condense(matrix)}
    whole = "pair list" if listed else "square"
    filled = [name for name, half in halves.items() if not (np.isnan(half).all() or not half.any())]
    if len(filled) == 1:
        if triangle not in (None, "mean", filled[0]):
            raise ValueError(f"The {triangle} triangle is empty. Leave out triangle=.")
        return halves[filled[0]], whole if listed else f"{filled[0]} triangle"
    if triangle in halves:
        return halves[triangle], f"{triangle} triangle of a {whole}"
    lower, upper = halves.values()
    if np.array_equal(lower, upper):
        return upper, whole
    if triangle is None:
        _refuse_disagreement(lower, upper, labels, listed, signed)
    one_sided = np.isnan(lower) != np.isnan(upper)
    values = np.where(one_sided, np.fmax(lower, upper), lower + (upper - lower) / 2)
    if triangle:
        return values, f"mean of the two halves of a {whole}"
    return values, whole + ", some pairs in one half only" * bool(one_sided.any() and not listed)


def _refuse_disagreement(
    lower: Array, upper: Array, labels: pd.Index, listed: bool, signed: bool
) -> None:
    wrong = disagreements(upper, lower)
    if not len(wrong):
        return
    pair = wrong[0]
    above, below = (
        ("in that order (upper)", "in the other (lower)")
        if listed
        else ("above the diagonal", "below it")
    )
    negative = "".join(
        f" The {name} half also has a negative value, {np.nanmin(half):g} for "
        f"{pair_name(labels, np.nanargmin(half))}, which must be corrected before it is used."
        for name, half in [("lower", lower), ("upper", upper)]
        if not signed and (half < 0).any()
    )
    raise ValueError(
        f"The two halves disagree: {pair_name(labels, pair)} have {upper[pair]:.12g} {above} and "
        f'{lower[pair]:.12g} {below}. Correct the entry, or choose triangle="lower", "upper" or '
        f'"mean".{negative}'
    )
