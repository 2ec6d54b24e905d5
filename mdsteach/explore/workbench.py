"""What does a map of your own data look like, and can you defend it?"""

from contextlib import suppress
from functools import lru_cache, partial
from html import escape
from typing import Any

import ipywidgets
from matplotlib.figure import Figure

from mdsteach.explore.base import Board, Values
from mdsteach.explore.workbench_controls import (
    COLUMNS,
    PER_FILE,
    READING,
    choices_of,
    example,
    given,
    in_use,
    make_controls,
    offer_columns,
    settable,
)
from mdsteach.explore.workbench_inbox import Inbox
from mdsteach.plot import style
from mdsteach.report import figures, page
from mdsteach.report.analysis import Analysis
from mdsteach.report.choices import explained
from mdsteach.report.data import Data, Source, column_names

#: Beyond this many objects, a move of a control could keep the notebook waiting for minutes.
MOST_OBJECTS = 3000


def workbench(source: Any = None, kind: str = "dissimilarities", **choices: Any) -> "Workbench":
    """Upload or paste a table, say what it holds, and get a map and a report.

    Until it is given data, it shows an example of each kind. `source` is a path, an open file or
    text. The controls are "kind" and the other options of `mdsteach.report.analyse`.
    """
    return Workbench().set(source=source, kind=kind, **choices)


class Workbench(Board):
    """The explorer that `workbench` returns.

    Attributes
    ----------
    analysis : Analysis or None
        What is shown, or None while an error is.
    controls, buttons, figure, caption, image, widget
        As for `Explorer`.
    """

    def __init__(self) -> None:
        super().__init__(make_controls(), {"source": None}, None, draggable=False)
        self.analysis: Analysis | None = None
        self.figure = Figure((9.6, 5.6), layout="constrained", facecolor="white")
        self.inbox = Inbox(lambda source: self.set(source=source), self._fail)
        self.buttons = {"Save": ipywidgets.Button(description="Save", button_style="primary")}
        self.buttons["Save"].on_click(lambda _: self._save())
        self._column_names = lru_cache(1)(column_names)
        self._data = lru_cache(2)(partial(Data, most=MOST_OBJECTS))
        self._analysis = lru_cache(4)(Analysis)
        self._details, self._saved = ipywidgets.HTML(), ipywidgets.HTML(layout={"flex": "1"})
        self._saving = ipywidgets.HBox([self.buttons["Save"], self._saved])
        bar = ipywidgets.Box(list(self.controls.values()), layout={"flex_flow": "row wrap"})
        self._stack([self.inbox, bar, self._text, self._stage, self._details, self._saving], 960)

    @property
    def _source(self) -> Source:
        return self._state["source"] or example(self.controls["kind"].value)

    def _assign(self, values: Values) -> None:
        """Set the columns last, since which there are depends on the other values."""
        if "source" in values:
            new = None if values["source"] is None else Source.of(values["source"])
            values = values | {"source": new}
            if not (new and new.is_edit_of(self._source)):
                values = PER_FILE | values
        self._put({name: value for name, value in values.items() if name not in COLUMNS})
        self._say(f"Reading {self._source.name} ...", role="status")
        now, names = self.values, []
        if "groups" in in_use(now):
            with suppress(ValueError, OSError):  # `_update` will meet the same error, and show it
                names = self._column_names(self._source, **given(now, READING))
            offer_columns(self.controls, names)
        self._put({name: value for name, value in values.items() if name in COLUMNS})

    def _put(self, values: Values) -> None:
        super()._assign({name: settable(self.controls, name, v) for name, v in values.items()})

    def _update(self) -> None:
        now = self.values
        for name, control in self.controls.items():
            _reveal(control, name in in_use(now))
        try:
            data = self._data(self._source, choices_of(now))
            self._say(f"{data.summary} Making the map and testing its dimensions ...", "status")
            self._show(self._analysis(data, now["method"], now["k"]))
        except (ValueError, OSError) as error:
            self._fail(explained(error))
        except BaseException as error:  # an interrupt, too little memory, or a fault of ours
            self._fail(f"The work was stopped: {error!r}.")
            raise

    def _show(self, analysis: Analysis) -> None:
        self._offer(analysis)
        places: Any = [["map", "dimensions"], ["map", "shepard"]]
        axes = self.figure.subplot_mosaic(places, width_ratios=(5, 3))
        for name, picture in figures.pictures(analysis).items():
            picture.draw(axes[name])
        title = axes["map"].title
        title.set_text(f"{style.short(self._source.name, 22)}: {title.get_text()}")
        self.image.value = figures.encoded(self.figure, "png", dpi=100)
        fit, own = analysis.fit, self._state["source"] is not None
        self._say(
            f"{'' if own else 'This is an example. '}{analysis.data.summary} {fit.method} with "
            f"k = {fit.k} has stress-1 {fit.stress:.1%}.",
            role="status",
        )
        self._text.value += page.warnings(analysis.notes)
        self._details.value = (
            f'<div class="mdsteach-details"><div><b>How many dimensions?</b>'
            f"<p>{escape(analysis.evidence.verdict)}</p></div>"
            f"<div><b>The worst-fitted pairs</b>{page.worst_pairs(analysis, 5)}</div></div>"
        )

    def _fail(self, message: str) -> None:
        self._offer(None)
        self._say(message, role="alert")

    def _offer(self, analysis: Analysis | None) -> None:
        """Take the last map away, so that nobody mistakes it for one of the new data."""
        self.analysis = analysis
        self._saved.value = "the report, the coordinates and the figures, in a new folder"
        self.figure.clear()
        for part in self.image, self._details, self._saving:
            _reveal(part, analysis is not None)

    def _save(self) -> None:
        if self.analysis is None:
            return
        self._saved.value = '<span role="status">Saving ...</span>'
        try:
            folder = self.analysis.save().resolve()
            text = f"Saved in the new folder {folder}. Open report.html there."
        except OSError as error:
            text = f"Could not save: {error}. Run the notebook in a folder that you can write to."
        self._saved.value = f'<span role="status">{escape(text)}</span>'

    def still(self) -> bytes:
        return bytes(self.image.value) if self.analysis else figures.encoded(self.figure, "png", 1)


def _reveal(widget: Any, shown: bool) -> None:
    widget.layout.display = None if shown else "none"
