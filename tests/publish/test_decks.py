"""The descriptions in lectures/, and the lecturer's guide to them."""

import re
from itertools import pairwise

import pytest

from publish import ROOT, PublishError, chapters, decks, frames, picks, slides

every_deck = pytest.mark.parametrize("path", decks.FILES, ids=lambda path: path.stem)
GUIDE = (ROOT / "docs" / "lecturing.md").read_text(encoding="utf-8")
SETTINGS = re.findall(r"^\| (\d+) \| `(\w+)` \| (.+) \| (.+) \|$", GUIDE, re.MULTILINE)


@every_deck
def test_every_reference_resolves_and_the_lecture_takes_90_minutes(path):
    deck = decks.read(path)
    assert deck.slides[-1].end == 90
    assert all(slide.notes for slide in deck.slides)
    assert sum(bool(slide.vote) for slide in deck.slides) >= 4


@every_deck
def test_the_guide_has_the_timings(path):
    deck = decks.read(path)
    openings = [index for index, slide in enumerate(deck.slides) if slide.part]
    table = f"## {deck.title}\n\n| Minutes | Part | Slides | Votes |\n| --- | --- | --- | --- |\n"
    for first, stop in pairwise([*openings, len(deck.slides)]):
        part = deck.slides[first:stop]
        votes = [f"{n}: {s.vote.answer}" for n, s in enumerate(part, first + 1) if s.vote]
        numbers = f"{first + 1}–{stop}" if len(part) > 1 else stop
        table += f"| {part[0].start}–{part[-1].end} | {part[0].part} | {numbers} | "
        table += f"{', '.join(votes) or 'none'} |\n"
    assert table in GUIDE, f"docs/lecturing.md should have:\n{table}"


def test_the_guides_settings_give_its_numbers():
    assert len(SETTINGS) == GUIDE.count(' | "') > 10
    for chapter, name, settings, expected in SETTINGS:
        cells = chapters.read(chapter.zfill(2)).cells
        cell = next(cell for cell in cells if frames.explorer_name(cell) == name)
        board = frames.explorer(chapter.zfill(2), cell.id)
        by_label = {control.description: control for control in board.controls.values()}
        for setting in settings.split(", "):
            label, value = re.fullmatch(r"\*(.+)\* (.+)", setting).groups()
            if hasattr(by_label[label], "label"):
                by_label[label].label = value
            else:
                by_label[label].value = float(value)
        for phrase in re.findall(r'"(.+?)"', expected):
            assert phrase in board.caption, settings


def test_the_guides_lab_takes_90_minutes_and_sets_exercises_that_exist():
    lab = GUIDE.split("## A 90-minute lab")[1].split("\n## ")[0]
    times = [int(t) for span in re.findall(r"^\| (\d+)–(\d+)", lab, re.MULTILINE) for t in span]
    assert (times[0], times[-1]) == (0, 90)
    assert times[1:-1:2] == times[2::2]
    tasks = re.findall(r"(\d+)\.(\d) \*(.+?)\*", lab)
    assert len(tasks) > 3
    for chapter, number, title in tasks:
        text = "\n".join(cell.source for cell in chapters.read(chapter.zfill(2)).cells)
        assert re.search(rf"### Exercise {number} .*{re.escape(title)}", text), title


def read(tmp_path, lines, encoding="utf-8"):
    text = f'title = "T"\n[[slide]]\ntitle = "Mine"\nminutes = 1\nnotes = "δ"\n{lines}'
    (tmp_path / "mine.toml").write_text(text, encoding=encoding)
    return decks.read(tmp_path / "mine.toml")


def test_the_guides_example_is_a_deck_even_if_saved_with_a_byte_order_mark(tmp_path):
    example = re.search(r"```toml\n(.+?)```", GUIDE, re.DOTALL)[1]
    assert len(read(tmp_path, example, "utf-8-sig").slides) == 1 + example.count("[[slide]]")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ('show = ["99 41e129fb figure"]', "no chapter '99'"),
        ('show = ["02 gone figure"]', "02_artificial_data.ipynb has no cell with the id 'gone'"),
        ('show = ["02 41e129fb sentence aardvark"]', "0 sentences .* Quote one of:\n  "),
        ('show = ["02 41e129fb formula x"]|', "not TOML"),
        ('show = ["02 41e129fb formula ="]', "2 formulas"),
        ('show = ["02 41e129fb figure"]', "holds text"),
        ('show = ["02 962bb1d4 figure"]', "one saved picture"),
        ('show = ["02 962bb1d4 output"]', "no saved output"),
        ('show = ["02 962bb1d4 picture"]', "one of paragraph, sentence"),
        ('show = ["02 22f1c6f7 figure", "02 22f1c6f7 figure"]', "room for one"),
        ("shew = []", r"mine.toml, slide 1 \(Mine\).*shew"),
        ('vote = {question = "?", choices = ["x", "y"], answer = "C", because = []}', "of A, B"),
        ('explorer = {cell = "02 962bb1d4", move = "k", through = [1, 2]}', "shows no explorer"),
        ('explorer = {cell = "02 0812ada5", move = "n", through = [1, 2]}', "'n' is not known"),
        ('explorer = {cell = "02 0812ada5", move = "k", through = [1, 99]}', "do not reach"),
    ],
)
def test_a_fault_in_a_deck_is_explained(tmp_path, lines, message):
    with pytest.raises(PublishError, match=message):
        slides.write(read(tmp_path, lines), tmp_path)


def test_sentences_end_neither_in_mathematics_nor_in_bold_text():
    source = "# Title\n\nIt is 0.8 or\n$a. b$. **Why? Who?** (Ask.) Yes:\n\n$$x$$\n\n1. One\n2. Two"
    expected = ["It is 0.8 or $a. b$.", "**Why? Who?**", "(Ask.)", "Yes:", "One", "Two"]
    assert picks.sentences(source) == expected


def test_text_on_a_slide_stays_text():
    assert picks.as_html("<b> $i<j$ [see](x.ipynb)").count("&lt;") == 2
    assert "ipynb" not in picks.as_html("[see](x.ipynb)")
