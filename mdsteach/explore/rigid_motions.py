"""What a table of distances leaves free."""

import numpy as np
from matplotlib.axes import Axes

from mdsteach import plot
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer
from mdsteach.explore.cache import remembered
from mdsteach.explore.canvas import hold
from mdsteach.methods.smacof import smacof
from mdsteach.methods.solution import Solution
from mdsteach.proximity.dissimilarities import Delta


def rigid_motions(delta: Delta | None = None) -> Explorer:
    """Turn, mirror and shift a map, which changes no distance; then stretch it, which does.

    By default the data are `eurodist`. Controls: "turn", "mirror", "shift" and "stretch".
    """
    delta = views.data_or(delta, "eurodist")
    home = views.placed(delta, views.first_two(smacof(delta, min(delta.n - 1, 2)).points))
    radius = np.linalg.norm(home.points, axis=1).max()
    sliders = {
        "turn": controls.slider("turn (degrees)", 0, -180, 180, 5),
        "mirror": controls.menu("mirror", [("no", False), ("yes", True)]),
        "shift": controls.slider("shift", 0, -5, 5),
        "stretch": controls.slider("stretch across", 1, 0.5, 1.3, 0.1),
    }

    @remembered
    def moved(turn: int, mirror: bool, shift: int, stretch: float) -> Solution:
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        x = home.points * [-1 if mirror else 1, 1] @ [[cos, sin], [-sin, cos]]
        return views.placed(delta, x * [stretch, 1] + [0.06 * radius * shift, 0])

    def map_(ax: Axes, turn: int, mirror: bool, shift: int, stretch: float) -> None:
        now = moved(turn, mirror, shift, stretch)
        plot.map(now, ax, title=f"Map, stress-1 {now.stress:.1%}")
        hold(ax, 0.82 * radius * np.array([[-1.2, -1], [1.2, 1]]))
        views.widen(ax, now.points)

    def fitted(ax: Axes, turn: int, mirror: bool, shift: int, stretch: float) -> None:
        plot.fitted(moved(turn, mirror, shift, stretch), ax)
        ax.set(xlim=(0, 1.06 * np.nanmax(delta.values)), ylim=(0, 1.35 * home.distances.max()))

    def describe(turn: int, mirror: bool, shift: int, stretch: float) -> str:
        now = moved(turn, mirror, shift, stretch)
        travel = np.linalg.norm(now.points - home.points, axis=1).mean()
        change = np.abs(now.distances - home.distances).max()
        effect = "no distance has changed"
        if change > 1e-9 * radius:
            effect = f"distances have changed by up to {views.number(change)}"
        return (
            f"The points have moved by {views.number(travel)} on average, and {effect}. "
            f"Stress-1 is {now.stress:.1%}."
        )

    return Explorer(sliders, [[map_, fitted]], describe, size=(500, 460))
