"""The kinds of control that explorers use. All work from the keyboard."""

from collections.abc import Sequence
from typing import Any

import ipywidgets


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
