"""The `mdsteach` command."""

import argparse
import os
import re
import secrets
import shutil
import sys
from collections.abc import Iterable, Sequence
from filecmp import cmp
from pathlib import Path
from typing import Any, NoReturn

import mdsteach
from mdsteach import readiness, shipped
from mdsteach.messages import count

FIRST_CHAPTER = "00_start_here.ipynb"


def copy_course(folder: Path) -> list[str]:
    """Put any chapters that `folder` lacks into it, and name them. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    chapters = sorted(shipped.folder("notebooks").glob("*.ipynb"))
    new = [chapter for chapter in chapters if not os.path.lexists(folder / chapter.name)]
    for chapter in new:
        shutil.copyfile(chapter, folder / chapter.name)
    return [chapter.name for chapter in new]


def copy(folder: Path) -> None:
    """Lay the chapters in a folder, and say what was added and what was left alone."""
    try:
        added = copy_course(folder)
        own = [
            chapter.name
            for chapter in shipped.folder("notebooks").glob("*.ipynb")
            if not (folder / chapter.name).is_file() or not cmp(chapter, folder / chapter.name)
        ]
    except OSError as error:
        sys.exit(f"mdsteach: {error}. Name a folder that you can write to.")
    print(f"Your notebooks are in {folder} ({len(added)} added, none overwritten).")
    if own:
        print(
            f"You have your own version of {count(len(own), 'chapter')}. "
            "For this release's originals, run mdsteach copy with a new folder."
        )


def check() -> None:
    """Say whether this machine is ready for the course, and compile the engine."""
    print(f"Checking mdsteach {mdsteach.__version__}. The first time takes a little while ...")
    problems = 0
    for passed, line in readiness.findings():
        print(line, flush=True)
        problems += not passed
    if problems:
        sys.exit(f"This machine is not ready: see the {count(problems, 'problem')} above.")
    print("This machine is ready. Start the course with: mdsteach lab")


def lab(folder: Path, port: int, browser: bool) -> None:
    """Open the first chapter in JupyterLab, reachable from this machine only and with a token."""
    from jupyterlab.labapp import LabApp

    copy(folder)
    print("Getting the engine ready, which takes some seconds the first time ...", flush=True)
    readiness.warm_up()
    # Given as arguments, these overrule the user's Jupyter settings.
    token = secrets.token_hex(24)
    server = LabApp.initialize_server(
        [
            "--ServerApp.ip=127.0.0.1",
            f"--IdentityProvider.token={token}",
            f"--ServerApp.port={port}",
            f"--ServerApp.root_dir={folder}",
            "--ServerApp.allow_root=True",  # in a container there may be no other user
            f"--LabApp.default_url=/lab/tree/{FIRST_CHAPTER}",
            "--ServerApp.log_level=WARN",
            *([] if browser else ["--no-browser"]),
        ]
    )
    address = f"{server.connection_url}lab/tree/{FIRST_CHAPTER}?token={token}"
    print(f"\nThe course is at\n\n    {address}\n\nPress Ctrl+C twice to stop.", flush=True)
    server.start()


def report(file: Path, output: Path | None, method: str, k: int, **choices: Any) -> None:
    """Map a file and save the report, saying at each stage what is going on."""
    from mdsteach.report import exports
    from mdsteach.report.analysis import Analysis
    from mdsteach.report.choices import Choices
    from mdsteach.report.data import Data, Source

    chosen = Choices(**choices)
    if output:
        exports.check_free(output)
    print(f"Reading {file} ...", flush=True)
    data = Data(Source.of(file), chosen)
    print(data.summary, "Making the map and testing its dimensions ...", sep="\n", flush=True)
    analysis = Analysis(data, method, k)
    warnings = (f"Warning: {note}" for note in analysis.notes)
    print(analysis.fit, analysis.evidence.verdict, *warnings, "Saving ...", sep="\n", flush=True)
    saved = analysis.save(output)
    print(f"Saved {saved}" + (f"; open {saved / 'report.html'}" if saved.is_dir() else ""))


def _with_flags(message: str, options: Iterable[str]) -> str:
    """Write the options that a message names as they are typed in a shell, all on one line."""

    def flag(match: re.Match[str]) -> str:
        name, value = match[1].replace("_", "-"), (match[2] or "").strip("'\"")
        switches = {"False": f"--no-{name}", "True": f"--{name}", "": f"--{name}"}
        return switches.get(value, f"--{name} {value}")

    pattern = rf"""\b({"|".join(options)})=('.*?'|".*?"|\w+)?"""
    return " ".join(re.sub(pattern, flag, message).split())


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser("mdsteach", description="A course in multidimensional scaling.")
    parser.add_argument("--version", action="version", version=mdsteach.__version__)
    commands = parser.add_subparsers(required=True, metavar="command")
    _add_lab(commands.add_parser("lab", help="open the course in JupyterLab"))
    command = commands.add_parser("copy", help="put the notebooks in a folder; overwrites nothing")
    command.add_argument("folder", type=Path)
    command.set_defaults(run=copy)
    commands.add_parser("check", help="say whether this machine is ready").set_defaults(run=check)
    _add_report(commands.add_parser("report", help="map a file, and save a one-page report"))
    return parser


def _add_lab(command: argparse.ArgumentParser) -> None:
    def run(folder: Path, port: int, no_browser: bool) -> None:
        lab(folder.resolve(), port, not no_browser)

    command.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("mdsteach-course"),
        help="where your copies of the notebooks are kept (default: %(default)s)",
    )
    command.add_argument("--port", type=int, default=8888, help="the first port to try")
    command.add_argument("--no-browser", action="store_true", help="only print the address")
    command.set_defaults(run=run)


def _add_report(command: argparse.ArgumentParser) -> None:
    from mdsteach.report.analysis import METHODS
    from mdsteach.report.choices import KINDS, MENUS, explained

    def run(**options: Any) -> None:
        try:
            report(**options)
        except (ValueError, OSError, MemoryError) as error:
            sys.exit(f"mdsteach: {_with_flags(explained(error), options)}")

    def add(name: str, words: str, **more: Any) -> None:
        default = " (default: %(default)s)" if "default" in more else ""
        more.setdefault("choices", MENUS.get(name))
        command.add_argument(f"--{name}", help=words + default, **more)

    command.add_argument("file", type=Path, help="a text file or an .xlsx workbook")
    command.add_argument(
        "-o",
        "--output",
        type=Path,
        help="a new folder for everything (default: FILE-mds), or a new file: .html for the "
        "report, .csv or .xlsx for the coordinates, .png, .svg or .pdf for the map",
    )
    add("kind", "what the file holds", choices=KINDS, default=KINDS[0])
    add("method", "how to make the map", choices=list(METHODS), default="metric")
    command.add_argument("-k", "--k", type=int, default=2, help="dimensions (default: 2)")
    add("conversion", "for similarities, and required: how to convert them")
    add("maximum", "for similarities: the top of the scale, if not on the diagonal", type=float)
    add("metric", "for variables: the distance (default: euclidean)")
    command.add_argument("--standardize", action="store_true", help="give variables equal spread")
    add("best", "for preferences, and required: the end of the scale that is liked best")
    add("groups", "a column that colours the map", metavar="COLUMN")
    add("leave-out", "a column to ignore; may be repeated", metavar="COLUMN", action="append")
    switch = argparse.BooleanOptionalAction
    command.add_argument("--header", action=switch, help="whether row 1 names a table's columns")
    command.add_argument("--labels", action=switch, help="whether column 1 names a table's rows")
    add("triangle", "what to use if the two halves of a table disagree")
    add("decimal", "the decimal mark, if the file leaves it in doubt", metavar="MARK")
    add("sheet", "the sheet of a workbook", metavar="NAME")
    command.set_defaults(run=run, leave_out=[])


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line."""
    options = vars(_parser().parse_args(arguments))
    try:
        options.pop("run")(**options)
    except KeyboardInterrupt:
        sys.exit("mdsteach: interrupted.")
