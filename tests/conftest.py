from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from hypothesis import settings

import mdsteach as mds

plt.switch_backend("agg")
settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


@pytest.fixture(scope="session")
def reference():
    """Read a table from tests/reference; its first column is the index unless told otherwise."""
    folder = Path(__file__).parent / "reference"
    return lambda name, index_col=0: pd.read_csv(folder / f"{name}.csv", index_col=index_col)


@pytest.fixture(scope="session")
def leaders():
    return mds.datasets.load("wwii_leaders")


@pytest.fixture(scope="session")
def eurodist():
    return mds.datasets.load("eurodist")
