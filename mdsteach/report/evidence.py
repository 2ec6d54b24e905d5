"""What the data say about the number of dimensions. None of it depends on the k that is shown."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from mdsteach.assess.dimension import DimensionChoice, choose_dimension
from mdsteach.methods.unfold import unfold
from mdsteach.proximity.condensed import reordered
from mdsteach.proximity.dissimilarities import Dissimilarities
from mdsteach.report.steps import Steps

#: The evidence takes many fits, so beyond this many objects it rests on a sample of them.
SAMPLE = 300
_MOST_K = 4


@dataclass(frozen=True)
class Evidence:
    """A recommendation; or, for preferences, only the stress at each k; or neither, and why."""

    verdict: str
    steps: Steps
    choice: DimensionChoice | None = None
    stress: dict[int, float] | None = None

    def doubts(self, k: int) -> list[str]:
        """Say what speaks against a map in k dimensions."""
        if self.choice is not None and not self.choice.has_structure:
            return ["The data show no structure beyond chance, so do not interpret this map."]
        if self.choice is None or k == self.choice.k:
            return []
        risk = "leave out part of the structure" if k < self.choice.k else "be fitting noise"
        return [f"The evidence favours k = {self.choice.k}, so a map with k = {k} may {risk}."]


def scaling_evidence(delta: Dissimilarities, transform: str) -> Evidence:
    """Run `choose_dimension`, if there are enough pairs for it."""
    steps, given, scope = Steps(), ("delta", delta), _scope(delta.n, "objects")
    try:
        if scope:
            some = _sample(delta.labels, "delta.labels", steps)
            values = reordered(delta.values, delta.labels.get_indexer(some))
            given = "delta.to_frame().loc[some, some]", Dissimilarities(values, some)
        choice = steps.run("choice", choose_dimension, given, transform=transform)
    except ValueError as error:
        return Evidence(f"The number of dimensions could not be tested{scope}. {error}", Steps())
    steps.notes.clear()  # they concern maps that are not shown
    found = (
        f"k = {choice.k} was suggested by a description-length score, which charges each "
        "dimension for its coordinates"
        if choice.has_structure
        else "a permutation test found no structure, so no k was suggested"
    )
    steps.sentences.append(f"Among {transform} stress fits{scope}, {found}.")
    return Evidence(f"{choice!r}" + (f" This was found{scope}." if scope else ""), steps, choice)


def unfolding_evidence(table: pd.DataFrame, transform: str) -> Evidence:
    """Unfold a table of preferences in each of the first few dimensions."""
    steps, given, scope = Steps(), ("table", table), _scope(len(table), "rows")
    if scope:
        given = "table.loc[some]", table.loc[_sample(table.index, "table.index", steps)]
    options: dict[str, Any] = {"transform": transform, "by_row": True}
    try:
        stress = {
            k: steps.run(f"fit{k}", unfold, given, k=k, **options).stress
            for k in range(1, min(_MOST_K, *table.shape) + 1)
        }
    except ValueError as error:
        return Evidence(f"The number of dimensions could not be tested{scope}. {error}", Steps())
    steps.notes.clear()
    found = ", ".join(f"{value:.1%} at k = {k}" for k, value in stress.items())
    verdict = f"Stress-1{scope} is {found}. No k is recommended for preferences: look for an elbow."
    return Evidence(verdict, steps, stress=stress)


def _sample(labels: pd.Index, code: str, steps: Steps) -> pd.Index:
    """Draw the same objects whatever their order."""
    steps.lines.append(f"some = {code}.sort_values().to_series().sample({SAMPLE}, random_state=0)")
    return labels.sort_values().to_series().sample(SAMPLE, random_state=0).index


def _scope(n: int, noun: str) -> str:
    return f" in a random sample of {SAMPLE} of the {n:,} {noun}" if n > SAMPLE else ""
