"""What some tests need from outside the project."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT.parent / "shared" / "reference"


def reference(name):
    """A file of other people's data, which is not part of the project. Skips the test without it."""
    path = REFERENCE / name
    if not path.exists():
        pytest.skip(f"the reference file {name} is not beside the checkout")
    return path


def missing_program(name):
    """Skip the test, or fail it under CI, where every program must be installed."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{name} is not installed, and CI must run this test")
    pytest.skip(f"{name} is not installed")
