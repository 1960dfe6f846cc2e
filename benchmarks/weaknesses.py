"""Whether weaknesses are found and named: ``python -m benchmarks.weaknesses [planted|ordinary] [--seed N]``.

``planted`` breaks five sound classifiers in one known way each, and sets each against its unbroken self.
``ordinary`` sets a logistic model on random Fourier features against LightGBM, and checks every table with
plain scikit-learn. The search has nothing written for any of them.
"""

import argparse
import time
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd
from lightgbm import LGBMClassifier
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from isgen.evaluation.foreign import estimator_setup
from isgen.generator import Generated, GeneratorSettings
from isgen.generator.duel import SandboxedFitPredict
from isgen.generator.duel.weaknesses import WeaknessSearch

ROWS = 1000


def scaled(*steps):
    return make_pipeline(StandardScaler(), *steps)


def boosted(**settings):
    return LGBMClassifier(n_jobs=1, verbose=-1, **settings)


def label_codes(frame):
    return frame.assign(**{name: frame[name].cat.codes for name in frame.select_dtypes("category")})


def first_attributes(X):
    return X[:, :4]


FOURIER = scaled(RBFSampler(gamma="scale", n_components=300, random_state=0), LogisticRegression(C=10))
PLANTED = {
    "scales": (scaled(KNeighborsClassifier(9)), KNeighborsClassifier(9)),
    "imbalance": (scaled(LogisticRegression()), scaled(LogisticRegression(class_weight="balanced"))),
    "order": (scaled(SVC()), scaled(FunctionTransformer(first_attributes), SVC())),
    "labels": (
        LinearDiscriminantAnalysis(),
        make_pipeline(FunctionTransformer(label_codes), SimpleImputer(), LinearDiscriminantAnalysis()),
    ),
    "interactions": (boosted(num_leaves=12, n_estimators=60), boosted(max_depth=1, n_estimators=200)),
}
"""The sound classifier and the broken one, by the key of the cause that should be named."""


def found(classifier, rival, count: int, seed: int, *, takes_frame: bool = False) -> list[Generated]:
    predictors = {"it": SandboxedFitPredict(estimator_setup(classifier, "it", takes_frame=takes_frame)[0])}
    if not isinstance(rival, str):
        predictors["sound"] = SandboxedFitPredict(estimator_setup(rival, "sound", takes_frame=False)[0])
    rivals = [rival if isinstance(rival, str) else "sound"]
    search = WeaknessSearch("it", rivals, predictors, GeneratorSettings(rows=ROWS, seed=seed))
    return sorted(search.tables(count, lambda share, words: None), key=lambda each: -each.duel.weight)


def planted(seed: int) -> Iterator[str]:
    for flaw, (sound, broken) in PLANTED.items():
        tables = found(broken, sound, 2, seed, takes_frame=flaw == "labels")
        first = tables[0].duel if tables else None
        verdict = "named" if first and first.cause == flaw else "missed"
        yield f"{flaw}: {verdict}. {first.explanation if first else 'No weakness was found.'}"


def ordinary(seed: int) -> Iterator[str]:
    started = time.monotonic()
    tables = found(FOURIER, "LightGBM", 5, seed)
    yield f"{len(tables)} causes in {time.monotonic() - started:.0f} s. Errors in ten new folds:"
    for made in tables:
        X = SimpleImputer().fit_transform(pd.get_dummies(made.X).astype(float))
        folds = StratifiedKFold(10, shuffle=True, random_state=seed)

        def error(model, X=X, y=made.dataset.y, folds=folds):
            return 1 - cross_val_score(model, X, y, cv=folds).mean()

        column = min(error(DecisionTreeClassifier(max_leaf_nodes=12), each[:, None]) for each in X.T)
        yield (
            f"{made.duel.cause}: it {error(FOURIER):.3f}, LightGBM {error(boosted()):.3f}, "
            f"one column {column:.3f}, linear {error(scaled(LogisticRegression())):.3f}. "
            f"{made.duel.explanation}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["planted", "ordinary"])
    parser.add_argument("--seed", type=int, default=int(np.random.default_rng().integers(1000)))
    options = parser.parse_args()
    print(f"Seed {options.seed}.")
    warnings.simplefilter("ignore")
    for part in options.parts:
        for line in {"planted": planted, "ordinary": ordinary}[part](options.seed):
            print(line, flush=True)


if __name__ == "__main__":
    main()
