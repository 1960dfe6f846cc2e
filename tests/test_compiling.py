import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from isgen._support.compiling import NOTICE
from tests.processes import running, wait_until

pytestmark = pytest.mark.slow


def test_only_the_first_run_compiles_and_says_so(tmp_path):
    values = np.random.default_rng(0).normal(size=(30, 2))
    pd.DataFrame(values, columns=["a", "b"]).assign(kind=["x", "y"] * 15).to_csv(
        tmp_path / "t.csv", index=False
    )
    cache = tmp_path / "kernels"
    settings = os.environ | {"NUMBA_CACHE_DIR": str(cache), "NUMBA_NUM_THREADS": "2"}
    command = [sys.executable, "-m", "isgen", "measure", tmp_path / "t.csv", "--json"]
    first, second = (subprocess.run(command, env=settings, capture_output=True, text=True) for _ in range(2))
    assert (first.stderr, second.stderr) == (f"{NOTICE}\n", "")
    assert first.stdout == second.stdout


@pytest.mark.exhaustive
def test_two_workers_that_compile_say_so_once(seeded_sqlite, tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))
    command = ("worker", "--workers", "2")
    with running(*command, settings=seeded_sqlite, stderr=subprocess.PIPE, text=True) as launcher:
        wait_until(lambda: len(list((tmp_path / "kernels").rglob("*.nbc"))) >= 5)
        launcher.terminate()
        assert launcher.stderr.read().count(NOTICE) == 1
