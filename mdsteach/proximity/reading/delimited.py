"""Find what separates the cells of a text, and split it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from mdsteach.proximity.reading.cells import n_numbers
from mdsteach.proximity.reading.grid import JOIN, Grid, spread
from mdsteach.proximity.reading.spaced import spaced_rows

#: In order of precedence: a comma can be part of a number, and a space part of a label.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "spaces"}
_CUT_SHORT = re.compile(r" \[ reached |\[\d+ rows x \d+ columns\]")


def text_grid(text: str) -> Grid:
    """Split text into cells."""
    lines = (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).split("\n")
    if any(map(_CUT_SHORT.match, lines[-20:])):
        raise ValueError(
            "This is a printout from which R or pandas may have left out rows. Save the table "
            "with write.csv(as.matrix(d)) or to_csv(), and read that file."
        )
    mark = _separator([line for line in lines if line])
    if mark in "| ":
        lines = ["" if not line.strip("-=_+|: ") and "--" in line else line for line in lines]
    return Grid.of(spaced_rows(lines) if mark == " " else _rows(lines, mark), SEPARATORS[mark])


def _separator(lines: list[str]) -> str:
    """Let a sample of lines vote, each with as many votes as it has numbers."""
    votes = Counter(dict.fromkeys(SEPARATORS, 0))
    for line in spread(lines, 100):
        line = re.sub(
            r'"[^"]*"', lambda cell: _stand_in(cell[0][1:-1]), line[:2000] + line[2000:][-200:]
        )
        found = {mark: _n_numbers(line, mark) for mark in SEPARATORS}
        if re.search(r"\d,\d+ +-?\d+,\d", line) and not re.search(r"\D,|,\D|,\d+,", line):
            found[","] = 0  # as in "0,9 1,6"
        mark = next((mark for mark in SEPARATORS if found[mark]), " ")
        votes[mark] += found[mark] * (1 if mark == " " else 2)
    return votes.most_common(1)[0][0] if votes.total() else ","


def _stand_in(quoted: str) -> str:
    return "0" if n_numbers([quoted.strip()]) else "x"


def _n_numbers(line: str, mark: str) -> int:
    cells = line.split() if mark == " " else line.split(mark)
    return n_numbers(cell.strip() for cell in cells) if len(cells) > 1 else 0


def _rows(lines: list[str], mark: str) -> Iterator[tuple[int, str]]:
    numbered = enumerate(lines, 1)
    for at, line in numbered:
        if '"' not in line:
            yield at, line.replace(mark, JOIN)
            continue
        # A quoted cell may run on over the next lines.
        onward = chain([line], (" " + more for _, more in numbered))
        try:
            cells = next(csv.reader(onward, delimiter=mark, skipinitialspace=True, strict=True))
        except csv.Error:
            raise ValueError(
                f"Line {at} has a quotation mark that is not closed at the end of its cell. "
                "Close it, or remove it."
            ) from None
        yield at, JOIN.join(cells)
