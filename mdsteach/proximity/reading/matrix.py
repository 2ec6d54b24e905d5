"""Put a square or a triangle into a full matrix, with NaN wherever the file has nothing."""

from dataclasses import dataclass

import numpy as np

from mdsteach.messages import count
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array
from mdsteach.proximity.reading.body import Body, refuse_summary
from mdsteach.proximity.reading.cells import is_code, is_counting
from mdsteach.proximity.reading.grid import Grid
from mdsteach.proximity.reading.margins import Margins, find_margins
from mdsteach.proximity.reading.matching import NOT_PAIRS, by_label, filled_half, padded
from mdsteach.proximity.reading.numbers import find_notation, read_numbers


@dataclass(frozen=True)
class Square:
    """An n × n matrix, its labels if it has any, and how many lines of the file it took."""

    values: Array
    labels: list[str] | None
    lines_used: int


def read_matrix(body: Body, decimal: str | None, similarities: str | None) -> Square:
    """Read a matrix in any of the layouts."""
    margins = find_margins(body)
    top, side = margins.top, margins.side
    _refuse_flat(margins)
    tables.check_size(max(len(margins.rows), margins.rows.width - 1, 2))
    for names in filter(None, (side, top)):
        refuse_summary(names)
    values, labels = _values(margins, decimal), side or top
    used = len(margins.rows) + bool(top) + bool(margins.announced)
    if top and side:
        values, labels = by_label(values, top, side)
    else:
        values = _completed(values, margins, similarities)
        if side and len(values) > len(side):
            labels, used = _with_lone_label(side, body, filled_half(values)), used + 1
    _check_shape(values, labels, margins)
    return Square(values, labels, used)


def _refuse_flat(margins: Margins) -> None:
    rows = margins.rows
    if not margins.top and (len(rows) == 1 < rows.width - 1 or rows.width == 1 < len(rows)):
        raise ValueError(
            "The values form one list, so their order is ambiguous: a triangle can be listed by "
            "rows or by columns. Put each row of the triangle on a line of its own, or use "
            "mds.Dissimilarities(values) if they are in the order of R's dist and SciPy's pdist."
        )


def _values(margins: Margins, decimal: str | None) -> Array:
    """Read the numbers, each in its own column."""
    rows, top, side = margins.rows, margins.top, margins.side
    first = int(side is not None)
    ends, steps = rows.ends - first, np.arange(len(rows))
    # An upper triangle may be typed with each row starting at the left.
    at_left = len(rows) > 1 and ends[-1] <= 1 and (ends == ends[0] - steps).all()
    at_left = at_left and rows.cells(0)[first] != ""
    if not at_left and (ends <= steps + 1).all():
        _refuse_short(rows, rows.ends[0] + steps)
    elif not at_left:
        # The last row may stop before a blank diagonal, or have nothing but its label.
        may_stop = ends[-1] <= 0 or not any(rows.cells(0)[first : first + 1])
        _refuse_short(rows, rows.width * ((steps < steps[-1]) | (not may_stop)))
    values = read_numbers(rows, find_notation(rows, first, decimal), first)[0]
    if not at_left or (top and side and top[-1] == side[0]):  # or the columns run backwards
        return values
    for i, row in enumerate(values):
        row[:] = np.roll(row, i)
    return padded(values, left=int(bool(top and side and len(top) > values.shape[1])))


def _refuse_short(rows: Grid, needed: np.ndarray) -> None:
    if (rows.lengths < needed).any():
        i = (rows.lengths < needed).argmax()
        raise ValueError(
            f"The rows make neither a square nor a triangle: line {rows.lines[i]} has "
            f"{count(rows.lengths[i], 'cell')} where {needed[i]} are expected. Write NA for a "
            "missing value, put labels with spaces or commas in quotes, and keep one table to "
            "a file, with each row on one line."
        )


def _completed(values: Array, margins: Margins, similarities: str | None) -> Array:
    """Add the empty row and column that a triangle without its diagonal leaves out."""
    extra_rows, empty, half = len(values) - values.shape[1], np.isnan(values), filled_half(values)
    if extra_rows == 1 and half == "lower" and empty[0].all():
        return padded(values, right=1)
    if extra_rows == 1 and half == "upper" and empty[-1].all():
        return padded(values, left=1)
    if extra_rows == -1 and half == "upper" and empty[:, 0].all():
        return padded(values, bottom=1)
    if extra_rows or not half or not _lacks_diagonal(values, margins, similarities):
        return values
    return padded(values, top=1, right=1) if half == "lower" else padded(values, bottom=1, left=1)


def _with_lone_label(side: list[str], body: Body, half: str | None) -> list[str]:
    """Add the object whose row is empty: its label, alone on a line, passed for a title or note."""
    alone = body.above[-1:] if half == "lower" else body.below[:1]
    if not len(alone) or alone.width > 1:
        raise ValueError(
            "The triangle has no zeros on its diagonal, and no row for its "
            f"{'first' if half == 'lower' else 'last'} object. Add that label on a line of its "
            "own, or a row of labels above the table."
        )
    return alone.cells(0) + side if half == "lower" else side + alone.cells(0)


def _check_shape(values: Array, labels: list[str] | None, margins: Margins) -> None:
    n_rows, n_columns = values.shape
    if n_rows != n_columns or (labels and len(labels) != n_rows):
        named = f" and {count(len(labels), 'label')}" if labels else ""
        raise ValueError(
            f"With {count(n_rows, 'row')}, {count(n_columns, 'column')} of values{named}, this "
            f"is not a square, a triangle or a list of pairs. {NOT_PAIRS}"
        )
    if margins.announced not in (None, n_rows):
        raise ValueError(
            f"The first line announces {margins.announced} objects, but there are {n_rows}. "
            "Check that the file is complete, or delete that line."
        )
    if not labels and not margins.announced:
        _refuse_hidden_labels(margins.rows, n_rows)
        if n_rows > len(margins.rows):
            _refuse_odd_edge(values)


def _refuse_odd_edge(values: Array) -> None:
    """Refuse a triangle whose first column is of distinct whole numbers, unlike all the rest."""
    edge, rest = values[1:, 0], values[1:, 1:][np.isfinite(values[1:, 1:])]
    if len(edge) < 3 or not rest.any() or (edge % 1).any() or len(set(edge)) < len(edge):
        return
    if edge.min() > 3 * rest.max() or (len(edge) > 3 and (rest[rest != 0] % 1 > 0).mean() > 0.7):
        raise ValueError(
            f"The first column ({edge[0]:g}, {edge[1]:g}, ...) is so unlike the others that it "
            "could be labels. Add a row of names with letters in them above the table."
        )


def _refuse_hidden_labels(rows: Grid, n: int) -> None:
    """Refuse an edge that looks like labels, where taking it for values also gives a matrix."""
    edges = [rows.cells(0), rows.column(0)]
    counting = [is_counting(edge) and len(edge) > 2 for edge in edges]
    coded = any(map(is_code, edges[0] + edges[1]))
    if coded or (any(counting) if n > len(rows) else all(counting) and n > 4):
        raise ValueError(
            "The first row or column counts 1, 2, 3, ... or has leading zeros, so it could be "
            "labels or values. Add a row of names with letters in them above the table."
        )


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
