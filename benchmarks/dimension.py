"""How often does each rule find the true number of dimensions of simulated data?

`choose_dimension` was tuned on normal, uniform, clustered, hollow, skewed and heavy-tailed clouds,
with normal, Laplace and gamma noise, misjudged positions and blunders. None of the shapes, kinds of
noise or distortions in the main study was used for that. Whoever tunes it again needs new ones.
"""

import itertools
import multiprocessing
import os
import warnings

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the problems run side by side

import numpy as np
import pandas as pd
from common import row
from scipy.linalg import cholesky, null_space, toeplitz
from scipy.spatial.distance import pdist
from scipy.stats import rankdata

import mdsteach as mds


def simplex(rng, n, k):
    return rng.dirichlet(np.ones(k + 1), n) @ null_space(np.ones((1, k + 1)))


def two_groups(rng, n, k):
    return rng.normal(size=(n, k)) + 3 * np.outer(np.arange(n) % 2, np.eye(k)[0])


def star(rng, n, k):
    arms = np.eye(k)[np.arange(n) % k]
    return arms * rng.uniform(-1, 1, (n, 1)) + 0.1 * rng.normal(size=(n, k))


def correlated(rng, n, k):
    return rng.logistic(size=(n, k)) @ cholesky(toeplitz(0.4 ** np.arange(k)))


SHAPES = {
    "simplex": simplex,
    "two groups": two_groups,
    "star": star,
    "correlated axes": correlated,
    "normal": lambda rng, n, k: rng.normal(size=(n, k)),
}


def uneven(rng, x, d, level):
    """Some objects are much harder to judge than others."""
    variance, (i, j) = rng.exponential(size=len(x)), np.triu_indices(len(x), 1)
    return np.abs(d + level * np.sqrt((variance[i] + variance[j]) / 2) * rng.normal(size=len(d)))


NOISES = {
    "additive, skewed": lambda rng, x, d, s: np.abs(d + s * (rng.gamma(4, 0.5, len(d)) - 2)),
    "counts": lambda rng, x, d, s: rng.poisson(d / s**2) * s**2,
    "some objects noisier": uneven,
    "multiplicative, heavy-tailed": lambda rng, x, d, s: (
        d * np.exp(s * rng.standard_t(4, len(d)) / 2**0.5)
    ),
    "additive, normal": lambda rng, x, d, s: np.abs(d + s * rng.normal(size=len(d))),
    "multiplicative, normal": lambda rng, x, d, s: d * np.exp(s * rng.normal(size=len(d))),
}
DISTORTIONS = (
    np.log1p,
    np.square,
    lambda d: 1 - np.exp(-d),
    lambda d: np.ceil(9 * rankdata(d) / len(d)),  # nine equal classes
)
LEVELS = (0.04, 0.08, 0.16)  # noise, beside a root mean square distance of 1


def trial(numbered):
    seed, (study, n, k, shape, noise, level) = numbered
    rng = np.random.default_rng([2027, seed])
    x = SHAPES[shape](rng, n, k)
    x /= np.sqrt(np.mean(pdist(x) ** 2))
    delta = NOISES[noise](rng, x, pdist(x), level)
    if study == "ordinal":
        delta = DISTORTIONS[rng.integers(len(DISTORTIONS))](delta)
    with warnings.catch_warnings(action="ignore", category=mds.MDSWarning):
        choice = mds.choose_dimension(delta, transform="ordinal" if study == "ordinal" else "ratio")
    ours = choice.k if choice.has_structure else 0
    misses = {rule: found != k for rule, found in choice.rules.fillna(0).items()}
    facts = {"study": study, "n": n, "shape": shape, "noise": noise, "level": level}
    doubt = {"doubt": choice.rival is not None or not ours, "too few": ours < k}
    return facts | doubt | {"choose_dimension": ours != k} | misses


def main():
    new = (12, 18, 25, 40, 100), range(1, 6), list(SHAPES)[:4], list(NOISES)[:4], LEVELS
    familiar = (15, 30, 50), range(1, 6), ["normal"] * 5, list(NOISES)[4:], LEVELS
    plans = [
        *itertools.product(["metric", "ordinal"], *new),
        *itertools.product(["familiar"], *familiar),
    ]
    with multiprocessing.Pool() as pool:
        results = pd.DataFrame(pool.map(trial, enumerate(plans), chunksize=10))
    rules = results.columns[results.columns.get_loc("choose_dimension") :]
    studies = results.groupby("study", sort=False)

    row("Misses", *(f"{name} ({size:,})" for name, size in studies.size().items()), heading=True)
    for rule in rules:
        row(rule, *(f"{share:.1%}" for share in studies[rule].mean()))

    print()
    row("Problems", "metric", "best textbook rule", "ordinal", "best textbook rule", heading=True)
    for factor in ("n", "shape", "noise", "level"):
        for value, some in results[results.study != "familiar"].groupby(factor, sort=False):
            shares = some.groupby("study")[rules].mean()
            both = np.column_stack([shares.iloc[:, 0], shares.iloc[:, 1:].min(axis=1)])
            row(f"{factor}: {value}", *(f"{share:.0%}" for share in both.ravel()))

    wrong = results["choose_dimension"]
    print(f"\nSaid to be in doubt: {results.doubt.mean():.0%} of problems")
    print(f"Missed when in doubt: {wrong[results.doubt].mean():.0%}")
    print(f"Missed otherwise: {wrong[~results.doubt].mean():.0%}")
    print(f"Misses that were too low: {results['too few'][wrong].mean():.0%}")


if __name__ == "__main__":
    main()
