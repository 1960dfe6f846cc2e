"""The shipped members as a suite. Their figures come with them, so nothing is measured or run."""

import gzip
import json
from pathlib import Path
from typing import Any

from isgen.data import Format
from isgen.evaluation.folds import PLAIN
from isgen.features import FEATURE_KEYS
from isgen.generator import Recipe
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.space.winners import WINNERS, winners
from isgen.suites.command import export_command
from isgen.suites.writing import PackedSuite, Provenance, Row, pack_suite

CONTRASTS = "contrasts"
MEMBERS = Path(__file__).with_name("members")


def shipped_members() -> list[dict[str, Any]]:
    return [json.loads(gzip.decompress(path.read_bytes())) for path in sorted(MEMBERS.glob("*.json.gz"))]


def pack_contrasts(file_format: Format) -> PackedSuite:
    members = shipped_members()
    recipes = [Recipe.from_text(each["recipe"]) for each in members]
    manifest = [_entry(*each, file_format) for each in zip(members, recipes, strict=True)]
    contents = (
        (recipe.rebuild(), PLAIN, each["recipe"]) for each, recipe in zip(members, recipes, strict=True)
    )
    baselines: list[Row] = [
        {"dataset": each["name"], "algorithm": algorithm, **errors, "status": "ok"}
        for each in members
        for algorithm, errors in each["baselines"].items()
    ]
    provenance = Provenance(
        export_command(CONTRASTS, file_format.suffix[1:]), built_in=CONTRASTS, author="The isgen project"
    )
    return PackedSuite(manifest, pack_suite(manifest, contents, baselines, provenance, file_format))


def _entry(member: Row, recipe: Recipe, file_format: Format) -> dict[str, Any]:
    name, values, categorical = member["name"], member["values"], recipe.size.categorical
    z1, z2 = winners().space.locate(values)
    return {
        "name": name,
        "file": f"datasets/{name}{file_format.suffix}",
        "recipe": f"recipes/{name}.json",
        "folds": f"folds/{name}.csv",
        "class_column": "class",
        **member["contest"],
        "rows": recipe.rows,
        "continuous": values["attributes"] - categorical,
        "categorical": categorical,
        "classes": values["classes"],
        "seed": recipe.seed,
        **{challenge: getattr(recipe.challenges, challenge) or None for challenge in CHALLENGE_NAMES},
        **member["quality"] | {"warnings": " ".join(member["quality"]["warnings"])},
        "bayes_error": member["bayes_error"],
        "space": WINNERS,
        "z1": z1,
        "z2": z2,
        **{key: values[key] for key in FEATURE_KEYS},
    }
