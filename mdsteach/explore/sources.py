"""How does one source see the group's map?"""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mdsteach import datasets, plot
from mdsteach.assess.procrustes import procrustes
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer
from mdsteach.explore.cache import remembered
from mdsteach.explore.canvas import hold
from mdsteach.methods.indscal import MODELS, ThreeWaySolution, indscal
from mdsteach.plot import style
from mdsteach.proximity.dissimilarities import Delta
from mdsteach.proximity.metrics import distances
from mdsteach.proximity.sources import Sources


def sources(tables: Mapping[Hashable, Delta] | None = None) -> Explorer:
    """Choose a source, and see how it stretches the group's map under each three-way model.

    By default the sources are the four seasons of `meau`, with each variable standardised over
    the whole year. Controls: "source" and "model".
    """
    if tables is None:
        water: Any = datasets.load("meau")
        seasons = (water / water.std()).groupby("season", sort=False)
        tables = {name: distances(rows.droplevel("season")) for name, rows in seasons}
    data = Sources(tables, None)
    names = list(data.tables)
    sliders = {
        "source": controls.menu("source", [(style.short(name), i) for i, name in enumerate(names)]),
        "model": controls.menu("model", list(MODELS)),
    }

    @remembered
    def fit(model: str) -> ThreeWaySolution:
        return indscal(data.tables, min(data.mean.n - 1, 2), model=model)

    reference = views.first_two(fit("indscal").points)
    frame = np.concatenate(
        [views.first_two(x.to_numpy()) for x in fit("indscal").configurations.values()]
    )

    def stretched(ax: Axes, source: int, model: str) -> None:
        now = fit(model)
        group = views.first_two(now.points)
        own = views.first_two(now.points @ now.stretches[source])
        turn = procrustes(group, reference).rotation
        title = f"{style.short(names[source])} (rings: the group)"
        plot.map(views.placed(data.mean, own @ turn), ax, title=title)
        style.segments(ax, group @ turn, own @ turn, color=style.PALE)
        ax.plot(*(group @ turn).T, "o", color=style.GREY, markerfacecolor="white", zorder=1)
        hold(ax, frame)
        views.widen(ax, own @ turn)

    def weights(ax: Axes, source: int, model: str) -> None:
        plot.source_weights(fit(model), ax)
        ring = np.asarray(ax.lines[0].get_xydata())[source]
        ax.plot(*ring, "D", color=style.RED, markersize=7)

    def describe(source: int, model: str) -> str:
        now = fit(model)
        factors = np.linalg.norm(now.stretches[source], axis=1)
        stretch = " and ".join(f"axis {axis + 1} by {f:.2f}" for axis, f in enumerate(factors))
        return (
            f"{now.method}: {names[source]} stretches {stretch}. Its own stress-1 is "
            f"{now.stress_per_source.iloc[source]:.1%}, and that of all sources {now.stress:.1%}."
        )

    return Explorer(sliders, [[stretched, weights]], describe, size=(460, 420))
