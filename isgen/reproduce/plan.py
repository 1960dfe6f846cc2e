"""Which searches a reproduction makes."""

import time
import warnings
import zlib
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np
from scipy.stats import qmc
from threadpoolctl import threadpool_limits

from isgen._support.arrays import Point
from isgen._support.text import counted
from isgen.data import Dataset, to_csv
from isgen.data.corpus import load_table
from isgen.errors import IsgenError
from isgen.evaluation.folds import standard_splits
from isgen.evaluation.naming import setups_named
from isgen.evaluation.outcome import Failure
from isgen.evaluation.sandbox.runner import TIME_LIMIT
from isgen.evaluation.validation import Trial, cross_validate
from isgen.features import FEATURE_KEYS
from isgen.generator import search_for
from isgen.generator.request import Request
from isgen.generator.settings import Method
from isgen.reproduce import published
from isgen.reproduce.published import HEART_FEATURES, IRIS, TEMPLATES, TRIALS, Shape, Template
from isgen.space import PAPER_SPACE, measure_dataset

Part = Literal["trials", "hypercube"]


class Effort(NamedTuple):
    repeats: int
    max_evals: int

    def __str__(self) -> str:
        return f"{counted(self.repeats, 'repeat')} of at most {counted(self.max_evals, 'evaluation')}"


_FULL = Effort(published.REPEATS, published.EVALUATIONS)
# The trials stop early, but most hypercube targets are out of reach and use their whole budget.
_QUICK = (Effort(3, 25_000), Effort(1, 4_000))


class Repeat(NamedTuple):
    part: Part
    group: str
    """The trial's name, or the name of the template whose size a hypercube search keeps."""
    name: str
    request: Request


@dataclass(frozen=True)
class ReproductionPlan:
    method: Method
    seed: int
    trials: Effort
    hypercube: Effort

    @classmethod
    def of(
        cls,
        method: Method = "paper",
        seed: int = 0,
        *,
        quick: bool = False,
        repeats: int | None = None,
        max_evals: int | None = None,
    ) -> Self:
        usual = _QUICK if quick else (_FULL, _FULL)
        efforts = (Effort(repeats or each.repeats, max_evals or each.max_evals) for each in usual)
        return cls(method, seed, *efforts)

    @property
    def scale(self) -> str:
        return {(_FULL, _FULL): "full", _QUICK: "quick"}.get((self.trials, self.hypercube), "custom")

    @property
    def title(self) -> str:
        return f"{self.scale.capitalize()} run, method {self.method}, seed {self.seed}"

    def targets(self) -> list[Point]:
        """Draw the hypercube's targets as the paper did, since it does not list its own."""
        unit = qmc.LatinHypercube(d=2, rng=self.seed).random(published.HYPERCUBE_TARGETS)
        return [(z1, z2) for z1, z2 in qmc.scale(unit, *published.HYPERCUBE_CORNERS).round(3).tolist()]

    def repeats(self) -> list[Repeat]:
        features = {template: template_features(template) for template in TEMPLATES}
        repeats = []
        for trial in TRIALS:
            wanted = features[trial.template]
            aim = (
                Request.of(features=wanted)
                if trial.match == "features"
                else Request.of(target=position(wanted))
            )
            repeats += self._repeated("trials", trial.name, trial.name, aim, trial.shape)
        for template in TEMPLATES:
            for number, target in enumerate(self.targets(), 1):
                stem = f"{template.name.lower()}-sized-target-{number}"
                repeats += self._repeated(
                    "hypercube", template.name, stem, Request.of(target=target), template.shape
                )
        return repeats

    def _repeated(self, part: Part, group: str, stem: str, aim: Request, shape: Shape) -> list[Repeat]:
        effort = self.trials if part == "trials" else self.hypercube
        request = aim.with_settings(**shape._asdict(), method=self.method, max_evals=effort.max_evals)
        names = (f"{stem}-repeat-{number}" for number in range(1, effort.repeats + 1))
        # A seed that follows from the name is the same in any order, and in any number of processes.
        return [
            Repeat(part, group, name, request.with_settings(seed=zlib.crc32(f"{self.seed} {name}".encode())))
            for name in names
        ]


def template_features(template: Template) -> dict[str, float]:
    if template is IRIS:
        return measure_dataset(load_table("iris")).features
    return dict(zip(FEATURE_KEYS, HEART_FEATURES, strict=True))


def position(features: dict[str, float]) -> Point:
    return PAPER_SPACE.position(np.array([features[key] for key in FEATURE_KEYS]))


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
