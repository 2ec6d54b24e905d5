"""The web edition, as files and in Chromium."""

import re
from collections import defaultdict
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

import mdsteach as mds
from publish import ROOT, chapters, frames

#: What a reader could see of TeX that was not rendered.
RAW_TEX = re.compile(r"\\[(\[]|\\[a-z]{3,}|\$\S")


class Attributes(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.found = defaultdict(list)
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            self.found[name].append(value)


def test_the_build_needs_no_network_and_gives_no_warning(build):
    assert re.findall(r".*(?:WARNING|ERROR|CRITICAL|network).*", build.errors) == []


def test_every_link_and_anchor_leads_somewhere(build):
    pages = {path: Attributes(path).found for path in build.folder.rglob("*.html")}
    broken = []
    for path, found in pages.items():
        assert not [source for source in found["src"] if urlsplit(source).netloc]
        for link in map(urlsplit, found["href"] + found["src"]):
            if not link.scheme:
                target = (path.parent / unquote(link.path)).resolve() if link.path else path
                anchors = ["", *pages[target]["id"]] if target in pages else [""]
                if not target.is_file() or unquote(link.fragment) not in anchors:
                    broken.append((path.name, link.geturl()))
    assert broken == []


def test_the_front_page_lists_every_chapter_and_doc(build):
    sources = [*ROOT.glob("notebooks/*.ipynb"), *ROOT.glob("docs/*.md")]
    wanted = {f"{path.parent.name}/{path.stem}.html" for path in sources}
    assert wanted - set(Attributes(build.folder / "index.html").found["href"]) == set()


def test_the_reference_has_every_public_name(build):
    described = {i for path in build.folder.glob("api/*") for i in Attributes(path).found["id"]}
    wanted = {"mdsteach.datasets.load", "mdsteach.report.analyse", "mdsteach.Solution.stress"}
    wanted.add("mdsteach.methods.classical.ClassicalSolution.eigenvalues")
    for name in mds.__all__:
        value = getattr(mds, name)
        wanted |= {f"mdsteach.{name}.{inner}" for inner in getattr(value, "__all__", [])}
        wanted.add(f"mdsteach.{name}" if callable(value) else f"module-mdsteach.{name}")
    assert wanted - described == set()


def test_every_explorer_appears_in_a_chapter():
    shown = {frames.explorer_name(c) for n in chapters.FILES for c in chapters.read(n).cells}
    assert shown - {None} == set(mds.explore.__all__) - {"Explorer"}


@pytest.mark.parametrize("chapter", chapters.FILES)
def test_a_chapter_is_readable_and_its_sliders_move(visit, chapter):
    page, cells = visit(f"notebooks/{chapters.FILES[chapter].stem}.html"), chapters.read(chapter)
    text = "\n".join(cell.source for cell in cells.cells if cell.cell_type == "markdown")

    assert page.locator("details:not([open]) > summary").count() == text.count("<summary>")
    assert page.locator("details > :not(summary):visible").count() == 0
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")

    assert page.locator("mjx-container[display]").count() == text.count("$$") // 2
    assert (
        page.locator(".math:not(:has(svg)), [data-mjx-error], mjx-container [fill=red]").count()
        == 0
    )
    prose = page.locator("article :is(p, td):not(:has(code))").all_text_contents()
    assert list(filter(RAW_TEX.search, prose)) == []

    images = page.locator("article img").evaluate_all("a => a.map(i => [i.naturalWidth, i.alt])")
    assert images
    assert all(width > 0 and " " in alt for width, alt in images)

    live = [cell for cell in cells.cells if frames.explorer_name(cell)]
    for cell, explorer in zip(live, page.locator(".explorer").all(), strict=True):
        check_player(explorer, saved=cell.outputs[-1].data["text/plain"])

    for width in 1280, 360:
        page.set_viewport_size({"width": width, "height": 720})
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def check_player(explorer, saved):
    image, slider = explorer.locator("img"), explorer.get_by_role("slider")
    assert image.get_attribute("alt") == saved  # so the frames are of the notebook's own data
    seen = []
    for key in ["Home", *["ArrowRight"] * int(slider.get_attribute("max"))]:
        slider.press(key)
        seen.append(image.evaluate("async i => (await i.decode(), [i.src, i.alt])"))
        assert explorer.locator(".finding").text_content() == seen[-1][1]
    pictures, captions = map(set, zip(*seen, strict=True))
    assert len(pictures) == len(seen) > 2
    assert len(captions) > 2


def test_a_frame_shows_the_known_figures(visit):
    page = visit("notebooks/02_artificial_data.html")
    page.get_by_role("slider", name="dimensions k").press("ArrowRight")
    assert page.locator(".explorer output").text_content() == "3"
    assert "P1 is 0.818 and P2 is 0.918" in page.locator(".finding").text_content()


def test_search_finds_a_chapter_and_a_function(visit):
    page = visit("index.html")
    for term, title in ("Mahalanobis", "Egyptian skulls"), ("stress_band", "mdsteach.stress_band"):
        page.get_by_placeholder("Search").fill(term)
        page.keyboard.press("Enter")
        expect(page.get_by_text("Search finished")).to_be_visible()
        page.locator("ul.search a", has_text=title).first.click()
        expect(page.locator("article")).to_contain_text(term)
        page.wait_for_load_state()
