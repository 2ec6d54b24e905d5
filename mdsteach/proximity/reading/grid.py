"""Rows of text cells: the one form that every kind of file is brought into."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, repeat
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from mdsteach.proximity.condensed import Indices

#: Joins the cells of a row. One string for each row takes far less memory than one for each cell.
JOIN = "\n"
_BLANK = JOIN + " \t\xa0"
T = TypeVar("T")


def spread(items: Sequence[T], most: int) -> Sequence[T]:
    """Take a sample of about `most` items, evenly spaced."""
    return items[:: len(items) // max(most, 1) + 1]


@dataclass(frozen=True, eq=False)
class Grid:
    """The rows that hold anything.

    Attributes
    ----------
    lines : the line of the file that each row came from
    lengths, ends : the number of cells in each row: in all, and up to the last that is filled
    separator : "commas", "semicolons", "tabs", "bars", "spaces", or a spreadsheet's "columns"
    """

    rows: list[str]
    lines: Indices
    lengths: Indices
    ends: Indices
    separator: str

    @classmethod
    def of(cls, rows: list[str], separator: str, lines: ArrayLike | None = None) -> "Grid":
        """Measure rows, by default one for each line, and leave out the empty ones."""
        filled = np.fromiter((len(row.rstrip(_BLANK)) for row in rows), np.intp)
        lengths = np.fromiter(map(str.count, rows, repeat(JOIN)), np.intp) + 1
        blanks = np.fromiter(map(str.count, rows, repeat(JOIN), filled.tolist()), np.intp)
        at, keep = np.arange(len(rows)) + 1 if lines is None else np.asarray(lines), filled > 0
        rows = list(compress(rows, keep.tolist()))
        return cls(rows, at[keep], lengths[keep], (lengths - blanks)[keep], separator)

    def with_rows(self, rows: list[str]) -> "Grid":
        """Put an edited row in place of each row."""
        return Grid.of(rows, self.separator, self.lines)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, at: slice) -> "Grid":
        return Grid(self.rows[at], self.lines[at], self.lengths[at], self.ends[at], self.separator)

    @cached_property
    def width(self) -> int:
        """The number of columns, up to the last that holds anything."""
        return int(self.ends.max(initial=1))

    def cells(self, i: int) -> list[str]:
        """Give a row, up to its last filled cell."""
        return [cell.strip() for cell in self.rows[i].rstrip(_BLANK).split(JOIN)]

    def column(self, j: int) -> list[str]:
        """Give one of the first few columns."""
        rows = self.rows
        for _ in range(j):
            rows = [row.partition(JOIN)[2] for row in rows]
        return [row.partition(JOIN)[0].strip() for row in rows]

    def sample(self) -> list[list[str]]:
        """Give rows from all over the grid, with some 20,000 cells among them."""
        return [self.cells(i) for i in spread(range(len(self)), 20_000 // self.width + 2)]

    def blocks(self, first: int) -> Iterator[tuple[slice, str]]:
        """Give a few rows at a time, as one run of cells from column `first` up to `width`."""
        width = self.width
        step = 200_000 // width + 1
        for start in range(0, len(self), step):
            part = slice(start, start + step)
            rows = self.rows[part]
            for i in np.flatnonzero(self.lengths[part] != width):
                spare = self.lengths[start + i] - width
                rows[i] = rows[i].rsplit(JOIN, spare)[0] if spare > 0 else rows[i] + JOIN * -spare
            yield part, JOIN.join([row.split(JOIN, first)[-1] for row in rows])

    def without_margin(self) -> "Grid":
        """Leave out empty columns on the left."""
        margin = len(self.rows[0])
        for row in self.rows:
            margin = min(margin, row.count(JOIN, 0, len(row) - len(row.lstrip(_BLANK))))
            if not margin:
                return self
        return self.with_rows([row.split(JOIN, margin)[-1] for row in self.rows])
