"""One step of the loop: find d̂ for the distances, and move towards it."""

from collections.abc import Callable

import numpy as np

from mdsteach.engine.kernels import Mask, pair_distances
from mdsteach.engine.models import FreePoints, Model
from mdsteach.engine.transformations import Ratio, Transformation
from mdsteach.proximity.condensed import Array

Step = Callable[[Array, Mask], tuple[Array, Array]]

#: A bold step, in Guttman steps. Beyond 4/3, high momentum would make the map oscillate.
_STRIDE = 1.33


def stepper(
    model: Model | FreePoints, transformation: Transformation, runs: int, bold: bool
) -> Step:
    """Join the two plugs into one function, from parameters to better ones and their old loss."""
    if isinstance(model, FreePoints):
        return _free_stepper(model, transformation, runs, bold)
    d, scratch = np.zeros((2, runs, model.n_pairs))

    def step(x: Array, active: Mask) -> tuple[Array, Array]:
        model.distances(x, active, d)
        dhat, loss = transformation(d, active, scratch)
        return model.improve(x, d, dhat, active), loss

    return step


def _free_stepper(model: FreePoints, transformation: Transformation, runs: int, bold: bool) -> Step:
    """Bold steps are longer. With many pairs, d̂ is dear, so each serves several moves."""
    stride, repeats = (_STRIDE, 4 if model.n >= 50 else 1) if bold else (1.0, 1)
    if isinstance(transformation, Ratio):
        return lambda x, active: model.guttman(x, transformation.fixed, active, stride)
    d, scratch = np.zeros((2, runs, model.n_pairs))

    def step(x: Array, active: Mask) -> tuple[Array, Array]:
        pair_distances(x, active, d)
        dhat = transformation.disparities(d, active, scratch)
        x, loss = model.guttman(x, dhat, active, stride)
        for _ in range(repeats - 1):
            x = model.guttman(x, dhat, active, stride)[0]
        return x, loss

    return step
