"""Say in plain words what decides a model's class, and which attributes matter."""

from collections.abc import Sequence

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.text import counted
from isgen.data import Attribute
from isgen.generator.model.bayes import affordable_rows, mixture_evidence
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import ClassRules, Mixture
from isgen.generator.model.sampling import Draws
from isgen.generator.model.table import model_rows

ROWS = 3000
"""Of the sample on which a model is described."""
_SLIGHT_SHARE, _MOST_NAMED, _BINS = 0.1, 4, 8
_LEAST_INFORMATION = 0.01
"""The share of the class's entropy from which an attribute counts as telling of it."""


def explain(
    model: Mixture, draws: Draws, attributes: Sequence[Attribute], challenges: Challenges
) -> list[str]:
    """``attributes`` are in the mixture's order, with the irrelevant ones last."""
    columns, components = model_rows(model, draws, challenges)
    rows, classes = columns.T, model.owners[components]
    sentences = [_causes(model, rows, classes, attributes), _informative(model, rows, classes, attributes)]
    if irrelevant := [each.name for each in attributes[rows.shape[1] :]]:
        sentences.append(
            f"{_named(irrelevant)} {'says' if len(irrelevant) == 1 else 'say'} nothing of the class."
        )
    if challenges.label_noise:
        sentences.append(f"Then {100 * challenges.label_noise:.3g}% of the rows get another class at random.")
    return sentences


def _causes(model: Mixture, rows: Floats, classes: Ints, attributes: Sequence[Attribute]) -> str:
    """Each part's share is that of the lead which the true class's score has over the others' on average."""
    if model.rules is None:
        return (
            f"The class is that of the cluster which a row was drawn from. The {len(model.class_shares)} "
            f"classes have {len(model.owners)} clusters in all."
        )
    rules, count = model.rules, min(affordable_rows(model, 1e5), len(rows))
    rows, classes = rows[:count], classes[:count]
    clusters = mixture_evidence(model, rows)
    # One far row would otherwise outweigh all the others.
    parts = (*rules.parts(rows), np.maximum(clusters - clusters.max(axis=1, keepdims=True), -30))
    shares = np.bincount(classes, minlength=len(model.class_shares)) / count
    centred = [part - part.mean(axis=0) for part in parts]
    leads = np.maximum([np.mean(part[np.arange(count), classes] - part @ shares) for part in centred], 0)
    if leads.sum() < 0.02:
        return "The class is all but pure chance."

    inputs = rules.inputs(rows)
    spreads = inputs.std(axis=0)
    wave_sizes = np.abs(rules.waves.weights) @ rules.wave_effects.std(axis=1)
    words = (
        f"a weighted sum of {_chief(rules.linear_effects.std(axis=1) * spreads, attributes)}",
        f"threshold rules such as “{_strongest_rule(rules, inputs, attributes)}”",
        f"a smooth curve in {_chief(wave_sizes * spreads, attributes)}",
        "the clusters that each class forms",
    )
    leads = leads / leads.sum()
    named = [
        f"{leads[part]:.0%} {words[part]}" for part in np.argsort(-leads) if leads[part] >= _SLIGHT_SHARE
    ]
    if len(named) == 1:
        return f"The class is decided by {words[leads.argmax()]}."
    return f"What decides the class is {'; '.join(named[:-1])}; and {named[-1]}."


def _chief(sizes: Floats, attributes: Sequence[Attribute]) -> str:
    """The fewest attributes that hold four fifths of the squared sizes."""
    order = np.argsort(-sizes, kind="stable")
    count = int(np.searchsorted(np.cumsum(sizes[order] ** 2), 0.8 * np.sum(sizes**2))) + 1
    return "mainly " * (count < len(sizes)) + _named([attributes[index].name for index in order[:count]])


def _strongest_rule(rules: ClassRules, inputs: Floats, attributes: Sequence[Attribute]) -> str:
    rule = (rules.thresholds.hold(inputs).std(axis=0) * rules.threshold_effects.std(axis=1)).argmax()
    indices, aboves, tops = (each[rule] for each in rules.thresholds)
    first_label, conditions = inputs.shape[1] - len(rules.label_scores), []
    for index in dict.fromkeys(indices.tolist()):
        above, up_to = aboves[indices == index].max(), tops[indices == index].min()
        name, labels = attributes[index]
        if np.isinf(above) and np.isinf(up_to):
            continue
        if labels:
            scores = rules.label_scores[index - first_label]
            held = [label for label, score in zip(labels, scores, strict=False) if above < score <= up_to]
            conditions.append(f"{name} is {' or '.join(held)}")
        elif np.isinf(up_to):
            conditions.append(f"{name} > {above:.10g}")
        else:
            conditions.append(f"{above:.10g} < " * bool(np.isfinite(above)) + f"{name} ≤ {up_to:.10g}")
    return " and ".join(conditions)


def _informative(model: Mixture, rows: Floats, classes: Ints, attributes: Sequence[Attribute]) -> str:
    """By each attribute's mutual information with the class, less what a sample shows by chance."""
    shares, information = np.bincount(classes) / len(classes), []
    for index, column in enumerate(rows.T):
        if index < model.continuous:
            column = np.searchsorted(np.quantile(column, np.arange(1, _BINS) / _BINS), column)
        values = np.unique(column, return_inverse=True)[1]
        joint = np.bincount(values * len(shares) + classes) / len(classes)
        by_chance = values.max() * (len(shares) - 1) / (2 * len(classes))
        shared = _entropy(np.bincount(values) / len(classes)) + _entropy(shares) - _entropy(joint)
        information.append((shared - by_chance) / _entropy(shares))
    order = np.argsort(information)[::-1]
    if (most := information[order[0]]) < _LEAST_INFORMATION:
        return "No attribute tells much of the class by itself."
    strong = [
        attributes[index].name for index in order if information[index] >= max(most / 2, _LEAST_INFORMATION)
    ]
    weak = sum(each < _LEAST_INFORMATION for each in information)
    rest = f", and {counted(weak, 'other')} next to nothing" if weak else ""
    verb = "tells" if len(strong) == 1 else "tell"
    return f"Taken one at a time, {_named(strong)} {verb} most about the class{rest}."


def _entropy(shares: Floats) -> float:
    return float(-shares[shares > 0] @ np.log(shares[shares > 0]))


def _named(names: Sequence[str]) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
