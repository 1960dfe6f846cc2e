"""Recipes as JSON. docs/suites.md describes the format, and every release must read all earlier ones."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Annotated, Any, NamedTuple, TypeVar

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, FiniteFloat

from isgen._support.arrays import Floats, Ints
from isgen._support.validation import Whole, parsed, shown
from isgen.data.style import TableStyle
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.features.registry import set_of
from isgen.generator import settings
from isgen.generator.model.challenges import NO_CHALLENGES, Challenges
from isgen.generator.model.column_rules import ColumnRule, Flags, Pairing
from isgen.generator.model.duel_report import DuelReport
from isgen.generator.model.mixture import LEAST_BEND, ClassRules, Mixture, Recording, Thresholds, Waves
from isgen.generator.model.sampling import MOST_ATTEMPTS
from isgen.generator.model.table import MOST_DECIMALS, Column, Margin, Schema
from isgen.space import PAPER_SPACE, Space

Item = TypeVar("Item")
_MOST_TERMS, _MOST_CONDITIONS = 32, 4

Many = Annotated[list[Item], Field(fail_fast=True)]
"""Only the first fault is reported, and a list may hold millions."""
Modest = Annotated[FiniteFloat, Field(gt=-1e12, lt=1e12, description="a number between -1e12 and 1e12")]
Chance = Annotated[FiniteFloat, Field(ge=0, le=1)]
Text = Annotated[str, AfterValidator(lambda text: text.encode().decode())]
"""Without a lone surrogate, which could not be written."""


class Parts(NamedTuple):
    model: Mixture
    rows: int
    seed: int
    challenges: Challenges
    schema: Schema | None
    redrawn: Mapping[int, int]
    space: Space
    duel: DuelReport | None


class _Entry(BaseModel):
    model_config = ConfigDict(defer_build=True)


class ComponentEntry(_Entry):
    owner: Whole = Field(alias="class", title="A component's class")
    weight: Modest = Field(title="A component's weight")
    mean: Many[Modest] = Field(title="A component's means")
    factor: Many[Many[Modest]] = Field(title="A component's factors")
    label_probabilities: Many[Many[Modest]] = Field(title="A component's label probabilities")
    residuals: Many[Modest] | None = Field(default=None, title="A component's residuals")
    missing: Many[Chance] | None = Field(default=None, title="A component's chances of a gap")


class ChallengesEntry(_Entry, extra="forbid"):
    imbalance: settings.Imbalance | None = None
    label_noise: settings.LabelNoise | None = None
    irrelevant: settings.Irrelevant | None = None
    missing_share: settings.MissingShare | None = None
    skew: settings.Skew | None = None
    irrelevant_categorical: Whole | None = Field(default=None, title="Irrelevant categorical attributes")

    def challenges(self, model: Mixture) -> Challenges:
        labelled, irrelevant = self.irrelevant_categorical, self.irrelevant or 0
        fewest, most = 0 if model.continuous else irrelevant, irrelevant if model.categorical else 0
        if labelled is not None and not fewest <= labelled <= most:
            raise InputError("The number of irrelevant categorical attributes does not fit the attributes.")
        return Challenges(**self.model_dump(exclude_none=True))


class ColumnEntry(_Entry):
    name: Text = Field(title="A column's name")
    position: Whole = Field(title="A column's position")
    labels: Many[Text] | None = Field(default=None, title="A column's labels")
    numbers: Many[FiniteFloat] = Field(default=[], title="A column's numbers")
    knots: Many[Modest] = Field(default=[], title="A column's knots")
    values: Many[FiniteFloat] = Field(default=[], title="A column's values")
    decimals: Whole | None = Field(
        default=None, title="A column's decimals", ge=-MOST_DECIMALS, le=MOST_DECIMALS
    )
    step: Modest | None = Field(default=None, title="A column's step", ge=1e-9)

    def column(self, label_count: int) -> Column:
        """The column of an attribute that has so many labels in the mixture, or none if it is continuous."""
        if not label_count:
            return Column(self.name, self.position, margin=self._margin())
        if self.labels is not None:
            labels = _different(self.labels, "A column's labels", label_count)
            return Column(self.name, self.position, labels=labels)
        if len(self.numbers) != label_count:
            raise InputError(f"Column {self.name!r} needs {label_count} labels or numbers.")
        return Column(self.name, self.position, numbers=tuple(self.numbers))

    def _margin(self) -> Margin:
        if self.decimals is None or not 2 <= len(self.knots) == len(self.values):
            raise InputError(f"Column {self.name!r} needs decimals, and two or more knots with a value each.")
        if self.knots != sorted(self.knots) or self.values != sorted(self.values):
            raise InputError("A column's knots and values must rise.")
        return Margin(np.array(self.knots), np.array(self.values), self.decimals, self.step)


class RecordingEntry(_Entry):
    """Its fields are in the order of those of ``Recording``."""

    flatness: FiniteFloat = Field(title="A number's flatness", ge=LEAST_BEND, le=1)
    bend: FiniteFloat = Field(title="A number's bend", ge=-2, le=2)
    gain: FiniteFloat = Field(title="A number's gain", ge=0.01, le=1e6)
    origin: Modest = Field(title="A number's origin")
    floor: Modest = Field(title="A number's floor")
    ceiling: Modest = Field(title="A number's ceiling")
    decimals: Whole = Field(title="A number's decimals", ge=0, le=10)


class ConditionEntry(_Entry):
    attribute: Whole = Field(title="A condition's attribute", ge=0)
    above: Modest = Field(default=-np.inf, title="A condition's lower bound")
    up_to: Modest = Field(default=np.inf, title="A condition's upper bound")


class ThresholdEntry(_Entry):
    conditions: Many[ConditionEntry] = Field(title="A rule's conditions")
    effects: Many[Modest] = Field(title="A rule's effects")


class WaveEntry(_Entry):
    weights: Many[Modest] = Field(title="A wave's weights")
    phase: Modest = Field(title="A wave's phase")
    effects: Many[Modest] = Field(title="A wave's effects")


class RulesEntry(_Entry):
    label_scores: Many[Many[Modest]] = Field(title="The labels' scores")
    linear: Many[Many[Modest]] = Field(title="The linear rule's effects")
    thresholds: Many[ThresholdEntry] = Field(title="The threshold rules")
    waves: Many[WaveEntry] = Field(title="The waves")
    offsets: Many[Modest] = Field(title="The classes' offsets")
    peaks: Many[Annotated[FiniteFloat, Field(ge=1e-6, le=1)]] = Field(title="The classes' peaks")

    def rules(self, model: Mixture) -> ClassRules:
        width, classes = model.continuous + model.categorical, len(model.class_shares)
        if list(map(len, self.label_scores)) != model.label_counts.tolist():
            raise InputError("Every label needs a score.")
        scores = np.zeros(model.label_probabilities.shape[1:])
        for row, values in zip(scores, self.label_scores, strict=True):
            row[: len(values)] = values
        if not (0 < len(self.thresholds) <= _MOST_TERMS and 0 < len(self.waves) <= _MOST_TERMS):
            raise InputError(f"The rules need 1 to {_MOST_TERMS} threshold rules, and as many waves.")
        waves = self.waves
        return ClassRules(
            scores,
            _shaped(self.linear, "The linear rule's effects", width, classes),
            self._thresholds(width),
            _shaped(
                [each.effects for each in self.thresholds],
                "The rules' effects",
                len(self.thresholds),
                classes,
            ),
            Waves(
                _shaped([each.weights for each in waves], "The waves' weights", len(waves), width).T,
                np.array([each.phase for each in waves]),
            ),
            _shaped([each.effects for each in waves], "The waves' effects", len(waves), classes),
            _shaped(self.offsets, "The classes' offsets", classes),
            _shaped(self.peaks, "The classes' peaks", classes),
        )

    def _thresholds(self, width: int) -> Thresholds:
        every = [rule.conditions for rule in self.thresholds]
        longest, always = max(*map(len, every), 1), ConditionEntry(attribute=0)
        if longest > _MOST_CONDITIONS or any(each.attribute >= width for rule in every for each in rule):
            raise InputError(
                f"A rule may have up to {_MOST_CONDITIONS} conditions, on attributes that exist."
            )
        padded = [rule + [always] * (longest - len(rule)) for rule in every]
        keys = ConditionEntry.model_fields
        return Thresholds._make(
            np.array([[getattr(each, key) for each in rule] for rule in padded]) for key in keys
        )


class ProjectionEntry(_Entry):
    mean: Modest = Field(title="A feature's mean")
    deviation: FiniteFloat = Field(title="A feature's deviation", gt=0, description="a number above 0")
    weights: tuple[Modest, Modest] = Field(title="A feature's two weights")


class RecipeFile(_Entry):
    """A recipe of any version: the later ones only add keys that have defaults."""

    rows: settings.Rows
    seed: settings.Seed
    class_shares: Many[Modest] = Field(title="The class shares")
    components: Many[ComponentEntry] = Field(title="The components")
    challenges: ChallengesEntry = Field(default_factory=ChallengesEntry, title="The challenges")
    columns: Many[ColumnEntry] | None = Field(default=None, title="The columns")
    classes: Many[Text] = Field(default=[], title="The classes")
    class_name: Text | None = Field(default=None, title="The class's name")
    redrawn: Many[tuple[Whole, Whole]] = Field(default=[], title="The redrawn rows")
    space: Text = Field(default=PAPER_SPACE.name, title="The space's name")
    projection: dict[str, ProjectionEntry] = Field(default={}, title="The projection")
    recording: Many[RecordingEntry] = Field(default=[], title="The recording")
    rules: RulesEntry | None = Field(default=None, title="The rules")
    duel: DuelReport | None = Field(default=None, title="The duel")
    column_rules: Many[ColumnRule] = Field(default=[], title="The rules between columns")
    style: TableStyle | None = Field(default=None, title="The style")

    def parts(self) -> Parts:
        """The arguments of a ``Recipe``, if the entries fit each other."""
        model = self._with_rules(self._mixture())
        if not all(0 <= row < self.rows and 0 < turn < MOST_ATTEMPTS for row, turn in self.redrawn):
            raise InputError("The redrawn rows name a row or an attempt that does not exist.")
        challenges, schema = self.challenges.challenges(model), self._schema(model)
        return Parts(
            model, self.rows, self.seed, challenges, schema, dict(self.redrawn), self._space(), self.duel
        )

    def _space(self) -> Space:
        if self.space == PAPER_SPACE.name and not self.projection:
            return PAPER_SPACE
        if self.space == PAPER_SPACE.name or not self.space.isprintable():
            raise InputError(f"A fitted space cannot be named {self.space!r}.")
        if (features := set_of(self.projection)) is None:
            raise InputError(f"The space {self.space!r} needs a projection of {', '.join(FEATURE_KEYS)}.")
        entries = [self.projection[key] for key in features.keys]
        return Space(
            self.space,
            mean=np.array([entry.mean for entry in entries]),
            deviation=np.array([entry.deviation for entry in entries]),
            matrix=np.array([entry.weights for entry in entries]),
            features=features,
        )

    def _mixture(self) -> Mixture:
        shares = _distribution(self.class_shares, "The class shares")
        if {component.owner for component in self.components} != set(range(len(shares))):
            raise InputError("Every class needs a component, and every component a class.")
        owners = np.array([component.owner for component in self.components], dtype=np.int64)
        weights = self._stacked("weight")
        for label in range(len(shares)):
            _distribution(weights[owners == label], f"The weights of class {label}")

        first = self.components[0]
        width, label_counts = len(first.mean), list(map(len, first.label_probabilities))
        means = self._stacked("mean", width)
        residuals = None if first.residuals is None else self._stacked("residuals", width)
        factors = self._stacked(
            "factor", width if residuals is None else min(len(first.factor), width), width
        )
        missing = None if first.missing is None else self._stacked("missing", width + len(label_counts))
        counts, chances = np.array(label_counts, dtype=np.int64), self._label_chances(label_counts)
        return Mixture(shares, owners, weights, means, factors, counts, chances, residuals, missing)

    def _stacked(self, key: str, *shape: int) -> Floats:
        """One field of all the components, which must have this shape in each."""
        values = [getattr(component, key) for component in self.components]
        return _shaped(values, f"Each component's {key}", len(values), *shape)

    def _with_rules(self, model: Mixture) -> Mixture:
        if self.rules is None:
            return model
        if model.residuals is None or model.missing is not None or self.columns is not None:
            raise InputError("A model with rules needs residuals, and cannot be a look-alike's.")
        if len(self.recording) != model.continuous:
            raise InputError("The recording needs an entry for each continuous attribute.")
        if any(abs(each.bend) < LEAST_BEND or each.floor + 1 > each.ceiling for each in self.recording):
            raise InputError(
                f"A number needs a bend of at least {LEAST_BEND} either way, and a floor below its ceiling."
            )
        columns = (
            np.array([getattr(each, key) for each in self.recording]) for key in RecordingEntry.model_fields
        )
        return replace(model, recording=Recording(*columns), rules=self.rules.rules(model))

    def _label_chances(self, label_counts: list[int]) -> Floats:
        if min(label_counts, default=2) < 2:
            raise InputError("An attribute must have at least 2 labels.")
        shape = len(self.components), len(label_counts), max(label_counts, default=1)
        if np.prod(shape) > settings.MAX_CELLS:
            raise InputError("The model is too large.")
        chances = np.zeros(shape)
        for own, component in zip(chances, self.components, strict=True):
            if list(map(len, component.label_probabilities)) != label_counts:
                raise InputError("The components differ in their numbers of labels.")
            for row, values in zip(own, component.label_probabilities, strict=True):
                row[: len(values)] = _distribution(values, "An attribute's label probabilities")
        return chances

    def _schema(self, model: Mixture) -> Schema | None:
        if self.columns is None:
            return None
        if self.class_name is None:
            raise InputError("The class's name must be given.")
        label_counts = [0] * model.continuous + model.label_counts.tolist()
        names = [*(column.name for column in self.columns), self.class_name]
        _different(names, "The columns' names", len(label_counts) + 1)
        if sorted(column.position for column in self.columns) != list(range(len(self.columns))):
            raise InputError("The columns' positions must each occur once.")
        classes = _different(self.classes, "The classes", len(model.class_shares))
        columns = tuple(map(ColumnEntry.column, self.columns, label_counts))
        by_position = {column.position: column for column in columns}
        if not all(_fits(rule, by_position) for rule in self.column_rules):
            raise InputError("A rule between columns does not fit the columns that it names.")
        return Schema(columns, classes, self.class_name, tuple(self.column_rules), self.style)


def _fits(rule: ColumnRule, columns: Mapping[int, Column]) -> bool:
    """Whether its columns exist, and it gives a column of labels only codes that have one."""
    class_position = [len(columns)] * isinstance(rule, Pairing)
    if not (set(rule.changed) <= set(columns) and set(rule.read) <= {*columns, *class_position}):
        return False
    labels = columns[rule.changed[0]].labels
    if isinstance(rule, Pairing):
        return not labels or set(rule.usual) <= {None, *range(len(labels))}
    return isinstance(rule, Flags) or not labels


def _shaped(values: Sequence[object], name: str, *shape: int) -> Floats:
    try:
        array = np.array(values, dtype=np.float64)
    except ValueError:
        array = None
    if array is None or (array.shape != shape and (array.size or all(shape))):
        raise InputError(f"{name} must hold numbers, in the size {' by '.join(map(str, shape))}.")
    return array.reshape(shape)


def _distribution(values: Sequence[float] | Floats, name: str) -> Floats:
    array = np.array(values, dtype=np.float64)
    if (array < 0).any() or abs(array.sum() - 1) > 1e-6:
        raise InputError(f"{name} must be 0 or more and sum to 1.")
    return array


def _different(texts: list[str], name: str, count: int) -> tuple[str, ...]:
    if not len(texts) == len(set(texts)) == count:
        raise InputError(f"{name} must be {count} different texts.")
    return tuple(texts)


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
