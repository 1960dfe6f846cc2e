"""Cross-validation as the map does it, in this process."""

import warnings
from collections.abc import Sequence

from isgen.data import Dataset
from isgen.evaluation.folds import standard_splits
from isgen.evaluation.metrics import Scores
from isgen.evaluation.naming import setups_named
from isgen.evaluation.outcome import Success
from isgen.evaluation.validation import Trial, cross_validate


def scores_on(table: Dataset, algorithms: Sequence[str]) -> list[Scores]:
    scores = []
    for setup in setups_named(algorithms):
        with warnings.catch_warnings(action="ignore"):
            outcome = cross_validate(Trial(setup.build, table, standard_splits(table), 3600))
        assert isinstance(outcome, Success)
        scores.append(outcome.scores)
    return scores
