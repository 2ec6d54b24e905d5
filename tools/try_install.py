"""Install mdsteach away from this checkout, from a wheel and from a git URL, and use it there."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
CHAPTERS = sorted(path.name for path in (ROOT / "notebooks").glob("*.ipynb"))


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def served_chapters(programs: Path) -> list[str]:
    """Start `mdsteach lab`, and ask it what it offers."""
    command = [programs / "mdsteach", "lab", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"(http://\S+?)/lab\S+(token=\w+)", line) for line in server.stdout)
            root, token = next(filter(None, found)).groups()
            address = f"{root}/api/contents?{token}"
            for _ in range(100):  # the address is printed a moment before the server listens
                with suppress(URLError), build_opener(ProxyHandler({})).open(address) as answer:
                    return sorted(entry["name"] for entry in json.load(answer)["content"])
                time.sleep(0.3)
            raise TimeoutError("mdsteach lab did not answer.")
        finally:
            server.terminate()


def main(scratch: Path) -> None:
    os.chdir(scratch)
    os.environ.pop("PYTHONPATH", None)
    os.environ |= {f"JUPYTER_{kind}_DIR": str(scratch) for kind in ("CONFIG", "DATA", "RUNTIME")}
    programs, course = scratch / "venv" / "bin", scratch / "mdsteach-course"
    run(sys.executable, "-m", "venv", "venv")
    run(programs / "pip", "wheel", "-q", "--no-deps", ROOT)
    run(programs / "pip", "install", "-q", *scratch.glob("*.whl"))
    run(programs / "mdsteach", "check")
    assert served_chapters(programs) == CHAPTERS
    run(programs / "jupyter", "execute", course / "06_wwii_leaders.ipynb")

    # Installing again, now from git, stands in for an upgrade.
    edited, lost = course / CHAPTERS[0], course / CHAPTERS[-1]
    edited.write_text("a student's work")
    lost.unlink()
    again = "install", "-q", "--force-reinstall", "--no-deps"
    run(programs / "pip", *again, f"git+{ROOT.as_uri()}")
    run(programs / "mdsteach", "copy", course)
    assert edited.read_text() == "a student's work"
    run(programs / "jupyter", "execute", course / "04_egyptian_skulls.ipynb")
    assert sorted(path.name for path in course.glob("*.ipynb")) == CHAPTERS
    print("The wheel and the git URL both give the whole course.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
