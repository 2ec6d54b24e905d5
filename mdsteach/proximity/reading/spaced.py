"""Split text whose cells are parted by spaces: R's printouts, PHYLIP, and tables typed by hand."""

import re
from itertools import pairwise

from mdsteach.proximity.reading.cells import is_number, is_word, n_numbers, n_words
from mdsteach.proximity.reading.grid import JOIN, spread

Numbered = list[tuple[int, str]]
_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*+)"(?!\S)|(\S+)')


def spaced_rows(lines: list[str]) -> Numbered:
    """Give each line's number and its cells, joined."""
    filled = [(at, line.rstrip()) for at, line in enumerate(lines, 1) if line.strip()]
    if printed := _printout(filled):
        return printed
    split = _at_gaps if _has_wide_gaps([line for _, line in spread(filled, 50)]) else _tokens
    return _unwrapped([(at, JOIN.join(split(line))) for at, line in filled])


def _tokens(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('\\"', '"') for quoted, bare in _TOKEN.findall(line)]


def _at_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _has_wide_gaps(lines: list[str]) -> bool:
    """Tell whether two spaces part the cells, so that one space can be part of a label."""
    rows = [_at_gaps(line) for line in lines if is_number(line.split()[-1])]
    inside = (cell.split() for row in rows for cell in row[1:])
    return (
        any(len(row) > 1 for row in rows)
        and all(is_number(row[-1]) and '"' not in row[0] for row in rows[1:])
        and not any(n_numbers(row[0].split()) > 1 for row in rows)
        and not any(len(parts) > 1 and not is_word(parts[0]) for parts in inside)
    )


def _unwrapped(rows: Numbered) -> Numbered:
    """Join the lines over which PHYLIP, after its count of objects, spreads one object's row."""
    named = [is_word(row.partition(JOIN)[0]) for _, row in rows]
    if len(rows) < 2 or not named[1] or rows[0][1] != str(sum(named)):
        return rows
    starts = [0, *(i for i, is_named in enumerate(named) if is_named), len(rows)]
    return [(rows[a][0], JOIN.join(row for _, row in rows[a:b])) for a, b in pairwise(starts)]


def _printout(lines: Numbered) -> Numbered | None:
    """Read columns that end under their headings, as R and pandas print them, or give None.

    Position tells which cells are blank and which spaces belong to a label. A wide table comes
    in several blocks, each with an indented heading and the same row labels.
    """
    heads = [i for i, (_, line) in enumerate(lines) if line[0] == " " and line[1:2] != "["]
    blocks = [_block(lines[a:b]) for a, b in pairwise([*heads, len(lines)])]
    if not blocks or min(map(len, blocks)) < 2:
        return None
    labels = [row[0] for row in blocks[0]]
    # Footnotes may follow the last block, and a short one may have passed for an empty row.
    size = min(map(len, blocks))
    titles, notes = lines[: heads[0]], lines[heads[-1] + size :]
    if (
        any([row[0] for row in block[:size]] != labels[:size] for block in blocks)
        or any(b - a != size for a, b in pairwise(heads))
        or any(n_words(line.split()) <= n_numbers(line.split()) for _, line in titles + notes)
        or any(_ends_in_numbers(line) for _, line in titles + notes)
    ):
        return None
    rows = [
        (lines[heads[0] + i][0], JOIN.join([labels[i], *(c for b in blocks for c in b[i][1:])]))
        for i in range(size)
    ]
    corner, headings = rows[1][1].rstrip(JOIN), rows[0][1].split(JOIN)
    if JOIN not in corner and corner not in headings:  # pandas heads the labels on a line below
        rows[:2] = [(rows[0][0], corner + rows[0][1])]
    return titles + rows + notes


def _ends_in_numbers(line: str) -> bool:
    return is_number(line.split()[-1]) and not re.search("[:=<>]", line)


def _block(lines: Numbered) -> list[list[str]]:
    """Cut a heading, and the lines below it for as long as they line up with it, into cells."""
    heading = lines[0][1].removesuffix("\\").rstrip()
    indent = len(heading) - len(heading.lstrip())
    allowed = {word.end() for word in re.finditer(r"\S+", heading)}
    rows, cuts, margin = [heading], {len(heading)}, indent
    for _, line in lines[1:]:
        values = [word for word in re.finditer(r"\S+", line) if word.end() > indent]
        ends = {word.end() for word in values}
        if not ends <= allowed or (values and values[0].start() == 0):
            break
        rows.append(line)
        cuts |= ends
        margin = min(margin, values[0].start()) if values else margin
    # Beside row numbers, text that is wider than its heading is no part of the label.
    starts = [row.split()[0] for row in rows[1:]]
    if all(map(str.isdigit, starts)) and n_words(r[margin : min(cuts)].strip() for r in rows[1:]):
        margin = max(map(len, starts))
    edges = [0, margin, *sorted(cuts)] if len(rows) > 1 else [0, None]
    return [[row[a:b].strip() for a, b in pairwise(edges)] for row in rows]
