"""From a name such as ``J48`` or ``module:Class`` to something that can be run."""

from collections.abc import Sequence
from functools import cache

from isgen.errors import InputError
from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.foreign import runnable_class
from isgen.evaluation.setups import (
    CatalogueBuild,
    LearnerInfo,
    Params,
    RunnableLearner,
    Setup,
    check_settings,
    settings_with,
    setups_of,
)
from isgen.learners import ALGORITHMS, Learner, learner_named
from isgen.learners.registry import ON_THE_MAP


def setups_named(
    names: Sequence[str] = ALGORITHMS, params: Params | None = None, seed: int = STANDARD_SEED
) -> list[Setup]:
    """Set up algorithms by name. ``module:Class`` is imported, so it must never come from a browser."""
    return setups_of([runnable_named(name) for name in names], params, seed)


def runnable_named(name: str) -> RunnableLearner:
    return runnable_class(name) if ":" in name else built_in(name)


def learner_info(learner: Learner) -> LearnerInfo:
    return LearnerInfo(
        name=learner.name,
        version=learner.version,
        title=learner.title,
        origin="built-in",
        family=learner.family,
        url=learner.url,
        randomised=learner.randomised,
        defaults=learner.defaults,
        suggested={parameter.name: parameter.suggested for parameter in learner.parameters},
        map_position=ON_THE_MAP.index(learner.name) if learner.name in ON_THE_MAP else None,
    )


def built_in(name: str) -> RunnableLearner:
    learner = learner_named(name)
    if learner.trouble:
        raise InputError(learner.trouble)
    return runnable_of(learner)


def runnable_of(learner: Learner) -> RunnableLearner:
    """This imports nothing, so trouble with its package shows only when it is built."""
    info = learner_info(learner)

    def make(params: Params, seed: int) -> Setup:
        seed = seed if learner.randomised else STANDARD_SEED
        build = CatalogueBuild(learner, params, seed)
        if params:
            check_settings(learner.name, lambda: build()[-1])
        return Setup(learner=info, settings=settings_with(info, params), seed=seed, build=build)

    return RunnableLearner(info, cache(lambda: learner.build()[-1].get_params(deep=False)), make)
