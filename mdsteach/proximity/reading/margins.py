"""Decide whether a matrix has labels along its top and its side, even where they are numbers."""

import re
from dataclasses import dataclass, replace

from mdsteach.proximity.reading.body import Body
from mdsteach.proximity.reading.cells import MISSING, is_counting, is_number, is_word, n_words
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
    if announced is None and len(rows) > 1 and _is_header(rows):
        rows, header = rows[1:], rows.cells(0)
    elif header and not body.header_fits() and not _shares_a_word(header, rows.column(0)):
        header = None
    if rows.separator == "spaces":
        rows = replace(rows, rows=[_with_whole_label(row) for row in rows.rows])
    side = rows.column(0)
    if header and rows.separator == "spaces" and " ".join(header) == " ".join(side):
        header = side
    if not _has_side(rows, side, header, announced):
        _refuse_counting(rows, side, header)
        return Margins(rows, header, None, announced)
    return Margins(rows, header and _without_corner(header, side, rows), side, announced)


def spelling(label: str) -> str:
    """Reduce a label to what survives R's `make.names`, and a change of case.

    >>> spelling("1a") == spelling("X1a"), spelling("site-2") == spelling("site.2")
    (True, True)
    """
    return re.sub(r"^x(?=[\d.])|(?<=^na)\.$", "", re.sub(r"[\W_]", ".", label.casefold()))


def _starts_with_count(rows: Grid) -> bool:
    """Tell PHYLIP's count of objects from the first row of a lower triangle."""
    first, *rest = rows.cells(0)
    if rest or len(rows) < 3 or not re.fullmatch(r"[1-9]\d{0,8}", first):
        return False
    if _mostly_words(rows[1:].column(0)):
        return rows.ends[1] == 1 or int(first) == len(rows) - 1 or rows.ends[1] > 2
    ends_in_zero = all(re.fullmatch(r"[0.,]+", rows.cells(i)[-1]) for i in (1, 2))
    return int(first) == len(rows) - 1 and (rows.ends[1] != 2 or ends_in_zero)


def _mostly_words(cells: list[str]) -> bool:
    return 2 * n_words(cells) > sum(cell not in MISSING for cell in cells)


def _shares_a_word(header: list[str], side: list[str]) -> bool:
    return not set(header).isdisjoint(side)


def _is_header(rows: Grid) -> bool:
    """Tell whether a first row with numbers in it holds labels."""
    first, below = rows.cells(0), rows[1:]
    side, corner = below.column(0), first[0]
    if _mostly_words(side) and (not corner or is_number(corner)) and len(first) > 1:
        return True
    if len(first) == below.width - 1 > 1 and _same_objects(first, side):
        return True  # R's write.table has no corner
    if is_word(corner) and is_counting(first[1:]) and len(first) - 1 == len(side) > 1:
        return True
    if not is_number(corner) and _same_objects(first[1:], side):
        return is_word(corner) or not _is_first_row(first, below)
    is_label = len(set(first)) == len(first) > 1 and all(c.isdigit() or is_word(c) for c in first)
    return is_label and len(side) == len(first) == below.ends.min() == below.width


def _same_objects(top: list[str], side: list[str]) -> bool:
    """Tell whether two lists name the same objects, but for the one that a triangle omits."""
    if len(top) == len(side) == 1:
        return is_counting(top + side)
    shared = set(map(spelling, top)) & set(map(spelling, filter(None, side)))
    return len(shared) >= max(len(top) - 1, len(side) - 1, 1)


def _is_first_row(first: list[str], below: Grid) -> bool:
    """Tell whether a row with nothing in the corner is data, with nothing on the diagonal."""
    second = [*below.cells(0), "", ""]
    if second[1] != first[0] or first[1:] != below.column(0) or n_words(first):
        return False
    if first[0] or len(set(first)) < len(first):
        return True
    is_full = second[2] and below.column(1)[1]
    if is_full and not is_counting(first[1:]) and not any(re.match(r"0\d", c) for c in first):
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
    if _mostly_words(side) or (
        header
        and (
            not header[0]
            or (
                _same_objects(header[1:], side)
                and len(header) >= rows.width
                and not is_number(header[0])
            )
        )
    ):
        return True
    if len(set(side)) < len(side) or side[0] in MISSING - {"NA"}:
        return False
    if announced:
        return rows.width > announced or not re.fullmatch(r"[0.,]+", rows.cells(-1)[-1] + side[0])
    if header:
        return rows.width > len(side) or rows.width > len(header)
    return rows.width == len(side) + 1 > 2 and all(c.isdigit() or is_word(c) for c in side)


def _refuse_counting(rows: Grid, side: list[str], header: list[str] | None) -> None:
    if header is None and len(side) > 3 and is_counting(side) and (side[0] == "1" or len(side) > 4):
        raise ValueError(
            f"The first column counts {side[0]}, {side[1]}, {side[2]}, ..., so it could be labels "
            "or values. Add a row of names above the table, or a name at the start of each row."
        )


def _without_corner(header: list[str], side: list[str], rows: Grid) -> list[str]:
    if not header[0] or len(header) > len(side) + 1:
        return header[1:]
    if spelling(header[0]) in map(spelling, side) and header[0] not in header[1:]:
        return header
    if len(header) == rows.width - 1 or (
        len(header) == len(side) + 1
        and header[1:] == side
        and rows.width == len(side) + 1
        and rows.ends[0] == 2
        and not re.fullmatch(r"[^1-9]*", rows.cells(0)[1])
        and rows.separator == "spaces"
    ):
        return header
    return header[1:]
