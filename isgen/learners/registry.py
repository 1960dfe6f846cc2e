"""The classifiers that isgen knows by name."""

from dataclasses import replace

from isgen.errors import InputError
from isgen.learners.boosters import BOOSTERS
from isgen.learners.breadth import BREADTH
from isgen.learners.learner import COST, GUIDE, OURS, SKLEARN, SKLEARN_SPACED, Learner, Parameter
from isgen.learners.others import OTHERS

ALGORITHMS = ("NB", "LDA", "QDA", "CART", "J48", "KNN", "L_SVM", "poly_SVM", "RBF_SVM", "RandF")
"""The ten of Muñoz et al. (2018), in the paper's order."""
ON_THE_MAP = (*ALGORITHMS, "LogReg", "MLP", "HistGB", "LightGBM", "XGBoost", "CatBoost")
"""Those that the map shows, until a user chooses others."""
TUNED_VERSIONS = {name: f"{name}_tuned" for name in ("LogReg", "KNN", "RBF_SVM", "MLP", "LightGBM")}
TUNING_ROWS = 1500

_GAMMA = Parameter("gamma", "auto", ("auto", 0.001, 0.01, 0.1, 1.0, 10.0))
_CACHE_MEGABYTES = 500

_UNTUNED = (
    Learner(
        name="NB",
        title="Naive Bayes",
        version=OURS,
        family="bayes",
        url=f"{GUIDE}/naive_bayes.html",
        estimator="isgen.learners.bayes:NaiveBayes",
        takes="table",
        parameters=(
            Parameter("alpha", 1.0, (0.01, 0.1, 1.0, 10.0)),
            Parameter("var_smoothing", 1e-9, (1e-9, 1e-6, 1e-3, 0.1)),
        ),
    ),
    Learner(
        name="LDA",
        title="Linear discriminant analysis",
        version=SKLEARN,
        family="discriminant",
        url=f"{GUIDE}/lda_qda.html",
        estimator="sklearn.discriminant_analysis:LinearDiscriminantAnalysis",
        takes="standardised",
        parameters=(Parameter("tol", 1e-4, (1e-6, 1e-4, 1e-2)),),
    ),
    Learner(
        name="QDA",
        title="Quadratic discriminant analysis",
        version=OURS,
        family="discriminant",
        url=f"{GUIDE}/lda_qda.html",
        estimator="isgen.learners.quadratic:RegularisedQDA",
        takes="standardised",
        parameters=(Parameter("reg_param", 1e-3, (1e-4, 1e-3, 0.01, 0.1, 0.5)),),
    ),
    Learner(
        name="CART",
        title="Classification tree (CART)",
        version=SKLEARN_SPACED,
        family="tree",
        url=f"{GUIDE}/tree.html",
        estimator="sklearn.tree:DecisionTreeClassifier",
        takes="spaced",
        parameters=(
            Parameter("min_samples_split", 20, (2, 5, 10, 20, 50)),
            Parameter("min_samples_leaf", 7, (1, 2, 4, 7, 15, 30)),
            Parameter("ccp_alpha", 0.002, (0.0, 0.002, 0.005, 0.01, 0.05)),
        ),
    ),
    Learner(
        name="J48",
        title="C4.5 decision tree (J48)",
        version=f"{OURS}, spaced",
        family="tree",
        url="https://en.wikipedia.org/wiki/C4.5_algorithm",
        estimator="isgen.learners.j48:SpacedJ48",
        takes="table",
        parameters=(
            Parameter("confidence", 0.25, (0.01, 0.05, 0.1, 0.25, 0.5)),
            Parameter("min_leaf", 2, (1, 2, 5, 10, 20, 50)),
            Parameter("binary_splits", False, (False, True)),
            Parameter("reduced_error_pruning", False, (False, True)),
            Parameter("unpruned", False, (False, True)),
            Parameter("subtree_raising", True, (False, True)),
            Parameter("folds", 3, (2, 3, 5, 10)),
        ),
        exclusive=("reduced_error_pruning", "unpruned"),
    ),
    Learner(
        name="KNN",
        title="Nearest neighbours",
        version=SKLEARN,
        family="neighbours",
        url=f"{GUIDE}/neighbors.html",
        estimator="sklearn.neighbors:KNeighborsClassifier",
        takes="standardised",
        parameters=(
            Parameter("n_neighbors", 3, (1, 3, 5, 9, 15, 25)),
            Parameter("weights", "uniform", ("uniform", "distance")),
        ),
    ),
    Learner(
        name="L_SVM",
        title="Linear SVM",
        version=SKLEARN,
        family="svm",
        url=f"{GUIDE}/svm.html",
        estimator="sklearn.svm:LinearSVC",
        takes="standardised",
        parameters=(COST,),
    ),
    Learner(
        name="poly_SVM",
        title="Polynomial SVM",
        version=SKLEARN,
        family="svm",
        url=f"{GUIDE}/svm.html",
        estimator="sklearn.svm:SVC",
        takes="standardised",
        parameters=(
            COST,
            _GAMMA,
            Parameter("degree", 3, (2, 3, 4, 5)),
            Parameter("coef0", 0.0, (0.0, 1.0)),
        ),
        fixed={"kernel": "poly", "cache_size": _CACHE_MEGABYTES},
    ),
    Learner(
        name="RBF_SVM",
        title="Radial basis SVM",
        version=SKLEARN,
        family="svm",
        url=f"{GUIDE}/svm.html",
        estimator="sklearn.svm:SVC",
        takes="standardised",
        parameters=(COST, _GAMMA),
        fixed={"kernel": "rbf", "cache_size": _CACHE_MEGABYTES},
    ),
    Learner(
        name="RandF",
        title="Random forest",
        version=SKLEARN_SPACED,
        family="ensemble",
        url=f"{GUIDE}/ensemble.html",
        estimator="sklearn.ensemble:RandomForestClassifier",
        takes="spaced",
        parameters=(
            Parameter("n_estimators", 100, (10, 30, 100, 300)),
            Parameter("max_features", "sqrt", ("sqrt", "log2", 0.5, 1.0)),
            Parameter("min_samples_leaf", 1, (1, 2, 5, 10)),
        ),
        randomised=True,
    ),
    Learner(
        name="OneR",
        title="One rule (OneR)",
        version=OURS,
        family="rule",
        url="https://doi.org/10.1023/A:1022631118932",
        estimator="isgen.learners.one_r:OneR",
        takes="table",
        parameters=(Parameter("min_bucket", 6, (1, 3, 6, 12, 24)),),
    ),
    *OTHERS,
    *BOOSTERS,
    *BREADTH,
)


