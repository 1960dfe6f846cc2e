import re
import tracemalloc

import numba
import numpy as np
import pytest

import isgen
from isgen.features import boundary, density, measure, nonlinearity
from isgen.features.distances import as_points, unit_scaled


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=6000)
    return rng.normal(size=(6000, 8)) + y[:, None], y


def test_threads_report_progress_and_change_no_value(table, monkeypatch):
    shares = []
    threaded = isgen.measure(*table, on_progress=shares.append)
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)
    assert len(shares) > 6
    monkeypatch.setattr(measure, "THREADED_FROM", np.inf)
    assert isgen.measure(*table).features == threaded.features


def test_no_matrix_of_all_distances_is_held(table):
    isgen.measure(*table)
    tracemalloc.start()
    isgen.measure(*table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6000**2 / 4


TABLE = unit_scaled(np.random.default_rng(0).random((4, 32)))
POINTS = as_points(TABLE)
SIDE, PARENTS, BITS = np.arange(32) < 9, np.zeros(32, dtype=np.int64), np.zeros(32, dtype=np.int32)


@pytest.mark.parametrize(
    ("kernel", "arguments", "instructions"),
    [
        (
            nonlinearity.stray_share,
            (TABLE, 4, SIDE, 0),
            [r"fmul <\d+ x float>", r"fcmp \w+ <\d+ x float>"],
        ),
        (
            density._add_up,
            (np.zeros((2, 32)), TABLE, POINTS, 0, POINTS[0], 1.0),
            [r"sqrt\.v\d+f32", r"fdiv <\d+ x"],
        ),
        (
            boundary._grow_tree,
            (TABLE, POINTS.copy(), PARENTS, BITS, POINTS[0].copy(), BITS.copy()),
            [r"fmul <\d+ x float>", r"icmp \w+ <\d+ x i32>"],
        ),
    ],
    ids=["n4", "sd_v", "n1"],
)
def test_the_inner_loops_vectorise(kernel, arguments, instructions):
    # A kernel that comes from the cache cannot be inspected, so it is compiled again.
    fresh = numba.njit(error_model="numpy")(kernel.py_func)
    fresh(*arguments)
    code = fresh.inspect_llvm(fresh.signatures[0])
    for instruction in instructions:
        assert re.search(instruction, code), instruction
