"""Recipes as JSON. docs/suites.md describes the format, and every release must read all earlier ones."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from isgen.arrays import Ints
from isgen.errors import InputError
from isgen.generator.model.challenges import NO_CHALLENGES
from isgen.generator.model.mixture import ClassRules, Mixture
from isgen.generator.model.recipe_file import Parts, RecipeFile, RecordingEntry
from isgen.generator.model.table import Column
from isgen.space import PAPER_SPACE, Space
from isgen.validation import parsed, shown

FORMAT, VERSIONS = "isgen-recipe", (1, 2, 3, 4, 5, 6)
Json = dict[str, Any]


def write(parts: Parts, irrelevant: Sequence[str]) -> str:
    model, rows, seed, challenges, schema, redrawn, space, duel = parts
    head: Json = {"format": FORMAT, "version": VERSIONS[-1], "rows": rows, "seed": seed, "space": space.name}
    head |= {"class_shares": model.class_shares.tolist()}
    lists = {"components": [_component_json(model, index) for index in range(len(model.owners))]}
    if challenges != NO_CHALLENGES:
        head |= {"challenges": vars(challenges), "irrelevant_attributes": irrelevant}
    if schema:
        head |= {"class_name": schema.class_name, "classes": schema.classes}
        head |= {"style": schema.style.model_dump(exclude_defaults=True)} if schema.style else {}
        lists |= {"columns": list(map(_column_json, schema.columns))}
        lists |= {"column_rules": [rule.model_dump() for rule in schema.rules]}
    if space.name != PAPER_SPACE.name:
        head |= {"projection": _projection_json(space)}
    if redrawn:
        head |= {"redrawn": sorted(redrawn.items())}
    if model.recording and model.rules:
        head |= {"rules": _rules_json(model.rules, model.label_counts)}
        columns = zip(*(values.tolist() for values in vars(model.recording).values()), strict=True)
        lists |= {
            "recording": [dict(zip(RecordingEntry.model_fields, each, strict=True)) for each in columns]
        }
    if duel:
        head |= {"duel": asdict(duel)}
    blocks = (f'"{key}": [\n' + ",\n".join(map(json.dumps, items)) + "\n]" for key, items in lists.items())
    return f"{json.dumps(head)[:-1]}, {', '.join(blocks)}}}\n"


def _projection_json(space: Space) -> Json:
    rows = zip(
        space.features.keys, space.mean.tolist(), space.deviation.tolist(), space.matrix.tolist(), strict=True
    )
    return {
        key: {"mean": mean, "deviation": deviation, "weights": weights}
        for key, mean, deviation, weights in rows
    }


def _component_json(model: Mixture, index: int) -> Json:
    labels = zip(model.label_probabilities[index], model.label_counts.tolist(), strict=True)
    optional = {"residuals": model.residuals, "missing": model.missing}
    return {
        "class": int(model.owners[index]),
        "weight": float(model.weights[index]),
        "mean": model.means[index].tolist(),
        "factor": model.factors[index].tolist(),
        "label_probabilities": [chances[:count].tolist() for chances, count in labels],
    } | {key: values[index].tolist() for key, values in optional.items() if values is not None}


def _rules_json(rules: ClassRules, label_counts: Ints) -> Json:
    def conditions(*rule: list[float]) -> list[Json]:
        every = (
            dict(zip(("attribute", "above", "up_to"), each, strict=True)) for each in zip(*rule, strict=True)
        )
        bounded = ({key: value for key, value in each.items() if math.isfinite(value)} for each in every)
        return [each for each in bounded if len(each) > 1]

    thresholds = zip(*(each.tolist() for each in (rules.threshold_effects, *rules.thresholds)), strict=True)
    waves = zip(
        rules.waves.weights.T.tolist(), rules.waves.phases.tolist(), rules.wave_effects.tolist(), strict=True
    )
    return {
        "label_scores": [
            scores[:count].tolist() for scores, count in zip(rules.label_scores, label_counts, strict=True)
        ],
        "linear": rules.linear_effects.tolist(),
        "thresholds": [
            {"conditions": conditions(*rule), "effects": effects} for effects, *rule in thresholds
        ],
        "waves": [
            {"weights": weights, "phase": phase, "effects": effects} for weights, phase, effects in waves
        ],
        "offsets": rules.offsets.tolist(),
        "peaks": rules.peaks.tolist(),
    }


def _column_json(column: Column) -> Json:
    place = {"name": column.name, "position": column.position}
    if margin := column.margin:
        curve = {"knots": margin.knots.tolist(), "values": margin.values.tolist()}
        return place | curve | {"decimals": margin.decimals, "step": margin.step}
    return place | ({"labels": column.labels} if column.labels else {"numbers": column.numbers})


def parse(text: str | bytes) -> Parts:
    try:
        recipe = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not an isgen recipe: it is not JSON ({error}).") from None
    if not isinstance(recipe, dict) or recipe.get("format") != FORMAT:
        raise InputError(f'This is not an isgen recipe: it lacks "format": "{FORMAT}".')
    if (version := recipe.get("version")) not in VERSIONS:
        if not isinstance(version, int):
            raise InputError("The recipe is damaged. Its version must be a whole number.")
        raise InputError(
            f"This recipe has version {shown(version)}, and this isgen reads up to version "
            f"{VERSIONS[-1]}. A newer isgen may open it."
        )
    try:
        return parsed(RecipeFile, recipe).parts()
    except InputError as error:
        raise InputError(f"The recipe is damaged. {error}") from None
