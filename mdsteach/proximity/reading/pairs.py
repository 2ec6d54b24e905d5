"""Read a list of pairs: two labels and a value on each line."""

import re
import unicodedata

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from mdsteach.messages import count, listing
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import Array, Indices
from mdsteach.proximity.reading.body import Body
from mdsteach.proximity.reading.cells import MISSING, is_zero, mostly_words, n_words
from mdsteach.proximity.reading.grid import JOIN, Grid
from mdsteach.proximity.reading.matching import NOT_PAIRS
from mdsteach.proximity.reading.matrix import Square
from mdsteach.proximity.reading.numbers import find_notation, read_numbers

_PANDAS_HEADERS = (["", "", "0"], ["level_0", "level_1", "0"])  # from stack()
_SIMILAR = re.compile(r"(?<!dis)similarit|^corr(elation)?$", re.IGNORECASE)


def pair_rows(body: Body) -> Grid | None:
    """Give the rows of a pair list, without any row numbers, or None for another layout."""
    rows, header = body.rows, body.header or []
    no_corner = len(header) == 3 or header[:1] == [""]
    if rows.width == 4 and no_corner and all(row[0].isdigit() for row in rows.sample()):
        rows = rows.with_rows([row.partition(JOIN)[2] for row in rows.rows])
    elif header[:1] == [""]:
        return None
    if rows.width == 3 and not header and rows.cells(0) in _PANDAS_HEADERS:
        rows = rows[1:]
    if rows.width == 3:
        return rows if _is_list(rows) else None
    if rows.width > 3 and all(n_words(row[:2]) == 2 for row in rows.sample()) and _repeats(rows):
        raise ValueError(
            f"This looks like a list of pairs, but it has {rows.width} columns. Keep just two "
            "labels and one value on each line, with quotes round labels that have spaces."
        )
    return None


def _is_list(rows: Grid) -> bool:
    """Tell three columns of pairs from a matrix of two or three objects."""
    if len(rows) > 4:
        return True
    cells = [[*rows.cells(i), "", ""] for i in range(len(rows))]
    if mostly_words([row[1] for row in cells[len(cells) > 1 :]]):
        return True
    names = {cell for row in cells for cell in row[:2]}
    if len(rows) < 3 or rows.lengths.min() < 3 or "" in names or len(names) > len(rows):
        return False
    last = cells[-3:]
    no_diagonal = all(is_zero(last[i][i]) or last[i][i] in MISSING for i in range(3))
    return not no_diagonal and any(last[i][j] != last[j][i] for i in range(3) for j in range(i))


def _repeats(rows: Grid) -> bool:
    firsts = rows.column(0)
    return len(set(firsts)) < len(firsts) and not set(firsts).isdisjoint(rows.column(1))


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
    if header and header[-1] and set(header[-3:-1]) <= set(labels):
        raise ValueError(
            f"The first pair, {listing(header[-3:-1])}, has {header[-1]!r}, which is not a number. "
            "Correct it, or write NA if it is missing."
        )
    _refuse_misspelt(codes, labels)
    _refuse_unlinked(codes, labels)
    _refuse_stray(codes, labels)
    values = read_numbers(rows, find_notation(rows, 2, decimal), 2)[0][:, 0]
    known = np.flatnonzero(~np.isnan(values))
    first, second = codes[known].T
    matrix = np.full((len(labels), len(labels)), np.nan)
    matrix[first, second] = values[known]
    _refuse_repeats(known[matrix[first, second] != values[known]], rows, values)
    return Square(matrix, labels, len(rows) + bool(header))


def _refuse_misspelt(codes: Indices, labels: list[str]) -> None:
    """Refuse labels such as 'Ash' and 'ASH', unless a line pairs them and so tells them apart."""
    plain = [unicodedata.normalize("NFKC", name).casefold().rstrip(".") or name for name in labels]
    kind, (first, second) = pd.factorize(np.array(plain, dtype=object))[0], codes.T
    doubtful = np.bincount(kind) > 1
    doubtful[kind[first[(kind[first] == kind[second]) & (first != second)]]] = False
    if doubtful.any():
        alike = (labels[i] for i in np.flatnonzero(kind == doubtful.argmax()))
        raise ValueError(
            f"{listing(alike)} may be one object. Spell them alike or, if they differ, add a "
            "line for that pair, with NA if its value is unknown."
        )


def _refuse_stray(codes: Indices, labels: list[str]) -> None:
    """Refuse a label that is on a line or two, where most labels are paired with most others."""
    lines, others = np.bincount(codes.ravel()), len(labels) - 1
    if lines.min() <= min(others // 4, 2) and np.median(lines) >= 0.7 * others:
        raise ValueError(
            f"{labels[lines.argmin()]!r} is on only {count(lines.min(), 'line')}, so it may be "
            "misspelt. Correct it or, if it is another object, list its unknown pairs with NA."
        )


def _refuse_unlinked(codes: Indices, labels: list[str]) -> None:
    """Refuse three columns of something else, such as a name, a group and a measurement."""
    n, (first, second) = len(labels), codes.T
    links = coo_array((np.ones(len(codes)), (first, second)), shape=(n, n))
    in_pieces = connected_components(links, directed=False)[0] > 1
    if in_pieces or (n > 3 and not np.isin(first, second).any()):
        raise ValueError(
            "There are three columns, as in a list of pairs, but the first two do not link up one "
            f"set of objects ({listing(labels)}). Check for missing lines and misspelt labels. "
            + NOT_PAIRS
        )


def _refuse_repeats(overwritten: Indices, rows: Grid, values: Array) -> None:
    if len(overwritten):
        i = overwritten[0]
        first, second = rows.cells(i)[:2]
        raise ValueError(
            f"{first!r} and {second!r} have {values[i]:g} on line {rows.lines[i]} and another "
            f"value further down. Keep one line for the pair, or their mean. {NOT_PAIRS}"
        )
