"""Time what users call, in milliseconds, at three sizes, to show what grows too fast."""

import itertools
import warnings
from functools import partial

import matplotlib.pyplot as plt
import numpy as np
from common import row, simulated, timed

import mdsteach as mds

SIZES = (20, 200, 2000)


def drawn(picture, fit, **options):
    np.ravel(picture(fit, **options))[0].figure.canvas.draw()
    plt.close("all")


def one_move(explorer, name):
    """Move a control on to a value that it has not had, so that nothing is cached."""
    control = explorer.controls[name]
    values = itertools.cycle(np.arange(control.min, control.max, control.step))
    return lambda: explorer.set(**{name: next(values)})


def jobs(n):
    delta = mds.Dissimilarities(simulated("clusters", n))
    table, fit = np.random.default_rng(0).normal(size=(n, 20)), mds.classical(delta, 3)
    gappy = np.where(np.arange(len(delta.values)) % 10 == 3, np.nan, delta.values)
    yield "Dissimilarities", partial(mds.Dissimilarities, delta.to_frame())
    yield "distances", partial(mds.distances, table)
    yield "classical", partial(mds.classical, delta)
    yield "classical, Cailliez", partial(mds.classical, delta.values**1.5, correction="cailliez")
    for transform in ("ratio", "spline", "ordinal"):
        yield f"smacof, {transform}", partial(mds.smacof, delta, transform=transform)
    yield "smacof, missing pairs", partial(mds.smacof, gappy)
    yield "sammon", partial(mds.sammon, delta)
    sources = {power: delta.values**power for power in (0.8, 1, 1.2)}
    yield "indscal, 3 sources", partial(mds.indscal, sources)
    yield (
        "unfold, ordinal by row, 20 columns",
        partial(mds.unfold, table**2, transform="ordinal", by_row=True),
    )
    yield "constrained", partial(mds.constrained, delta, fit.points)
    yield "spherical", partial(mds.spherical, delta, 3, distance="great_circle")
    yield "place, 20 objects", partial(mds.place, mds.smacof(delta), delta.to_frame().head(20))
    yield "choose_dimension", partial(mds.choose_dimension, delta)
    yield "permutation_test, 19 shuffles", partial(mds.permutation_test, delta, n_resamples=19)
    yield "bootstrap, 5 groups", partial(mds.bootstrap, table[:, :3], np.arange(n) % 5)
    yield "plot.map, named", partial(drawn, mds.plot.map, fit, labels=True)
    for name in ("map3d", "map_pairs", "scree", "fitted", "shepard", "stress_per_point", "heatmap"):
        yield f"plot.{name}", partial(drawn, getattr(mds.plot, name), fit)
    yield "explore.dimensions, one move", one_move(mds.explore.dimensions(delta), "k")
    yield "explore.power, one move", one_move(mds.explore.power(delta), "p")
    yield "explore.plane, one turn", one_move(mds.explore.plane(table[:, :3]), "turn")
    yield "explore.shepard, one move", one_move(mds.explore.shepard(delta), "distortion")


def main():
    plt.switch_backend("agg")
    warnings.simplefilter("ignore", mds.MDSWarning)
    row("Call", *(f"n = {n:,}" for n in SIZES), heading=True)
    for same_job in zip(*map(jobs, SIZES), strict=True):
        row(same_job[0][0], *(f"{1000 * timed(job)[0]:,.0f}" for _, job in same_job))


if __name__ == "__main__":
    main()
