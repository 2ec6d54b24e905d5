"""A table of hidden dimension for each student, and the lecturer's key.

The random numbers come from a hash, and all arithmetic is on integers, so that neither the
machine nor the version of NumPy can change a table.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import combinations, count
from math import isqrt

import pandas as pd

from mdsteach.messages import listing, warn
from mdsteach.proximity.dissimilarities import Dissimilarities

_DIMENSIONS = range(2, 7)
_OBJECTS = 30


def mystery(student: str | int, course: str | int = 0) -> Dissimilarities:
    """Simulate a student's own table: noisy distances between 30 points in 2 to 6 dimensions.

    Parameters
    ----------
    student : str or int
        A name or student number. Case, spacing, accents, punctuation and a number's leading
        zeros make no difference.
    course : str or int
        The seed of the class. Another gives everybody a new table.

    Examples
    --------
    >>> mystery("s1234567").n
    30
    """
    k, draws = hidden_dimension(student, course), _draws("table", student, course)
    points = [[next(draws) % 1000 for _ in range(k)] for _ in range(_OBJECTS)]
    values = []
    for x, y in combinations(points, 2):
        distance = isqrt(sum((a - b) ** 2 for a, b in zip(x, y, strict=True)))
        # Twelve uniform numbers add up to nearly a normal one: here, an error of 10% of 1,000.
        error = sum(next(draws) % 101 - 50 for _ in range(12))
        values.append(max(distance * (1000 + error) // 1000, 1))
    return Dissimilarities(values, labels=range(1, _OBJECTS + 1))


def answer_key(students: Iterable[str | int], course: str | int = 0) -> pd.DataFrame:
    """List each student's hidden dimension `k`, and the `total` of their dissimilarities.

    The total shows whether a student worked on the right table.

    >>> answer_key(["s1234567", "s7654321"], course="autumn").shape
    (2, 2)
    """
    if isinstance(students, (str, pd.DataFrame)) or not isinstance(students, Iterable):
        raise ValueError("Give a list of names or numbers, or one column of a frame.")
    names = pd.Index(list(students), name="student")
    alike = names[names.map(_plain).duplicated(keep=False)]
    if len(alike):
        warn(f"Some students share a table: {listing(alike)}. Use their student numbers instead.")
    rows = [(hidden_dimension(n, course), int(mystery(n, course).values.sum())) for n in names]
    return pd.DataFrame(rows, names, ["k", "total"])


def hidden_dimension(student: str | int, course: str | int) -> int:
    """The number of dimensions behind a student's table."""
    return _DIMENSIONS[next(_draws("k", student, course)) % len(_DIMENSIONS)]


def _draws(purpose: str, student: str | int, course: str | int) -> Iterator[int]:
    """Yield large random integers that depend on the arguments alone."""
    seed = f"{purpose}/{_plain(course)}/{_plain(student)}"
    for draw in count():
        yield int.from_bytes(hashlib.sha256(f"{seed}/{draw}".encode()).digest())


def _plain(name: object) -> str:
    """Reduce a name to its letters and digits. A spreadsheet may have made 007 into 7.0."""
    text = unicodedata.normalize("NFKD", str(name)).casefold().strip()
    text = "".join(filter(str.isalnum, re.sub(r"^(\d+)\.0$", r"\1", text)))
    if not text or not pd.api.types.is_scalar(name) or pd.isna(name):
        raise ValueError(f"{name!r} is not a name or a number. Give one with a letter or digit.")
    return str(int(text)) if text.isdecimal() else text
