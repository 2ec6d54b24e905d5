"""Read each column of a table as whole numbers, numbers or text."""

from itertools import islice

import numpy as np
import pandas as pd

from mdsteach.proximity.condensed import Array
from mdsteach.proximity.reading.cells import is_code, is_number, is_word, mostly_words
from mdsteach.proximity.reading.grid import JOIN, Grid
from mdsteach.proximity.reading.numbers import Notation, find_notation, read_numbers


def read_columns(
    rows: Grid, names: list[str] | None, first: int, decimal: str | None
) -> pd.DataFrame:
    """Make a frame of the columns from position `first` onwards."""
    notation = find_notation(rows, first, decimal)
    values, text = read_numbers(rows, notation, first, _perhaps_text(rows) - set(range(first)))
    columns = {
        j: _text_or_numbers(text[j], notation, rows, j)
        if j in text
        else _narrowed(values[:, j - first])
        for j in range(first, rows.width)
    }
    if names is None:
        return pd.DataFrame(dict(enumerate(columns.values())))
    columns |= {j: np.full(len(rows), np.nan) for j in range(rows.width, len(names))}
    return pd.DataFrame(_named(columns, names + [""] * (rows.width - len(names))))


def _perhaps_text(rows: Grid) -> set[int]:
    """Find the columns in which a sample shows a word, or no number."""
    cells = [(j, cell) for row in rows.sample() for j, cell in enumerate(row)]
    numeric = {j for j, cell in cells if is_number(cell)}
    return {j for j, cell in cells if is_word(cell)} | (set(range(rows.width)) - numeric)


def _text_or_numbers(cells: list[str], notation: Notation, rows: Grid, j: int) -> np.ndarray:
    """Keep a column of words. A word among numbers is a slip, and is refused."""
    text = [cell.strip() for cell in cells]
    if mostly_words([cell for cell in islice(filter(None, text), 1000) if not is_code(cell)]):
        return np.array([cell or np.nan for cell in text], dtype=object)
    values = notation.parse(JOIN.join(cells))
    if np.isinf(values).any():
        i = np.isinf(values).argmax()
        raise notation.refusal(cells[i], rows.lines[i], j)
    return _narrowed(values)


def _narrowed(values: Array) -> np.ndarray:
    is_whole = (values == np.rint(values)).all() and np.abs(values).max() < 2**53
    return values.astype(np.int64) if is_whole else values


def _named(columns: dict[int, np.ndarray], names: list[str]) -> dict[str, np.ndarray]:
    named = {}
    for j, column in columns.items():
        if names[j] in named:
            raise ValueError(f"Two columns are named {names[j]!r}. Rename or delete one of them.")
        if not names[j] and pd.isna(column).all():
            continue
        if not names[j] and j:
            raise ValueError(f"Column {j + 1} has values but no name. Name it or delete it.")
        named[names[j]] = column
    return named
