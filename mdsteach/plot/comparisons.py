"""Maps set against something else: variables, another map, or each source's view."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from mdsteach.assess.biplot import Biplot
from mdsteach.assess.procrustes import Procrustes
from mdsteach.plot import maps, style
from mdsteach.plot.labels import FEW, Labels

if TYPE_CHECKING:  # importing this would load numba
    from mdsteach.methods.indscal import ThreeWaySolution


def biplot(
    result: Biplot,
    ax: Axes | None = None,
    *,
    axes: tuple[int, int] = (1, 2),
    labels: bool | None = None,
) -> Axes:
    """Draw a map with an arrow for each variable. The longer the arrow, the better it fits."""
    ax = maps.map(result.fit, ax, axes=axes, labels=False, title="Biplot")
    points = maps.two_axes(result.fit.points, axes)
    tips = maps.two_axes(result.arrows.to_numpy(), axes) * np.linalg.norm(points, axis=1).max()
    for tip in tips:
        arrow = {"arrowstyle": "-|>", "color": style.RED, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tuple(tip), (0, 0), arrowprops=arrow, zorder=1)
    ax.update_datalim(1.15 * tips)
    named = labels or (labels is None and len(points) <= FEW)
    everything = np.concatenate([tips, points])
    names = Labels(
        ax,
        everything,
        [*result.arrows.index, *result.fit.labels],
        None if named else range(len(tips)),
    )
    for text, index in zip(names.texts, names.named, strict=True):
        if index < len(tips):
            text.set(color=style.RED, style="italic")
    return ax


def procrustes(
    match: Procrustes,
    ax: Axes | None = None,
    *,
    axes: tuple[int, int] = (1, 2),
    labels: bool | None = None,
) -> Axes:
    """Draw the target, with a line from each object to its place in the matched source."""
    title = f"Procrustes match, disparity {match.disparity:.3f}"
    ax = maps.map(match.target, ax, axes=axes, labels=labels, title=title)
    fixed, (home, moved) = (
        ax.lines[-1],
        (maps.two_axes(x.to_numpy(), axes) for x in (match.target, match.aligned)),
    )
    style.segments(ax, home, moved, color=style.RED, linewidth=0.8)
    (rings,) = ax.plot(
        *moved.T, "o", color=style.RED, markerfacecolor="white", markersize=5, zorder=1
    )
    style.legend(ax, [fixed, rings], ["target", "source"], loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def source_weights(
    fit: "ThreeWaySolution", ax: Axes | None = None, *, axes: tuple[int, int] = (1, 2)
) -> Axes:
    """Plot how much each source stretches two of the axes. On the diagonal, they are equal."""
    if not hasattr(fit, "stretches"):
        raise ValueError("Only a fit of several sources has source weights. Use mds.indscal.")
    lengths = pd.DataFrame(np.linalg.norm(fit.stretches, axis=2), list(fit.sources))
    ax = maps.map(lengths, ax, axes=axes, title="Source weights")
    ax.axline((0, 0), slope=1, color=style.GREY, linewidth=1, linestyle="--", zorder=1)
    top = 1.2 * lengths.to_numpy().max()
    ax.set(adjustable="box", xlim=(0, top), ylim=(0, top) if fit.k > 1 else (-top / 6, top / 6))
    return style.titled(ax, "Source weights", *(f"stretch of axis {axis}" for axis in axes))
