"""The packages that only some learners need, by the names under which they are imported."""

import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from textwrap import shorten

_PIP_NAMES = {"imblearn": "imbalanced-learn", "interpret": "interpret-core", "skbn": "scikit-bayes"}
_LONGEST_CAUSE = 1000
"""XGBoost gives the cause after some 500 characters of advice."""


@cache
def release(package: str) -> str:
    """The package with its version, found without importing it."""
    name = _PIP_NAMES.get(package, package)
    for distribution in (name, f"{name}-cpu"):
        with suppress(PackageNotFoundError):
            return f"{name} {version(distribution)}"
    return f"{name}, not installed"


@cache
def is_missing(package: str | None) -> bool:
    """Quick, since it imports nothing."""
    return package is not None and find_spec(package) is None


@cache
def trouble_with(package: str) -> str | None:
    """Why the package cannot be used, and what to do."""
    if is_missing(package):
        return f"install its package with pip install {_PIP_NAMES.get(package, package)}."
    try:
        import_module(package)
    except Exception as error:
        cause = shorten(f"{type(error).__name__}: {error}", _LONGEST_CAUSE)
        trouble = f"{release(package)} does not load ({cause})."
        if sys.platform == "darwin" and "libomp" in cause:
            return f"{trouble} Install OpenMP with brew install libomp."
        if isinstance(error, ImportError | AttributeError | TypeError):
            return f"{trouble} It may not suit the versions beside it, such as {release('scikit-learn')}."
        return trouble
    return None
