"""Keep fits for reuse, along with the warnings that they gave."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, wraps
from typing import Any, TypeVar

from mdsteach.messages import MDSWarning, warn

T = TypeVar("T")


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Gather the package's own warnings, once each, and let any others through."""
    notes: list[str] = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", MDSWarning)
        yield notes
    notes += dict.fromkeys(str(w.message) for w in caught if w.category is MDSWarning)
    for other in (w for w in caught if w.category is not MDSWarning):
        warnings.showwarning(other.message, other.category, other.filename, other.lineno)


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Cache a fit, together with any warnings that belong in the caption whenever it is shown."""

    @lru_cache(maxsize=32)
    def once(*arguments: Any, **named: Any) -> tuple[T, list[str]]:
        with collected_warnings() as notes:
            result = function(*arguments, **named)
        return result, notes

    @wraps(function)
    def again(*arguments: Any, **named: Any) -> T:
        result, notes = once(*arguments, **named)
        for note in notes:
            warn(note)
        return result

    return again
