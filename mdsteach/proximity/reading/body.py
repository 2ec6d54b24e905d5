"""Find the table among the titles and footnotes around it."""

import re
from dataclasses import dataclass

from mdsteach.messages import count
from mdsteach.proximity.reading.cells import MISSING, is_number, n_numbers, n_words
from mdsteach.proximity.reading.grid import Grid

_REMARK = re.compile(r"^#+ |[:=<>]( |$)")
_SUMMARY = re.compile(r"(grand |column )?(totals?|sums?|means?|averages?):?", re.IGNORECASE)


@dataclass(frozen=True)
class Body:
    """The rows of data, and what stood around them.

    `header` is a row of words above the data, if any. One with numbers in it cannot be told from
    data without knowing what kind of table to expect, so it is left as the first of `rows`.
    """

    rows: Grid
    header: list[str] | None
    above: Grid
    below: Grid

    def header_fits(self) -> bool:
        """Tell whether the header is about as wide as the data, as a title seldom is."""
        return self.header is not None and _fits(self.header, self.rows)

    def described(self, layout: str, used: int = 0) -> str:
        """Add to a layout how many lines were passed over, less those `used` after all."""
        skipped = len(self.above) + len(self.below) - used
        return layout + (f"; {count(skipped, 'line')} of titles or notes skipped" * (skipped > 0))


def find_body(grid: Grid) -> Body:
    """Separate the data from the header, the titles and the footnotes."""
    first = next((i for i in range(len(grid)) if _is_data(grid.cells(i))), None)
    if first is None:
        raise ValueError(
            "No numbers were found. Check that this is the right file, and that commas, "
            "semicolons, tabs or spaces separate its values."
        )
    first = _past_remarks(grid, first)
    stop = _end(grid, first)
    data = grid[first:stop]
    headers = [i for i in range(max(first - 50, 0), first) if _may_head(grid.cells(i))]
    if not headers:
        return Body(data.without_margin(), None, grid[:first], grid[stop:])
    start = max(reversed(headers), key=lambda i: _merit(grid.cells(i), data))
    if not _fits(grid.cells(start), data):
        start = headers[-1]
    table = grid[start:stop].without_margin()
    return Body(table[1:], table.cells(0), grid[:start], grid[stop:])


def refuse_summary(labels: list[str]) -> None:
    """Refuse a last row of totals or means, which would be mapped as one more object."""
    if labels and _SUMMARY.fullmatch(labels[-1]):
        raise ValueError(
            f"{labels[-1]!r} looks like a summary of the others, not an object. Delete it, or "
            "rename it if it is an object."
        )


def _is_data(cells: list[str]) -> bool:
    if any(map(is_number, cells)):
        return True
    return n_words(cells) <= 1 and cells[-1] in MISSING


def _may_head(cells: list[str]) -> bool:
    return len(cells) > 1 and n_words(cells) > 0 and not any(map(is_number, cells))


def _fits(header: list[str], data: Grid) -> bool:
    return data.width - 1 <= len(header) <= max(data.width + 2, data.lengths.max())


def _merit(header: list[str], data: Grid) -> int:
    """Count the columns that a row would name. R leaves out the name of the first."""
    short = len(header) == data.width - 1 and header[0] != ""
    return (min(n_words(header) + short, data.width)) if _fits(header, data) else 0


def _past_remarks(grid: Grid, first: int) -> int:
    """Step over titles with a number in them, such as 'Year,2024', if a header follows."""
    top = [grid.cells(i) for i in range(first, min(first + 30, len(grid)))]
    for i, cells in enumerate(top):
        if _may_head(cells) and n_words(cells) > 2:
            below = next((j for j in range(i + 1, len(top)) if _is_data(top[j])), None)
            if below is None or len(cells) < len(top[below]) - 1:
                break
            remarks = (n_words(row) >= n_numbers(row) and len(row) != len(cells) for row in top[:i])
            alike = any(len(row) == len(top[below]) > 2 for row in top[:i])
            return first + below if all(remarks) and not alike else first
    return first


def _end(grid: Grid, first: int) -> int:
    """Find where the footnotes start."""
    model, stop = grid.cells(first), len(grid)
    remarks_stand_out = not _REMARK.search(" ".join(model))
    while stop - 1 > first:
        cells = grid.cells(stop - 1)
        if (
            remarks_stand_out
            and _REMARK.search(" ".join(cells))
            and n_words(cells) > n_numbers(cells)
        ):
            stop -= 1
        elif (
            _is_data(cells)
            or (len(cells) == len(model) > 1 and grid.separator != "spaces")
            or cells[-1] in MISSING
        ):
            break
        else:
            stop -= 1
    return stop
