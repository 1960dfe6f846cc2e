"""Follows docs/tutorial.md word for word, on a map with a part of the corpus."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from isgen import load_suite
from isgen.services import open_services
from isgen.store.datasets import dataset_changes
from tests.needs import ROOT

pytestmark = pytest.mark.slow


@pytest.mark.exhaustive
def test_the_tutorial(seeded_sqlite, tmp_path):
    settings = seeded_sqlite
    with open_services(settings) as services:
        small = [record.name for record in services.datasets.with_rows() if 140 < record.rows < 180]
        with services.database.write() as connection:
            dataset_changes.trim_corpus(connection, keep=small)
    module, *steps = re.findall(
        r"```(sh|python)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL
    )
    (tmp_path / "prototypes.py").write_text(module[1])
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for language, code in steps:
        command = ["sh", "-ec", code] if language == "sh" else [sys.executable, "-c", code]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    assert "Proto in the instance space" in (tmp_path / "proto.html").read_text()
    with open_services(settings) as services:
        table, records = services.results.table(), services.datasets.with_rows()
        assert table.algorithms[-1] == "Proto"
        assert (table.errors[:, -1] >= 0).all()
        assert len(records) == len(small) + 3
    assert load_suite(tmp_path / "weaknesses.zip").manifest.cause.nunique() == 2
    baselines = load_suite(tmp_path / "mine.zip").baselines
    errors = baselines.pivot(index="dataset", columns="algorithm", values="error").iloc[0]
    assert errors.Proto - errors.KNN > 0.05
