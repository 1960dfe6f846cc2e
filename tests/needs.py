"""What some tests need from outside the project."""

import os
import shutil
from pathlib import Path

import pytest

from isgen.learners.packages import is_missing
from isgen.learners.registry import ON_THE_MAP, learner_named

ROOT = Path(__file__).resolve().parent.parent
RUNNABLE = tuple(name for name in ON_THE_MAP if not is_missing(learner_named(name).package))
"""The map's algorithms, less CatBoost unless its extra is installed."""
REFERENCE = ROOT.parent / "shared" / "reference"


def reference(name):
    """A file of other people's data, which is not part of the project. Skips the test without it."""
    path = REFERENCE / name
    if not path.exists():
        pytest.skip(f"the reference file {name} is not beside the checkout")
    return path


def chromium():
    """Its headless shell if that is here, which takes far less of the processor."""
    return shutil.which("chromium-headless-shell") or shutil.which("chromium") or missing_program("chromium")


def missing_program(name):
    """Skip the test, or fail it under CI, where every program must be installed."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{name} is not installed, and CI must run this test")
    pytest.skip(f"{name} is not installed")
