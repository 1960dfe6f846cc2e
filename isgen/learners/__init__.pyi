from .j48 import J48, warm_up
from .learner import Learner, Parameter
from .one_r import OneR
from .registry import ALGORITHMS, LEARNERS, learner_named

__all__ = ["ALGORITHMS", "J48", "LEARNERS", "Learner", "OneR", "Parameter", "learner_named", "warm_up"]
