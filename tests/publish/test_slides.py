"""The decks in Chromium, on a screen of 1280 × 720."""

import pytest
from playwright.sync_api import expect

from publish import decks

every_deck = pytest.mark.parametrize("path", decks.FILES, ids=lambda path: path.stem)

LOOK = """() => {
    const slide = Reveal.getCurrentSlide(), body = slide.querySelector(".body");
    const room = body.getBoundingClientRect(), image = body.querySelector("img");
    const parts = [...body.querySelectorAll("*:not(mjx-container *, .step), svg")];
    const outside = (box) => box.width && (box.top < room.top - 2 || box.bottom > room.bottom + 2
        || box.left < room.left - 2 || box.right > room.right + 2);
    const texts = parts.filter(part => part.innerText?.trim());
    const answer = slide.querySelector(".answer");
    return {
        title: slide.querySelector("h1").textContent,
        overflow: room.bottom > 720 || parts.some(part => outside(part.getBoundingClientRect())),
        smallest: Math.min(99, ...texts.map(text => parseFloat(getComputedStyle(text).fontSize))),
        zoom: image ? Math.min(image.clientWidth / image.naturalWidth,
                               image.clientHeight / image.naturalHeight) : 1,
        picture: image?.src,
        text: body.innerText,
        unrendered: slide.querySelectorAll("[data-mjx-error], mjx-container [fill=red]").length,
        answered: answer && getComputedStyle(answer).visibility === "visible",
        ticks: [...slide.querySelectorAll(".choices li")]
            .filter(choice => getComputedStyle(choice, "::after").content !== "none")
            .map(choice => choice.firstChild.textContent),
    };
}"""


def open_deck(visit, address):
    page = visit(f"lectures/{address}")
    page.wait_for_function("Reveal.isReady()")
    return page


@every_deck
def test_one_key_walks_through_a_deck_in_which_everything_fits(visit, path):
    page = open_deck(visit, f"{path.stem}.html")
    assert page.locator("mjx-container svg").count() > 10
    for slide in decks.read(path).slides:
        looks = []
        for _ in range(len(slide.explorer.through) if slide.explorer else 2 if slide.vote else 1):
            page.evaluate("Reveal.getCurrentSlide().querySelector('img')?.decode()")
            looks.append(look := page.evaluate(LOOK))
            assert look["title"] == slide.title
            assert not look["overflow"], f"{slide.title!r} overflows"
            assert look["smallest"] >= 24, f"{slide.title!r} has small text"
            assert look["zoom"] >= 0.9, f"{slide.title!r} has too little room for its picture"
            assert not look["unrendered"], slide.title
            assert not {"\\", "$"} & set(look["text"]), f"{slide.title!r} shows TeX"
            assert "Minutes" not in look["text"], "the notes are showing"
            page.keyboard.press("PageDown")  # as a clicker does
        if slide.vote:
            votes = [(look["answered"], look["ticks"]) for look in looks]
            assert votes == [(False, []), (True, [slide.vote.answer])], slide.title
        if slide.explorer:
            assert len({look["picture"] for look in looks}) == len(looks), slide.title


def first_explorer(visit):
    slides = decks.read(decks.FILES[0]).slides
    number, slide = next((n, slide) for n, slide in enumerate(slides) if slide.explorer)
    page = open_deck(visit, f"{decks.FILES[0].stem}.html#/{number}")
    return page, slide, [str(position) for position in slide.explorer.through]


def test_the_mouse_moves_a_slider_and_the_keys_carry_on_from_there(visit):
    page, _, positions = first_explorer(visit)
    slider, reading = page.locator(".present input"), page.locator(".present output")
    slider.click(position={"x": slider.bounding_box()["width"] - 2, "y": 20})
    expect(reading).to_have_text(positions[-1])
    page.keyboard.press("ArrowLeft")
    expect(reading).to_have_text(positions[-2])
    page.keyboard.press("Home")
    assert page.evaluate("Reveal.isFirstSlide()")


def test_the_speakers_window_has_the_notes_and_drives_the_projector(visit):
    page, slide, positions = first_explorer(visit)
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text(f"Minutes {slide.start} to {slide.end}")
    expect(notes).to_contain_text(slide.notes)
    for preview in "#current-slide iframe", "#upcoming-slide iframe":
        expect(popup.value.frame_locator(preview).locator(".reveal.ready")).to_be_attached()
    popup.value.keyboard.press("ArrowRight")
    expect(page.locator(".present output")).to_have_text(positions[1])
