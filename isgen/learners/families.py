"""The families that the map of winners tells apart: learners that draw the same kind of boundary."""

from isgen.learners.registry import LEARNERS

FAMILY_TITLES = {
    "trees": "Trees",
    "linear": "Linear models",
    "kernel": "Kernels",
    "network": "Networks",
    "neighbours": "Neighbours",
    "bayes": "Bayes",
}
_BY_KIND = {"tree": "trees", "ensemble": "trees", "svm": "kernel"}
_BY_NAME = {"L_SVM": "linear", "LDA": "linear", "QDA": "bayes"}

FAMILY_OF = {
    learner.name: family
    for learner in LEARNERS
    if (family := _BY_NAME.get(learner.name) or _BY_KIND.get(learner.family, learner.family)) in FAMILY_TITLES
}
"""By the learner's name. Some, such as OneR, have none."""
