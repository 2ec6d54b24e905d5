"""Read the numbers in a grid, with the decimal mark that the file uses."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pandas as pd

from mdsteach.proximity.condensed import Array
from mdsteach.proximity.reading.cells import MISSING, NUMBER, STORED, is_number, number
from mdsteach.proximity.reading.grid import JOIN, Grid

_OTHER = {".": ",", ",": "."}
_CHOOSE = "Pass decimal='.' or decimal=',' to say which is the decimal mark."


@dataclass(frozen=True)
class Notation:
    """The decimal mark, and whether it is sure enough for the other mark to mean thousands."""

    decimal: str
    sure: bool

    def parse(self, joined: str) -> Array:
        """Read joined cells as numbers. A missing value is NaN, and other text is infinite."""
        try:
            plain = pd.read_csv(
                BytesIO((joined + JOIN).encode(errors="replace")),
                sep="\0",
                names=["value"],
                dtype=np.float64,
                decimal=self.decimal,
                na_values=MISSING,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                quoting=csv.QUOTE_NONE,
                low_memory=False,
            )
            return plain["value"].to_numpy(copy=True)
        except ValueError:
            cells = joined.split(JOIN)
            known = {cell: self._tidied(cell) for cell in set(cells)}
            return np.array([known[cell] for cell in cells])

    def _tidied(self, cell: str) -> float:
        mark, cell = "." if cell.startswith(STORED) else self.decimal, cell.strip()
        if cell in MISSING:
            return np.nan
        value = number(cell, mark) if self.sure or _OTHER[mark] not in cell else None
        return np.inf if value is None else value

    def refusal(self, cell: str, line: int, column: int) -> ValueError:
        """Explain why a cell could not be read."""
        cell = cell.strip()
        where = f"Line {line}, column {column + 1} has {cell[:60]!r}"
        if _OTHER[self.decimal] not in cell or not is_number(cell):
            return ValueError(
                f"{where}, which is not a finite number. Correct it, or write NA if it is "
                "missing. If the line is not part of the table, delete it."
            )
        if self.sure:
            return ValueError(
                f"{where}, but the decimal mark is {self.decimal!r} here. Write all the numbers "
                "with the same mark, and check decimal= if you gave it."
            )
        return ValueError(f"{where}, where the mark may be for decimals or thousands. {_CHOOSE}")


def find_notation(grid: Grid, first: int, decimal: str | None) -> Notation:
    """Look for a number that only one decimal mark can explain, from column `first` onwards."""
    in_sheet = grid.separator == "columns"
    if decimal is not None:
        return Notation(decimal, sure=True)
    cells = [cell for row in grid.sample() for cell in row[first:]]
    marked = [cell for cell in cells if "," in cell or ("." in cell and not in_sheet)]
    votes = {
        mark: sum(not NUMBER[other].fullmatch(c) for c in marked if NUMBER[mark].fullmatch(c))
        for mark, other in _OTHER.items()
    }
    if any(votes.values()):
        return Notation(max(votes, key=votes.__getitem__), sure=True)
    if grid.separator == "semicolons":
        return Notation(",", sure=False)
    pointed = [cell for cell in marked if "." in cell and is_number(cell)]
    hundreds = [cell for cell in cells if re.fullmatch(r"[1-9]\d\d", cell)]
    if pointed and hundreds and grid.separator in ("tabs", "spaces", "bars"):
        raise ValueError(
            f"Beside {hundreds[0]}, the point in {pointed[0]} may be for decimals or thousands. "
            + _CHOOSE
        )
    return Notation(".", sure=False)


def read_numbers(
    grid: Grid, notation: Notation, first: int, text: Collection[int] = ()
) -> tuple[Array, dict[int, list[str]]]:
    """Read the columns from `first` onwards as numbers. The `text` columns are given apart."""
    width = grid.width - first
    if width < 1:
        raise ValueError("There are labels but no values. Check that this is the right file.")
    values = np.empty((len(grid), width))
    kept: dict[int, list[str]] = {j: [] for j in text}
    for part, joined in grid.blocks(first):
        if kept:
            cells = joined.split(JOIN)
            for j, column in kept.items():
                column += cells[j - first :: width]
                cells[j - first :: width] = [""] * (len(cells) // width)
            joined = JOIN.join(cells)
        block = notation.parse(joined)
        if np.isinf(block).any():
            at = int(np.isinf(block).argmax())
            line = grid.lines[part][at // width]
            raise notation.refusal(joined.split(JOIN)[at], line, first + at % width)
        values[part] = block.reshape(-1, width)
    return values, kept
