"""Decide whether a matrix has labels along its top and its side, even where they are numbers."""

import re
import unicodedata
from dataclasses import dataclass

from mdsteach.proximity.reading.body import Body
from mdsteach.proximity.reading.cells import (
    MISSING,
    is_code,
    is_counting,
    is_number,
    is_word,
    is_zero,
    mostly_words,
)
from mdsteach.proximity.reading.grid import JOIN, Grid


@dataclass(frozen=True)
class Margins:
    """The rows of a matrix, whose first cells are `side`, if that is not None; the labels along
    its `top`; and the number of objects that a PHYLIP file `announced`.
    """

    rows: Grid
    top: list[str] | None
    side: list[str] | None
    announced: int | None


def find_margins(body: Body) -> Margins:
    """Tell the labels from the values."""
    rows, header, announced = body.rows, body.header, None
    if _starts_with_count(rows):
        rows, header, announced = rows[1:], None, int(rows.cells(0)[0])
    elif len(rows) > 1 and _starts_with_labels(rows, header):
        rows, header = rows[1:], rows.cells(0)
    elif header and not body.header_fits() and set(header).isdisjoint(rows.column(0)):
        header = None  # a title with commas or spaces in it
    if rows.separator == "spaces":
        rows = rows.with_rows([_with_whole_label(row) for row in rows.rows])
    side = rows.column(0)
    if header and " ".join(header) == " ".join(side):
        header = side
    if not _has_side(rows, side, header, announced):
        return Margins(rows, header, None, announced)
    return Margins(rows, header and _without_corner(header, side, rows), side, announced)


def spelling(label: str) -> str:
    """Reduce a label to what survives R's `make.names`, and a change of case.

    >>> spelling("1a") == spelling("X1a"), spelling("site-2") == spelling("site.2")
    (True, True)
    """
    dotted = re.sub(r"[\W_]", ".", unicodedata.normalize("NFC", label).casefold())
    return re.sub(r"^x(?=[\d.])|(?<=^na)\.$", "", dotted)


def _starts_with_count(rows: Grid) -> bool:
    """Tell PHYLIP's count of objects from the first row of a lower triangle."""
    first, *rest = rows.cells(0)
    if rest or len(rows) < 3 or not re.fullmatch(r"[1-9]\d{0,8}", first):
        return False
    is_right, goes_on = int(first) == len(rows) - 1, rows.ends[1] == 2
    if mostly_words(rows[1:].column(0)):
        return is_right or not goes_on or is_zero(rows.cells(1)[-1])
    return is_right and (not goes_on or all(is_zero(rows.cells(i)[-1]) for i in (1, 2)))


def _starts_with_labels(rows: Grid, header: list[str] | None) -> bool:
    """Tell whether a first row with numbers in it holds labels."""
    first, below = rows.cells(0), rows[1:]
    side, corner = below.column(0), first[0]
    if len(first) < 2 or (header and _same_objects(header[1:], rows.column(0))):
        return False
    if header and len(header) == len(rows) == rows.width and not corner:
        return False  # the corner is the start of a blank diagonal
    if mostly_words(side) and (not corner or is_counting(first)):
        return True
    if first == side or (len(first) == below.width - 1 and _same_objects(first, side)):
        return True  # R's write.table has no corner
    if is_word(corner) and is_counting(first[1:]) and len(first) - 1 == len(side) > 1:
        return True
    if not is_number(corner) and _same_objects(first[1:], side):
        return is_word(corner) or not _is_first_row(first, below)
    one_row_over = len(side) == len(first) == below.width
    return one_row_over and not mostly_words(side) and _shape_shows_labels(first, below)


def _shape_shows_labels(edge: list[str], rows: Grid) -> bool:
    """Tell whether a spare row or column is labels. In a triangle, one slip can make it spare."""
    is_plain = is_counting(edge) or any(is_code(cell) or is_word(cell) for cell in edge)
    return len(set(edge)) == len(edge) and (is_plain or rows.ends.min() == rows.width)


def _same_objects(top: list[str], side: list[str]) -> bool:
    """Tell whether two lists name the same objects, but for the one that a triangle omits."""
    if len(top) == len(side) == 1:
        return is_counting(top + side)
    shared = set(map(spelling, top)) & set(map(spelling, filter(None, side)))
    return len(shared) >= max(len(top) - 1, len(side) - 1, 1)


def _is_first_row(first: list[str], below: Grid) -> bool:
    """Tell whether a row with no value in the corner is data, with none on the diagonal."""
    second = [*below.cells(0), "", ""]
    if second[1] != first[0] or first[1:] != below.column(0) or any(map(is_word, first)):
        return False
    if first[0] or len(set(first)) < len(first):
        return True
    is_symmetric = second[2] and below[1:2].column(1) == [second[2]]
    if is_symmetric and not is_counting(first[1:]) and not any(map(is_code, first)):
        raise ValueError(
            "The diagonal is blank, so the first row and column could be labels or values. Write "
            "a word in the top left corner if they are labels, or 0 if they are values."
        )
    return False


def _with_whole_label(row: str) -> str:
    """Join the words at the start of a row, as in 'New York 0 9'."""
    label, _, rest = row.partition(JOIN)
    words = [label]
    while is_word(label) and len(words) < 10 and is_word(rest.partition(JOIN)[0]):
        word, _, rest = rest.partition(JOIN)
        words.append(word)
    return row if len(words) == 1 else " ".join(words) + (rest and JOIN + rest)


def _has_side(rows: Grid, side: list[str], header: list[str] | None, announced: int | None) -> bool:
    """Tell whether the first column holds labels: by its words, the header, or the shape."""
    if mostly_words(side) or (header and not header[0]):
        return True
    if len(set(side)) < len(side) or side[0] in MISSING - {"NA"}:
        return False
    if announced:
        return rows.width > announced or not is_zero(side[0]) or not is_zero(rows.cells(-1)[-1])
    if header and (header == side or (is_word(header[0]) and _same_objects(header[1:], side))):
        return True
    if header:
        return rows.width > min(len(side), len(header))
    return rows.width == len(side) + 1 > 2 and _shape_shows_labels(side, rows)


def _without_corner(header: list[str], side: list[str], rows: Grid) -> list[str]:
    if not header[0] or len(header) > len(side) + 1:
        return header[1:]
    names_a_row = spelling(header[0]) in map(spelling, side) and header[0] not in header[1:]
    return header if names_a_row or len(header) == rows.width - 1 else header[1:]
