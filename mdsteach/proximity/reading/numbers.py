"""Read the numbers in a grid, with the decimal mark that the file uses."""

import csv
import re
from collections.abc import Collection
from dataclasses import dataclass
from io import BytesIO

import numpy as np
import pandas as pd

from mdsteach.proximity.condensed import Array
from mdsteach.proximity.reading.cells import MISSING, NUMBER, is_number, number
from mdsteach.proximity.reading.grid import Grid

_OTHER = {".": ",", ",": "."}
_CHOOSE = "Pass decimal='.' or decimal=',' to say which is the decimal mark."


@dataclass(frozen=True)
class Notation:
    """The decimal mark, and whether it is sure enough for the other mark to mean thousands."""

    decimal: str
    sure: bool

    def parse(self, cells: list[str]) -> Array:
        """Read cells as numbers. A missing value is NaN, and any other text is infinite."""
        try:
            plain = pd.read_csv(
                BytesIO("\n".join([*cells, ""]).encode(errors="replace")),
                sep="\0",
                names=["value"],
                dtype=np.float64,
                decimal=self.decimal,
                na_values=MISSING,
                keep_default_na=False,
                skip_blank_lines=False,
                skipinitialspace=True,
                quoting=csv.QUOTE_NONE,
            )
            return plain["value"].to_numpy(copy=True)
        except ValueError:
            known = {cell: self._tidied(cell.strip()) for cell in set(cells)}
            return np.array([known[cell] for cell in cells])

    def _tidied(self, cell: str) -> float:
        if cell in MISSING:
            return np.nan
        value = number(cell, self.decimal)
        return (
            np.inf if value is None or (_OTHER[self.decimal] in cell and not self.sure) else value
        )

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


def find_notation(grid: Grid, labels: Collection[int], decimal: str | None) -> Notation:
    """Look for a number that only one decimal mark can explain, outside the columns of labels."""
    if decimal is not None and grid.separator != "columns":
        return Notation(decimal, sure=True)
    cells = [cell for row in grid.sample() for j, cell in enumerate(row) if j not in labels]
    marked = [cell for cell in cells if "." in cell or "," in cell]
    votes = {
        mark: sum(not NUMBER[other].fullmatch(c) for c in marked if NUMBER[mark].fullmatch(c))
        for mark, other in _OTHER.items()
    }
    if any(votes.values()):
        return Notation(max(votes, key=votes.__getitem__), sure=True)
    if decimal is not None:
        return Notation(decimal, sure=True)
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
    grid: Grid, notation: Notation, text: Collection[int]
) -> tuple[Array, dict[int, list[str]]]:
    """Read all the cells as numbers, except for the `text` columns, which are given apart."""
    width = grid.width
    values = np.empty((len(grid), width))
    kept: dict[int, list[str]] = {j: [] for j in text}
    for start, cells in grid.blocks():
        size = len(cells) // width
        for j, column in kept.items():
            column += map(str.strip, cells[j::width])
            cells[j::width] = [""] * size
        block = notation.parse(cells)
        if np.isinf(block).any():
            at = int(np.isinf(block).argmax())
            raise notation.refusal(cells[at], grid.lines[start + at // width], at % width)
        values[start : start + size] = block.reshape(size, width)
    return values, kept
