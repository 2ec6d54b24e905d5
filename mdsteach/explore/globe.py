"""How large a part of the world can a flat map show?"""

import numpy as np
from matplotlib.axes import Axes
from scipy.linalg import orthogonal_procrustes
from scipy.spatial.transform import Rotation

from mdsteach import datasets, plot
from mdsteach.assess.procrustes import aligned
from mdsteach.explore import controls, views
from mdsteach.explore.base import Explorer
from mdsteach.explore.cache import remembered
from mdsteach.explore.canvas import hold
from mdsteach.methods.smacof import smacof
from mdsteach.methods.solution import Solution
from mdsteach.methods.spherical import SphericalSolution, spherical
from mdsteach.plot import overlays, style
from mdsteach.plot.labels import Labels
from mdsteach.proximity.condensed import reordered, square
from mdsteach.proximity.dissimilarities import Delta, Dissimilarities, as_dissimilarities


def globe(delta: Delta | None = None) -> Explorer:
    """Compare the best flat map with the best sphere, for the n objects nearest to the first.

    By default the data are great-circle distances between `world_cities`, from London outwards.
    Controls: "n", "turn" and "tilt"; or drag the globe.
    """
    places = datasets.load("world_cities") if delta is None else None
    delta = as_dissimilarities(delta if places is None else datasets.great_circles(places))
    if delta.n < 5:
        raise ValueError(f"Any {delta.n} objects fit some sphere. Give at least 5.")
    outwards = np.argsort(square(delta.values)[0], kind="stable")
    sliders = {"n": controls.slider("objects n", delta.n, 5, delta.n), **controls.view(0, 20)}

    @remembered
    def fits(n: int) -> tuple[Solution, SphericalSolution]:
        some = Dissimilarities(reordered(delta.values, outwards[:n]), delta.labels[outwards[:n]])
        starts = None if places is None else 1  # on a true sphere the first start is exact
        return smacof(some), spherical(some, 3, distance="great_circle", n_starts=starts)

    # Successive fits are all turned to match these.
    whole_flat, whole_sphere = (fit.points for fit in fits(delta.n))
    if places is None:  # face the side where the objects are
        whole_sphere = whole_sphere * [1, 1, np.copysign(1, whole_sphere[:, 2].mean())]
    else:  # north is up
        whole_sphere = datasets.on_unit_sphere(places)[outwards]

    def solid(ax: Axes, n: int, turn: int, tilt: int) -> None:
        now = fits(n)[1]
        upright, _ = orthogonal_procrustes(now.points, whole_sphere[:n])
        view = Rotation.from_euler("yx", [-turn, tilt], degrees=True)
        x = view.apply(now.points @ upright / now.radius)
        front = x[:, 2] >= 0
        ax.plot(*overlays.CIRCLE, color=style.GREY, linewidth=1)
        ax.plot(*x[~front, :2].T, "o", color=style.GREY, markerfacecolor="white", markersize=5)
        ax.plot(*x[front, :2].T, "o", color=style.BLUE)
        if front.any():
            Labels(ax, x[front, :2], now.labels[front])
        ax.set(aspect="equal", xlim=(-1.15, 1.15), ylim=(-1.15, 1.15))
        ax.set_axis_off()
        style.titled(ax, f"Sphere, stress-1 {now.stress:.1%} (rings: far side)")

    def flat(ax: Axes, n: int) -> None:
        now = fits(n)[0]
        points = aligned(now.points, whole_flat[:n], scale=False)
        plot.map(views.placed(now.delta, points), ax, title=f"Flat map, stress-1 {now.stress:.1%}")
        hold(ax, whole_flat)

    def describe(n: int) -> str:
        plane, ball = fits(n)
        return (
            f"For {n} objects, a sphere of radius {views.number(ball.radius)} has stress-1 "
            f"{ball.stress:.1%} and a flat map {plane.stress:.1%}. "
            f"{views.worst_pair_sentence(plane)}"
        )

    return Explorer(sliders, [[solid, flat]], describe, size=(500, 460), drag=controls.turn_view)
