"""Read a table of objects by variables, or of people by the things that they rank."""

import re

import numpy as np
import pandas as pd

from mdsteach.messages import check_choice, count, listing
from mdsteach.proximity import tables
from mdsteach.proximity.reading.body import Body, find_body, refuse_summary
from mdsteach.proximity.reading.cells import (
    is_code,
    is_counting,
    is_word,
    n_words,
)
from mdsteach.proximity.reading.columns import read_columns
from mdsteach.proximity.reading.grid import JOIN, Grid
from mdsteach.proximity.reading.numbers import Notation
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
    frame = read_columns(rows, names, int(labels), decimal)
    layout = f"table with {'a' if names else 'no'} header and {'' if labels else 'no '}row labels"
    if labels:
        if "" in first:
            raise ValueError(
                f"Line {rows.lines[first.index('')]} has no label. Add one, or delete it."
            )
        heading = names[0] if names else ""
        frame.index = tables.unique_labels(first, len(first)).rename(heading or None)
        layout += f" from {heading!r}" if heading else ""
    frame.attrs["layout"] = body.described(layout, len(rows) + bool(names))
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
        others = Notation(".", sure=True).parse(JOIN.join(map(JOIN.join, below)))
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
    filled = list(filter(None, first))
    if heading == "" or not filled:
        return bool(filled)
    if len(set(filled)) < len(filled):
        return False
    some = filled[:1000]
    return (
        bool(_IDENTIFIER.fullmatch(heading or ""))
        or 2 * n_words(some) >= len(some)
        or any(map(is_code, some))
        or (len(first) >= 8 and is_counting(some))
    )
