"""Which powers of a distance are still distances?"""

import numpy as np
from matplotlib.axes import Axes

from mdsteach import datasets, plot
from mdsteach.assess.errors import triangle_sides
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer
from mdsteach.explore.cache import remembered
from mdsteach.messages import count
from mdsteach.methods.classical import ClassicalSolution, classical
from mdsteach.proximity import tables
from mdsteach.proximity.dissimilarities import Delta, Dissimilarities, as_dissimilarities
from mdsteach.proximity.mahalanobis import Groups, group_distances
from mdsteach.proximity.metrics import distances


def power(
    delta: Delta | None = None, *, table: tables.Table | None = None, by: Groups | None = None
) -> Explorer:
    """Scale δᵖ, and watch negative eigenvalues and broken triangles appear as p grows.

    Pass dissimilarities; or a `table` of variables, to choose the metric too; or a `table` and
    `by`, to compare group means. By default: the skulls by epoch. Controls: "p" and "metric".
    """
    if delta is not None and (table is not None or by is not None):
        raise ValueError("Pass either dissimilarities or table=, not both.")
    if delta is None and table is None:
        table, by = datasets.load("skulls"), "epoch"
    sliders = {"p": controls.slider("power p", 1, 0.25, 3, 0.25)}
    if delta is None:
        table = tables.as_frame(table).copy()
        metrics = ["euclidean", "manhattan", "maximum", "mahalanobis"]
        sliders["metric"] = controls.menu(
            "metric", metrics if by is None else np.roll(metrics, 1).tolist()
        )

    @remembered
    def data(metric: str) -> Dissimilarities:
        if delta is not None:
            return as_dissimilarities(delta)
        if by is None:
            return distances(table, metric)
        if metric == "mahalanobis":
            return group_distances(table, by)
        variables, groups = tables.without_groups(table, by)
        return distances(variables.groupby(groups.array, sort=False, observed=True).mean(), metric)

    @remembered
    def fit(p: float, metric: str) -> ClassicalSolution:
        given = data(metric)
        powers = Dissimilarities((given.values / np.nanmax(given.values)) ** p, given.labels)
        return classical(powers, min(2, given.n - 1))

    first = sliders["metric"].value if delta is None else ""
    reference = views.first_two(fit(1, first).points)

    def scree(ax: Axes, p: float, metric: str = "") -> None:
        now = fit(p, metric)
        plot.scree(now, ax, relative=True)
        ax.set_ylim(min(-0.5, 1.1 * now.eigenvalues[-1] / now.eigenvalues[0]), 1.08)

    def triangles(ax: Axes, p: float, metric: str = "") -> None:
        plot.triangles(fit(p, metric).delta, ax)
        ax.set(xlim=(0, 2.1), ylim=(0, 1.06))

    def map_(ax: Axes, p: float, metric: str = "") -> None:
        views.steady_map(ax, fit(p, metric), reference, "Map (largest δᵖ = 1)")

    def describe(p: float, metric: str = "") -> str:
        values, broken = fit(p, metric).eigenvalues, triangle_sides(fit(p, metric).delta).broken
        verdict = "no eigenvalue is negative, so δᵖ is Euclidean"
        if values[-1] < 0:
            verdict = (
                f"δᵖ is not Euclidean: it has {count((values < 0).sum(), 'negative eigenvalue')}, "
                f"reaching {-values[-1] / values[0]:.1%} of the largest in size"
            )
        return (
            f"With p = {p:g}{f' and {metric} distance' if metric else ''}, {verdict}. The triangle "
            f"inequality fails for {broken.sum():,} of the {count(len(broken), 'triple')} checked."
        )

    return Explorer(sliders, [[scree, triangles, map_]], describe, size=(325, 340))
