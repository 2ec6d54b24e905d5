"""What the user says about a file. Nothing here is ever guessed from its shape."""

import re
from dataclasses import dataclass, fields

from mdsteach.messages import check_choice
from mdsteach.report import wording

KINDS = ("dissimilarities", "similarities", "variables", "preferences")
_PAIRS, _TABLES = KINDS[:2], KINDS[2:]

#: The kinds of data to which each choice applies.
APPLIES = {
    "sheet": KINDS,
    "decimal": KINDS,
    "triangle": _PAIRS,
    "conversion": ("similarities",),
    "maximum": ("similarities",),
    "metric": ("variables",),
    "standardize": ("variables",),
    "best": ("preferences",),
    "header": _TABLES,
    "labels": _TABLES,
    "leave_out": _TABLES,
    "groups": _TABLES,
}

#: The values of the choices that have a fixed list of them.
MENUS = {
    "decimal": (".", ","),
    "triangle": tuple(wording.TRIANGLES),
    "conversion": tuple(wording.CONVERSIONS),
    "metric": tuple(wording.METRICS),
    "best": ("low", "high"),
}

#: The package's messages speak of its functions. These are the choices that do the same.
_INSTEAD = {
    r"(similarities= one of the methods of )?mds\.from_similarities": "kind='similarities'",
    r"mds\.read_table": "kind='variables'",
    r"mds\.smacof(\(delta\)|(?!\())": "method='metric'",
    r"method='covariance'": "conversion='covariance'",
}


def explained(message: object) -> str:
    """Word an error or a warning for someone who makes choices rather than calls."""
    text = str(message)
    for call, choice in _INSTEAD.items():
        text = re.sub(call, choice, text)
    return text


@dataclass(frozen=True)
class Choices:
    """The kind of data, and how to get dissimilarities from them. `analyse` describes each."""

    kind: str
    sheet: str | None = None
    decimal: str | None = None
    triangle: str | None = None
    conversion: str | None = None
    maximum: float | None = None
    metric: str | None = None
    standardize: bool = False
    best: str | None = None
    header: bool | None = None
    labels: bool | None = None
    leave_out: tuple[str, ...] = ()
    groups: str | None = None

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, KINDS)
        names = [self.leave_out] if isinstance(self.leave_out, str) else self.leave_out
        object.__setattr__(self, "leave_out", tuple(names))
        for field in fields(self)[1:]:
            if (value := getattr(self, field.name)) is field.default or value == ():
                continue
            if self.kind not in APPLIES[field.name]:
                raise ValueError(
                    f"The option {field.name!r} is for {' and '.join(APPLIES[field.name])}, not "
                    f"{self.kind}. Leave it out, or declare another kind."
                )
            if field.name in MENUS:
                check_choice(field.name, value, MENUS[field.name])
        if self.kind == "similarities" and self.conversion is None:
            raise ValueError(
                "Similarities must be converted by a rule that you name. Choose "
                "conversion='subtract' for ratings and percentages, or 'correlation', "
                "'covariance', 'confusion' (counts), 'reciprocal' (flows) or 'log'."
            )
        if self.kind == "preferences" and self.best is None:
            raise ValueError(
                "Say which end of the scale is liked best: best='low' if the favourite has the "
                "smallest number, as with ranks, or best='high' for marks out of ten."
            )
