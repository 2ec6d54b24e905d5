"""From a path, an open file or pasted text to a grid of cells."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any, TypeAlias

from mdsteach.proximity.reading.delimited import text_grid
from mdsteach.proximity.reading.grid import Grid
from mdsteach.proximity.reading.sheets import sheet_grid
from mdsteach.proximity.tables import TooManyObjects

#: A path, an open file, or text with more than one line.
Source: TypeAlias = str | os.PathLike[str] | IO[Any]

#: How much of a long file is looked at before the rest is loaded.
PREVIEW = 2**21
_ENCODINGS = ["utf_16", "utf_8", "cp1252"]  # UTF-16 is tried only after its byte-order mark
_ZIP = b"PK\x03\x04"


def load(source: Source, sheet: str | None, check: Callable[[Grid], None] | None = None) -> Grid:
    """Read the cells. `check` sees the start of a long file, and may raise `TooManyObjects`."""
    if isinstance(source, str) and ("\n" in source or "\r" in source or not source.strip()):
        return _grid(source, sheet)
    if isinstance(source, (str, os.PathLike)):
        with _opened(source) as file:
            return load(file, sheet, check)
    if not hasattr(source, "read"):
        raise ValueError(
            f"Expected a path, an open file or text, but got {type(source).__name__}. Wrap bytes "
            "in io.BytesIO; a data frame or an array needs no reading."
        )
    try:
        start = source.read(PREVIEW)
        if check and len(start) == PREVIEW and start[:4] != _ZIP:
            _preview(start, check)
        return _grid(start + source.read(), sheet)
    except UnicodeError:
        raise ValueError(
            "The file was opened as text in the wrong encoding. Pass its path, or open it with "
            "mode 'rb'."
        ) from None


def _opened(path: str | os.PathLike[str]) -> IO[bytes]:
    try:
        return Path(path).expanduser().open("rb")
    except (OSError, RuntimeError, ValueError) as error:
        raise ValueError(
            f"Cannot open {os.fspath(path)[:200]!r}: {getattr(error, 'strerror', error)}. Check "
            "the name and the folder. Text is taken for data only if it has a line break."
        ) from None


def _preview(start: str | bytes, check: Callable[[Grid], None]) -> None:
    # Any other fault may come from cutting the file short, so it is left for the full reading.
    try:
        whole_lines = start.rpartition("\n" if isinstance(start, str) else b"\n")[0]  # type: ignore
        check(_grid(whole_lines, None))
    except TooManyObjects:
        raise
    except ValueError:
        return


def _grid(content: str | bytes, sheet: str | None) -> Grid:
    if isinstance(content, bytes) and content.startswith(_ZIP):
        return sheet_grid(content, sheet)
    if sheet is not None:
        raise ValueError(f"sheet={sheet!r} was given, but this is no .xlsx file. Leave it out.")
    text = content if isinstance(content, str) else _decoded(content)
    if text is None or "\0" in text:
        raise ValueError(
            "The file is neither an .xlsx workbook nor text in UTF-8, UTF-16 or Windows-1252. "
            "Save it as .xlsx, with no password, or as CSV UTF-8."
        )
    return text_grid(text.lstrip("\ufeff"))


def _decoded(content: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # Tables, being mostly punctuation, look garbled to it, so its scores are no guide: the
    # threshold is lifted, and the first encoding that can read the bytes is taken.
    found = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf)
    return str(min(found, key=lambda match: _ENCODINGS.index(match.encoding))) if found else None
