"""Read a list of pairs: two labels and a value on each line."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mdsteach.messages import listing
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array, Indices
from mdsteach.proximity.reading.body import Body
from mdsteach.proximity.reading.cells import MISSING, is_counting, is_number, is_word, n_words
from mdsteach.proximity.reading.grid import JOIN, Grid
from mdsteach.proximity.reading.matrix import NOT_PAIRS, Square
from mdsteach.proximity.reading.numbers import find_notation, read_numbers

_SIMILAR = re.compile(r"(?<!dis)similarit|^corr(elation)?$", re.IGNORECASE)


def pair_rows(body: Body) -> Grid | None:
    """Give the rows of a pair list, without any row numbers, or None for another layout."""
    rows, header = body.rows, body.header
    if not header or not body.header_fits() or header[-1] in MISSING or len(header) < 3:
        header = None
    if rows.width == 4 and header and (not header[0] or len(header) == 3):
        if _is_list(shorter := replace(rows, rows=[row.partition(JOIN)[2] for row in rows.rows])):
            is_matrix = len(rows) <= 4 and not _has_names(shorter)
            return None if is_matrix or not rows.cells(0)[0].isdigit() else shorter
    if rows.width == 3 and _is_list(rows) and (header is None or header[0]):
        return rows if _has_names(rows) or not _is_small_matrix(rows, header) else None
    sample = rows.sample()
    if rows.width > 3 and all(n_words(row[:2]) == 2 for row in sample) and _repeats(rows):
        raise ValueError(
            f"This looks like a list of pairs, but it has {rows.width} columns. Keep just two "
            "labels and one value on each line, with quotes round labels that have spaces."
        )
    return None


def _is_list(rows: Grid) -> bool:
    return 2 * np.count_nonzero(rows.ends == 3) > len(rows) or _has_names(rows)


def _has_names(rows: Grid) -> bool:
    """Tell whether the second column has text, which in a matrix only its header can have."""
    names = [row[1] for row in rows.sample() if len(row) > 1]
    return 2 * n_words(names) > len(names) or n_words(names[1:]) > 1


def _repeats(rows: Grid) -> bool:
    firsts = rows.column(0)
    return len(set(firsts)) < len(firsts) and not set(firsts).isdisjoint(rows.column(1))


def _is_small_matrix(rows: Grid, header: list[str] | None) -> bool:
    """Tell a matrix of two or three objects from pairs whose labels are numbers."""
    cells = [[*rows.cells(i), "", ""] for i in range(min(len(rows), 5))]
    if len(cells) < 3 or (len(cells) == 4 and not header and is_counting(cells[0][:3])):
        return True
    if len(cells) > 4 or (any(not row[0] for row in cells[1:]) and len(cells) > 3):
        return False
    names = [cell for row in cells for cell in row[:2]]
    is_triangle_of_pairs = all(row[0] != row[1] for row in cells) and len(set(names)) <= len(cells)
    is_symmetric = all(cells[i][j] == cells[j][i] for i in range(3) for j in range(i))
    return (
        is_symmetric
        or not is_triangle_of_pairs
        or not all(is_number(c) or is_word(c) for c in names)
    )


def objects(rows: Grid) -> tuple[Indices, list[str]]:
    """Number the objects in order of appearance: two numbers for each line, and the labels."""
    names = np.array([rows.column(0), rows.column(1)], dtype=object).T
    codes, labels = pd.factorize(names.ravel())
    tables.check_size(max(len(labels), 2))
    codes = codes.reshape(-1, 2)
    # A lower triangle, listed by rows, names its second object before its first.
    order = pd.unique(codes[:, ::-1].ravel())
    swapped = np.argsort(order)[codes]
    if len(labels) > 2 and (swapped[:, 0] >= swapped[:, 1]).all():
        return swapped, labels[order].tolist()
    return codes, labels.tolist()


def read_pairs(
    rows: Grid, header: list[str] | None, decimal: str | None, similarities: str | None
) -> Square:
    """Put each value in the row of its first object and the column of its second."""
    if header and _SIMILAR.search(header[-1]) and not similarities:
        raise ValueError(
            f"The values are headed {header[-1]!r}. Convert them by passing similarities= one of "
            "the methods of mds.from_similarities, or rename the column if they are distances."
        )
    codes, labels = objects(rows)
    if "" in labels or (rows.lengths < 3).any():
        i = ((rows.lengths < 3) | (np.array(labels)[codes] == "").any(axis=1)).argmax()
        raise ValueError(
            f"Line {rows.lines[i]} does not have two labels and a value. Complete it or delete it."
        )
    _refuse_unlinked(codes, labels)
    values = read_numbers(rows, find_notation(rows, (0, 1), decimal), (0, 1))[0][:, 2]
    known = np.flatnonzero(~np.isnan(values))
    first, second = codes[known].T
    matrix = np.full((len(labels), len(labels)), np.nan)
    matrix[first, second] = values[known]
    _refuse_repeats(known[matrix[first, second] != values[known]], rows, values)
    return Square(matrix, labels)


def _refuse_unlinked(codes: Indices, labels: list[str]) -> None:
    """Refuse three columns of something else, such as a name, a group and a measurement."""
    n, (first, second) = len(labels), codes.T
    links = coo_array((np.ones(len(codes)), (first, second)), shape=(n, n))
    in_pieces = not n_words(labels) and connected_components(links, directed=False)[0] > 1
    if in_pieces or (n > 3 and not np.isin(first, second).any()):
        raise ValueError(
            "There are three columns, but the first two do not pair off one set of objects "
            f"({listing(labels)}). {NOT_PAIRS}"
        )


def _refuse_repeats(overwritten: Indices, rows: Grid, values: Array) -> None:
    if len(overwritten):
        i = overwritten[0]
        first, second = rows.cells(i)[:2]
        raise ValueError(
            f"{first!r} and {second!r} have {values[i]:g} on line {rows.lines[i]} and another "
            f"value further down. Keep one line for the pair, or their mean. {NOT_PAIRS}"
        )
