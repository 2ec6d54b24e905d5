"""Put a square or a triangle into a full matrix, with NaN wherever the file has nothing."""

from dataclasses import dataclass

import numpy as np

from mdsteach.messages import count, listing
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array
from mdsteach.proximity.reading.body import Body, refuse_summary
from mdsteach.proximity.reading.cells import is_counting
from mdsteach.proximity.reading.grid import Grid
from mdsteach.proximity.reading.margins import Margins, find_margins, spelling
from mdsteach.proximity.reading.numbers import find_notation, read_numbers

NOT_PAIRS = "If the columns are variables, use mds.read_table and then mds.distances."


@dataclass(frozen=True)
class Square:
    """An n × n matrix, its labels if it has any, and how many lines of notes held a label."""

    values: Array
    labels: list[str] | None
    notes_used: int = 0


def read_matrix(body: Body, decimal: str | None, similarities: str | None) -> Square:
    """Read a matrix in any of the layouts."""
    margins = find_margins(body)
    _refuse_flat(margins)
    tables.check_size(max(len(margins.rows), margins.rows.width - 1, 2))
    for labels in filter(None, (margins.side, margins.top)):
        refuse_summary(labels)
    values = _values(margins, decimal)
    if margins.top and margins.side:
        square = _by_label(values, margins.top, margins.side)
    else:
        square = _by_position(values, margins, body, similarities)
    if margins.announced not in (None, len(square.values)):
        raise ValueError(
            f"The first line announces {margins.announced} objects, but there are "
            f"{len(square.values)}. Check that the file is complete, or delete that line."
        )
    return square


def _refuse_flat(margins: Margins) -> None:
    rows = margins.rows
    if not margins.top and (len(rows) == 1 < rows.width - 1 or rows.width == 1 < len(rows)):
        raise ValueError(
            "The values form one list, so their order is ambiguous: a triangle can be listed by "
            "rows or by columns. Put each row of the triangle on a line of its own, or use "
            "mds.Dissimilarities(values) if they are in the order of R's dist and SciPy's pdist."
        )


def _values(margins: Margins, decimal: str | None) -> Array:
    rows, labels = margins.rows, range(margins.side is not None)
    ends = rows.ends - len(labels)
    steps = np.arange(len(rows))
    # An upper triangle may be typed with each row starting at the left.
    at_left = len(rows) > 1 and (ends == ends[0] - steps).all() and ends[-1] <= 1
    at_left = at_left and rows.cells(0)[len(labels)] != "" and not _is_reversed(margins)
    if (ends <= steps + 1).all() and not at_left:
        _refuse_short(rows, rows.ends[0] + steps)
    elif not at_left:
        _refuse_short(rows[:-1], np.full(len(rows) - 1, rows.width))
    values = read_numbers(rows, find_notation(rows, labels, decimal), labels)[0][:, len(labels) :]
    if at_left:
        for i, row in enumerate(values):
            row[:] = np.roll(row, i)
        if margins.top and margins.side and margins.top[0] == margins.side[0]:
            values = _padded(values, left=max(len(margins.top) - values.shape[1], 0))
    return values


def _is_reversed(margins: Margins) -> bool:
    return bool(margins.top and margins.side and margins.top[0] == margins.side[-1])


def _refuse_short(rows: Grid, needed: np.ndarray) -> None:
    if (rows.lengths < needed).any():
        i = (rows.lengths < needed).argmax()
        raise ValueError(
            f"The rows make neither a square nor a triangle: line {rows.lines[i]} has "
            f"{count(rows.lengths[i], 'cell')} where {needed[i]} are expected. Write NA for a "
            "missing value, put labels with spaces or commas in quotes, and keep one table to "
            "a file, with each row on one line."
        )


def _padded(values: Array, top: int = 0, bottom: int = 0, left: int = 0, right: int = 0) -> Array:
    if not top + bottom + left + right:
        return values
    return np.pad(values, [(top, bottom), (left, right)], constant_values=np.nan)


def _half(values: Array) -> str | None:
    """Say which triangle holds all the numbers, if one does."""
    known = ~np.isnan(values)
    return "lower" if not np.triu(known, 1).any() else None if np.tril(known, -1).any() else "upper"


