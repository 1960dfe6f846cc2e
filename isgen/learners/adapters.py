"""The classifiers of the extra ``learners``, behind plain parameters. Each imports its library late."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from isgen._support.arrays import Floats, Ints
from isgen.learners.wrapped import Wrapped

_FEWEST_KEPT = 10


@dataclass(eq=False, repr=False)
class RuleList(Wrapped):
    max_depth: int = 5

    def _new_model(self) -> Any:
        from imodels import GreedyRuleListClassifier

        return OneVsRestClassifier(GreedyRuleListClassifier(**self.get_params()))

    def predict_proba(self, X: Floats) -> Floats:
        # A row that no class's list claims has no probabilities.
        with np.errstate(invalid="ignore"):
            claims = np.nan_to_num(super().predict_proba(X))
        return np.where(claims.any(axis=1, keepdims=True), claims, 1 / len(self.classes_))


@dataclass(eq=False, repr=False)
class TreeSum(Wrapped):
    max_rules: int = 12
    random_state: int = 0

    def _new_model(self) -> Any:
        from imodels import FIGSClassifier

        return FIGSClassifier(**self.get_params())


@dataclass(eq=False, repr=False)
class ShrunkTree(Wrapped):
    reg_param: float = 10.0
    max_leaf_nodes: int = 50
    random_state: int = 0

    def _new_model(self) -> Any:
        from imodels import HSTreeClassifier

        return HSTreeClassifier(**self.get_params())


@dataclass(eq=False, repr=False)
class BoostedAdditiveModel(Wrapped):
    max_rounds: int = 100
    learning_rate: float = 0.1
    max_bins: int = 64
    interactions: int = 0
    outer_bags: int = 1
    validation_size: float = 0.0
    random_state: int = 0

    def _new_model(self) -> Any:
        from interpret.glassbox import ExplainableBoostingClassifier

        plain_rounds = {"smoothing_rounds": 0, "greedy_ratio": 0.0}
        return ExplainableBoostingClassifier(**self.get_params(), **plain_rounds, n_jobs=1)


@dataclass(eq=False, repr=False)
class OneDependenceBayes(Wrapped):
    n_bins: int = 5
    alpha: float = 1.0

    def _new_model(self) -> Any:
        from skbn import AnDE

        return AnDE(n_dependence=1, **self.get_params())


@dataclass(eq=False, repr=False)
class BinnedBayes(Wrapped):
    alpha: float = 1.0

    def _new_model(self) -> Any:
        from skbn import MDLPDiscretizer

        return make_pipeline(MDLPDiscretizer(), CategoricalNB(alpha=self.alpha))


@dataclass(eq=False, repr=False)
class BalancedBagging(Wrapped):
    n_estimators: int = 10
    random_state: int = 0

    def _new_model(self) -> Any:
        from imblearn.ensemble import BalancedBaggingClassifier

        return BalancedBaggingClassifier(sampling_strategy=_balanced_counts, **self.get_params())


@dataclass(eq=False, repr=False)
class UndersampledBoosting(Wrapped):
    n_estimators: int = 20
    max_depth: int = 3
    learning_rate: float = 0.3
    random_state: int = 0

    def _new_model(self) -> Any:
        from imblearn.ensemble import RUSBoostClassifier
        from sklearn.tree import DecisionTreeClassifier

        settings = self.get_params()
        member = DecisionTreeClassifier(max_depth=settings.pop("max_depth"))
        return RUSBoostClassifier(member, sampling_strategy=_balanced_counts, **settings)


@dataclass(eq=False, repr=False)
class EditedNeighbours(Wrapped):
    n_neighbors: int = 3

    def _new_model(self) -> Any:
        from imblearn.pipeline import make_pipeline
        from imblearn.under_sampling import EditedNearestNeighbours

        editing = EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode", **self.get_params())
        return make_pipeline(editing, KNeighborsClassifier(1))


def _balanced_counts(y: Ints) -> dict[int, int]:
    """How many rows of each class to keep. A class of one row must not cut all the others down to one."""
    classes, counts = np.unique(y, return_counts=True)
    kept = np.minimum(counts, max(counts.min(), _FEWEST_KEPT))
    return dict(zip(classes.tolist(), kept.tolist(), strict=True))
