"""A cloud in three dimensions that almost lies in two."""

import pandas as pd
from matplotlib.axes import Axes

from mdsteach import datasets, plot
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer
from mdsteach.explore.cache import remembered
from mdsteach.methods.classical import ClassicalSolution, classical
from mdsteach.proximity import tables
from mdsteach.proximity.metrics import distances


def plane(table: tables.Table | None = None) -> Explorer:
    """Turn a cloud with the mouse, and see what is lost when it is flattened to k dimensions.

    By default the cloud is `datasets.near_planar`; `table` may be any three numeric columns.
    Controls: "noise" and "slope" (for the default cloud only), "k", "turn" and "tilt".
    """
    sliders = {
        "k": controls.slider("dimensions k", 2, 1, 3),
        **controls.view(-60, 20),
    }
    if table is None:
        noise = controls.slider("noise", 2, 0, 20, 0.5)
        sliders = {"noise": noise, "slope": controls.slider("slope", 1, 0, 2, 0.1), **sliders}
    else:
        table = _three_columns(table)

    def cloud(noise: float, slope: float) -> pd.DataFrame:
        return datasets.near_planar(noise, slope=slope) if table is None else table

    @remembered
    def fit(noise: float, slope: float, k: int) -> ClassicalSolution:
        return classical(distances(cloud(noise, slope)), k)

    def solid(ax: Axes, k: int, turn: int, tilt: int, noise: float = 0, slope: float = 0) -> None:
        title = ["The cloud and its best line", "The cloud and its best plane", "The cloud"][k - 1]
        flat = k if k < 3 else None
        plot.map3d(cloud(noise, slope), ax, flat=flat, view=(tilt, turn), title=title)
        ax.grid(False)  # so that the box stays the same when k changes

    def fitted(ax: Axes, k: int, noise: float = 0, slope: float = 0) -> None:
        plot.fitted(fit(noise, slope, k), ax)

    def describe(k: int, noise: float = 0, slope: float = 0) -> str:
        now = fit(noise, slope, k)
        first, second, third = map(views.number, now.eigenvalues[:3])
        return (
            f"The eigenvalues are {first}, {second} and {third}, so k = {k} keeps "
            f"{now.proportion[k]:.2%} of their sum. {views.worst_pair_sentence(now)}"
        )

    return Explorer(
        sliders,
        [[solid, fitted]],
        describe,
        size=(460, 440),
        solid=[solid],
        drag=controls.turn_view,
    )


def _three_columns(table: tables.Table) -> pd.DataFrame:
    frame = tables.as_frame(table).copy()
    if frame.shape[1] != 3 or len(frame) < 4:
        raise ValueError(
            f"The table is {len(frame)} × {frame.shape[1]}, but a cloud to turn needs three "
            "columns and at least four rows. Choose three, or pass mds.classical(delta, 3)"
            ".coordinates."
        )
    return frame
