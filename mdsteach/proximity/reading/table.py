"""Read a table of objects by variables, or of people by the things that they rank."""

import re

import numpy as np
import pandas as pd

from mdsteach.messages import check_choice, count, listing
from mdsteach.proximity import tables
from mdsteach.proximity.reading.body import Body, find_body, refuse_summary
from mdsteach.proximity.reading.cells import MISSING, is_counting, is_number, is_word, n_words
from mdsteach.proximity.reading.grid import Grid
from mdsteach.proximity.reading.numbers import Notation, find_notation, read_numbers
from mdsteach.proximity.reading.source import Source, load

#: Headings that show a column of numbers to be labels.
_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|#|no\.?|nr\.?|index|row|name|label|code|object|case|sample|site|plot|"
    r"subject|person|participant|respondent|judge|rater|unnamed: 0)|.*[a-z]I[Dd]"
)


def read_table(
    source: Source,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    labels: bool | None = None,
) -> pd.DataFrame:
    """Read a table with one row for each object, from text or an .xlsx workbook.

    Labels and columns of text stay as typed. The frame's `attrs["layout"]` says what was found.

    Parameters
    ----------
    source, sheet, decimal
        As for `read_dissimilarities`.
    header : bool, optional
        Whether the first row names the columns. Needed only where the names are numbers.
    labels : bool, optional
        Whether the first column names the rows. By default it does if it has no heading, or if
        its entries all differ and are text, start with 0, count the rows, or have a heading
        such as "id".

    Examples
    --------
    >>> table = read_table("plot;pH;depth\\n001;6,5;12\\n002;7,1;30")
    >>> table.loc["002", "pH"].item()
    7.1
    >>> table.attrs["layout"]
    "table with a header and row labels from 'plot'"
    """
    check_choice("decimal", decimal, (None, ".", ","))
    check_choice("header", header, (None, True, False))
    check_choice("labels", labels, (None, True, False))
    body = find_body(load(source, sheet))
    rows, names = _split_header(body, header)
    _refuse_ragged(rows, names)
    first = rows.column(0)
    refuse_summary(first)
    if names and len(names) == rows.width - 1:
        names = ["", *names]  # R's write.table gives the labels no heading
    if labels is None:
        labels = _are_labels(first, names[0] if names else None)
    columns = _columns(rows, labels, decimal)
    frame = _named(columns, names, len(rows))
    layout = f"table with {'a' if names else 'no'} header and {'' if labels else 'no '}row labels"
    if labels:
        if "" in first:
            raise ValueError(f"Line {rows.lines[first.index('')]} has no label. Give it one.")
        frame.index = tables.unique_labels(first, len(first)).rename((names and names[0]) or None)
        layout += f" from {names[0]!r}" if names and names[0] else ""
    frame.attrs["layout"] = body.described(
        layout, -bool(body.header and names is not body.header and not names)
    )
    return frame


def _split_header(body: Body, header: bool | None) -> tuple[Grid, list[str] | None]:
    rows = body.rows
    if header is False:
        return rows, None
    if body.header_fits():
        return rows, body.header
    if body.header is None and rows.width == 1 and len(body.above):
        return rows, body.above.cells(-1)[-1:]
    if len(rows) > 1 and (header or _starts_with_names(rows)):
        return rows[1:], rows.cells(0)
    return rows, body.header


def _starts_with_names(rows: Grid) -> bool:
    """Tell whether a first row with numbers in it is a header."""
    first, below = rows.cells(0), rows[1:].sample()
    pairs = [(cell, [row[j] for row in below[:20] if j < len(row)]) for j, cell in enumerate(first)]
    if any(is_word(cell) and not n_words(column) and any(column) for cell, column in pairs):
        return True
    if rows.lengths[0] == rows[1:].lengths.min() - 1 == rows.width - 1:
        return True
    if not first[0] and all(first[1:]) and all(row[0] for row in below):
        return True
    if is_word(first[0]) and _IDENTIFIER.fullmatch(first[0]):
        return True
    codes = first[is_word(first[0]) :]
    if len(codes) > 1 and all(map(str.isdecimal, codes)) and len(set(codes)) == len(codes):
        values = np.array(codes, dtype=float)
        others = Notation(".", sure=True).parse([cell for row in below for cell in row])
        others = others[np.isfinite(others)]
        apart = len(others) > 3 and ((values > others.max()) | (values < others.min())).all()
        if apart or (len(codes) > 2 and (np.diff(values) > 0).all()):
            raise ValueError(
                f"Line {rows.lines[0]} ({listing(first)}) could be names or values. Pass "
                "header=True or header=False, or give the columns names with letters in them."
            )
    return False


