"""Methods that are a few of scikit-learn's parts put together."""

from dataclasses import dataclass
from typing import Any

from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, SplineTransformer

from isgen.learners.wrapped import Wrapped


@dataclass(eq=False, repr=False)
class SplineModel(Wrapped):
    n_knots: int = 4
    C: float = 1.0

    def _new_model(self) -> Any:
        return make_pipeline(SplineTransformer(self.n_knots), LogisticRegression(C=self.C, max_iter=1000))


@dataclass(eq=False, repr=False)
class KernelLogReg(Wrapped):
    n_components: int = 100
    C: float = 10.0
    random_state: int = 0

    def _new_model(self) -> Any:
        basis = Nystroem(n_components=self.n_components, random_state=self.random_state)
        return make_pipeline(basis, LogisticRegression(C=self.C, max_iter=1000))


@dataclass(eq=False, repr=False)
class SubspaceLDA(Wrapped):
    n_estimators: int = 10
    max_features: float = 0.5
    random_state: int = 0

    def _new_model(self) -> Any:
        # This solver copes with a subspace in which nothing varies.
        member = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=1e-3)
        return BaggingClassifier(member, bootstrap=False, **self.get_params())


@dataclass(eq=False, repr=False)
class ComplementBayes(Wrapped):
    alpha: float = 1.0

    def _new_model(self) -> Any:
        return make_pipeline(MinMaxScaler(clip=True), ComplementNB(alpha=self.alpha))
