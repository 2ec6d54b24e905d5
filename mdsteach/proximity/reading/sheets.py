"""Take the cells of one sheet of an .xlsx workbook."""

import re
import warnings
from io import BytesIO
from typing import Any

from mdsteach.messages import listing
from mdsteach.proximity.reading.cells import STORED, is_number
from mdsteach.proximity.reading.grid import JOIN, Grid

#: The text of each cell, row by row; None for a cell that is in the file but has no value.
Cells = list[list[str | None]]


def sheet_grid(content: bytes, sheet: str | None) -> Grid:
    """Read the named sheet, or else the only one with numbers in it."""
    sheets = _sheets(content, results=True)
    name = _chosen(sheets, sheet)
    rows = sheets[name]
    if any(None in row for row in rows):
        _refuse_uncalculated(rows, _sheets(content, results=False)[name])
    width = max(map(len, rows), default=0)
    padded = (JOIN.join(cell or "" for cell in row) + JOIN * (width - len(row)) for row in rows)
    return Grid.of(list(padded), "columns")


def _sheets(content: bytes, results: bool) -> dict[str, Cells]:
    """Read every sheet, with either the results of its formulas or the formulas themselves."""
    from openpyxl import load_workbook

    sheets = {}
    try:
        # openpyxl warns of styles and extensions that it would drop on saving.
        with warnings.catch_warnings(action="ignore"):
            for sheet in load_workbook(BytesIO(content), True, data_only=results).worksheets:
                sheet.reset_dimensions()  # some programs record them wrongly
                sheets[sheet.title] = [[_text(cell) for cell in row] for row in sheet.iter_rows()]
    except Exception as error:  # a damaged file can fail in the zip, XML or workbook layer
        raise ValueError(
            "The file is damaged, or is not an .xlsx workbook. Open it in a spreadsheet program "
            "and save it as .xlsx or CSV."
        ) from error
    return sheets


def _text(cell: Any) -> str | None:
    value = cell.value
    if value is None:
        return None if hasattr(cell, "row") and cell.data_type == "n" else ""
    if cell.data_type == "f":
        return "="
    if cell.data_type != "n":
        return " ".join(str(value).removesuffix(" 00:00:00").splitlines())
    if value % 1 or abs(value) > 1e15:
        return STORED + repr(value)
    # The format 000 shows 1 as 001.
    return str(int(value)).zfill(len(re.sub(".*[^0].*", "", cell.number_format)))


def _chosen(sheets: dict[str, Cells], sheet: str | None) -> str:
    if sheet is not None:
        if str(sheet) not in sheets:
            raise ValueError(f"There is no sheet {sheet!r}. Choose from {listing(sheets, 20)}.")
        return str(sheet)
    used = [
        name
        for name, rows in sheets.items()
        if sum(any(is_number((cell or "").strip()) for cell in row) for row in rows[:100]) > 1
    ] or [name for name, rows in sheets.items() if rows]
    if not used:
        raise ValueError("The workbook is empty. Check that it was saved.")
    if len(used) > 1:
        raise ValueError(
            f"The workbook has several sheets of data: {listing(used, 20)}. "
            f"Name one, as in sheet={used[0]!r}."
        )
    return used[0]


def _refuse_uncalculated(results: Cells, formulas: Cells) -> None:
    for i, (row, typed) in enumerate(zip(results, formulas, strict=True), 1):
        for j, (result, formula) in enumerate(zip(row, typed, strict=True), 1):
            if result is None and formula:
                raise ValueError(
                    f"Row {i}, column {j} has a formula that was never calculated. Open the "
                    "workbook in a spreadsheet program and save it again."
                )
