import json
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from isgen.cli import main


@pytest.fixture
def isgen(capsys, tmp_path, monkeypatch, seeded_sqlite, compiled):
    """Runs a command line in a folder that holds ``mine.csv``, and checks its exit status."""
    monkeypatch.chdir(tmp_path)
    values = np.random.default_rng(0).normal(size=(50, 2))
    pd.DataFrame(values, columns=["a", "b"]).assign(kind=["x", "y"] * 25).to_csv("mine.csv", index=False)

    def run(line, status=0):
        with pytest.raises(SystemExit) as stop:
            main(line.split())
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return SimpleNamespace(out=out, err=err, json=json.loads(out) if "--json" in line and out else None)

    return run
