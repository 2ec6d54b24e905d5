"""List the package's public names as pages for Sphinx's autodoc."""

import inspect
import pkgutil
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import mdsteach


def modules() -> list[ModuleType]:
    """Give the package, and the submodules that it exports or that declare an `__all__`."""
    names = [found.name for found in pkgutil.iter_modules(mdsteach.__path__)]
    inner = {name: import_module(f"mdsteach.{name}") for name in names if name[0] != "_"}
    public = [m for name, m in inner.items() if name in mdsteach.__all__ or hasattr(m, "__all__")]
    return [mdsteach, *public]


def members(module: ModuleType) -> dict[str, Any]:
    """Give a module's `__all__`, or else the public functions and classes that it defines."""
    own = [
        name
        for name, value in vars(module).items()
        if name[0] != "_" and getattr(value, "__module__", None) == module.__name__
    ]
    found = {name: getattr(module, name) for name in sorted(getattr(module, "__all__", own))}
    return {name: value for name, value in found.items() if not inspect.ismodule(value)}


def write(folder: Path) -> list[str]:
    """Write a page for each module, and one for the classes of results. Return their names."""
    pages, everything = {}, list[Any]()
    for module in modules():
        name, public = module.__name__, members(module)
        entries = [_entry(f"{name}.{member}", value) for member, value in public.items()]
        pages[name] = [_title(name), f".. automodule:: {name}", *entries]
        everything += public.values()
    entries = [_entry(f"{c.__module__}.{c.__name__}", c) for c in _results(everything)]
    pages["results"] = [_title("Results"), "What the functions return.", *entries]
    folder.mkdir()
    for name, blocks in pages.items():
        (folder / f"{name}.rst").write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
    return list(pages)


def _results(public: list[Any]) -> list[type]:
    """Find our own classes that public functions return but that have no public name."""
    functions = filter(inspect.isfunction, public)
    returned = {inspect.get_annotations(f).get("return") for f in functions}
    ours = [c for c in returned if inspect.isclass(c) and c.__module__.startswith("mdsteach.")]
    return sorted((c for c in ours if c not in public), key=lambda c: c.__name__)


def _entry(name: str, value: Any) -> str:
    if inspect.isclass(value):
        return f".. autoclass:: {name}\n   :members:\n   :show-inheritance:"
    return f".. {'autofunction' if callable(value) else 'autodata'}:: {name}"


def _title(text: str) -> str:
    return f"{text}\n{'=' * len(text)}"
