"""Recipes as JSON. docs/recipes.md describes the format, and every release must read all earlier ones."""

import json
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from isgen.errors import InputError
from isgen.generator.limits import MAX_CELLS, checked
from isgen.generator.model.challenges import CHALLENGE_NAMES, NO_CHALLENGES, Challenges
from isgen.generator.model.draws import MOST_ATTEMPTS
from isgen.generator.model.mixture import Mixture
from isgen.generator.model.recipe_fields import distribution, numbers, texts, whole
from isgen.generator.model.schema import MOST_DECIMALS, Column, Margin, Schema

FORMAT, VERSIONS = "isgen-recipe", (1, 2)
Json = dict[str, Any]


class Parts(NamedTuple):
    model: Mixture
    rows: int
    seed: int
    challenges: Challenges
    schema: Schema | None
    redrawn: Mapping[int, int]


def write(parts: Parts, irrelevant: Sequence[str]) -> str:
    """In version 1 where that can hold it, so that an older isgen opens it too."""
    model, rows, seed, challenges, schema, redrawn = parts
    head: Json = {"format": FORMAT, "version": 1, "rows": rows, "seed": seed}
    head |= {"class_shares": model.class_shares.tolist()}
    lists = {"components": [_component_json(model, index) for index in range(len(model.owners))]}
    if challenges != NO_CHALLENGES:
        head |= {"version": 2, "challenges": vars(challenges), "irrelevant_attributes": irrelevant}
    if schema:
        head |= {"version": 2, "class_name": schema.class_name, "classes": schema.classes}
        head |= {"redrawn": sorted(redrawn.items())}
        lists |= {"columns": list(map(_column_json, schema.columns))}
    blocks = (f'"{key}": [\n' + ",\n".join(map(json.dumps, items)) + "\n]" for key, items in lists.items())
    return f"{json.dumps(head)[:-1]}, {', '.join(blocks)}}}\n"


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


def _column_json(column: Column) -> Json:
    place = {"name": column.name, "position": column.position}
    if margin := column.margin:
        curve = {"knots": margin.knots.tolist(), "values": margin.values.tolist()}
        return place | curve | {"decimals": margin.decimals}
    return place | ({"labels": column.labels} if column.labels else {"numbers": column.numbers})


def parse(text: str | bytes) -> Parts:
    try:
        recipe = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not an isgen recipe: it is not JSON ({error}).") from None
    if not isinstance(recipe, dict) or recipe.get("format") != FORMAT:
        raise InputError(f'This is not an isgen recipe: it lacks "format": "{FORMAT}".')
    if recipe.get("version") not in VERSIONS:
        raise InputError(
            f"This recipe has version {recipe.get('version')!r}, and this isgen reads up to version "
            f"{VERSIONS[-1]}. A newer isgen may open it."
        )
    try:
        model, rows = _mixture(recipe), whole(recipe["rows"], "rows")
        schema = _schema(recipe, model) if "columns" in recipe else None
        challenges, redrawn = _challenges(recipe.get("challenges", {}), model), _redrawn(recipe, rows)
        return Parts(model, rows, whole(recipe["seed"], "seed"), challenges, schema, redrawn)
    except KeyError as error:
        raise InputError(f"The recipe is damaged: {error} is missing.") from None
    except (TypeError, ValueError, IndexError, OverflowError, AttributeError) as error:
        raise InputError(f"The recipe is damaged: {str(error).rstrip('.')}.") from None


