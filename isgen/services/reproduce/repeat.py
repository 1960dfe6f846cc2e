"""One search, and the ten algorithms' errors on what it found."""

import time
import warnings
from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from isgen._support.arrays import Point
from isgen.data import Dataset, to_csv
from isgen.errors import IsgenError
from isgen.evaluation.folds import standard_splits
from isgen.evaluation.naming import setups_named
from isgen.evaluation.outcome import Failure
from isgen.evaluation.sandbox.runner import TIME_LIMIT
from isgen.evaluation.validation import Trial, cross_validate
from isgen.generator import search_for
from isgen.services.reproduce.plan import Repeat


@dataclass(frozen=True, kw_only=True)
class Finished:
    name: str
    seed: int | None
    z: Point
    mse: float
    evaluations: int
    cpu_seconds: float
    errors: dict[str, float]
    """Empty in the hypercube experiment, which asks only where a dataset lands."""


def carry_out(repeat: Repeat) -> tuple[Finished, bytes]:
    """Make one repeat, and give its figures and its dataset as CSV."""
    started = time.process_time()
    with threadpool_limits(1):
        generated = search_for(repeat.request).run()
    assert generated.mse is not None
    errors = weighted_errors(generated.dataset) if repeat.part == "trials" else {}
    finished = Finished(
        name=repeat.name,
        seed=repeat.request.settings.seed,
        z=generated.z,
        mse=generated.mse,
        evaluations=generated.evaluations,
        cpu_seconds=time.process_time() - started,
        errors=errors,
    )
    return finished, to_csv(generated.dataset)


def weighted_errors(dataset: Dataset) -> dict[str, float]:
    """Cross-validate the ten algorithms as ``isgen evaluate`` does. Tables this small need no sandbox."""
    setups, folds = setups_named(), standard_splits(dataset)
    errors = {}
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        for setup in setups:
            outcome = cross_validate(Trial(setup.build, dataset, folds, TIME_LIMIT))
            if isinstance(outcome, Failure):
                raise IsgenError(f"{setup.learner.name} gave no result. {outcome.reason}")
            errors[setup.learner.name] = outcome.scores.weighted_error
    return errors
