"""Read the saved notebooks, and run just enough of one to get a cell's result."""

import ast
import warnings
from contextlib import chdir, redirect_stdout
from functools import cache
from io import StringIO
from tempfile import TemporaryDirectory
from typing import Any

import matplotlib.pyplot as plt
import nbformat
from nbformat import NotebookNode

from mdsteach import MDSWarning
from publish import ROOT, PublishError

#: The notebooks by chapter number, as in "02".
FILES = {path.name[:2]: path for path in sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))}


@cache
def read(chapter: str) -> NotebookNode:
    """Read a chapter. The result is shared, so copy it before changing it."""
    if chapter not in FILES:
        raise PublishError(f"There is no chapter {chapter!r}. Choose from {', '.join(FILES)}.")
    return nbformat.read(FILES[chapter], as_version=4)


def cell(chapter: str, cell_id: str) -> NotebookNode:
    """Find a cell by its id."""
    for candidate in read(chapter).cells:
        if candidate.id == cell_id:
            return candidate
    raise PublishError(f"{FILES[chapter].name} has no cell with the id {cell_id!r}.")


def result(chapter: str, cell_id: str) -> Any:
    """Evaluate a cell's last line, after the earlier cells that define the names it uses."""
    *setup, last = ast.parse(cell(chapter, cell_id).source).body
    assert isinstance(last, ast.Expr)
    program = ast.Module([*_needed(chapter, cell_id), *setup], [])
    name, namespace = FILES[chapter].name, dict[str, Any]()
    plt.switch_backend("agg")
    # Chapters print, draw, warn and write files. What matters of that is in their saved outputs.
    with (
        TemporaryDirectory() as scratch,
        chdir(scratch),
        redirect_stdout(StringIO()),
        warnings.catch_warnings(action="ignore", category=MDSWarning),
    ):
        exec(compile(program, name, "exec"), namespace)
        return eval(compile(ast.Expression(last.value), name, "eval"), namespace)


def _needed(chapter: str, cell_id: str) -> list[ast.stmt]:
    """Work backwards from a cell, keeping each one that binds a name which a kept one mentions."""
    code = [c for c in read(chapter).cells if c.cell_type == "code"]
    *earlier, target = (ast.parse(c.source) for c in code[: code.index(cell(chapter, cell_id)) + 1])
    wanted, kept = _used(target), list[ast.stmt]()
    for tree in reversed(earlier):
        if wanted & _bound(tree):
            wanted |= _used(tree)
            kept = tree.body + kept
    return kept


def _used(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _bound(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, other):
                names.add(other or name.partition(".")[0])
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names |= _used(node.value)
    return names
