"""Make a map by hand."""

from collections.abc import Collection

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial.distance import pdist

from mdsteach import plot
from mdsteach.assess.procrustes import aligned
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer, Point, Values
from mdsteach.explore.canvas import hold
from mdsteach.methods.smacof import smacof
from mdsteach.plot import style
from mdsteach.plot.style import segments
from mdsteach.proximity.condensed import Array, square
from mdsteach.proximity.dissimilarities import Delta

Places = list[list[float]]


def by_hand(delta: Delta | None = None) -> Explorer:
    """Drag points until their distances match the data, then press Solve to see the best map.

    By default the data are `five_objects`. From the keyboard, choose an "object" and move it
    with the controls "x" and "y".
    """
    delta = views.data_or(delta, "five_objects")
    best, wanted = views.first_two(smacof(delta, min(delta.n - 1, 2)).points), square(delta.values)
    largest = float(np.nanmax(delta.values))
    step = 10.0 ** np.floor(np.log10(largest / 20))
    reach = step * np.ceil(max(0.7 * largest, 1.1 * np.linalg.norm(best, axis=1).max()) / step)
    angles = np.linspace(0, 2 * np.pi, delta.n, endpoint=False)
    ring = step * np.round(0.6 * reach * np.column_stack([np.sin(angles), np.cos(angles)]) / step)
    sliders = {
        "object": controls.menu(
            "move", [(style.short(name), i) for i, name in enumerate(delta.labels)]
        ),
        "x": controls.slider("across", ring[0, 0], -reach, reach, step),
        "y": controls.slider("up", ring[0, 1], -reach, reach, step),
    }

    def map_(ax: Axes, points: Places, object: int) -> None:
        x = np.array(points)
        plot.map(views.placed(delta, x), ax, title="Solid: too far. Dashed: too near.")
        _springs(ax, x, object, wanted[object], 0.02 * largest)
        hold(ax, 0.8 * reach * np.array([[-1, -1], [1, 1]]))

    def fitted(ax: Axes, points: Places) -> None:
        fit = views.placed(delta, np.array(points))
        plot.fitted(fit, ax)
        ax.set(xlim=(0, 1.1 * largest), ylim=(0, max(1.3 * largest, 1.05 * fit.distances.max())))

    def raw_stress(x: Array) -> str:
        total = np.nansum((delta.values - pdist(x)) ** 2)
        return views.number(total if total > 1e-10 * largest**2 else 0)

    def describe(points: Places) -> str:
        fit = views.placed(delta, np.array(points))
        yours, least = raw_stress(np.array(points)), raw_stress(best)
        return (
            f"Your raw stress, Σ(δ − d)², is {yours}; the best map has {least}. "
            f"{views.worst_pair_sentence(fit)}"
        )

    def link(values: Values, changed: Collection[str]) -> Values:
        """Keep the two sliders and the chosen point together."""
        x, chosen = np.array(values["points"]), values["object"]
        for axis, name in enumerate("xy"):
            if name in changed and abs(values[name] - x[chosen, axis]) > 0.51 * step:
                x[chosen, axis] = values[name]
        across, up = (float(f"{step * round(value / step):.6g}") for value in x[chosen])
        return {"points": x.tolist(), "x": across, "y": up}

    def drag(start: Values, pressed: Point, now: Point) -> Values:
        ax, x = explorer.figure.axes[0], np.array(start["points"])
        first, last = (ax.figure.transFigure + ax.transData.inverted()).transform([pressed, now])
        chosen = int(np.linalg.norm(x - first, axis=1).argmin())
        if np.linalg.norm(x[chosen] - first) > 0.25 * reach:
            return {}
        x[chosen] = np.clip(x[chosen] + last - first, -reach, reach)
        return {"points": x.tolist(), "object": chosen}

    def solve(values: Values) -> Values:
        x = np.array(values["points"])
        return {"points": aligned(best, x - x.mean(axis=0), scale=False).tolist()}

    explorer = Explorer(
        sliders,
        [[map_, fitted]],
        describe,
        size=(460, 440),
        state={"points": ring.tolist()},
        link=link,
        drag=drag,
        buttons={"Solve": solve},
    )
    return explorer


def _springs(ax: Axes, x: Array, chosen: int, wanted: Array, slack: float) -> None:
    """Ring the chosen point, and join it to those from which it is the wrong distance."""
    excess = np.linalg.norm(x - x[chosen], axis=1) - wanted
    for wrong, colour, dashes in [
        (excess > slack, style.RED, "-"),
        (excess < -slack, style.GREY, "--"),
    ]:
        ends = x[wrong]
        segments(ax, np.broadcast_to(x[chosen], ends.shape), ends, color=colour, linestyle=dashes)
    ax.plot(*x[chosen], "o", color=style.INK, markersize=11, fillstyle="none")