def _tuned(name: str, estimator: str) -> Learner:
    untuned = next(learner for learner in _UNTUNED if learner.name == name)
    return replace(
        untuned,
        name=TUNED_VERSIONS[name],
        title=f"{untuned.title}, tuned",
        version=f"{untuned.version}, tuned by {OURS}",
        estimator=f"isgen.learners.tuned:{estimator}",
        parameters=(Parameter("tuning_rows", TUNING_ROWS, (500, TUNING_ROWS, 5000)),),
        fixed={},
        randomised=True,
    )


LEARNERS = (
    *_UNTUNED,
    _tuned("LogReg", "TunedLogReg"),
    _tuned("KNN", "TunedKNN"),
    _tuned("RBF_SVM", "TunedSVM"),
    _tuned("MLP", "TunedMLP"),
    _tuned("LightGBM", "TunedLightGBM"),
)


def learner_named(name: str) -> Learner:
    """Look up a built-in learner by its name.

    Parameters
    ----------
    name : str
        The name of one of ``LEARNERS``, in any letter case.

    Examples
    --------
    >>> from isgen.learners import learner_named
    >>> learner_named("randf").title
    'Random forest'
    """
    for learner in LEARNERS:
        if learner.name.casefold() == name.casefold():
            return learner
    names = ", ".join(learner.name for learner in LEARNERS)
    raise InputError(f"There is no algorithm named {name!r}. Choose from {names}.")
