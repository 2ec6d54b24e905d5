"""The explorers in real JupyterLab, started by `mdsteach lab`, in Chromium."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from scipy.spatial.distance import pdist

import mdsteach as mds
from mdsteach import explore

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
BROWSER = os.environ.get("MDSTEACH_BROWSER") or next(
    filter(None, map(shutil.which, BROWSERS)), None
)
NAMES = [name for name in explore.__all__ if name not in ("Explorer", "workbench")]

pytestmark = pytest.mark.skipif(
    not BROWSER, reason="no Chromium on PATH; install it or set MDSTEACH_BROWSER"
)
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Start the course for a user whose own settings would open it to all, with no token."""
    home = tmp_path_factory.mktemp("home")
    (home / "jupyter_server_config.py").write_text(
        "c.ServerApp.ip = '0.0.0.0'\nc.IdentityProvider.token = ''\n"
    )
    settings = home / "lab" / "user-settings" / "@jupyterlab" / "apputils-extension"
    settings.mkdir(parents=True)
    (settings / "notification.jupyterlab-settings").write_text(
        '{"fetchNews": "false", "checkForUpdates": false}'
    )
    own = {f"JUPYTER_{kind}_DIR": str(home) for kind in ("CONFIG", "DATA", "RUNTIME")}
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "mdsteach", "lab", "--no-browser", "--port", str(port)]
    log = home / "log"
    with log.open("w") as file:
        server = subprocess.Popen(command, cwd=home, env=os.environ | own, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + 120
        while not (
            found := re.search(r"http://127\.0\.0\.1:\d+/\S+token=(\w{48})", log.read_text())
        ):
            assert server.poll() is None, log.read_text()
            assert time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        root = found[0].split("/lab")[0]
        yield SimpleNamespace(
            address=found[0], root=root, token=found[1], home=home, folder=home / "mdsteach-course"
        )
    finally:
        server.terminate()
        server.wait(60)


@pytest.fixture
def page(lab):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=BROWSER)
        page = browser.new_page(viewport={"width": 1400, "height": 1100})
        page.route(lambda url: not url.startswith(lab.root), lambda route: route.abort())
        yield page
        for kernel in page.request.get(f"{lab.root}/api/sessions?token={lab.token}").json():
            page.request.delete(f"{lab.root}/api/sessions/{kernel['id']}?token={lab.token}")
        browser.close()


def choose(page, menu, item):
    page.get_by_role("menubar").get_by_text(menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def open_notebook(page, lab, name):
    page.goto(f"{lab.root}/lab/tree/{name}?reset&token={lab.token}")
    expect(page.get_by_text("(ipykernel) | Idle")).to_be_visible()


def run_code(page, lab, name, source):
    code = nbformat.v4.new_code_cell(f"import mdsteach as mds\n{source}")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[code], metadata=kernel)
    nbformat.write(notebook, lab.folder / f"{name}.ipynb")
    open_notebook(page, lab, f"{name}.ipynb")
    choose(page, "Run", "Run All Cells")


def run_explorer(page, lab, name):
    run_code(page, lab, name, f"mds.explore.{name}()")
    explorer = page.locator(".mdsteach-explorer")
    expect(explorer.get_by_alt_text(re.compile(r"\d"))).to_be_visible()
    return explorer


def press(control, key, click=False):
    """Send a key to a control. Some time after Run All, JupyterLab takes the focus, once."""
    control.evaluate(
        """(control) => {
            control.reached = false;
            const note = (event) => (control.reached ||= event.target === control);
            window.addEventListener("keydown", note, true);
        }"""
    )
    for _ in range(2):
        control.click() if click else control.focus()
        control.page.keyboard.press(key)
        if control.evaluate("control => control.reached"):
            return
    pytest.fail("the control does not keep the focus")


def picture(explorer):
    """Fingerprint the pixels that the page has decoded."""
    return explorer.locator("img").evaluate(
        """(image) => {
            if (!image.complete || !image.naturalWidth) return null;
            const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight);
            const context = canvas.getContext("2d");
            context.drawImage(image, 0, 0);
            const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
            return new Uint32Array(data.buffer).reduce((sum, pixel) => (sum * 31 + pixel) | 0, 0);
        }"""
    )