def _by_label(values: Array, top: list[str], side: list[str]) -> Square:
    """Match the columns to the rows. A triangle may lack its empty first or last row and column."""
    values = _padded(values, right=max(len(top) - values.shape[1], 0))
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
    labels = side if set(top) == set(side) else _all_objects(top, side, _half(values))
    if top == side:
        return Square(values, labels)
    place = {label: i for i, label in enumerate(labels)}
    matrix = np.full((len(labels), len(labels)), np.nan)
    matrix[np.ix_([place[label] for label in side], [place[label] for label in top])] = values
    return Square(matrix, labels)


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
    if (
        half
        and (top[1:] == side[:-1] or top[1:] == side)
        and top[0] not in side
        and half == "lower"
    ):
        return top[:1] + side
    if half and (top[:-1] == side[1:] or top == side[1:]) and (half == "upper" or len(side) == 1):
        return side[:1] + top
    if half == "upper" and top[:-1] == side:
        return top
    if half == "lower" and top == side[:-1]:
        return side
    strays = [
        f"{listing(extra)} only among the {where}"
        for where, names, others in [("rows", side, set(top)), ("columns", top, set(side))]
        if (extra := [name for name in names if name not in others])
    ]
    raise ValueError(
        f"The rows and columns name different objects: {' and '.join(strays)}. Use the same "
        f"labels for both, in quotes if they have spaces. {NOT_PAIRS}"
    )


def _by_position(values: Array, margins: Margins, body: Body, similarities: str | None) -> Square:
    """Make a square of a matrix with labels on one side at most."""
    labels, notes_used = margins.side or margins.top, 0
    (n_rows, n_columns), empty, half = values.shape, np.isnan(values), _half(values)
    if n_rows == n_columns + 1 and empty[0].all() and half == "lower":
        values = _padded(values, right=1)
    elif n_rows == n_columns + 1 and empty[-1].all() and half == "upper":
        values = _padded(values, left=1)
    elif n_columns == n_rows + 1 and empty[:, 0].all() and half == "upper":
        values = _padded(values, bottom=1)
    elif n_rows == n_columns and half and _lacks_diagonal(values, margins, similarities):
        ends = {"top": 1, "right": 1} if half == "lower" else {"bottom": 1, "left": 1}
        values = _padded(values, **ends)
    if margins.side and len(values) > n_rows:
        # The object whose row is empty stands alone on a line, which passed for a title or note.
        alone = body.above[-1:] if half == "lower" else body.below[:1]
        if not len(alone) or alone.width > 1:
            raise ValueError(
                "The triangle has no zeros on its diagonal, and no row for its "
                f"{'first' if half == 'lower' else 'last'} object. Add that label on a line of "
                "its own, or a row of labels above the table."
            )
        name, notes_used = alone.cells(0), 1
        labels = name + margins.side if half == "lower" else margins.side + name
    if values.shape[0] != values.shape[1] or (labels and len(labels) != len(values)):
        named = f" and {count(len(labels), 'label')}" if labels else ""
        raise ValueError(
            f"With {count(n_rows, 'row')}, {count(n_columns, 'column')} of values{named}, this "
            f"is not a square, a triangle or a list of pairs. {NOT_PAIRS}"
        )
    return Square(values, labels, notes_used)


def _lacks_diagonal(values: Array, margins: Margins, similarities: str | None) -> bool:
    """Tell whether the longest edge of a triangle holds pairs of different objects."""
    if margins.top or margins.announced:
        return (margins.announced or len(margins.top or [])) > len(values)
    edge = np.diagonal(values)
    if 2 * np.count_nonzero(np.nan_to_num(edge)) < len(edge) or similarities == "covariance":
        return False
    if len(edge) > 1 and (edge == np.nanmax(values)).all():
        return False  # as with similarities
    if similarities and len(edge) > 1 and not (values > np.minimum.outer(edge, edge)).any():
        raise ValueError(
            "The last value of each row could be an object's similarity with itself or with its "
            "neighbour. Add a row of labels above the table, to show how many objects there are."
        )
    return True