def _refuse_ragged(rows: Grid, names: list[str] | None) -> None:
    usual = int(np.bincount(rows.lengths).argmax())
    odd = (rows.lengths < min(usual, rows.width)) | (rows.ends > usual)
    remedy = (
        "Write NA for a missing value, put quotes round a cell that holds the separator, and "
        "delete lines that are not part of the table."
    )
    if odd.any():
        i = odd.argmax()
        raise ValueError(
            f"Line {rows.lines[i]} has {count(rows.lengths[i], 'cell')}, but others have "
            f"{usual}. {remedy}"
        )
    if names and not rows.width - (not _IDENTIFIER.fullmatch(names[0])) <= len(names) <= usual:
        raise ValueError(
            f"The header ({listing(names)}) has {count(len(names), 'name')}, but the rows have "
            f"{count(usual, 'cell')}. {remedy}"
        )


def _are_labels(first: list[str], heading: str | None) -> bool:
    if heading == "" or (
        heading and _IDENTIFIER.fullmatch(heading) and len(set(first)) == len(first)
    ):
        return True
    if len(set(first)) < len(first) or "" in first:
        return False
    some = first[:1000]
    return (
        2 * n_words(some) >= len(some)
        or any(re.fullmatch(r"0\d+", cell) for cell in some)
        or (len(first) >= 8 and is_counting(some))
    )


def _columns(rows: Grid, labels: bool, decimal: str | None) -> dict[int, np.ndarray]:
    """Read each column, by its position, as whole numbers, numbers or text."""
    numeric, wordy = set(), set()
    for row in rows.sample():
        numeric.update(j for j, cell in enumerate(row) if is_number(cell))
        wordy.update(j for j, cell in enumerate(row) if is_word(cell))
    doubtful = {j for j in range(rows.width) if j in wordy or j not in numeric or j < labels}
    notation = find_notation(rows, range(labels), decimal)
    values, text = read_numbers(rows, notation, doubtful)
    columns = {}
    for j in range(labels, rows.width):
        column = notation.parse(text[j]) if j in text else values[:, j]
        unread = np.isinf(column)
        if not unread.any():
            is_whole = ((column % 1 == 0) & (np.abs(column) < 2**53)).all()
            columns[j] = column.astype(np.int64) if is_whole else column
        elif (
            2 * n_words(known := [c for c in text[j][:10_000] if c not in MISSING]) > len(known)
            or not known
        ):
            columns[j] = np.array([cell or np.nan for cell in text[j]], dtype=object)
        else:
            i = unread.argmax()
            raise notation.refusal(text[j][i], rows.lines[i], j)
    return columns


def _named(columns: dict[int, np.ndarray], names: list[str] | None, n: int) -> pd.DataFrame:
    if not columns:
        raise ValueError("There are labels but no values. Check the file, or pass labels=False.")
    if names is None:
        return pd.DataFrame(dict(enumerate(columns.values())))
    kept = {}
    for j in range(min(columns), max(len(names), max(columns) + 1)):
        name = names[j] if j < len(names) else ""
        column = columns[j] if j in columns else np.full(n, np.nan)
        if name in kept:
            raise ValueError(f"Two columns are named {name!r}. Rename or delete one of them.")
        if not name and j and not pd.isna(column).all():
            raise ValueError(f"Column {j + 1} has values but no name. Name it or delete it.")
        if name or not j:
            kept[name] = column
    return pd.DataFrame(kept)
