"""Pictures with sliders. End a notebook cell with one of these calls to see it."""

from mdsteach.explore.base import Explorer
from mdsteach.explore.dimensions import dimensions
from mdsteach.explore.double_centring import double_centring
from mdsteach.explore.plane import plane
from mdsteach.explore.power import power
from mdsteach.explore.shepard import shepard

__all__ = ["Explorer", "dimensions", "double_centring", "plane", "power", "shepard"]