def wait_for_picture(explorer, accept=lambda _: True):
    deadline = time.monotonic() + 60
    while (now := picture(explorer)) is None or not accept(now):
        assert time.monotonic() < deadline, "the picture did not change as it should"
        explorer.page.wait_for_timeout(30)
    return now


def test_lab_opens_the_first_chapter_on_loopback_behind_a_token(lab, page):
    assert page.request.get(f"{lab.root}/api/contents").status == 403
    (server_file,) = lab.home.glob("jpserver-*.json")
    assert '"hostname": "127.0.0.1"' in server_file.read_text()
    page.goto(lab.address)
    expect(page.locator(".jp-Notebook h1").first).to_contain_text("Start here")


@pytest.mark.parametrize("name", NAMES)
def test_every_control_works_from_the_keyboard(lab, page, name):
    explorer = run_explorer(page, lab, name)
    expect(page.locator(".jp-RenderedImage img")).to_be_hidden()
    first = wait_for_picture(explorer)
    controls = explorer.locator(".noUi-handle, select").all()
    assert len(controls) == len(getattr(explore, name)().controls)
    for control in controls:
        if control.evaluate("e => e.tagName") == "SELECT":
            press(control, "ArrowDown")
        else:
            at_end = control.get_attribute("aria-valuenow") == control.get_attribute(
                "aria-valuemax"
            )
            press(control, "ArrowLeft" if at_end else "ArrowRight")
        wait_for_picture(explorer, lambda now: now != first)
        press(explorer.get_by_role("button", name="Reset"), "Enter")
        wait_for_picture(explorer, lambda now: now == first)


def test_the_cloud_turns_with_the_mouse_and_stale_moves_are_dropped(lab, page):
    explorer = run_explorer(page, lab, "plane")
    first, box = wait_for_picture(explorer), explorer.locator("img").bounding_box()
    explorer.locator("img").evaluate(
        "i => { window.frames_drawn = 0; i.onload = () => window.frames_drawn++; }"
    )
    x, y = box["x"] + 0.2 * box["width"], box["y"] + 0.5 * box["height"]
    page.mouse.move(x, y)
    page.mouse.down()
    explorer.locator(".mdsteach-sheet").evaluate(
        """(sheet, [x, y, width]) => {
            for (let i = 1; i <= 100; i++) {
                const where = { clientX: x + (0.2 * width * i) / 100, clientY: y };
                sheet.dispatchEvent(new PointerEvent("pointermove", where));
            }
        }""",
        [x, y, box["width"]],
    )
    page.mouse.up()
    expect(explorer.locator(".widget-readout").nth(3)).to_have_text("−140")
    wait_for_picture(explorer, lambda now: now != first)
    assert page.evaluate("window.frames_drawn") <= 5


