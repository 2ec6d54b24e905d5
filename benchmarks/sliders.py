"""Time each explorer from key press to new picture, in JupyterLab in Chromium, beside `interact`.

`interact` is given the same drawing functions, and for each move a new figure, laid out as in the
chapters.
Needs the `test` extra, and `chromium` on the path.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
import numpy as np
from common import row
from playwright.sync_api import expect, sync_playwright

from mdsteach import explore

OURS = "import mdsteach as mds\nmds.explore.{name}()"

INTERACT = """
import ipywidgets, matplotlib.pyplot as plt, mdsteach as mds
from mdsteach.explore import base

class Plain(base.Explorer):
    def _update(self):
        pass  # the explorer's own picture is not drawn

explorer = mds.explore.{name}()
explorer.__class__ = Plain

@ipywidgets.interact(value=next(iter(explorer.controls.values())))
def draw(value):
    figure = plt.figure(figsize=explorer.figure.get_size_inches(), layout="constrained")
    olds = explorer.figure.axes
    columns = len({{round(old.get_position(True).x1, 1) for old in olds}})
    for place, (panel, old) in enumerate(zip(explorer._panels, olds), 1):
        solid = "3d" if old.name == "3d" else None
        ax = figure.add_subplot(len(olds) // columns, columns, place, projection=solid)
        panel(ax, **explorer._arguments(panel))
    plt.show()
    print(explorer._describe(**explorer._arguments(explorer._describe)))
"""

#: Resolves to the milliseconds from the next key press to the next picture that loads.
STOPWATCH = """() => {
    window.lap = new Promise((resolve) => {
        let start;
        const once = { capture: true, once: true };
        window.addEventListener("keydown", () => {
            start = performance.now();
            document.addEventListener("load", () => resolve(performance.now() - start), once);
        }, once);
        setTimeout(() => resolve(null), 5000);
    });
}"""

ENDS = """(c) => c.options
    ? [c.selectedIndex == 0, c.selectedIndex == c.length - 1]
    : [c.ariaValueNow == c.ariaValueMin, c.ariaValueNow == c.ariaValueMax]"""


def median_lap(page, root, token, folder, name, source):
    """Step the first control to the right and back, until it has made 12 moves."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(source.format(name=name))]
    file = f"{name}{len(source)}.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / file)
    page.goto(f"{root}/lab/tree/{file}?reset&token={token}")
    expect(page.get_by_text("(ipykernel) | Idle")).to_be_visible()
    page.get_by_role("menubar").get_by_text("Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    expect(page.locator(".jp-OutputArea img").first).to_be_visible()
    page.wait_for_timeout(1500)
    control = page.locator(".jp-OutputArea").locator(".noUi-handle, select").first
    control.evaluate("c => c.toggleAttribute('data-lm-suppress-shortcuts', true)")
    laps, forwards = [], True
    for _ in range(12):
        at_start, at_end = control.evaluate(ENDS)
        forwards = at_start or (forwards and not at_end)
        page.evaluate(STOPWATCH)
        control.press("ArrowRight" if forwards else "ArrowLeft")
        laps.append(page.evaluate("window.lap"))
        page.wait_for_timeout(150)
    for session in page.request.get(f"{root}/api/sessions?token={token}").json():
        page.request.delete(f"{root}/api/sessions/{session['id']}?token={token}")
    return np.median([lap for lap in laps if lap])


def main():
    names = sys.argv[1:] or [n for n in explore.__all__ if n not in ("Explorer", "workbench")]
    expect.set_options(timeout=90_000)
    with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
        own = {f"JUPYTER_{kind}_DIR": home for kind in ("CONFIG", "DATA", "RUNTIME")}
        command = [sys.executable, "-m", "mdsteach", "lab", "--no-browser", home]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
        server = subprocess.Popen(command, env=os.environ | own, **pipes)
        try:
            found = (re.search(r"(http://\S+?)/lab\S+token=(\w+)", line) for line in server.stdout)
            root, token = next(filter(None, found)).groups()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1400, "height": 1100})
            page.route(lambda url: not url.startswith(root), lambda route: route.abort())
            page.wait_for_timeout(2000)
            row("Explorer", "mdsteach (ms)", "`interact` (ms)", "Times as fast", heading=True)
            for name in names:
                ours, theirs = (
                    median_lap(page, root, token, Path(home), name, source)
                    for source in (OURS, INTERACT)
                )
                row(name, f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}")
        finally:
            server.terminate()
            server.wait(60)


if __name__ == "__main__":
    main()
