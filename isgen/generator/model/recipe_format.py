"""Recipes as JSON. docs/generating.md describes the format, and every release must read all earlier ones."""

import json
from typing import Any

import numpy as np

from isgen.arrays import Floats
from isgen.errors import InputError
from isgen.generator.model.mixture import Mixture
from isgen.generator.request import LABEL_LIMITS, MAX_CELLS

FORMAT, VERSION = "isgen-recipe", 1
_LARGEST_VALUE = 1e12


def write(model: Mixture, rows: int, seed: int) -> str:
    counts = model.label_counts.tolist()
    components = [
        {
            "class": int(model.owners[index]),
            "weight": float(model.weights[index]),
            "mean": model.means[index].tolist(),
            "factor": model.factors[index].tolist(),
            "label_probabilities": [
                chances[:count].tolist()
                for chances, count in zip(model.label_probabilities[index], counts, strict=True)
            ],
        }
        for index in range(len(model.owners))
    ]
    head = {"format": FORMAT, "version": VERSION, "rows": rows, "seed": seed}
    head |= {"class_shares": model.class_shares.tolist()}
    lines = ",\n".join(map(json.dumps, components))
    return f'{json.dumps(head)[:-1]}, "components": [\n{lines}\n]}}\n'


def parse(text: str | bytes) -> tuple[Mixture, int, int]:
    """The model, the rows and the seed. The kernels trust the model, so all of it is checked here."""
    try:
        recipe = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not an isgen recipe: it is not JSON ({error}).") from None
    if not isinstance(recipe, dict) or recipe.get("format") != FORMAT:
        raise InputError(f'This is not an isgen recipe: it lacks "format": "{FORMAT}".')
    if recipe.get("version") != VERSION:
        raise InputError(
            f"This recipe has version {recipe.get('version')!r}, and this isgen reads version {VERSION}. "
            "A newer isgen may open it."
        )
    try:
        return _mixture(recipe), _whole(recipe["rows"], "rows"), _whole(recipe["seed"], "seed")
    except KeyError as error:
        raise InputError(f"The recipe is damaged: {error} is missing.") from None
    except (TypeError, ValueError, IndexError, OverflowError) as error:
        raise InputError(f"The recipe is damaged: {error}.") from None


def _mixture(recipe: dict[str, Any]) -> Mixture:
    components = recipe["components"]
    shares = _distribution(recipe["class_shares"], "class_shares")
    owners = np.array([_whole(component["class"], "class") for component in components], dtype=np.int64)
    if set(owners.tolist()) != set(range(len(shares))):
        raise ValueError("every class needs a component, and every component a class")
    weights = _numbers([component["weight"] for component in components], "weight", owners.shape)
    for label in range(len(shares)):
        _distribution(weights[owners == label], f"the weights of class {label}")

    count, width = len(components), len(components[0]["mean"])
    means = _numbers([component["mean"] for component in components], "mean", (count, width))
    factors = _numbers([component["factor"] for component in components], "factor", (count, width, width))
    label_counts = np.array(list(map(len, components[0]["label_probabilities"])), dtype=np.int64)
    if not LABEL_LIMITS[0] <= label_counts.min(initial=2) <= label_counts.max(initial=2) <= LABEL_LIMITS[1]:
        raise ValueError("an attribute must have from {} to {} labels".format(*LABEL_LIMITS))
    if count * len(label_counts) * label_counts.max(initial=1) > MAX_CELLS:
        raise ValueError("the model is too large")
    chances = np.zeros((count, len(label_counts), label_counts.max(initial=1)))
    for own, component in zip(chances, components, strict=True):
        if list(map(len, component["label_probabilities"])) != label_counts.tolist():
            raise ValueError("the components differ in their numbers of labels")
        for row, values in zip(own, component["label_probabilities"], strict=True):
            row[: len(values)] = _distribution(values, "label_probabilities")
    return Mixture(shares, owners, weights, means, factors, label_counts, chances)


def _whole(value: object, name: str) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise ValueError(f"{name} must be a whole number")
    return value


def _numbers(values: object, name: str, shape: tuple[int, ...]) -> Floats:
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold numbers, as many in each component") from None
    if array.shape != shape and (array.size or np.prod(shape)):
        raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
    if not (np.abs(array) < _LARGEST_VALUE).all():
        raise ValueError(f"{name} holds a value that is too large or not a number")
    return array.reshape(shape)


def _distribution(values: Any, name: str) -> Floats:
    array = _numbers(values, name, (len(values),))
    if (array < 0).any() or abs(array.sum() - 1) > 1e-6:
        raise ValueError(f"{name} must be 0 or more and sum to 1")
    return array
