"""Classical scaling, one step at a time."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mdsteach import plot
from mdsteach.engine.spectrum import double_centre
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer
from mdsteach.explore.cache import remembered
from mdsteach.explore.views import number
from mdsteach.methods.classical import classical
from mdsteach.plot.style import BLUE, GREY
from mdsteach.proximity.dissimilarities import Delta, pair_name

_STEPS = {
    "δ": "Start from the dissimilarities Δ",
    "δ²": "Square each one: Δ²",
    "B": "Double-centre: B = −½ J Δ² J",
    "eigenvalues": "Decompose: B = V Λ Vᵀ",
    "map": "Keep k columns: X = V √Λ",
}


def double_centring(delta: Delta | None = None) -> Explorer:
    """Step from the dissimilarities through their squares, B and its eigenvalues to the map.

    By default the data are `five_objects`. Control: "step".
    """
    delta = views.data_or(delta, "five_objects")
    fit = remembered(lambda: classical(delta, min(delta.n - 1, 2)))
    b = pd.DataFrame(double_centre(delta.values**2), delta.labels, delta.labels)
    matrices = {"δ": delta.to_frame(), "δ²": delta.to_frame() ** 2, "B": b}

    def recipe(ax: Axes, step: str) -> None:
        ax.set_axis_off()
        for place, (name, words) in enumerate(_STEPS.items()):
            colour, weight, mark = (BLUE, "bold", "▶") if name == step else (GREY, "normal", "")
            height = 0.86 - 0.18 * place
            ax.text(-0.15, height, mark, color=colour, size="large")
            ax.text(
                -0.07, height, f"{place + 1}. {words}", color=colour, size="large", weight=weight
            )

    def picture(ax: Axes, step: str) -> None:
        kind = "matrix" if step in matrices else step
        if ax.get_label() != kind:  # another kind of picture needs other ticks
            ax.clear()
            ax.spines[["left", "bottom"]].set_visible(True)
            ax.set(aspect="auto", adjustable="box", label=kind)
        if step in matrices:
            plot.heatmap(matrices[step], ax, title=step, colorbar=False)
        elif step == "eigenvalues":
            plot.scree(fit(), ax)
        else:
            plot.map(fit(), ax)

    def describe(step: str) -> str:
        values, largest = fit().eigenvalues, delta.values.max()
        return {
            "δ": (
                f"Of the {len(delta.values):,} dissimilarities the largest, {number(largest)}, "
                f"is between {pair_name(delta.labels, delta.values.argmax())}."
            ),
            "δ²": f"The squares reach {number(largest**2)}; it is squares that Pythagoras adds up.",
            "B": f"Every row and column of B sums to 0, and its trace is {number(np.trace(b))}.",
            "eigenvalues": (
                f"The eigenvalues run from {number(values[0])} down to {number(values[-1])}: "
                f"{(values > 0).sum()} positive, {(values == 0).sum()} zero and "
                f"{(values < 0).sum()} negative."
            ),
            "map": (
                f"With k = {fit().k}, P1 is {fit().criteria['P1'][fit().k]:.3f}. "
                f"{views.worst_pair_sentence(fit())}"
            ),
        }[step]

    return Explorer(
        {"step": controls.stages("step", list(_STEPS), "δ")}, [[recipe, picture]], describe
    )
