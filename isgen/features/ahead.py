"""A second process compiles the kernels from the last that a first run needs, into numba's cache."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from isgen.compiling import cores, when_compiling
from isgen.features.boundary import boundary_share
from isgen.features.density import spread
from isgen.features.distances import GROUP, unit_scaled
from isgen.features.information import information_features
from isgen.features.landmarkers.forest import forest_votes
from isgen.features.landmarkers.neighbours import neighbours_votes
from isgen.features.landmarkers.tree import tree_votes
from isgen.features.linear import linear_error
from isgen.features.overlap import efficiencies
from isgen.startup import start_quickly


@contextmanager
def sharing_compilation(*, landmarkers: bool) -> Iterator[None]:
    """Starts that process when a kernel is missing from the cache, and ends it with the block."""
    with ExitStack() as stack:

        def start() -> None:
            if cores() > 1:
                command = [sys.executable, "-P", "-m", __name__, *["landmarkers"] * landmarkers]
                helper = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
                stack.callback(helper.kill)

        with when_compiling(start):
            unit_scaled(np.zeros((1, 1)))  # If the cache is empty, this shows it at once.
            yield


def compile_from_the_last(*, landmarkers: bool) -> None:
    X, y = np.arange(12.0 * GROUP).reshape(12, GROUP), np.arange(12) % 2
    columns = np.ascontiguousarray(X.T)
    order = columns.argsort(axis=1)
    if landmarkers:
        forest_votes(X, y, 2)
        tree_votes(columns, order, y, y, 2)
        neighbours_votes(X, y, 2)
    boundary_share(y, y, 1)
    spread(X[0])
    information_features(columns, order, np.zeros(GROUP, dtype=np.int64), y, np.bincount(y))
    linear_error(X, y == 0)
    efficiencies(columns, order, y == 0)


if __name__ == "__main__":
    start_quickly()
    compile_from_the_last(landmarkers="landmarkers" in sys.argv)
