"""Resolve a reference such as "02 41e129fb sentence The trick" to a piece of a notebook.

A reference is a chapter, a cell's id and a kind. A paragraph, sentence or formula is named by
some words that it alone in that cell contains, so that an edit cannot silently swap it for another.
"""

import re
from base64 import b64decode
from collections.abc import Callable
from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from publish import PublishError, chapters
from publish.frames import Picture

_FORMULA = re.compile(r"\$\$.+?\$\$", re.DOTALL)
_LINK = re.compile(r"\[([^]]+)\]\([^)]+\)")


def _tex(content: str, options: dict) -> str:
    return rf"\[{escape(content)}\]" if options["display_mode"] else rf"\({escape(content)}\)"


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=_tex)


def as_html(markdown: str) -> str:
    """Render Markdown, leaving its mathematics for MathJax. Links become their text."""
    return _MARKDOWN.render(_LINK.sub(r"\1", markdown))


def paragraphs(source: str) -> list[str]:
    """Split Markdown at blank lines, without its headings. A list or a table is one paragraph."""
    return [block for block in re.split(r"\n\s*\n", source.strip()) if not block.startswith("#")]


def sentences(source: str) -> list[str]:
    """Split Markdown into sentences, never inside mathematics or bold text."""
    found: list[str] = []
    for paragraph in paragraphs(source):
        for item in re.split(r"^(?:-|\d+\.) ", paragraph, flags=re.MULTILINE):
            unfinished = ""
            for piece in re.split(r"(?:(?<=[.?!])|(?<=[.?!]\*\*)|(?<=[.?!]\)))\s+", item.strip()):
                unfinished = " ".join([*unfinished.split(), *piece.split()])
                if unfinished.count("**") % 2 == unfinished.count("$") % 2 == 0:
                    found.append(unfinished)
                    unfinished = ""
    return [sentence for sentence in found if sentence and not sentence.startswith(("$$", "|"))]


_TEXT: dict[str, Callable[[str], list[str]]] = {
    "paragraph": paragraphs,
    "sentence": sentences,
    "formula": _FORMULA.findall,
}


def resolve(reference: str) -> str | Picture:
    """Give the HTML or the picture that a reference names."""
    try:
        match reference.split():
            case [chapter, cell_id, kind, *words] if kind in _TEXT:
                return _text(chapters.cell(chapter, cell_id), kind, " ".join(words))
            case [chapter, cell_id, kind] if kind in _CODE:
                cell = chapters.cell(chapter, cell_id)
                if cell.cell_type != "code":
                    raise PublishError("That cell holds text, not code.")
                return _CODE[kind](cell)
        raise PublishError(f"Write a chapter, a cell's id and one of {', '.join(_TEXT | _CODE)}.")
    except PublishError as error:
        raise PublishError(f"The reference {reference!r} does not resolve. {error}") from None


def _text(cell: NotebookNode, kind: str, words: str) -> str:
    pieces = _TEXT[kind](cell.source) if cell.cell_type == "markdown" else []
    matches = [piece for piece in pieces if words in " ".join(piece.split())]
    if len(matches) != 1:
        openings = "".join(f"\n  {' '.join(piece.split())[:90]}" for piece in matches or pieces)
        raise PublishError(
            f"{len(matches)} {kind}s of that cell contain those words. Quote one of:{openings}"
        )
    return as_html(matches[0])


def _code(cell: NotebookNode) -> str:
    return highlight(cell.source, PythonLexer(), HtmlFormatter(noclasses=True, style="xcode"))


def _output(cell: NotebookNode) -> str:
    """Give what a cell printed and the value that it ends with, but no warning or picture."""
    parts = []
    for output in cell.outputs:
        if output.get("name") == "stdout":
            parts.append(f"<pre>{escape(output.text)}</pre>")
        elif output.output_type == "execute_result":
            plain = f"<pre>{escape(output.data['text/plain'])}</pre>"
            parts.append(output.data.get("text/html", plain))
    if not parts:
        raise PublishError("That cell has no saved output.")
    return f'<div class="output">{"".join(parts)}</div>'


def _figure(cell: NotebookNode) -> Picture:
    found = [output for output in cell.outputs if "image/png" in output.get("data", {})]
    if len(found) != 1 or "alt" not in found[0].metadata.get("image/png", {}):
        raise PublishError("That cell should have one saved picture, from mds.plot.caption.")
    return Picture.of(b64decode(found[0].data["image/png"]), found[0].metadata["image/png"]["alt"])


_CODE: dict[str, Callable[[NotebookNode], str | Picture]] = {
    "code": _code,
    "output": _output,
    "figure": _figure,
}
