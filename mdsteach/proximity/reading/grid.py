"""Rows of text cells: the one form that every kind of file is brought into."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from mdsteach.proximity.condensed import Indices

#: Joins the cells of a row. One string for each row takes far less memory than one for each cell.
JOIN = "\0"
_BLANK = JOIN + " \t\xa0"
T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """Take a sample of about `most` items, evenly spaced."""
    return items[:: len(items) // max(most, 1) + 1]


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that hold anything, the line of the file that each came from, and what parted
    their cells: "commas", "semicolons", "tabs", "bars", "spaces", or a spreadsheet's "columns".
    """

    rows: list[str]
    lines: list[int]
    separator: str

    @classmethod
    def of(cls, numbered: Iterable[tuple[int, str]], separator: str) -> "Grid":
        """Collect numbered rows, leaving out the empty ones."""
        rows, lines = [], []
        for line, row in numbered:
            if row.strip(_BLANK):
                rows.append(row)
                lines.append(line)
        return cls(rows, lines, separator)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, part: slice) -> "Grid":
        return replace(self, rows=self.rows[part], lines=self.lines[part])

    def cells(self, i: int) -> list[str]:
        """Give a row, up to its last filled cell."""
        return [cell.strip() for cell in self.rows[i].rstrip(_BLANK).split(JOIN)]

    def column(self, j: int) -> list[str]:
        """Give one of the first few columns."""
        return [(row.split(JOIN, j + 1)[j : j + 1] or [""])[0].strip() for row in self.rows]

    def sample(self) -> list[list[str]]:
        """Give rows from all over the grid, with some 20,000 cells among them."""
        return [self.cells(i) for i in spread(range(len(self)), 20_000 // self.width + 2)]

    @cached_property
    def lengths(self) -> Indices:
        """The number of cells in each row, blank or not."""
        return np.array([row.count(JOIN) + 1 for row in self.rows], dtype=np.intp)

    @cached_property
    def ends(self) -> Indices:
        """The number of cells in each row, up to the last that is filled."""
        blank = [row.count(JOIN, len(row.rstrip(_BLANK))) for row in self.rows]
        return self.lengths - np.array(blank, dtype=np.intp)

    @cached_property
    def width(self) -> int:
        """The number of columns, up to the last that holds anything."""
        return int(self.ends.max(initial=1))

    def blocks(self) -> Iterator[tuple[int, list[str]]]:
        """Give a few rows at a time: the first one's position, and `width` cells for each."""
        width, lengths = self.width, self.lengths.tolist()
        step = 100_000 // width + 1
        for start in range(0, len(self), step):
            part = slice(start, start + step)
            rows = [
                row + JOIN * (width - n) if n <= width else row.rsplit(JOIN, n - width)[0]
                for row, n in zip(self.rows[part], lengths[part], strict=True)
            ]
            yield start, JOIN.join(rows).split(JOIN)

    def without_margin(self) -> "Grid":
        """Leave out empty columns on the left."""
        margin = len(self.rows[0])
        for row in self.rows:
            margin = min(margin, row.count(JOIN, 0, len(row) - len(row.lstrip(_BLANK))))
            if not margin:
                return self
        return replace(self, rows=[row.split(JOIN, margin)[-1] for row in self.rows])
