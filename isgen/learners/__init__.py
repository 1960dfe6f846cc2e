"""The classifiers: a registry of pipelines, and J48 and OneR as scikit-learn estimators.

scikit-learn is slow to import, so it loads only when an estimator is first needed.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from isgen.learners.learner import Learner, Parameter
from isgen.learners.registry import ALGORITHMS, LEARNERS, learner_named

__all__ = ["ALGORITHMS", "J48", "LEARNERS", "Learner", "OneR", "Parameter", "learner_named", "warm_up"]

if TYPE_CHECKING:
    from isgen.learners.j48 import J48, warm_up
    from isgen.learners.one_r import OneR
else:

    def __getattr__(name: str) -> object:
        if module := {"J48": "j48", "warm_up": "j48", "OneR": "one_r"}.get(name):
            return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