def test_a_point_follows_the_mouse_and_solve_finishes_the_map(lab, page):
    explorer = run_explorer(page, lab, "by_hand")
    twin, box = explore.by_hand(), explorer.locator("img").bounding_box()
    to_shares = twin.figure.axes[0].transData + twin.figure.transFigure.inverted()
    (x0, y0), (x, y) = to_shares.transform([twin.values["points"][3], [-3, 2]])
    page.mouse.move(box["x"] + x0 * box["width"], box["y"] + (1 - y0) * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"], steps=10)
    page.mouse.up()
    expect(explorer.locator(".widget-readout")).to_have_text(["−3.00", "2.00"])
    expect(explorer.locator("select")).to_have_value("D")
    explorer.get_by_role("button", name="Solve").click()
    expect(explorer).to_contain_text("is 0.0877; the best map has 0.0877")


def test_the_leaders_chapter_runs_live_and_keeps_its_picture_when_reopened(lab, page):
    name = "06_wwii_leaders.ipynb"
    page.set_viewport_size({"width": 1400, "height": 30_000})  # cells out of view are not drawn
    open_notebook(page, lab, name)
    choose(page, "Run", "Run All Cells")
    explorer = page.locator(".mdsteach-explorer").first
    expect(explorer).to_contain_text("with k = 2, has stress-1 10.7%")
    slider = explorer.get_by_role("slider", name="dimensions k")
    press(slider, "ArrowRight", click=True)
    expect(explorer).to_contain_text("with k = 3, has stress-1 6.5%")
    press(slider, "ArrowLeft")
    expect(explorer).to_contain_text("with k = 2, has stress-1 10.7%")

    choose(page, "Kernel", "Shut Down Kernel")
    with page.expect_response(
        lambda response: response.request.method == "PUT" and name in response.url
    ):
        page.keyboard.press("ControlOrMeta+s")
    assert "widget-view" in (lab.folder / name).read_text(encoding="utf-8")
    open_notebook(page, lab, name)
    cell = page.locator(".jp-CodeCell", has_text="mds.explore.shepard").first
    expect(cell.locator(".jp-RenderedImage img")).to_be_visible()


def upload(bench, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    bench.get_by_label("Upload a file").set_input_files(file)


def test_the_workbench_takes_a_bad_upload_then_a_good_one_and_saves_a_report(lab, page):
    bench = run_explorer(page, lab, "workbench")
    upload(bench, "photo.png", b"\x89PNG\r\n\x1a\n\x00\xff")
    expect(bench.get_by_role("alert")).to_contain_text("neither an .xlsx workbook nor text")
    expect(bench.locator("img")).to_be_hidden()

    points = np.random.default_rng(0).random((6, 2))
    table = mds.Dissimilarities(pdist(points), ["Ähre", "$x$", "<b>", *"def"]).to_frame()
    blank_lines = (" " * 1000 + "\r\n") * 11_000  # more than Jupyter takes in one message
    upload(bench, "mine.csv", (table.to_csv(sep=";", decimal=",") + blank_lines).encode("cp1252"))
    expect(bench).to_contain_text("Read mine.csv as dissimilarities between 6 objects")
    expect(bench.locator("img")).to_be_visible()
    press(bench.get_by_role("button", name="Save"), "Enter")
    expect(bench).to_contain_text("in the new folder")
    saved = pd.read_csv(lab.folder / "mine-mds" / "coordinates.csv", index_col=0)
    assert list(saved.index) == list(table.index)
    assert np.allclose(pdist(saved), pdist(points), atol=1e-4)

    page.context.set_offline(True)
    page.unroute_all()
    page.goto((lab.folder / "mine-mds" / "report.html").as_uri())
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 3
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1
    page.context.set_offline(False)


def test_the_workbench_takes_a_paste_and_works_from_the_keyboard_after_an_error(lab, page):
    run_code(page, lab, "paste", "mds.explore.workbench(kind='similarities')")
    bench = page.locator(".mdsteach-explorer")
    expect(bench.get_by_role("alert")).to_contain_text("conversion=")
    press(bench.get_by_label("kind"), "ArrowDown")
    expect(bench).to_contain_text("20 objects by 30 variables")
    table = mds.datasets.load("artificial").rename(index="${}$".format)
    bench.get_by_label("Paste a table").fill(table.to_csv(sep="\t"))
    expect(bench).to_contain_text("10 objects by 5 variables")
    press(bench.get_by_label("metric"), "m")  # to JupyterLab, "make this cell Markdown"
    fit = mds.smacof(mds.distances(table, "manhattan"))
    expect(bench).to_contain_text(f"stress-1 {fit.stress:.1%}")
    expect(bench.get_by_role("table")).to_contain_text(" – ".join(fit.worst_pairs(1).index[0]))


def test_a_caption_keeps_its_dollar_signs(lab, page):
    control = "from IPython.display import HTML\nHTML('<p>$y$</p>')"
    run_code(page, lab, "dollars", f"mds.plot.map([[0], [1]])\nmds.plot.caption('$x$')\n{control}")
    expect(page.locator(".jp-OutputArea mjx-container")).to_have_count(1)
    expect(page.locator(".jp-OutputArea em")).to_have_text("$x$")
