"""Say in words what a picture shows."""

from html import escape
from io import BytesIO

from IPython.display import HTML, Image, display
from matplotlib.figure import Figure


def caption(text: str, figure: Figure | None = None) -> None:
    """In a notebook, show a figure (by default the current one) with its finding.

    The text becomes the picture's alt text. It is also written underneath, because JupyterLab
    does not pass an output's alt text on to screen readers.
    """
    import matplotlib.pyplot as plt

    if figure is None and not plt.get_fignums():
        raise ValueError("There is no figure to caption. Draw one first, in the same cell.")
    figure = figure or plt.gcf()
    png = BytesIO()
    figure.savefig(png, format="png", dpi=100, bbox_inches="tight", metadata={"Software": None})
    plt.close(figure)
    display(Image(png.getvalue(), alt=text))
    # A notebook would set $x$ or \(x\) as mathematics.
    plain = ' class="mathjax_ignore"' if {"$", "\\"} & set(text) else ""
    display(HTML(f'<p{plain} style="max-width: 46em"><em>{escape(text)}</em></p>'))
