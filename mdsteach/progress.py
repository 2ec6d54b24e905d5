"""A progress bar that appears only when the work is long."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")
R = TypeVar("R")

#: Work that lasts longer than this many seconds gets a progress bar.
_PATIENCE = 3.0


def with_progress(work: Callable[[T], R], items: Sequence[T], name: str) -> Iterator[R]:
    """Do the work on each item. The clock starts after the first, which may have to compile."""
    yield work(items[0])
    with tqdm(desc=name, total=len(items), initial=1, delay=_PATIENCE, leave=False) as bar:
        for item in items[1:]:
            yield work(item)
            bar.update()
