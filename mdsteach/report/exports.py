"""Write an analysis to disk, never over an existing file."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from mdsteach.report import figures, spreadsheets

if TYPE_CHECKING:
    from mdsteach.report.analysis import Analysis

#: A path with one of these endings is a single file, with these contents.
_SINGLE = {
    ".html": "report.html",
    ".csv": "coordinates.csv",
    ".xlsx": "coordinates.xlsx",
    **{f".{kind}": f"map.{kind}" for kind in figures.FORMATS},
}


def save(analysis: "Analysis", path: str | os.PathLike[str] | None) -> Path:
    """Write one file or a new folder, and return its path."""
    target = _unused(analysis.data.source.name) if path is None else Path(path).expanduser()
    check_free(target)
    makers = _contents(analysis)
    if target.suffix:
        files = {target: makers[_SINGLE[target.suffix.lower()]]()}
    else:
        files = {target / name: make() for name, make in makers.items()}
        target.mkdir()
    for name, content in files.items():
        with name.open("xb") as file:
            file.write(content)
    return target


def check_free(target: Path) -> None:
    """Refuse a path that cannot be saved to, before any work is spent on it."""
    if os.path.lexists(target):
        raise FileExistsError(
            f"{target} exists already, and nothing is ever overwritten. Choose a new name."
        )
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {target.parent}. Make it, or choose another.")
    if target.suffix and target.suffix.lower() not in _SINGLE:
        raise ValueError(
            f"Nothing can be saved as {target.suffix}. End the name in {', '.join(_SINGLE)}, "
            "or give it no ending to get a folder with everything."
        )


def _unused(name: str) -> Path:
    stem = Path(name).stem.replace(".", "-")
    paths = (Path(f"{stem}-mds" + (f"-{number}" if number > 1 else "")) for number in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _contents(analysis: "Analysis") -> dict[str, Callable[[], bytes]]:
    makers: dict[str, Callable[[], bytes]] = {
        "report.html": lambda: analysis.html().encode(errors="replace"),
        "coordinates.csv": lambda: spreadsheets.as_csv(analysis.coordinates),
        "coordinates.xlsx": lambda: spreadsheets.as_xlsx(analysis.coordinates),
    }
    for name, picture in figures.pictures(analysis).items():
        for kind in figures.FORMATS:
            makers[f"{name}.{kind}"] = partial(picture.encoded, kind, dpi=300)
    source = analysis.data.source
    if source.is_pasted:  # there may be no other copy
        makers[source.name] = lambda: source.opened().read().encode()
    return makers
