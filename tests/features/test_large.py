import tracemalloc

import numpy as np
import pytest

import isgen
from isgen.features import measure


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
