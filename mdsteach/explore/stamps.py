"""Setting type is a third of the cost of a frame, so each piece of text is set only once."""

from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg

#: Blank pixels round a stamp, for strokes that overhang their letter.
_MARGIN = 4


class StampingRenderer(RendererAgg):
    """Keeps a picture of each piece of text, and stamps it wherever it is wanted again."""

    def __init__(self, width: int, height: int, dpi: float) -> None:
        super().__init__(width, height, dpi)
        self._stamp = lru_cache(maxsize=2048)(self._new_stamp)

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if angle not in (0, 90) or ismath or not np.isfinite(x + y):
            super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
            return
        stamp, below = self._stamp(s, prop, tuple(gc.get_rgb()))
        left, bottom = round(x), self.height - round(y)
        if angle:
            self.draw_image(gc, left + below - len(stamp), bottom - _MARGIN, np.rot90(stamp, -1))
        else:
            self.draw_image(gc, left - _MARGIN, bottom - below, stamp)

    def _new_stamp(self, text: str, font: Any, colour: tuple[float, ...]) -> tuple[np.ndarray, int]:
        """Return the picture, bottom row first, and how many rows lie below the baseline."""
        width, height, descent = self.get_text_width_height_descent(text, font, False)
        below, rows = int(descent) + _MARGIN, int(height) + 2 * _MARGIN
        sheet = RendererAgg(int(width) + 2 * _MARGIN, rows, self.dpi)
        ink = sheet.new_gc()
        ink.set_foreground(colour, isRGBA=True)  # type: ignore[arg-type]
        sheet.draw_text(ink, _MARGIN, rows - below, text, font, 0)
        return np.array(sheet.buffer_rgba())[::-1].copy(), below
