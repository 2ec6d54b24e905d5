"""The `mdsteach` command."""

import argparse
import os
import secrets
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import mdsteach
from mdsteach import shipped

FIRST_CHAPTER = "00_start_here.ipynb"


def copy_course(folder: Path) -> list[str]:
    """Put any chapters that `folder` lacks into it, and name them. Nothing is overwritten."""
    folder.mkdir(parents=True, exist_ok=True)
    chapters = sorted(shipped.folder("notebooks").glob("*.ipynb"))
    new = [chapter for chapter in chapters if not os.path.lexists(folder / chapter.name)]
    for chapter in new:
        shutil.copyfile(chapter, folder / chapter.name)
    return [chapter.name for chapter in new]


def warm_up() -> None:
    """Compile the engine's kernels, which are then kept on disk, so that no lecture waits."""
    leaders = mdsteach.datasets.load("wwii_leaders")
    for transform in ("ratio", "ordinal"):
        mdsteach.smacof(leaders, transform=transform)
        mdsteach.sammon(leaders, transform=transform)


def lab(folder: Path, port: int, browser: bool) -> None:
    """Open the first chapter in JupyterLab, reachable from this machine only and with a token."""
    from jupyterlab.labapp import LabApp

    added = copy_course(folder)
    print(f"Your notebooks are in {folder} ({len(added)} added, none overwritten).")
    print("Getting the engine ready, which takes some seconds the first time ...", flush=True)
    warm_up()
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "mdsteach", description="A course in multidimensional scaling."
    )
    parser.add_argument("--version", action="version", version=mdsteach.__version__)
    commands = parser.add_subparsers(required=True, metavar="command")

    command = commands.add_parser("lab", help="open the course in JupyterLab")
    command.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default=Path("mdsteach-course"),
        help="where your copies of the notebooks are kept (default: %(default)s)",
    )
    command.add_argument("--port", type=int, default=8888, help="the first port to try")
    command.add_argument("--no-browser", action="store_true", help="only print the address")
    command.set_defaults(run=lambda a: lab(a.folder.resolve(), a.port, not a.no_browser))
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line."""
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except OSError as error:
        sys.exit(f"mdsteach: {error}. Name a folder that you can write to.")
