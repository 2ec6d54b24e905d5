"""Shapes drawn on a map: group outlines, a model's circle or sphere, the closest flat."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import ConvexHull

from mdsteach.plot import style
from mdsteach.plot.style import segments
from mdsteach.proximity.condensed import Array

OUTLINES = ("ellipse", "hull")

_ANGLES = np.linspace(0, 2 * np.pi, 73)
CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])


def outline(ax: Axes, points: Array, kind: str, colour: Any) -> None:
    """Draw a group's convex hull, or the ellipse that holds 95% of a normal cloud like it."""
    if len(points) < 2:
        return
    centre = points.mean(axis=0)
    _, sizes, axes = np.linalg.svd(points - centre, full_matrices=False)
    if kind == "ellipse":
        radii = sizes * np.sqrt(-2 * np.log(0.05) / (len(points) - 1))
        edge = centre + (CIRCLE.T * radii) @ axes
    elif sizes[1] > 1e-9 * sizes[0]:
        edge = points[ConvexHull(points - centre).vertices]
    else:  # the points lie on a line
        edge = points[np.argsort(points @ axes[0])[[0, -1]]]
    ax.fill(*edge.T, facecolor=(colour, 0.12), edgecolor=colour, linewidth=1, zorder=0.5)


def sphere(ax: Axes, radius: float) -> None:
    """Draw a sphere about the origin: its outline, or in a 3-D Axes its meridians and parallels."""
    lines = [CIRCLE.T]
    if ax.name == "3d":
        cos, sin = CIRCLE
        lines = [np.column_stack([cos * np.cos(a), cos * np.sin(a), sin]) for a in _ANGLES[:36:6]]
        lines += [
            np.column_stack([cos * np.cos(a), sin * np.cos(a), 0 * cos + np.sin(a)])
            for a in np.radians([-60, -30, 0, 30, 60])
        ]
    broken = np.concatenate(
        [np.pad(line, ((0, 1), (0, 0)), constant_values=np.nan) for line in lines]
    )
    ax.plot(*radius * broken.T, color=style.PALE, linewidth=0.7, zorder=0.5)


def closest_flat(ax: Axes, points: Array, flat: int) -> None:
    """Draw the line or plane closest to a 3-D cloud, and join each point to it."""
    if flat not in (1, 2):
        raise ValueError(f"flat={flat!r} is not known. Choose 1 for a line or 2 for a plane.")
    centre = points.mean(axis=0)
    basis = np.linalg.svd(points - centre, full_matrices=False)[2][:flat]
    scores = (points - centre) @ basis.T
    ticks = np.linspace(scores.min(axis=0), scores.max(axis=0), 7)
    for along in range(flat):
        starts, ends = ticks.copy(), ticks.copy()
        starts[:, along], ends[:, along] = ticks[0, along], ticks[-1, along]
        grid = centre + starts @ basis, centre + ends @ basis
        segments(ax, *grid, color=style.GREY, linewidth=0.7)
    segments(ax, points, centre + scores @ basis, color=style.RED, linewidth=0.8)
