"""Today's boosted trees. Three come from packages that may be missing."""

from isgen.learners.learner import GUIDE, SKLEARN, Learner, Parameter
from isgen.learners.packages import release

_OWN_LABELS = "spaced, own labels"
_ROUNDS = (30, 100, 300)
_RATES = (0.03, 0.1, 0.3)
_LEAVES = (4, 15, 31, 127)
_LEAF_ROWS = (2, 5, 20, 50)

BOOSTERS = (
    Learner(
        name="HistGB",
        title="Histogram gradient boosting",
        version=f"{SKLEARN}, {_OWN_LABELS}",
        family="ensemble",
        url=f"{GUIDE}/ensemble.html",
        estimator="sklearn.ensemble:HistGradientBoostingClassifier",
        takes="categories",
        parameters=(
            Parameter("max_iter", 100, _ROUNDS),
            Parameter("learning_rate", 0.1, _RATES),
            Parameter("max_leaf_nodes", 31, _LEAVES),
            Parameter("min_samples_leaf", 20, _LEAF_ROWS),
        ),
    ),
    Learner(
        name="LightGBM",
        title="LightGBM",
        version=f"{release('lightgbm')}, {_OWN_LABELS}",
        family="ensemble",
        url="https://lightgbm.readthedocs.io",
        estimator="lightgbm:LGBMClassifier",
        takes="categories",
        parameters=(
            Parameter("n_estimators", 100, _ROUNDS),
            Parameter("learning_rate", 0.1, _RATES),
            Parameter("num_leaves", 31, _LEAVES),
            Parameter("min_child_samples", 20, _LEAF_ROWS),
        ),
        fixed={"n_jobs": 1, "verbose": -1, "deterministic": True, "force_col_wise": True},
        package="lightgbm",
    ),
    Learner(
        name="XGBoost",
        title="XGBoost",
        version=f"{release('xgboost')}, {_OWN_LABELS}",
        family="ensemble",
        url="https://xgboost.readthedocs.io",
        estimator="isgen.learners.wrapped:XGBoost",
        takes="categories",
        parameters=(
            Parameter("n_estimators", 100, _ROUNDS),
            Parameter("learning_rate", 0.3, _RATES),
            Parameter("max_depth", 6, (2, 4, 6, 10)),
            Parameter("min_child_weight", 1.0, (0.1, 1.0, 10.0)),
        ),
        package="xgboost",
    ),
    Learner(
        name="CatBoost",
        title="CatBoost",
        version=f"{release('catboost')}, {_OWN_LABELS}",
        family="ensemble",
        url="https://catboost.ai",
        estimator="isgen.learners.wrapped:CatBoost",
        takes="categories",
        parameters=(
            Parameter("iterations", 200, (50, 200, 1000)),
            Parameter("learning_rate", 0.1, _RATES),
            Parameter("depth", 6, (2, 4, 6, 8)),
        ),
        randomised=True,
        package="catboost",
    ),
)
