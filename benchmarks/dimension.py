"""How often does each rule find the true number of dimensions of simulated data?

`choose_dimension` was tuned on normal clouds and uniform boxes, with normal noise added to the
distances, to their logarithms or to the coordinates, and on rounded distances. None of the
shapes, kinds of noise or distortions in the main study was used for that.
"""

import itertools
import multiprocessing
import os
import warnings

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the problems run side by side

import numpy as np
import pandas as pd
from common import row
from scipy.spatial.distance import pdist

import mdsteach as mds


def clusters(rng, n, k):
    return rng.normal(size=(6, k))[rng.integers(6, size=n)] + 0.6 * rng.normal(size=(n, k))


def shell(rng, n, k):
    x = rng.normal(size=(n, k))
    return x / np.linalg.norm(x, axis=1, keepdims=True) * rng.uniform(0.7, 1, (n, 1))


SHAPES = {
    "clusters": clusters,
    "hollow ball": shell,
    "skewed": lambda rng, n, k: rng.exponential(size=(n, k)),
    "heavy tails, unequal axes": lambda rng, n, k: (
        rng.standard_t(5, (n, k)) * np.linspace(1, 0.5, k)
    ),
    "normal": lambda rng, n, k: rng.normal(size=(n, k)),
}


def misjudged(rng, x, d, level):
    """Each judgement sees the two points a little out of place (Hefner's model)."""
    i, j = np.triu_indices(len(x), 1)
    return np.linalg.norm(x[i] - x[j] + level * rng.normal(size=(len(i), x.shape[1])), axis=1)


NOISES = {
    "additive, heavy-tailed": lambda rng, x, d, s: np.abs(d + rng.laplace(0, s / 2**0.5, len(d))),
    "multiplicative, gamma": lambda rng, x, d, s: d * rng.gamma(1 / s**2, s**2, len(d)),
    "misjudged positions": misjudged,
    "blunders": lambda rng, x, d, s: np.where(
        rng.random(len(d)) < s / 5, rng.permutation(d), d * rng.uniform(1 - s, 1 + s, len(d))
    ),
    "additive, normal": lambda rng, x, d, s: np.abs(d + s * rng.normal(size=len(d))),
    "multiplicative, normal": lambda rng, x, d, s: d * np.exp(s * rng.normal(size=len(d))),
}
DISTORTIONS = (np.expm1, np.tanh, lambda d: 1 + d**1.5, lambda d: np.ceil(7 * d / d.max()))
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