def _mixture(recipe: Json) -> Mixture:
    components = recipe["components"]

    def stacked(key: str, *shape: int) -> Any:
        return numbers([component[key] for component in components], key, (len(components), *shape))

    shares = distribution(recipe["class_shares"], "class_shares")
    owners = np.array([whole(component["class"], "class") for component in components], dtype=np.int64)
    if set(owners.tolist()) != set(range(len(shares))):
        raise ValueError("every class needs a component, and every component a class")
    weights = stacked("weight")
    for label in range(len(shares)):
        distribution(weights[owners == label], f"the weights of class {label}")

    first = components[0]
    width, label_counts = len(first["mean"]), np.array([*map(len, first["label_probabilities"])], np.int64)
    means = stacked("mean", width)
    residuals = stacked("residuals", width) if "residuals" in first else None
    factors = stacked("factor", width if residuals is None else min(len(first["factor"]), width), width)
    missing = stacked("missing", width + len(label_counts)) if "missing" in first else None
    if missing is not None and not ((missing >= 0) & (missing <= 1)).all():
        raise ValueError("missing must hold chances from 0 to 1")
    if label_counts.min(initial=2) < 2:
        raise ValueError("an attribute must have at least 2 labels")
    if len(components) * len(label_counts) * label_counts.max(initial=1) > MAX_CELLS:
        raise ValueError("the model is too large")
    chances = np.zeros((len(components), len(label_counts), label_counts.max(initial=1)))
    for own, component in zip(chances, components, strict=True):
        if list(map(len, component["label_probabilities"])) != label_counts.tolist():
            raise ValueError("the components differ in their numbers of labels")
        for row, values in zip(own, component["label_probabilities"], strict=True):
            row[: len(values)] = distribution(values, "label_probabilities")
    return Mixture(shares, owners, weights, means, factors, label_counts, chances, residuals, missing)


def _challenges(given: Json, model: Mixture) -> Challenges:
    if unknown := set(given) - set(vars(NO_CHALLENGES)):
        raise ValueError(f"there is no challenge {min(unknown)!r}")
    values: Json = {
        name: checked(name, given[name]) for name in CHALLENGE_NAMES if given.get(name) is not None
    }
    labelled = given.get("irrelevant_categorical")
    if labelled is not None:
        most = values.get("irrelevant", 0)
        if (
            not most * (not model.continuous)
            <= whole(labelled, "irrelevant")
            <= most * bool(model.categorical)
        ):
            raise ValueError("irrelevant_categorical does not fit the attributes")
    return Challenges(**values, irrelevant_categorical=labelled)


def _redrawn(recipe: Json, rows: int) -> dict[int, int]:
    attempts = {whole(row, "redrawn"): whole(turn, "redrawn") for row, turn in recipe.get("redrawn", ())}
    if not all(0 <= row < rows and 0 < turn < MOST_ATTEMPTS for row, turn in attempts.items()):
        raise ValueError("redrawn names a row or an attempt that does not exist")
    return attempts


def _schema(recipe: Json, model: Mixture) -> Schema:
    label_counts, columns = [0] * model.continuous + model.label_counts.tolist(), recipe["columns"]
    names = [*(column["name"] for column in columns), recipe["class_name"]]
    texts(names, "the columns' names", len(label_counts) + 1)
    if sorted(whole(column["position"], "position") for column in columns) != list(range(len(columns))):
        raise ValueError("the columns' positions must each occur once")
    classes = texts(recipe["classes"], "classes", len(model.class_shares))
    return Schema(tuple(map(_column, columns, label_counts)), classes, recipe["class_name"])


def _column(column: Json, labels: int) -> Column:
    place = column["name"], column["position"]
    if labels and "labels" in column:
        return Column(*place, labels=texts(column["labels"], "labels", labels))
    if labels:
        return Column(
            *place, numbers=tuple(numbers(column["numbers"], "numbers", (labels,), math.inf).tolist())
        )
    knots = numbers(column["knots"], "knots", (max(len(column["knots"]), 2),))
    values = numbers(column["values"], "values", knots.shape, math.inf)
    if (np.diff(knots) < 0).any() or (values[1:] < values[:-1]).any():
        raise ValueError("a column's knots and values must rise")
    if abs(whole(column["decimals"], "decimals")) > MOST_DECIMALS:
        raise ValueError(f"decimals must be at most {MOST_DECIMALS}")
    return Column(*place, margin=Margin(knots, values, column["decimals"]))
