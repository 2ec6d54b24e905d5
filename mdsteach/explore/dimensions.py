"""How many dimensions does classical scaling need?"""

from matplotlib.axes import Axes

from mdsteach import datasets, plot
from mdsteach.assess.errors import largest_error
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer
from mdsteach.explore.cache import remembered
from mdsteach.methods.classical import classical
from mdsteach.plot.style import RED
from mdsteach.proximity.dissimilarities import Delta, as_dissimilarities
from mdsteach.proximity.metrics import distances


def dimensions(delta: Delta | None = None) -> Explorer:
    """Move k, and watch the scree plot, P1 and P2, the map and every pair's error follow.

    By default the data are the Euclidean distances of `artificial`. Control: "k".
    """
    delta = as_dissimilarities(distances(datasets.load("artificial")) if delta is None else delta)
    largest, start = min(delta.n - 1, 25), min(delta.n - 1, 2)
    fit = remembered(lambda k: classical(delta, k))
    base = classical(delta, 1)

    def scree(ax: Axes, k: int) -> None:
        plot.scree(base, ax, k=k)

    def criteria(ax: Axes, k: int) -> None:
        plot.criteria(base, ax, k=k)

    def map_(ax: Axes, k: int) -> None:
        worst = largest_error(fit(k))
        title = "Map" if worst.is_rounding else "Map, with the worst pair joined"
        points = views.steady_map(ax, fit(k), views.first_two(fit(max(k, start)).points), title)
        if not worst.is_rounding:
            ends = points[delta.labels.get_indexer([worst.first, worst.second])]
            ax.plot(*ends.T, "D-", color=RED, markersize=6.5, linewidth=1, zorder=3)

    def fitted(ax: Axes, k: int) -> None:
        plot.fitted(fit(k), ax)

    def describe(k: int) -> str:
        p1, p2 = base.criteria.loc[k]
        return (
            f"With k = {k}, P1 is {p1:.3f} and P2 is {p2:.3f}. {views.worst_pair_sentence(fit(k))}"
        )

    return Explorer(
        {"k": controls.slider("dimensions k", start, 1, largest)},
        [[scree, criteria], [map_, fitted]],
        describe,
        size=(460, 280),
    )
