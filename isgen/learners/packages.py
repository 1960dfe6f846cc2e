"""The packages that only some learners need, by the names under which they are imported."""

from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec

_PIP_NAMES = {"imblearn": "imbalanced-learn", "interpret": "interpret-core", "skbn": "scikit-bayes"}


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
        cause = " ".join(str(error).split())[:120]
        return f"its package does not load ({cause}), and on macOS may need brew install libomp."
    return None
