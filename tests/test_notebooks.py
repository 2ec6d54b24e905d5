"""What nbval does not check: how the chapters are saved, and the solutions that they print."""

import re

import matplotlib.pyplot as plt
import nbformat
import pytest

from mdsteach import shipped

CHAPTERS = sorted(shipped.folder("notebooks").glob("*.ipynb"))
every_chapter = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
teaching_chapters = pytest.mark.parametrize("path", CHAPTERS[1:], ids=lambda path: path.stem)


def cells(path, kind):
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == kind]


@every_chapter
def test_is_saved_with_described_pictures_and_no_widgets(path):
    assert "application/vnd.jupyter.widget" not in path.read_text(encoding="utf-8")
    outputs = [output for cell in cells(path, "code") for output in cell.outputs]
    assert "error" not in [output.output_type for output in outputs]
    pictures = [output for output in outputs if "image/png" in output.get("data", {})]
    assert pictures
    assert all(len(picture.metadata["image/png"]["alt"]) > 30 for picture in pictures)


@every_chapter
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells(path, "markdown"))
    links = re.findall(r"\]\((\w+\.ipynb)", text)
    assert links
    assert [link for link in links if not (path.parent / link).exists()] == []


@teaching_chapters
@pytest.mark.filterwarnings("ignore::mdsteach.MDSWarning")
def test_every_exercise_has_a_hint_and_a_solution_that_runs(path):
    _, *exercises = "\n".join(cell.source for cell in cells(path, "markdown")).split("### Exercise")
    assert len(exercises) >= 4
    namespace = {"display": lambda *_: None}
    for cell in cells(path, "code"):
        exec(cell.source, namespace)
    for exercise in exercises:
        task, solution = exercise.split("<summary>Solution</summary>")
        assert "<summary>Hint</summary>" in task
        for block in re.findall(r"```python\n(.*?)```", solution, flags=re.DOTALL):
            exec(block, namespace)
        plt.close("all")
