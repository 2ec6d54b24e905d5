"""Record a real explorer at several positions of one control, for `frames.js` to play back."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from typing import Any

from nbformat import NotebookNode
from PIL import Image
from traitlets import TraitError

from mdsteach.explore.base import Board
from publish import PublishError, chapters

#: The control that moves in the web edition, and its positions. A cell's id overrides its explorer.
MAIN: dict[str, tuple[str, Sequence[Any]]] = {
    "bootstrap": ("size", [8, 12, 20, 30]),
    "by_hand": ("x", [-3, -2, -1, 0, 1, 2, 3]),
    "descent": ("step", [0, 1, 2, 5, 10, 20, 40, 80, 150]),
    "dimension_rules": ("k", [1, 2, 3, 4, 5]),
    "dimensions": ("k", [1, 2, 3, 4, 5, 6]),
    "double_centring": ("step", ["δ", "δ²", "B", "eigenvalues", "map"]),
    "globe": ("n", [5, 10, 15, 20, 24]),
    "plane": ("noise", [0, 2, 5, 10, 15, 20]),
    "power": ("p", [0.5, 1, 1.25, 1.5, 2, 3]),
    "rigid_motions": ("turn", [-90, -45, 0, 45, 90, 135, 180]),
    "shepard": ("distortion", [0.5, 1, 2, 3, 4]),
    "sources": ("source", [0, 1, 2, 3]),
    "workbench": ("k", [1, 2, 3]),
    "46802850": ("a", [0, 0.5, 1, 1.5, 2]),  # chapter 5 returns to `descent` for its weights
}


@dataclass(frozen=True)
class Picture:
    """An image as a data URI, with its size in pixels and what it shows."""

    uri: str
    size: tuple[int, int]
    alt: str

    @classmethod
    def of(cls, png: bytes, alt: str) -> "Picture":
        """Take a PNG. Lossless WebP is less than half its size."""
        image, file = Image.open(BytesIO(png)), BytesIO()
        image.save(file, "webp", lossless=True, method=1, quality=20)
        return cls(f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}", image.size, alt)


@dataclass(frozen=True)
class Frames:
    """A control's label, and the explorer's picture for each of its readings."""

    label: str
    readings: list[str]
    pictures: list[Picture]
    start: int = 0


def explorer_name(cell: NotebookNode) -> str | None:
    """Say which explorer a cell ends with, if any."""
    found = re.search(r"^mds\.explore\.(\w+)\(", cell.source, re.MULTILINE)
    return found[1] if found and cell.cell_type == "code" else None


def explorer(chapter: str, cell_id: str) -> Board:
    """Open a cell's explorer, with its controls as the cell leaves them."""
    if not explorer_name(chapters.cell(chapter, cell_id)):
        raise PublishError(f"Cell {cell_id} of chapter {chapter} shows no explorer.")
    return chapters.result(chapter, cell_id)


def record(
    board: Board, control: str, positions: Sequence[Any], fixed: Mapping[str, Any]
) -> Frames:
    """Set the `fixed` controls, then move `control` through its positions."""
    readings, pictures = [], []
    for position in positions:
        _move(board, {**fixed, control: position})
        readings.append(_reading(board.controls[control]))
        pictures.append(Picture.of(board.still(), board.caption))  # the live image is lossy
    return Frames(board.controls[control].description, readings, pictures)


def main_slider(chapter: str, cell: NotebookNode) -> Frames:
    """Record a cell's main slider, to start where the notebook's does."""
    name = cell.id if cell.id in MAIN else str(explorer_name(cell))
    if name not in MAIN:
        raise PublishError(f"Give the explorer {name!r} a main slider in publish/frames.py.")
    board, (control, positions) = explorer(chapter, cell.id), MAIN[name]
    start = board.values[control]
    if start not in positions:
        positions = sorted([*positions, start])
    return replace(record(board, control, positions, {}), start=positions.index(start))


def _move(board: Board, values: Mapping[str, Any]) -> None:
    try:
        board.set(**values)
    except (ValueError, TraitError) as error:
        raise PublishError(f"The explorer cannot be set to {values}. {error}") from error
    if any(board.values[name] != value for name, value in values.items()):
        raise PublishError(f"The explorer's sliders do not reach {values}. Choose other positions.")


def _reading(control: Any) -> str:
    return control.label if hasattr(control, "label") else f"{control.value:g}".replace("-", "−")
