"""Write a deck as a reveal.js page."""

import shutil
from importlib.resources import files
from pathlib import Path
from typing import Any

from matplotlib import rc_context

from publish import TEMPLATES, PublishError, frames, picks
from publish.decks import Deck, Slide

_REVEAL = ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE")

# The most that the explorers' margins have room for.
_LARGE_TEXT: Any = {"font.size": 12, "xtick.labelsize": 10, "ytick.labelsize": 10}


def write(deck: Deck, site: Path) -> None:
    """Write `lectures/NAME.html`, and the parts of reveal.js that it uses, into the site."""
    for folder in "lectures", "_static/reveal":
        (site / folder).mkdir(parents=True, exist_ok=True)
    for name in _REVEAL:
        original = files("sphinx_revealjs") / "_static" / "revealjs" / name
        shutil.copy(str(original), site / "_static" / "reveal")
    recordings = [_recording(deck, slide) for slide in deck.slides]
    page = TEMPLATES.get_template("deck.html").render(
        deck=deck, recordings=recordings, markdown=picks.as_html
    )
    (site / "lectures" / f"{deck.name}.html").write_text(page, encoding="utf-8")


def _recording(deck: Deck, slide: Slide) -> frames.Frames | None:
    if not (sweep := slide.explorer):
        return None
    try:
        with rc_context(_LARGE_TEXT):
            board = frames.explorer(sweep.chapter, sweep.cell_id)
            return frames.record(board, sweep.move, sweep.through, sweep.fixed)
    except PublishError as error:
        raise PublishError(f"{deck.name}.toml, slide {slide.title!r}: {error}") from None
