"""Rebuild the members whose blueprint has changed: ``python -m tools.contrasts.build``."""

import gzip
import json
import warnings
from dataclasses import asdict
from typing import Any

import numpy as np
from rich.progress import track
from sklearn.exceptions import ConvergenceWarning

from isgen.data import Dataset
from isgen.evaluation.folds import PLAIN, STANDARD_SEED
from isgen.evaluation.metrics import METRICS
from isgen.evaluation.naming import built_in
from isgen.evaluation.outcome import Success
from isgen.evaluation.validation import Trial
from isgen.generator import Recipe
from isgen.generator.quality import judge
from isgen.learners.families import FAMILY_OF
from isgen.learners.registry import ON_THE_MAP
from isgen.space import measure_dataset
from isgen.suites.contrasts.packing import MEMBERS, shipped_members
from tools.contrasts.blueprints import BLUEPRINTS, FAVOURED, Blueprint
from tools.contrasts.trial import trial

SAMPLES = 3
BASELINES = tuple(name for name in ON_THE_MAP if name != "CatBoost")
"""Those that `make run` installs, so that any user can check them."""


def member(blueprint: Blueprint) -> dict[str, Any]:
    recipe, family = blueprint.recipe, FAVOURED[blueprint.pattern]
    table = recipe.rebuild()
    return {
        "name": blueprint.name,
        "recipe": recipe.to_text(),
        "values": measure_dataset(table, landmarkers=True).values,
        "quality": asdict(judge(table).quality),
        "bayes_error": recipe.bayes_error(),
        "contest": {"favours": family, **_leads(recipe, family)},
        "baselines": {name: _baseline(name, table) for name in BASELINES},
    }


def _leads(recipe: Recipe, family: str) -> dict[str, object]:
    """By the mean errors on fresh samples. A loser's setting is chosen in hindsight, which flatters it."""
    trials = [trial(recipe, family, seed) for seed in range(1, SAMPLES + 1)]
    errors = {name: np.mean([each[name] for each in trials], axis=0) for name in ON_THE_MAP}
    own = min((name for name in errors if FAMILY_OF[name] == family), key=lambda name: errors[name][0])
    others = [name for name in errors if FAMILY_OF[name] != family]
    rival = min(others, key=lambda name: errors[name].min())
    return {
        "winner": own,
        "lead": round(min(errors[name][0] for name in others) - errors[own][0], 4),
        "tuned_rival": rival,
        "tuned_lead": round(errors[rival].min() - errors[own][0], 4),
    }


def _baseline(name: str, table: Dataset) -> dict[str, float]:
    outcome = Trial(
        built_in(name).make({}, 0).build, table, PLAIN.splits(table, STANDARD_SEED), time_limit=600
    ).run()
    assert isinstance(outcome, Success), outcome
    return {metric: getattr(outcome.scores, metric) for metric in METRICS}


def main() -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    shipped = {each["name"]: each["recipe"] for each in shipped_members()}
    for blueprint in track([each for each in BLUEPRINTS if shipped.get(each.name) != each.recipe.to_text()]):
        content = gzip.compress(json.dumps(member(blueprint)).encode(), mtime=0)
        (MEMBERS / f"{blueprint.name}.json.gz").write_bytes(content)


if __name__ == "__main__":
    main()
