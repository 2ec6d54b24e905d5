"""Find what separates the cells of a text, and split it."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from mdsteach.proximity.reading.cells import NUMBER, is_number, n_numbers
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
    if mark == " ":
        numbered = spaced_rows(lines)
        return Grid.of([row for _, row in numbered], "spaces", [at for at, _ in numbered])
    return Grid.of(list(_rows(lines, mark)), SEPARATORS[mark])


def _separator(lines: list[str]) -> str:
    """Let a sample of lines vote, each with as many votes as it has numbers."""
    sample = [_without_quotes(line[:2000] + line[2000:][-200:]) for line in spread(lines, 100)]
    marks = [mark for mark in SEPARATORS if any(mark in line for line in sample)] or [","]
    if "," in marks and _only_decimal_commas(sample):
        marks.remove(",")
    votes = Counter(dict.fromkeys(marks, 0))
    for line in sample:
        for mark in marks:
            if found := _n_numbers(line, mark):
                votes[mark] += found if mark == " " else 2 * found  # titles have spaces too
                break
    return votes.most_common(1)[0][0]


def _without_quotes(line: str) -> str:
    return re.sub(r'"([^"]*)"', lambda cell: "0" if is_number(cell[1].strip()) else "x", line)


def _only_decimal_commas(lines: list[str]) -> bool:
    """Tell whether spaces part numbers such as 0,9, and any other comma ends a word."""
    words = [word for line in lines if " " in line for word in line.split() if "," in word]
    alone = [line for line in lines if " " not in line and "," in line]
    decimal = [
        bool(NUMBER[","].fullmatch(w)) for w in words + alone if not re.fullmatch(r"\D+,", w)
    ]
    return any(re.search(r"\d,\d", word) for word in words) and all(decimal)


def _n_numbers(line: str, mark: str) -> int:
    cells = line.split() if mark == " " else line.split(mark)
    return n_numbers(cell.strip() for cell in cells) if len(cells) > 1 else 0


def _rows(lines: list[str], mark: str) -> Iterator[str]:
    """Give one row for each line. A quoted cell may run on, and leaves empty rows behind it."""
    numbered = enumerate(lines, 1)
    for at, line in numbered:
        if '"' not in line:
            yield line.replace(mark, JOIN)
            continue
        onward = chain([line], (" " + more for _, more in numbered))
        reader = csv.reader(onward, delimiter=mark, skipinitialspace=True, strict=True)
        try:
            yield JOIN.join(next(reader))
        except csv.Error:
            raise ValueError(
                f"Line {at} has a quotation mark that is not closed at the end of its cell. "
                "Close it, or remove it."
            ) from None
        yield from [""] * (reader.line_num - 1)
