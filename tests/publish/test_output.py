"""A build replaces its own files, and harms no others."""

import sys

import pytest

from publish import PublishError, output
from publish.__main__ import main


def contents(folder):
    files = (path for path in folder.rglob("*.html"))
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def deliver(tmp_path_factory, tmp_path):
    def deliver(files):
        built = tmp_path_factory.mktemp("built")
        for name, text in files.items():
            (built / name).parent.mkdir(exist_ok=True)
            (built / name).write_text(text)
        output.deliver(built, tmp_path)

    return deliver


def test_a_rebuild_removes_its_stale_files_and_keeps_the_users(deliver, tmp_path):
    deliver({"a/page.html": "1", "a/stale.html": "1", "edited.html": "1"})
    for name in "a/mine.html", "edited.html":
        (tmp_path / name).write_text("mine")
    for version in "23":
        deliver({"a/page.html": version})
    assert contents(tmp_path) == {"a/page.html": "3", "a/mine.html": "mine", "edited.html": "mine"}


@pytest.mark.parametrize("name", ["old.html", "new.html"])
def test_a_users_file_in_the_way_stops_the_build_with_nothing_changed(deliver, tmp_path, name):
    deliver({"old.html": "1", "other.html": "1"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(PublishError, match=f"{name}. Move them"):
        deliver({"old.html": "2", "new.html": "2", "other.html": "2"})
    assert contents(tmp_path) == before


@pytest.mark.parametrize("target", [".", "index.html"])
def test_the_command_refuses_a_place_that_holds_something_else(tmp_path, monkeypatch, target):
    (tmp_path / "index.html").write_text("mine")
    monkeypatch.setattr(sys, "argv", ["publish", str(tmp_path / target)])
    with pytest.raises(SystemExit, match="Name a new or empty folder"):
        main()
    assert contents(tmp_path) == {"index.html": "mine"}
