"""Measure the peak memory of the largest jobs, each in a process of its own (Linux)."""

import multiprocessing
import resource
import time

import numpy as np
from common import row, simulated
from scipy.spatial import procrustes

import mdsteach as mds


def variables(n):
    """Simulate clusters in 20 variables."""
    rng = np.random.default_rng(0)
    return 3 * rng.normal(size=(8, 20))[rng.integers(8, size=n)] + rng.normal(size=(n, 20))


def measured(method, n):
    data = variables(n) if method == "landmark" else simulated("clusters", n)
    start = time.perf_counter()
    repr(getattr(mds, method)(data))  # the repr computes the stress
    return time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def main():
    jobs = [(method, 10_000) for method in ("classical", "smacof", "nonmetric")]
    jobs += [("landmark", n) for n in (100_000, 1_000_000)]
    row("Call", "n", "Seconds", "Peak GB, with the data", heading=True)
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for method, n in jobs:
            seconds, peak = pool.apply(measured, (method, n))
            row(method, f"{n:,}", f"{seconds:.1f}", f"{peak * 1.024:.2f}")
    table = variables(5000)
    for metric in "euclidean", "manhattan":
        near, exact = (
            mds.landmark(table, metric=metric),
            mds.classical(mds.distances(table, metric)),
        )
        gap = procrustes(near.points, exact.points)[2]
        print(f"landmark beside classical, n = 5,000, {metric}: Procrustes disparity {gap:.4f}")


if __name__ == "__main__":
    main()
