"""The classifiers: a registry of pipelines, and J48 and OneR as scikit-learn estimators.

scikit-learn is slow to import, so it loads only when an estimator is first needed.
"""

from typing import TYPE_CHECKING

from isgen._support.lazy import lazy_names
from isgen.learners.learner import Learner, Parameter
from isgen.learners.registry import ALGORITHMS, LEARNERS, learner_named

__all__ = ["ALGORITHMS", "J48", "LEARNERS", "Learner", "OneR", "Parameter", "learner_named", "warm_up"]

if TYPE_CHECKING:
    from isgen.learners.j48 import J48, warm_up
    from isgen.learners.one_r import OneR
else:
    __getattr__ = lazy_names(__name__, {"j48": "J48 warm_up", "one_r": "OneR"})
