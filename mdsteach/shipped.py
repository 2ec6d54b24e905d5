"""Where the data sets and notebooks that come with the package are."""

from pathlib import Path


def folder(name: str) -> Path:
    """Find `data` or `notebooks`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
