"""How the methods paragraph describes each choice, and what the warnings say of a table."""

from typing import TYPE_CHECKING

import pandas as pd

from mdsteach.messages import count, listing
from mdsteach.methods.classical import ClassicalSolution
from mdsteach.methods.smacof import SammonSolution
from mdsteach.methods.solution import Solution

if TYPE_CHECKING:
    from mdsteach.report.choices import Choices

METRICS = {
    "euclidean": "Euclidean distances",
    "manhattan": "Manhattan distances",
    "maximum": "maximum (Chebyshev) distances",
    "canberra": "Canberra distances",
    "binary": "binary (Jaccard) distances",
    "mahalanobis": "Mahalanobis distances",
    "braycurtis": "Bray-Curtis dissimilarities",
    "correlation": "correlation distances (1 − r)",
}

CONVERSIONS = {
    "subtract": "δ = m − s",
    "correlation": "δ = √(2(1 − s))",
    "covariance": "δ = √(sᵢᵢ + sⱼⱼ − 2sᵢⱼ)",
    "confusion": "δ = 1 − (pᵢⱼ + pⱼᵢ)/2, with p each count's share of its row",
    "reciprocal": "δ = 1/s",
    "log": "δ = −log(s/m)",
}

TRIANGLES = {
    "lower": "Only the lower triangle of the table was used.",
    "upper": "Only the upper triangle of the table was used.",
    "mean": "Where a pair had a value in both orders, the two were averaged.",
}

METHODS = {
    "metric": "metric multidimensional scaling with a ratio transformation, minimising stress by "
    "majorization (de Leeuw 1977)",
    "nonmetric": "non-metric multidimensional scaling (Kruskal 1964) with the primary approach to "
    "ties, minimising stress by majorization (de Leeuw 1977)",
    "classical": "classical scaling (Torgerson 1952), also known as principal coordinates analysis",
    "sammon": "Sammon mapping (Sammon 1969), which weights each pair by 1/δ",
}

#: All n eigenvalues cost far more than the map does, so larger fits go without.
_MOST_EIGENVALUES = 2000


def pair_sentences(n: int, chosen: "Choices") -> list[str]:
    """Describe a table of dissimilarities or similarities."""
    sentences = [f"The data were {chosen.kind} between {count(n, 'object')}."]
    if chosen.triangle:
        sentences.append(TRIANGLES[chosen.triangle])
    if chosen.conversion:
        rule = CONVERSIONS[chosen.conversion]
        if chosen.conversion in ("subtract", "log"):
            given = chosen.maximum is not None
            rule += f", with m = {chosen.maximum:g}" if given else ", with m the largest sᵢᵢ"
        sentences.append(f"The similarities s were converted to dissimilarities by {rule}.")
    return sentences


def table_sentences(table: pd.DataFrame, dropped: list[str], chosen: "Choices") -> list[str]:
    """Describe a table of variables or preferences."""
    n, p = table.shape
    without = f", after leaving out {listing(dropped, 20)}" if dropped else ""
    if chosen.kind == "preferences":
        turned = "Each value was subtracted from the largest, so that small values meant liked."
        return [
            f"The data were the preferences of {count(n, 'respondent')} among "
            f"{count(p, 'item')}{without}.",
            turned if chosen.best == "high" else "Small values meant liked.",
        ]
    scaled = "scaled to mean 0 and standard deviation 1, and" if chosen.standardize else ""
    return [
        f"The data were {count(n, 'object')} measured on {count(p, 'variable')}{without}.",
        f"The variables were {scaled or 'left in their own units, and'} the objects were compared "
        f"by their {METRICS[chosen.metric or 'euclidean']}.",
    ]


def doubts_about_table(table: pd.DataFrame) -> list[str]:
    """Point out signs that a table is not what it was declared to be."""
    notes = []
    if set(map(str, table.index)) == set(map(str, table.columns)) and len(table) > 2:
        notes.append(
            "The rows and the columns have the same labels. If the table already compares the "
            "objects, declare it as dissimilarities or similarities."
        )
    counters = table.columns[(table.diff().iloc[1:] == 1).all()] if len(table) > 4 else []
    if len(counters):
        notes.append(
            f"Column {listing(counters)} goes up by 1 in each row. If it only numbers the rows, "
            "leave it out."
        )
    return notes


def dominant_variable(table: pd.DataFrame) -> list[str]:
    """Warn if one variable's unit lets it drown the others."""
    shares = table.var() / table.var().sum()
    if len(shares) < 2 or not shares.max() > min(0.75, 25 * shares.median()):
        return []
    return [
        f"Column {listing([shares.idxmax()])} has {shares.max():.1%} of the variance, so it "
        "outweighs most others. If the variables have different units, standardize them."
    ]


def unfolding(transform: str) -> str:
    """Name the method for preferences."""
    ties = " (primary ties)" if transform == "ordinal" else ""
    return (
        f"unfolding, with an {transform} transformation{ties} for each row, minimising penalised "
        "stress (after Busing, Groenen and Heiser 2005)"
    )


def fit_sentences(fit: Solution, method: str) -> list[str]:
    """Say how a map was made, and how well it fits."""
    sentences = [f"A map in {count(fit.k, 'dimension')} was made by {method}."]
    stress = f"Kruskal's stress-1 was {fit.stress:.3f}"
    if isinstance(fit, SammonSolution):
        stress += f" with those weights, and Sammon's error was {fit.sammon_error:.4f}"
    if isinstance(fit, ClassicalSolution):
        stress += ", with the dissimilarities rescaled to match the map's distances best"
        sentences += _eigenvalues(fit) if fit.n <= _MOST_EIGENVALUES else []
    if not fit.converged:
        sentences.append("The fit was stopped before it had converged.")
    return [*sentences, stress + "."]


def _eigenvalues(fit: ClassicalSolution) -> list[str]:
    kept = f"The map kept {fit.gof[0]:.1%} of the sum of the absolute eigenvalues."
    lowest = fit.eigenvalues[-1] / fit.eigenvalues[0]
    if lowest >= 0:
        return [kept]
    return [
        kept,
        f"The most negative eigenvalue, left uncorrected, was {-lowest:.1%} of the first.",
    ]
