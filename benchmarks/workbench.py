"""Time the workbench and `mdsteach report` on a square CSV file, once each, in seconds."""

import contextlib
import subprocess
import sys
import tempfile
import time
from functools import partial

from common import row, simulated

import mdsteach as mds

SIZES = (12, 200, 2000)


def jobs(n):
    name = f"{n}.csv"
    delta = mds.Dissimilarities(simulated("clusters", n), [f"object {i}" for i in range(n)])
    delta.to_frame().round(4).to_csv(name)
    bench = mds.explore.workbench(method="nonmetric").set(method="metric")
    yield "Workbench: a new file", partial(bench.set, source=name)
    yield "Workbench: another k", partial(bench.set, k=3)
    yield "Workbench: change to nonmetric", partial(bench.set, method="nonmetric", k=2)
    yield "Workbench: Save", bench.buttons["Save"].click
    for options in [], ["--method", "nonmetric"]:
        command = [sys.executable, "-m", "mdsteach", "report", name, *options]
        run = partial(subprocess.run, command, check=True, capture_output=True)
        yield f"`{' '.join(['mdsteach report', *options])}`", run


def seconds(job):
    start = time.perf_counter()
    job()
    return f"{time.perf_counter() - start:.1f}"


def main():
    row("Seconds", *(f"n = {n:,}" for n in SIZES), heading=True)
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for same_job in zip(*map(jobs, SIZES), strict=True):
            row(same_job[0][0], *(seconds(job) for _, job in same_job))


if __name__ == "__main__":
    main()
