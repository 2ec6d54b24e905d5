"""The evidence on how many dimensions there are, and on whether there are any."""

from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from mdsteach.plot import style
from mdsteach.plot.stress import stress_by_k
from mdsteach.plot.style import segments

if TYPE_CHECKING:  # importing these would load numba
    from mdsteach.assess.chance import PermutationTest, StressBand
    from mdsteach.assess.dimension import DimensionChoice


def dimension_choice(choice: "DimensionChoice", ax: Axes | None = None) -> Axes:
    """Plot the score against k, with the rank error on fitted and on held-out pairs (± one SE)."""
    ax, table = style.prepared(ax), choice.table
    k, held_out, se = table.index.to_numpy(), table["held_out"].to_numpy(), table["se"].to_numpy()
    title = "No structure found"
    if choice.has_structure:
        ax.axvline(choice.k, ymax=0.7, color=style.PALE, linewidth=8, zorder=0)
        title = f"Recommended: k = {choice.k}" + (f" (or {choice.rival})" if choice.rival else "")
    ends = (np.column_stack([k, held_out + side * se]) for side in (-1, 1))
    segments(ax, *ends, color=style.BLUE)
    lines = ax.plot(k, table["score"].to_numpy(), "D-", color="black", markersize=5)
    lines += ax.plot(k, held_out, "o-", color=style.BLUE)
    lines += ax.plot(k, table["fitted"].to_numpy(), "s--", color=style.RED, markersize=5)
    style.key(ax, lines, ["score", "held-out pairs", "fitted pairs"], (0.98, 0.99))
    style.guide(ax, choice.chance, "chance")
    # The key needs room above the right-hand half of the curves.
    highest = np.fmax(held_out + se, table["score"].to_numpy())
    ax.set_ylim(
        0, max(0.5, np.ceil(max(10.5 * highest.max(), 14 * highest[len(k) // 2 :].max())) / 10)
    )
    ax.yaxis.set_major_formatter(style.percent)
    style.whole_ticks(ax)
    return style.titled(ax, title, "dimensions k", "error")


def rules(choice: "DimensionChoice", ax: Axes | None = None) -> Axes:
    """Plot each textbook rule's k under that of `choose_dimension`."""
    ax, last = style.prepared(ax), len(choice.table)
    ours = choice.k if choice.has_structure else np.nan
    found = np.append(ours, choice.rules.to_numpy(dtype=float, na_value=np.nan))
    rows = -np.arange(len(found))
    ax.plot(found[:1], rows[:1], "D", color=style.RED, markersize=9)
    ax.plot(
        np.where(found > last, np.nan, found)[1:], rows[1:], "o", color=style.BLUE, markersize=8
    )
    left = 0.5 - 0.8 * last  # room for the names
    for row, k, name in zip(
        rows.tolist(), found, ["choose_dimension", *choice.rules.index], strict=True
    ):
        ax.text(left, row, name, va="center")
        if not k <= last:
            ax.text(last, row, "none" if np.isnan(k) else f"{k:.0f} →", ha="center", va="center")
    ends = (np.column_stack([np.full(len(rows), x), rows]) for x in (0.6, last + 0.4))
    segments(ax, *ends, color=style.PALE, linewidth=0.5)
    ax.set(xlim=(left, last + 0.5), ylim=(rows[-1] - 0.6, 0.6), yticks=[])
    ax.set_xticks(range(1, last + 1, -(-last // 10)))
    ax.spines["left"].set_visible(False)
    return style.titled(ax, "Each rule's verdict", "dimensions k")


def stress_band(band: "StressBand", ax: Axes | None = None) -> Axes:
    """Plot the data's stress by k over the band of tables with no structure."""
    ax, table = style.prepared(ax), band.table
    ax.fill_between(table.index, table["low"], table["high"], color=style.PALE, linewidth=0)
    (median,) = ax.plot(table.index, table["median"], "--", color=style.GREY)
    stress_by_k(table["stress"], ax)
    names = ["the data", f"{band.null}: median and {band.level:.0%} band"]
    style.legend(ax, [ax.lines[-1], median], names)
    return ax


def permutation_test(test: "PermutationTest", ax: Axes | None = None) -> Axes:
    """Plot a histogram of the shuffles' stress, with a line at the data's."""
    ax = style.prepared(ax)
    top = 1.05 * max(test.null.max(), test.stress, 0.01)
    ax.hist(test.null, np.linspace(0, top, 71).tolist(), color=style.PALE)
    line = ax.axvline(test.stress, color=style.BLUE, linewidth=2)
    style.legend(ax, [line, ax.patches[-1]], ["the data", "shuffles"], loc="upper left")
    ax.xaxis.set_major_formatter(style.percent)
    title = f"Permutation test at k = {test.k}: p = {test.p_value:.3g}"
    return style.titled(ax, title, "stress-1", "number of shuffles")
