"""Turning one ingredient of a duel's model off, while all else stays, and saying what that did to the gap."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.text import counted
from isgen.data import Attribute, Dataset
from isgen.generator.duel.starts import Candidate
from isgen.generator.model.duel_report import CAUSES
from isgen.generator.model.table import Heading

SLIGHT, PLAIN_SIGNAL = 0.15, 0.45
"""A signal that is turned off gives way to a linear one of this strength, or nothing could be learnt."""
MORE_ROWS, FEW_ROWS, MANY_CLASSES = 4, 1200, 5
EXPLAINS, AS_MUCH = 0.5, 0.8
"""A cause takes away this share of the gap. Another counts as its equal from this share of its effect."""


class Ablation(NamedTuple):
    candidate: Candidate
    words: str
    """Begins a sentence, as "Without its 14 irrelevant attributes" does."""


def _turned(candidate: Candidate, **knobs: float) -> Candidate:
    return candidate._replace(theta=np.array(candidate.knobs._replace(**knobs)))


def _with_linear_signal(candidate: Candidate, **knobs: float) -> Candidate:
    return _turned(candidate, linear=max(candidate.knobs.linear, PLAIN_SIGNAL), **knobs)


def _challenged(candidate: Candidate, **challenges: float | None) -> Candidate:
    return candidate._replace(challenges=replace(candidate.challenges, **challenges))  # type: ignore[arg-type]


def _own_columns(candidate: Candidate) -> Ints:
    """The table's column for each of the model's attributes."""
    model = candidate.recipe(0).model
    return np.argsort(Heading.of(model, candidate.challenges, None).order)[: candidate.size.attributes]


def _scales(candidate: Candidate) -> Ablation | None:
    def standardised(table: Dataset) -> Dataset:
        values = table.values
        scaled = (values - np.nanmean(values, axis=0)) / np.maximum(np.nanstd(values, axis=0), 1e-12)
        return replace(table, values=np.where(table.label_counts > 0, values, scaled))

    words = "With all its numeric attributes put on one scale"
    return Ablation(candidate._replace(edit=standardised), words) if candidate.size.continuous else None


def _order(candidate: Candidate) -> Ablation | None:
    def reordered(first: list[int], table: Dataset) -> Dataset:
        order = [*first, *(index for index in range(table.n_attributes) if index not in first)]
        return replace(
            table, values=table.values[:, order], attributes=tuple(table.attributes[i] for i in order)
        )

    edit = partial(reordered, _own_columns(candidate)[np.argsort(candidate.models.ranks)].tolist())
    return Ablation(
        candidate._replace(edit=edit), "With its most telling attributes moved to the first columns"
    )


def _labels(candidate: Candidate) -> Ablation | None:
    def as_numbers(columns: Ints, scores: Floats, table: Dataset) -> Dataset:
        values, attributes = table.values.copy(), list(table.attributes)
        for column, its_scores in zip(columns, scores, strict=True):
            known = ~np.isnan(values[:, column])
            values[known, column] = its_scores[values[known, column].astype(np.int64)]
            attributes[column] = Attribute(attributes[column].name)
        return replace(table, values=values, attributes=tuple(attributes))

    if not (count := candidate.size.categorical):
        return None
    edit = partial(as_numbers, _own_columns(candidate)[-count:], candidate.models.label_scores)
    words = f"With the labels of its {counted(count, 'categorical attribute')} turned into meaningful numbers"
    return Ablation(candidate._replace(edit=edit), words)


def _imbalance(candidate: Candidate) -> Ablation | None:
    shares = candidate.challenges.class_shares(candidate.recipe(0).model.class_shares)
    ratio = shares.max() / shares.min()
    words = f"Without its class imbalance of {ratio:.1f} to 1"
    return Ablation(_challenged(candidate, imbalance=1.0), words) if ratio > 1.3 else None


def _irrelevant(candidate: Candidate) -> Ablation | None:
    count = candidate.challenges.irrelevant
    words = f"Without its {counted(count, 'irrelevant attribute')}"
    return (
        Ablation(_challenged(candidate, irrelevant=0, irrelevant_categorical=None), words) if count else None
    )


def _skew(candidate: Candidate) -> Ablation | None:
    is_skewed = candidate.size.continuous and (candidate.challenges.skew or candidate.knobs.skew > SLIGHT)
    plain = _challenged(_turned(candidate, skew=0, floors=0), skew=0.0)
    return Ablation(plain, "Without the skew of its numeric attributes") if is_skewed else None


def _outliers(candidate: Candidate) -> Ablation | None:
    has_some = candidate.size.continuous and candidate.knobs.tails > 2 * SLIGHT
    return Ablation(_turned(candidate, tails=0), "Without its outliers") if has_some else None


def _missing(candidate: Candidate) -> Ablation | None:
    share = candidate.challenges.missing_share
    words = f"Without its {share:.0%} of missing values"
    return Ablation(_challenged(candidate, missing_share=0.0), words) if share else None


def _noise(candidate: Candidate) -> Ablation | None:
    share = candidate.challenges.label_noise
    return (
        Ablation(_challenged(candidate, label_noise=0.0), f"Without its {share:.0%} of label noise")
        if share
        else None
    )


def _interactions(candidate: Candidate) -> Ablation | None:
    knobs, words = candidate.knobs, "Without interactions between its attributes"
    single = candidate._replace(extras=candidate.extras._replace(single_conditions=True))
    if max(knobs.smooth, knobs.scatter, knobs.twist) > SLIGHT:
        return Ablation(_with_linear_signal(single, smooth=0, scatter=0, twist=0), words)
    return (
        Ablation(single, words)
        if knobs.thresholds > SLIGHT and not candidate.extras.single_conditions
        else None
    )


def _thresholds(candidate: Candidate) -> Ablation | None:
    words = "With a weighted sum in place of its threshold rules"
    return (
        Ablation(_with_linear_signal(candidate, thresholds=0), words)
        if candidate.knobs.thresholds > SLIGHT
        else None
    )


def _spread(candidate: Candidate) -> Ablation | None:
    differs, words = (
        abs(candidate.knobs.spread - 0.5) > 0.05,
        "With classes that differ in place, and not in spread",
    )
    return Ablation(_with_linear_signal(candidate, spread=0.5), words) if differs else None


def _rotation(candidate: Candidate) -> Ablation | None:
    knobs, count = candidate.knobs, candidate.size.attributes
    if max(knobs.linear - 0.1, knobs.separation) > SLIGHT:
        words = f"With its class boundary along one axis, not rotated across {count} attributes"
        return Ablation(_turned(candidate, correlation=0, redundancy=0, focus=1), words)
    words = "Without the correlations that rotate its attributes"
    return Ablation(_turned(candidate, correlation=0), words) if knobs.correlation > SLIGHT else None


def _classes(candidate: Candidate) -> Ablation | None:
    def two_largest(table: Dataset) -> Dataset:
        kept = np.sort(np.argsort(-table.class_counts)[:2])
        part = table.take(np.isin(table.y, kept))
        return replace(
            part, y=np.searchsorted(kept, part.y), classes=tuple(table.classes[code] for code in kept)
        )

    count = candidate.size.classes
    words = f"With two classes in place of its {count}"
    return Ablation(candidate._replace(edit=two_largest), words) if count >= MANY_CLASSES else None


def _few_rows(candidate: Candidate) -> Ablation | None:
    rows = candidate.size.rows
    larger = candidate._replace(size=replace(candidate.size, rows=MORE_ROWS * rows))
    return (
        Ablation(larger, f"With {MORE_ROWS * rows:,} rows in place of its {rows:,}")
        if rows <= FEW_ROWS
        else None
    )


WITHOUT: Mapping[str, Callable[[Candidate], Ablation | None]] = {
    "scales": _scales,
    "order": _order,
    "labels": _labels,
    "imbalance": _imbalance,
    "irrelevant": _irrelevant,
    "skew": _skew,
    "outliers": _outliers,
    "missing": _missing,
    "noise": _noise,
    "interactions": _interactions,
    "thresholds": _thresholds,
    "spread": _spread,
    "rotation": _rotation,
    "classes": _classes,
    "few_rows": _few_rows,
}
"""By the keys of ``CAUSES``. Each gives None for a model that lacks its ingredient."""


def explain(gap: float, without: Mapping[str, float], words: Mapping[str, str]) -> tuple[str | None, str]:
    """The cause of a gap, and a sentence."""
    if not without:
        return None, ""
    effects = {key: gap - max(without[key], 0) for key in CAUSES if key in without}
    least = max(EXPLAINS * gap, AS_MUCH * max(effects.values()))
    causes = [key for key, effect in effects.items() if effect >= least]

    def fall(key: str) -> str:
        return f"from {gap:.2f} to {without[key]:z.2f}".replace("-", "−")

    if not causes:
        most = max(effects, key=effects.__getitem__)
        return None, f"No single ingredient explains the gap. {words[most]}, it still goes only {fall(most)}."
    cause, others = causes[0], " and ".join(CAUSES[key].lower() for key in causes[1:])
    return cause, f"{words[cause]}, the gap falls {fall(cause)}." + f" It also depends on: {others}." * bool(
        others
    )
