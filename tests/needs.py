"""What some tests need from outside the project."""

import os
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from isgen.learners.packages import is_missing, trouble_with
from isgen.learners.registry import ON_THE_MAP, learner_named

ROOT = Path(__file__).resolve().parent.parent
RUNNABLE = tuple(name for name in ON_THE_MAP if not is_missing(learner_named(name).package))
"""The map's algorithms, less any whose package is missing."""
SLOW_LEARNERS = ("RandF", "MLP", "HistGB", "LightGBM", "XGBoost", "CatBoost")
QUICK_LEARNERS = tuple(name for name in ON_THE_MAP if name not in SLOW_LEARNERS)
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


@contextmanager
def without_package(package):
    """This process behaves as if the package had never been installed."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(sys.modules, package, None)
        _forget_packages()
        try:
            yield
        finally:
            _forget_packages()


def _forget_packages():
    is_missing.cache_clear()
    trouble_with.cache_clear()


@contextmanager
def starting_without_package(package, folder):
    """The processes that are started meanwhile lack the package, as on another machine."""
    (folder / "sitecustomize.py").write_text(f"import sys\nsys.modules[{package!r}] = None\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        yield
