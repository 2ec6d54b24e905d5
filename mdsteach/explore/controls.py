"""The kinds of control that explorers use. All work from the keyboard."""

from collections.abc import Sequence
from typing import Any

import ipywidgets
import numpy as np

from mdsteach.explore.base import Point, Values


def _look() -> dict[str, Any]:
    return {"style": {"description_width": "96px"}, "layout": {"width": "400px"}}


def slider(name: str, value: float, low: float, high: float, step: float = 1) -> Any:
    """Make a slider, of whole numbers if `step` is an int."""
    if isinstance(step, int):
        return ipywidgets.IntSlider(value, low, high, step, description=name, **_look())
    readout = ".3g" if step < 0.01 else ".2f" if step < 1 else ".0f"
    return ipywidgets.FloatSlider(
        value, min=low, max=high, step=step, readout_format=readout, description=name, **_look()
    )


def stages(name: str, options: Sequence[Any], value: Any) -> Any:
    """Make a slider over a list of values."""
    return ipywidgets.SelectionSlider(options=options, value=value, description=name, **_look())


def menu(name: str, options: Sequence[Any]) -> Any:
    """Make a drop-down list of values, or of (label, value) pairs, set to the first."""
    return ipywidgets.Dropdown(options=options, description=name, **_look())


def view(turn: int, tilt: int) -> dict[str, Any]:
    """Make the two sliders, in degrees, from which a solid picture is seen."""
    return {"turn": slider("turn", turn, -180, 180, 2), "tilt": slider("tilt", tilt, -90, 90, 2)}


def turn_view(start: Values, pressed: Point, now: Point) -> Values:
    """Let a solid picture, the left of two panels, follow a drag that began on it."""
    if pressed[0] > 0.5:
        return {}
    right, up = np.subtract(now, pressed)
    turn = (start["turn"] - 2 * round(200 * right) + 180) % 360 - 180
    return {"turn": turn, "tilt": start["tilt"] - 2 * round(90 * up)}
