"""Time mdsteach beside its peers, and recompute everyone's stress with one formula.

Needs `pip install scikit-learn s-gd2`, and R with the vegan package.
"""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import s_gd2
from common import row, simulated, timed
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform
from sklearn.manifold import MDS, ClassicalMDS

import mdsteach as mds

MONO_MDS = """
suppressMessages(library(vegan))
file <- commandArgs(TRUE)[1]; n <- as.integer(commandArgs(TRUE)[2])
delta <- structure(readBin(file, "double", n * (n - 1) / 2), Size = n, class = "dist")
start <- cmdscale(delta); times <- c()
while (length(times) < 7 && sum(times) < 2) {
  before <- Sys.time(); fit <- monoMDS(delta, start)
  times <- c(times, as.numeric(Sys.time() - before, units = "secs"))
}
writeBin(c(median(times), t(fit$points)), file)
"""


def stress(points, delta, ordinal):
    d, dhat = pdist(points), delta
    if ordinal:
        d = d[np.lexsort((d, delta))]
        dhat = isotonic_regression(d).x
    return np.sqrt(1 - (d @ dhat) ** 2 / (d @ d) / (dhat @ dhat))


def mono_mds(matrix):
    """Time monoMDS inside R. Its classical start is not counted."""
    with tempfile.TemporaryDirectory() as folder:
        file, script = Path(folder, "numbers"), Path(folder, "script.R")
        squareform(matrix).tofile(file)
        script.write_text(MONO_MDS)
        subprocess.run(["Rscript", script, file, str(len(matrix))], check=True)
        numbers = np.fromfile(file)
    return numbers[0], numbers[1:].reshape(-1, 2)


def sklearn_ratio(matrix):
    model = MDS(metric="precomputed", init="classical_mds", n_init=1)
    return timed(lambda: model.fit_transform(matrix))


def sgd(matrix):
    delta = squareform(matrix)
    return timed(lambda: s_gd2.mds_direct(len(matrix), delta, np.ones_like(delta), random_seed=0))


def sklearn_classical(matrix):
    return timed(lambda: ClassicalMDS(metric="precomputed").fit_transform(matrix))


CONTESTS = {
    "ratio": (partial(mds.smacof, n_starts=1), {"scikit-learn": sklearn_ratio, "s_gd2": sgd}),
    "ordinal": (partial(mds.nonmetric, n_starts=1), {"monoMDS": mono_mds}),
    "classical": (mds.classical, {"scikit-learn": sklearn_classical}),
}


def main():
    sizes = (30, 200, 1000)
    mds.nonmetric(simulated("ratings", 30)), mds.smacof(simulated("ratings", 30))  # compile
    row("Fit", "Peer", "Data", *(f"n = {n:,}" for n in sizes), heading=True)
    for name, (ours, peers) in CONTESTS.items():
        for peer_name, peer in peers.items():
            for kind in ("clusters", "manifold", "ratings"):
                cells = []
                for n in sizes:
                    delta = simulated(kind, n, seed=1)
                    seconds, fit = timed(partial(ours, squareform(delta)))
                    peer_seconds, points = peer(squareform(delta))
                    own, other = (stress(x, delta, name == "ordinal") for x in (fit.points, points))
                    cells.append(f"{peer_seconds / seconds:.1f}× ({own / other - 1:+z.2%})")
                row(name, peer_name, kind, *cells)


if __name__ == "__main__":
    main()
