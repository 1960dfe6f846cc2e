"""What is on the map, for the page and for notebooks. Only what is asked for is read."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
import shapely

from isgen._support.arrays import Bools, Floats, Point
from isgen._support.text import chosen
from isgen.errors import InputError
from isgen.evaluation.metrics import Metric
from isgen.features.registry import ALL_FEATURES
from isgen.plots import COLOURINGS, Colouring, Figure, MapPoint, Performance, Theme, map_figure
from isgen.plots.by_performance import METRIC_WORDS, ByFamily, by_performance
from isgen.plots.colourings import ByValue
from isgen.plots.instance_map import FEATURE_TITLES, solid_map
from isgen.plots.layers import boundary_trace, footprint_colour, outline, region_traces
from isgen.plots.style import Trace, shortened
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.results import Results
from isgen.services.spaces.analysis import Analysis, Population
from isgen.services.spaces.space_records import SpaceRecord
from isgen.services.spaces.spaces import USUAL_DATASETS, Selection, Spaces
from isgen.space import footprints
from isgen.space.availability import marked
from isgen.space.footprints import Footprint, GoodRule
from isgen.space.ranks import rounding_of
from isgen.space.study import KINDS, Kind, Study
from isgen.space.winners import AXIS_WORDS
from isgen.store.experiments.records import ErrorTable
from isgen.store.records import MapPoints


def stored_points(
    stored: MapPoints, results: ErrorTable, rule: GoodRule, usual: Study, unavailable: Collection[str] = ()
) -> list[MapPoint]:
    """As in the ``usual`` study's footprints, an algorithm that ran on few datasets beats no other."""
    rivals = np.isin(results.algorithms, usual.apart, invert=True)
    rounding = rounding_of(results.errors, np.isin(results.algorithms, usual.external))
    performances = _performances(
        results.algorithms,
        results.errors,
        results.failed,
        rule.good(results.errors, results.baselines, results.sizes, rivals),
        footprints.best(results.errors, rivals, rounding),
        final=False,
        unavailable=frozenset(unavailable),
    )
    # By id, as a dataset may have come or gone between the two reads.
    return _points(stored, dict(zip(results.dataset_ids.tolist(), performances, strict=True)))


def awaiting_points(stored: MapPoints) -> list[MapPoint]:
    """With their results still to come."""
    return _points(stored, dict.fromkeys(stored.ids.tolist(), Performance({})))


def table_points(study: Study, origin: str, prefix: str, rule: GoodRule) -> list[MapPoint]:
    """Each row's id is the prefix and its number."""
    rule = GoodRule() if rule.kind == "noise" else rule  # A table does not give its datasets' rows.
    performances = _performances(
        study.algorithms, study.errors, study.failed, study.good(rule), study.best, final=True
    )
    keys = study.feature_set.keys if study.feature_set else tuple(map(column_key, study.feature_names))
    columns = zip(study.names, study.z.tolist(), study.features.tolist(), performances, strict=True)
    return [
        MapPoint(f"{prefix}:{index}", name, origin, (z1, z2), dict(zip(keys, row, strict=True)), False, known)
        for index, (name, (z1, z2), row, known) in enumerate(columns)
    ]


def column_key(feature_name: str) -> str:
    """Keeps a user's column apart from our own colourings, whatever it is called."""
    return f"column:{feature_name}"


def _points(stored: MapPoints, performances: Mapping[int, Performance]) -> list[MapPoint]:
    keys = ALL_FEATURES.keys
    columns = stored.ids.tolist(), stored.names, stored.origins, *stored.z.T.tolist(), stored.profiles
    return [
        MapPoint(
            id_,
            name,
            origin,
            (z1, z2),
            dict(zip(keys, row.tolist(), strict=True)),
            id_ in stored.missed,
            performances.get(id_),
        )
        for id_, name, origin, z1, z2, row in zip(*columns, strict=True)
    ]


def _performances(
    algorithms: Sequence[str],
    errors: Floats,
    failed: Bools,
    good: Bools,
    best: Bools,
    *,
    final: bool,
    unavailable: frozenset[str] = frozenset(),
) -> list[Performance]:
    # Datasets with the same marks share one collection of names, which spares the garbage collector.
    names = cache(lambda marks: tuple(compress(algorithms, marks)))
    name_set = cache(lambda marks: frozenset(names(marks)))
    marks = (map(np.ndarray.tobytes, each) for each in (np.isfinite(errors), failed, good, best))
    return [
        Performance(
            errors=dict(zip(names(known), compress(numbers.tolist(), known), strict=True)),
            failed=name_set(has_failed),
            good=name_set(is_good),
            best=names(is_best),
            final=final,
            unavailable=unavailable,
        )
        for numbers, known, has_failed, is_good, is_best in zip(errors, *marks, strict=True)
    ]


_SUMMARIES = ("best", "good", "family")


class MapQuestion(NamedTuple):
    space: str
    population: Population
    metric: Metric
    rule: GoodRule

    @property
    def is_ours(self) -> bool:
        return isinstance(self.population, Selection)


