"""Read a file of dissimilarities, or of similarities that the user declares."""

import numpy as np
import pandas as pd

from mdsteach.messages import check_choice
from mdsteach.proximity import tables
from mdsteach.proximity.condensed import square
from mdsteach.proximity.dissimilarities import Dissimilarities, check_diagonal
from mdsteach.proximity.reading.body import find_body
from mdsteach.proximity.reading.grid import Grid
from mdsteach.proximity.reading.halves import TRIANGLES, one_per_pair
from mdsteach.proximity.reading.matrix import read_matrix
from mdsteach.proximity.reading.pairs import objects, pair_rows, read_pairs
from mdsteach.proximity.reading.source import Source, load
from mdsteach.proximity.similarities import METHODS, from_similarities

_DIAGONAL = (
    "If these are similarities, pass similarities= one of the methods of mds.from_similarities; "
    "if the columns are variables, use mds.read_table; otherwise set the diagonal to 0."
)


def read_dissimilarities(
    source: Source,
    *,
    triangle: str | None = None,
    similarities: str | None = None,
    maximum: float | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
) -> Dissimilarities:
    """Read a square, a triangle or a list of pairs, from text or an .xlsx workbook.

    Labels stay as typed, and columns are matched to rows by label. A file that could be read in
    two ways is refused, with the reason. The result's `layout` says what was found.

    Parameters
    ----------
    source : path, open file or text
        A string is taken for text if it has a line break.
    triangle : "lower", "upper" or "mean", optional
        What to use where the two halves disagree. In a list of pairs, "upper" is the lines whose
        first object appeared in the file before their second.
    similarities : str, optional
        Declares that the file holds similarities, and names the method of `from_similarities`.
    maximum : float, optional
        As for `from_similarities`.
    sheet : str, optional
        The name of the sheet, where several hold data.
    decimal : "." or ",", optional
        The decimal mark, where the numbers do not show it, as 1,234 does not.

    Examples
    --------
    >>> delta = read_dissimilarities('''
    ...       Ash Birch
    ... Birch   3
    ... Cedar   4     5
    ... ''')
    >>> delta
    Dissimilarities of 3 objects: 3 pairs, from 3 to 5 (read as: lower triangle)
    >>> list(delta.labels)
    ['Ash', 'Birch', 'Cedar']
    """
    _check_options(triangle, similarities, maximum, decimal)
    body = find_body(load(source, sheet, _check_size))
    pairs = pair_rows(body)
    if pairs is None:
        found = read_matrix(body, decimal, similarities)
    else:
        found = read_pairs(pairs, body.header, decimal, similarities)
    matrix, n, listed = found.values, len(found.values), pairs is not None
    tables.check_size(n)
    labels = tables.unique_labels(found.labels or pd.RangeIndex(n), n)

    if similarities is None:
        check_diagonal(matrix, labels, _DIAGONAL)
        values, layout = one_per_pair(matrix, labels, triangle, listed=listed, signed=False)
        delta = Dissimilarities(values, labels)
    else:
        whole, layout = matrix, "pair list" if listed else "square"
        if similarities != "confusion":
            values, layout = one_per_pair(matrix, labels, triangle, listed=listed, signed=True)
            whole = square(values)
            np.fill_diagonal(whole, np.diagonal(matrix))
        table = pd.DataFrame(whole, labels, labels, copy=False)
        delta = from_similarities(table, similarities, maximum=maximum)
    layout += ", no labels" * (found.labels is None)
    delta.layout = body.described(layout, found.lines_used)
    return delta


def _check_options(
    triangle: str | None, similarities: str | None, maximum: float | None, decimal: str | None
) -> None:
    check_choice("triangle", triangle, (None, *TRIANGLES))
    check_choice("similarities", similarities, (None, *METHODS))
    check_choice("decimal", decimal, (None, ".", ","))
    if maximum is not None and similarities is None:
        raise ValueError("maximum is for similarities. Pass similarities= too, or leave it out.")
    if triangle and similarities == "confusion":
        raise ValueError("Confusions need both halves of the table. Leave out triangle=.")


def _check_size(start: Grid) -> None:
    """Count the objects in the first lines of a file."""
    body = find_body(start)
    if (pairs := pair_rows(body)) is not None:
        objects(pairs)
    else:
        tables.check_size(max(len(body.rows), body.rows.width - 1))
