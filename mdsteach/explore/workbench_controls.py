"""The workbench's controls, and the examples on which it opens."""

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

#: These describe one file, so they go back to these values when another arrives.
PER_FILE = {
    "sheet": "",
    "decimal": None,
    "triangle": None,
    "maximum": "",
    "header": None,
    "labels": None,
    "leave_out": (),
    "groups": None,
}

#: These offer the columns of the table.
COLUMNS = ("leave_out", "groups")

_KINDS = [
    ("dissimilarities (large means unlike)", "dissimilarities"),
    ("similarities (large means alike)", "similarities"),
    ("objects by variables", "variables"),
    ("preferences (people by things)", "preferences"),
]


def make_controls() -> dict[str, Any]:
    """Make a control for every choice, under the name that error messages give it."""
    triangles, ends = MENUS["triangle"], [("low (ranks)", "low"), ("high (marks)", "high")]
    made = {
        "kind": controls.menu("kind", _KINDS),
        "conversion": _optional("conversion", "choose one", MENUS["conversion"]),
        "maximum": _box("maximum", "top of the scale, if not on the diagonal"),
        "metric": controls.menu("metric", MENUS["metric"]),
        "standardize": ipywidgets.Checkbox(description="standardize the variables"),
        "best": controls.menu("best", [("choose one", None), *ends]),
        "groups": _optional("groups", "none", ()),
        "leave_out": ipywidgets.SelectMultiple(description="leave out", rows=3),
        "method": controls.menu("method", list(METHODS)),
        "k": controls.slider("dimensions k", 2, 1, 8),
        "triangle": _optional("triangle", "both must agree", triangles),
        "decimal": controls.menu("decimal", [("as found", None), ("1.5", "."), ("1,5", ",")]),
        "header": _first("header", "row"),
        "labels": _first("labels", "column"),
        "sheet": _box("sheet", "its name, in a workbook"),
    }
    for control in made.values():
        control.style.description_width, control.layout.width = "96px", "300px"
    made["kind"].layout.width = made["maximum"].layout.width = "376px"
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
        groups.options = [("none", None), *zip(names, names, strict=True)]
        groups.index = names.index(group) + 1 if group in names else 0


def settable(made: dict[str, Any], name: str, value: Any) -> Any:
    """Put a value from Python into the form that its control takes, or say what it does take."""
    control = made.get(name)
    if isinstance(control, ipywidgets.Text):
        return "" if value is None else str(value)
    if isinstance(control, ipywidgets.SelectMultiple):
        value = [value] if isinstance(value, str) else value
        for each in value:
            check_choice(name, each, control.options)
    elif isinstance(control, ipywidgets.Dropdown):
        check_choice(name, value, [o[1] if isinstance(o, tuple) else o for o in control.options])
    return value


def choices_of(values: Values) -> Choices:
    """Gather the choices that are in use. An empty box is no choice."""
    names = APPLIES.keys() & in_use(values)
    chosen = {name: values[name] for name in names if values[name] != ""}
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


def _optional(name: str, nothing: str, values: tuple[str, ...]) -> Any:
    return controls.menu(name, [(nothing, None), *zip(values, values, strict=True)])


def _first(name: str, part: str) -> Any:
    options = [("as found", None), (f"True: in the first {part}", True), ("False: none", False)]
    return controls.menu(name, options)


def _box(name: str, hint: str) -> Any:
    return ipywidgets.Text(description=name, placeholder=hint, continuous_update=False)
