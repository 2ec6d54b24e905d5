"""Find the table among the titles and footnotes around it."""

import re
from dataclasses import dataclass

from mdsteach.messages import count
from mdsteach.proximity.reading.cells import MISSING, is_number, n_numbers, n_words
from mdsteach.proximity.reading.grid import Grid

#: How footnotes that have a number in them start.
_REMARK = re.compile(r"[#*†>]+ |\*+p|(notes?|sources?):|\w+ [=<] |\w+: [\d.,]+$", re.IGNORECASE)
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

    def described(self, layout: str, lines_used: int) -> str:
        """Add to a layout how many lines were passed over."""
        total = len(self.above) + bool(self.header) + len(self.rows) + len(self.below)
        if total == lines_used:
            return layout
        return f"{layout}; {count(total - lines_used, 'line')} of titles or notes skipped"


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
    start = _header_row(grid, headers, data.without_margin())
    table = grid[start:stop].without_margin()
    header = table.cells(0)
    header += [""] * (min(table.lengths[0], table.width) - len(header))
    return Body(table[1:], header, grid[:start], grid[stop:])


def refuse_summary(labels: list[str]) -> None:
    """Refuse a last row of totals or means, which would be mapped as one more object."""
    if labels and _SUMMARY.fullmatch(labels[-1]):
        raise ValueError(
            f"{labels[-1]!r} looks like a summary of the others, not an object. Delete it, or "
            "rename it if it is an object."
        )


def _is_data(cells: list[str]) -> bool:
    return cells[-1] in MISSING or any(map(is_number, cells))


def _may_head(cells: list[str]) -> bool:
    return len(cells) > 1 and not _is_data(cells)


def _fits(header: list[str], data: Grid) -> bool:
    return data.width - 1 <= len(header) <= max(data.width + 2, data.lengths.max())


def _header_row(grid: Grid, candidates: list[int], data: Grid) -> int:
    """Choose the row that names most columns. Of equals, a later one may be data with a slip."""
    last = candidates[-1]
    if grid[last : last + 1].lengths[0] == data.width - 1 and grid.cells(last)[0]:
        return last  # R leaves out the heading of the labels
    fitting = [i for i in candidates if _fits(grid.cells(i), data)] or [last]
    return max(fitting, key=lambda i: (min(n_words(grid.cells(i)), data.width), -i))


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
    """Find where the footnotes start. In a rectangle, a row as long as the others is not one."""
    widths = grid.ends[first : first + 2]
    for last in range(len(grid) - 1, first, -1):
        cells = grid.cells(last)
        is_remark = _REMARK.match(" ".join(cells)) and n_words(cells) >= n_numbers(cells)
        if (len(cells) > 1 and (widths == len(cells)).all()) or (_is_data(cells) and not is_remark):
            return last + 1
    return first + 1
