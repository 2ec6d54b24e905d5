"""Match the columns of a matrix to its rows by label."""

import numpy as np

from mdsteach.messages import listing
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array
from mdsteach.proximity.reading.cells import is_counting
from mdsteach.proximity.reading.margins import spelling

NOT_PAIRS = "If the columns are variables, use mds.read_table and then mds.distances."


def padded(values: Array, top: int = 0, bottom: int = 0, left: int = 0, right: int = 0) -> Array:
    """Add empty rows and columns."""
    if not top + bottom + left + right:
        return values
    return np.pad(values, [(top, bottom), (left, right)], constant_values=np.nan)


def filled_half(values: Array) -> str | None:
    """Say which triangle holds all the numbers, if one does."""
    known = ~np.isnan(values)
    return "lower" if not np.triu(known, 1).any() else None if np.tril(known, -1).any() else "upper"


def by_label(values: Array, top: list[str], side: list[str]) -> tuple[Array, list[str]]:
    """Give the square and its labels. A triangle may lack its empty row and column."""
    values = padded(values, right=max(len(top) - values.shape[1], 0))
    top = top + [""] * (values.shape[1] - len(top))
    if "" in top:
        used = [j for j, name in enumerate(top) if name or not np.isnan(values[:, j]).all()]
        values, top = values[:, used], [top[j] for j in used]
    if "" in top or "" in side:
        raise ValueError(
            f"A {'column' if '' in top else 'row'} of values has no label. Give it one, or delete "
            "it. If commas separate the cells, a decimal comma needs quotes round its number."
        )
    top, side = _respelled(top, side)
    for names in (top, side):
        tables.unique_labels(names, len(names))
    labels = side if set(top) == set(side) else _all_objects(top, side, filled_half(values))
    if top == side:
        return values, labels
    place = {label: i for i, label in enumerate(labels)}
    matrix = np.full((len(labels), len(labels)), np.nan)
    matrix[np.ix_([place[label] for label in side], [place[label] for label in top])] = values
    return matrix, labels


def _respelled(top: list[str], side: list[str]) -> tuple[list[str], list[str]]:
    """Give the columns the rows' labels, where R has changed them or they are only numbered."""
    exact, typed = set(side), {spelling(label): label for label in side}
    if len(typed) == len(side):
        top = [name if name in exact else typed.get(spelling(name), name) for name in top]
    if len(top) == len(side) and exact.isdisjoint(top):
        if is_counting(top):
            numbered = is_counting(side) and side[0].startswith("[")
            return ([str(i + 1) for i in range(len(top))],) * 2 if numbered else (side, side)
        if is_counting(side):
            return top, top
    return top, side


def _all_objects(top: list[str], side: list[str], half: str | None) -> list[str]:
    # A lower triangle may lack its first row and its last column; an upper one, the reverse.
    early, late = (top, side) if half == "lower" else (side, top)
    labels = list(dict.fromkeys(early + late))
    if half and early in (labels, labels[:-1]) and late in (labels, labels[1:]):
        return labels
    strays = [
        f"{listing(extra)} only among the {where}"
        for where, names, others in [("rows", side, set(top)), ("columns", top, set(side))]
        if (extra := [name for name in names if name not in others])
    ]
    raise ValueError(
        f"The rows and columns name different objects: {' and '.join(strays)}. Use the same "
        f"labels for both, in quotes if they have spaces. {NOT_PAIRS}"
    )