class Colour(NamedTuple):
    key: str
    """That of a size or a feature, or error, difference, best, family or good."""
    first: str = ""
    second: str = ""
    """The algorithms of an error or a difference."""

    @property
    def algorithms(self) -> list[str]:
        """Those that it needs, if it needs fewer than all."""
        return {"error": [self.first], "difference": [self.first, self.second]}.get(self.key, [])


class Outlined(NamedTuple):
    """Names a footprint."""

    algorithm: str
    kind: Kind

    @property
    def spelt(self) -> str:
        return self.algorithm if self.kind == "good" else f"{self.algorithm}:{self.kind}"


@dataclass(frozen=True)
class MapContent:
    question: MapQuestion
    analysis: Analysis
    spaces: Spaces
    datasets: Datasets
    results: Results

    @cached_property
    def space(self) -> SpaceRecord:
        return self.spaces.get(self.question.space)

    @property
    def metric(self) -> Metric:
        """Tables from elsewhere have one kind of error only."""
        return self.question.metric if self.question.is_ours else "weighted_error"

    @property
    def metric_words(self) -> str:
        return self.study.scale.noun if self.question.population == "table" else METRIC_WORDS[self.metric]

    @cached_property
    def study(self) -> Study:
        """The datasets that count in footprints and recommendations."""
        return self._study(self.question.population)

    @cached_property
    def points(self) -> list[MapPoint]:
        return self.analysis.map_points.get(self.question, self.analysis.version, self._read_points)

    def point(self, key: str) -> MapPoint | None:
        """By its id, or else by its name. Our own dataset goes before a table's row of that name."""
        named = (point for point in reversed(self.points) if point.name == key)
        return next((point for point in self.points if str(point.id) == key), None) or next(named, None)

    def stored_within(self, corners: Sequence[Point]) -> list[str]:
        """The names of the stored datasets inside a polygon."""
        if len(corners) < 3 or not self.space.measurable:
            return []
        stored = self.datasets.points(self.spaces.measurable(self.space.name))
        return list(compress(stored.names, shapely.contains_xy(shapely.Polygon(corners), stored.z)))

    def study_of(self, point: MapPoint) -> Study:
        """The population that a point belongs to, since different ones are never pooled."""
        if point.origin == "published":
            return self._study("published")
        is_chosen = point.origin == "imported" or self.question.is_ours
        return self.study if is_chosen else self._study(USUAL_DATASETS)

    def _read_points(self) -> list[MapPoint]:
        rule, points = self.question.rule, []
        if self.question.population == "table":
            points += table_points(self.study, "imported", f"table:{self.space.name}", rule)
        if not self.space.measurable:
            return points
        others = self._measured_points()
        if points and not self.study.scale.is_error:  # Errors cannot share a scale with costs.
            others = [point._replace(performance=None) for point in others]
        return points + others

    def _measured_points(self) -> list[MapPoint]:
        rule, points = self.question.rule, []
        if "published" in self.analysis.populations(self.space.name):
            published = table_points(self._study("published"), "published", "published", rule)
            comparable = self.metric == "weighted_error"
            points += published if comparable else [point._replace(performance=None) for point in published]
        stored = self.datasets.points(self.spaces.measurable(self.space.name))
        ours = self.study if self.question.is_ours else self._study(USUAL_DATASETS)
        return points + stored_points(stored, self._errors, rule, ours, self.unavailable)

    @cached_property
    def algorithms(self) -> list[str]:
        ours = self._errors.algorithms if self.space.measurable else ()
        theirs = () if self.question.is_ours else self.study.algorithms
        return list(dict.fromkeys((*ours, *theirs)))

    @cached_property
    def unavailable(self) -> dict[str, str]:
        """Why some of our algorithms cannot run, by name."""
        return self.results.unavailable(self._errors.algorithms) if self.space.measurable else {}

    def label(self, algorithm: str) -> str:
        return marked(algorithm, self.unavailable)

    @cached_property
    def _preselected(self) -> list[str]:
        """The last algorithm and the first, of those that a new dataset will get a result of."""
        added = self.results.added_algorithms()
        able = [name for name in self.algorithms if name not in self.unavailable and added.get(name, True)]
        offered = able or self.algorithms
        return offered[-1:] + offered[:1]

    @property
    def values(self) -> dict[str, ByValue]:
        """The sizes and features that the map can be coloured by."""
        if self.space.measurable:
            return COLOURINGS
        meaning = "A column of the imported table."
        columns = (ByValue(column_key(name), name, "Features", meaning) for name in self.space.feature_names)
        return {column.key: column for column in columns}

    def colour_named(self, wanted: object) -> Colour:
        """None, a size, a feature, "best", "family", "good", an algorithm, or a pair as in "J48:KNN"."""
        usual = Colour(next(iter(self.values)), *self._preselected)
        if wanted is None:
            return usual._replace(key="family") if self.space.regions else usual
        if pair := self._pair(wanted):
            first, second = pair
            if second == "":
                return usual._replace(key="error", first=self._algorithm(first))
            return Colour("difference", self._algorithm(first), self._algorithm(second))
        self._errors.refuse_if_unscored(wanted)
        name = chosen(wanted, [*self._colour_keys, *self.algorithms], "colour")
        if name in self._colour_keys:
            return usual._replace(key=self._colour_keys[name])
        return usual._replace(key="error", first=name)

    def spelt(self, colour: Colour) -> str:
        """The text that ``colour_named`` reads."""
        if colour.key == "difference":
            return f"{colour.first}:{colour.second}"
        if colour.key == "error":
            return colour.first + ":" * (colour.first in self._colour_keys)
        return next(name for name, key in self._colour_keys.items() if key == colour.key)

    def footprint_named(self, wanted: object) -> Outlined:
        """An algorithm, for where it is good, or it and the kind as a pair or as in "J48:best"."""
        name, kind = self._pair(wanted) or (wanted, "good")
        return Outlined(self._algorithm(name), chosen(kind, KINDS, "kind of footprint"))

    def figure(
        self,
        points: Sequence[MapPoint],
        colour: Colour,
        outlined: Sequence[Outlined],
        theme: Theme,
        *,
        arrows: bool,
    ) -> Figure:
        space, edge = self.space, self.space.fit.boundary if self.space.fit else ()
        beneath = [
            *(
                region_traces(space.regions, edge, [each.z for each in points if each.origin == "corpus"])
                if space.regions
                else ()
            ),
            *(trace for place, each in enumerate(outlined) for trace in self._outline(each, place, theme)),
            *([boundary_trace(edge, theme)] if edge else ()),
        ]
        own = {key: each.label for key, each in self.values.items()}
        features: Mapping[str, str] = FEATURE_TITLES if self.space.measurable else own
        axes = AXIS_WORDS if space.origin == "winners" else None
        return map_figure(
            points, self._colouring(colour), theme, beneath, features=features, arrows=arrows, axes=axes
        )

    def traces_after(self, dataset_id: int, colour_key: str, theme: Theme) -> list[Trace]:
        """The datasets that were stored after this one. No other is read, nor any result."""
        if not self.space.measurable:
            return []
        stored = self.datasets.points_after(dataset_id, self.spaces.measurable(self.space.name))
        # Until there are results, all colourings by performance look alike.
        figure = map_figure(
            awaiting_points(stored), self.values.get(colour_key, ByFamily()), theme, features={}
        )
        return [trace | {"type": "scatter"} for trace in figure["data"] if "customdata" in trace]

    def solid_figure(self, points: Sequence[MapPoint], colour: Colour, theme: Theme) -> Figure:
        """The view of a space in three dimensions."""
        space = self.space
        if not (space.fit and space.fit.depth):
            raise InputError(f"The space {space.name!r} is a plane. Fit one in three dimensions first.")
        keys = space.features.keys if space.features else tuple(map(column_key, space.feature_names))
        values = np.array([[point.values[key] for key in keys] for point in points]).reshape(-1, len(keys))
        depths = space.projection.standardise(values) @ space.fit.depth
        return solid_map(points, depths.tolist(), self._colouring(colour), theme)

    def footprint(self, algorithm: str, kind: Kind) -> Footprint | None:
        """None where the datasets that count have no results of this algorithm."""
        return self.study.footprints(self.question.rule, kind).get(algorithm)

    def _outline(self, outlined: Outlined, place: int, theme: Theme) -> list[Trace]:
        found = self.footprint(*outlined)
        whose = ", published" if self.question.population == "published" else ""
        algorithm = shortened(self.algorithms, 30)[self.algorithms.index(outlined.algorithm)]
        name = f"{self.label(algorithm)} is {outlined.kind}{whose}"
        return outline(found, footprint_colour(outlined.kind, theme, place), name=name) if found else []

    def _colouring(self, colour: Colour) -> Colouring:
        return self.values.get(colour.key) or by_performance(
            colour.key,
            (colour.first, colour.second),
            self.metric_words,
            self.algorithms,
            self.points,
            self.unavailable,
        )

    @cached_property
    def _colour_keys(self) -> dict[str, str]:
        """By the names that users know: the columns of an imported table go by their own."""
        names = list(self.values) if self.space.measurable else self.space.feature_names
        keys: dict[str, str] = dict(zip(names, self.values, strict=True))
        return keys | {key + "*" * (key in keys): key for key in _SUMMARIES}

    def _pair(self, wanted: object) -> tuple[object, object] | None:
        if isinstance(wanted, tuple | list) and len(wanted) == 2:
            return wanted[0], wanted[1]
        if not isinstance(wanted, str) or wanted in (*self._colour_keys, *self.algorithms):
            return None
        cuts = (len(name) for name in self.algorithms if wanted.casefold().startswith(name.casefold()))
        return next(
            ((wanted[:cut], wanted[cut + 1 :]) for cut in cuts if wanted[cut : cut + 1] in (":", ",")), None
        )

    def _algorithm(self, name: object) -> str:
        self._errors.refuse_if_unscored(name)
        return chosen(name, self.algorithms, "algorithm")

    @cached_property
    def _errors(self) -> ErrorTable:
        return self.results.table(self.metric)

    def _study(self, population: Population) -> Study:
        return self.analysis.study(self.space.name, population, self.metric)
