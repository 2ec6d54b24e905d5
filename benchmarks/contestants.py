"""Every contestant takes a problem, and returns its time and its map."""

import subprocess
import tempfile
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import s_gd2
from common import simulated, timed
from scipy.optimize import isotonic_regression
from scipy.spatial.distance import pdist, squareform
from skbio import DistanceMatrix
from skbio.stats.ordination import pcoa
from sklearn.manifold import MDS, ClassicalMDS

import mdsteach as mds


@dataclass(frozen=True)
class Problem:
    """Simulated data. "weighted" is clusters with w = 1/δ; "missing" lacks a tenth of its pairs."""

    kind: str
    n: int
    seed: int

    @cached_property
    def delta(self):
        base = {"weighted": "clusters", "missing": "manifold"}.get(self.kind, self.kind)
        delta = simulated(base, self.n, self.seed)
        if self.kind == "missing":
            delta[np.random.default_rng(self.seed).random(len(delta)) < 0.1] = np.nan
        return delta

    @property
    def weights(self):
        return 1 / self.delta if self.kind == "weighted" else 1.0 * ~np.isnan(self.delta)

    def stress(self, points, ordinal):
        """Stress-1, by the one formula that judges everyone."""
        known = self.weights > 0
        d, dhat, w = pdist(points)[known], self.delta[known], self.weights[known]
        if ordinal:
            order = np.lexsort((d, dhat))
            d, w = d[order], w[order]
            dhat = isotonic_regression(d, weights=w).x
        return np.sqrt(max(1 - (w @ (d * dhat)) ** 2 / (w @ d**2) / (w @ dhat**2), 0))


def ours(method, problem, **options):
    if problem.kind == "weighted":
        options["weights"] = problem.weights
    return timed(lambda: method(problem.delta, **options).points)


IN_R = """
suppressMessages({library(vegan); library(MASS)})
file <- commandArgs(TRUE)[1]; n <- %d; pairs <- n * (n - 1) / 2
numbers <- readBin(file, "double", pairs + 2 * n); numbers[is.nan(numbers)] <- NA
delta <- structure(numbers[1:pairs], Size = n, class = "dist")
start <- matrix(numbers[-(1:pairs)], n, byrow = TRUE); times <- c()
while (length(times) < 50 && sum(times) < (if (length(times) < 7) 2 else 0.2)) {
  set.seed(1); before <- Sys.time(); fit <- %s
  times <- c(times, as.numeric(Sys.time() - before, units = "secs"))
}
writeBin(c(median(times), t(fit$points)), file)
"""


@cache
def in_r(call, problem):
    """Time a call inside R. It may use `delta`, and `start`, which costs it nothing."""
    start = mds.smacof(problem.delta, max_iter=0).points
    with tempfile.TemporaryDirectory() as folder:
        file, script = Path(folder, "numbers"), Path(folder, "script.R")
        np.append(problem.delta, start).tofile(file)
        script.write_text(IN_R % (problem.n, call))
        subprocess.run(["Rscript", script, file], check=True, capture_output=True)
        numbers = np.fromfile(file)
    return numbers[0], numbers[1:].reshape(-1, 2)


mono_mds = partial(in_r, "monoMDS(delta, cmdscale(delta))")
mono_mds_started = partial(in_r, "monoMDS(delta, start)")
meta_mds = partial(in_r, "metaMDS(delta, trace = 0)")
iso_mds = partial(in_r, "isoMDS(delta, start, trace = FALSE)")
mass_sammon = partial(in_r, "sammon(delta, start, trace = FALSE)")
#: The same call on 500 shuffles; the last of them supplies a map.
mono_shuffles = partial(
    in_r, "{for (i in 1:500) {delta[] <- sample(delta); last <- monoMDS(delta)}; last}"
)


@cache
def sklearn_stress(problem, metric_mds=True):
    model = MDS(metric="precomputed", metric_mds=metric_mds, init="classical_mds", n_init=1)
    return timed(partial(model.fit_transform, squareform(problem.delta)))


@cache
def sgd(problem):
    w = problem.weights
    steps = s_gd2.default_schedule(w[w > 0])  # its own schedule, which cannot take a weight of 0
    delta = np.nan_to_num(problem.delta, nan=1.0)
    return timed(lambda: s_gd2.mds_direct(problem.n, delta, w, etas=steps, random_seed=0))


def sklearn_classical(problem):
    model = ClassicalMDS(metric="precomputed")
    return timed(partial(model.fit_transform, squareform(problem.delta)))


def skbio_pcoa(method, problem):
    matrix = DistanceMatrix(squareform(problem.delta))
    fit = partial(pcoa, matrix, method, dimensions=2, seed=0)
    return timed(lambda: fit().samples.to_numpy())
