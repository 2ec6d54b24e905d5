import subprocess
import sys

import pandas as pd
import pytest

import mdsteach as mds
from mdsteach import cli, shipped


def test_import_and_classical_scaling_load_nothing_heavy():
    code = (
        "import sys, mdsteach as mds; repr(mds.classical(mds.datasets.load('eurodist')));"
        "print([m for m in ('numba', 'matplotlib', 'ipywidgets') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_every_public_name_loads_and_is_documented():
    assert [name for name in mds.__all__ if not getattr(mds, name).__doc__] == []
    with pytest.raises(AttributeError, match="smacoff"):
        _ = mds.smacoff


def test_catalogue_matches_the_data_folder_and_its_readme():
    folder, catalogue = shipped.folder("data"), mds.datasets.catalogue()
    assert set(catalogue.index) == {path.stem for path in folder.glob("*.csv")}
    readme = (folder / "README.md").read_text(encoding="utf-8")
    for name, kind in catalogue["kind"].items():
        expected = pd.DataFrame if kind == "table" else mds.Dissimilarities
        assert isinstance(mds.datasets.load(name), expected)
        assert f"`{name}" in readme


def test_unknown_data_set_lists_the_known():
    with pytest.raises(ValueError, match=r"'skull' is not known.*'skulls'"):
        mds.datasets.load("skull")


def test_copying_the_course_keeps_a_students_edits(tmp_path):
    course = tmp_path / "my course"
    first, *_, last = cli.copy_course(course)
    assert first == cli.FIRST_CHAPTER
    (course / first).write_text("my notes")
    (course / last).unlink()
    assert cli.copy_course(course) == [last]
    assert (course / first).read_text() == "my notes"


def test_lab_explains_a_folder_that_it_cannot_make(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="Name a folder"):
        cli.main(["lab", str(tmp_path / "file")])
