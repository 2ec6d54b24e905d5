"""The workbench's controls, and the examples on which it opens."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import ipywidgets

from mdsteach import datasets
from mdsteach.explore import controls
from mdsteach.explore.base import Values
from mdsteach.messages import check_choice
from mdsteach.report.analysis import METHODS
from mdsteach.report.choices import APPLIES, MENUS, Choices
from mdsteach.report.data import Source

#: These say how to read a file, and are seldom needed.
READING = ("triangle", "header", "labels", "decimal", "sheet")

#: These describe one file, so they are cleared when another arrives.
PER_FILE = {**dict.fromkeys([*READING, "maximum", "groups"]), "leave_out": ()}

#: These offer the columns of the table.
COLUMNS = ("leave_out", "groups")

_KINDS = [
    ("dissimilarities (big = unlike)", "dissimilarities"),
    ("similarities (big = alike)", "similarities"),
    ("objects by variables", "variables"),
    ("preferences (ranks, marks)", "preferences"),
]


def make_controls() -> dict[str, Any]:
    """Make a control for every choice, under the name that error messages give it."""
    made = {
        "kind": controls.menu("kind", _KINDS),
        "method": controls.menu("method", list(METHODS)),
        "k": controls.slider("dimensions k", 2, 1, 8),
        "conversion": _optional("conversion", "choose one", _as_named(MENUS["conversion"])),
        "maximum": _box("maximum", "as on the diagonal"),
        "metric": controls.menu("metric", MENUS["metric"]),
        "standardize": ipywidgets.Checkbox(description="standardize the variables"),
        "best": _optional("best", "choose one", {"low (ranks)": "low", "high (marks)": "high"}),
        "groups": _optional("groups", "none", {}),
        "leave_out": ipywidgets.SelectMultiple(description="leave out", rows=3),
        "triangle": _optional("triangle", "both must agree", _as_named(MENUS["triangle"])),
        "header": _optional("header", "as found", {"True: the first row": True, "False": False}),
        "labels": _optional("labels", "as found", {"True: the first column": True, "False": False}),
        "decimal": _optional("decimal", "as found", {"point: 1.5": ".", "comma: 1,5": ","}),
        "sheet": _box("sheet", "its name, in a workbook"),
    }
    for control in made.values():
        control.style.description_width, control.layout.width = "88px", "314px"
    made["k"].continuous_update = False
    made["leave_out"].tooltip = "Ctrl-click (⌘-click on a Mac) picks several, or undoes a pick"
    return made


def in_use(values: Values) -> set[str]:
    """Name the controls that matter for the declared kind."""
    idle = {name for name, kinds in APPLIES.items() if values["kind"] not in kinds}
    if values["conversion"] not in ("subtract", "log"):
        idle.add("maximum")
    return set(values) - idle


def offer_columns(made: dict[str, Any], names: list[str]) -> None:
    """List a table's columns, and keep those that were chosen if they are still there."""
    leave_out, groups = (made[name] for name in COLUMNS)
    left_out, group = leave_out.value, groups.value
    if tuple(names) != leave_out.options:
        leave_out.options = names
        leave_out.value = [name for name in left_out if name in names]
        groups.options = [("none", ""), *_as_named(names).items()]
        groups.index = names.index(group) + 1 if group in names else 0


def settable(made: dict[str, Any], name: str, value: Any) -> Any:
    """Put a value from Python into the form that its control takes, or say what it does take."""
    control = made.get(name)
    if isinstance(control, (ipywidgets.Text, ipywidgets.Dropdown)) and value is None:
        value = ""
    if isinstance(control, ipywidgets.Text):
        return str(value)
    if isinstance(control, ipywidgets.SelectMultiple):
        value = [value] if isinstance(value, str) else value
        for each in value:
            check_choice(name, each, control.options)
    elif isinstance(control, ipywidgets.Dropdown):
        check_choice(name, value, [o[1] if isinstance(o, tuple) else o for o in control.options])
    return value


def given(values: Values, names: Iterable[str]) -> Values:
    """Pick out those of the named controls that are in use, and not empty."""
    return {name: values[name] for name in in_use(values) & set(names) if values[name] != ""}


def choices_of(values: Values) -> Choices:
    """Gather what the controls say about the data."""
    chosen = given(values, APPLIES)
    if "maximum" in chosen:
        try:
            chosen["maximum"] = float(chosen["maximum"])
        except ValueError:
            raise ValueError("Write the maximum as a number, such as 100 or 7.5.") from None
    return Choices(values["kind"], **chosen)


@cache
def example(kind: str) -> Source:
    """Give one of the course's data sets as the text that a user might have pasted."""
    load: Any = datasets.load
    name, table = {
        "dissimilarities": ("eurodist", load("eurodist").to_frame()),
        "similarities": ("meau-correlations", load("meau").corr().round(3)),
        "variables": ("dune", load("dune").rename(index="meadow {}".format)),
        "preferences": ("rankrock", load("rankrock").rename(index="student {}".format)),
    }[kind]
    return Source(f"{name}.txt", table.to_csv(sep="\t", lineterminator="\n"))


def _as_named(values: Iterable[str]) -> dict[str, str]:
    return {value: value for value in values}


def _optional(name: str, nothing: str, options: dict[str, Any]) -> Any:
    """Make a menu that starts with no choice. That is "", since None would blank the menu."""
    return controls.menu(name, [(nothing, ""), *options.items()])


def _box(name: str, hint: str) -> Any:
    return ipywidgets.Text(description=name, placeholder=hint, continuous_update=False)
