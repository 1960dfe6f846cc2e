"""Colourings by how the algorithms did. A run that failed or is still to come never gets a colour."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Self

import numpy as np

from isgen._support.text import result_text
from isgen.evaluation.metrics import Metric
from isgen.learners.families import FAMILY_OF, FAMILY_TITLES
from isgen.plots.colourings import Absence, ColourAxis, Colouring, PointColour, bands, colour_axis, gradient
from isgen.plots.layers import FAMILY_COLOURS
from isgen.plots.points import MapPoint, Performance
from isgen.plots.style import LIGHT, Theme, plain, shortened
from isgen.space.availability import marked

METRIC_WORDS: dict[Metric, str] = {
    "weighted_error": "weighted error",
    "error": "plain error",
    "balanced_error": "balanced error",
    "auc": "1 − AUC",
    "log_loss": "log loss",
}
_NEUTRAL = "#9aa0ab"


def _needing(point: MapPoint, *algorithms: str) -> Performance | Absence:
    """The point's results, if each of these algorithms has a number there."""
    known = point.performance
    if known is None:
        return Absence.UNKNOWN
    if known.failed.intersection(algorithms):
        return Absence.FAILED
    if all(name in known.errors for name in algorithms):
        return known
    if known.unavailable.intersection(algorithms).difference(known.errors):
        return Absence.UNAVAILABLE
    return Absence.UNKNOWN if known.final else Absence.PENDING


def _needing_any(point: MapPoint) -> Performance | Absence:
    known = point.performance
    if known is None:
        return Absence.UNKNOWN
    if known.errors:
        return known
    return Absence.FAILED if known.failed else Absence.PENDING


class ByError(NamedTuple):
    algorithm: str
    metric: str
    """In words, such as "weighted error"."""
    worst: float
    """The end of the scale. Give every algorithm the same, so that their maps compare."""
    best: float = 0.0
    unavailable: Collection[str] = ()

    @property
    def label(self) -> str:
        return f"{marked(self.algorithm, self.unavailable)}, {self.metric}"

    def read(self, point: MapPoint) -> PointColour | Absence:
        if isinstance(known := _needing(point, self.algorithm), Absence):
            return known
        error = known.errors[self.algorithm]
        return PointColour(error, f"{self.label}: {result_text(error)}")

    def axis(self, shades: Sequence[float], theme: Theme) -> ColourAxis:
        title = self.label + (f", capped at {self.worst:g}" if max(shades, default=0) > self.worst else "")
        return colour_axis(title, gradient(theme.scale), theme, limits=(self.best, self.worst))


class ByDifference(NamedTuple):
    first: str
    second: str
    metric: str
    unavailable: Collection[str] = ()

    @property
    def label(self) -> str:
        return f"{' − '.join(shortened(self._names, 30))}, {self.metric}"

    @property
    def _names(self) -> list[str]:
        return [marked(name, self.unavailable) for name in (self.first, self.second)]

    def read(self, point: MapPoint) -> PointColour | Absence:
        if isinstance(known := _needing(point, self.first, self.second), Absence):
            return known
        one, other = known.errors[self.first], known.errors[self.second]
        first, second = self._names
        return PointColour(one - other, f"{first} {result_text(one)}, {second} {result_text(other)}")

    def axis(self, shades: Sequence[float], theme: Theme) -> ColourAxis:
        reach = scale_end(np.abs(shades).tolist(), percentile=90)
        first, second = map(plain, shortened([self.first, self.second], 10))
        ticks = {
            -reach: f"≤ −{reach:g}<br>{first}<br>is better",
            0: "0",
            reach: f"≥ {reach:g}<br>{second}<br>is better",
        }
        return colour_axis(self.label, gradient(theme.diverging), theme, limits=(-reach, reach), ticks=ticks)


class ByGoodCount(NamedTuple):
    algorithms: int

    @property
    def label(self) -> str:
        return "Good algorithms"

    def read(self, point: MapPoint) -> PointColour | Absence:
        if isinstance(known := _needing_any(point), Absence):
            return known
        return PointColour(
            len(known.good), f"Good: {len(known.good)} of the {len(known.errors)} with a result"
        )

    def axis(self, shades: Sequence[float], theme: Theme) -> ColourAxis:
        most = max(self.algorithms, 1)
        ticks = {float(count): str(count) for count in range(0, most + 1, math.ceil(most / 10))}
        # Reversed, so that hard datasets have the colour that high errors have.
        return colour_axis(self.label, gradient(theme.scale[::-1]), theme, limits=(0, most), ticks=ticks)


class ByBest(NamedTuple):
    named: tuple[str, ...]
    """The algorithms with a colour of their own. The rest share grey with the ties."""
    complete: bool
    unavailable: Collection[str] = ()

    @classmethod
    def among(
        cls, algorithms: Sequence[str], points: Sequence[MapPoint], unavailable: Collection[str] = ()
    ) -> Self:
        """Where there are more algorithms than colours, those that win most often get them."""
        winners = (point.performance.best for point in points if point.performance)
        wins = Counter(best[0] for best in winners if len(best) == 1)
        leaders = sorted(algorithms, key=lambda name: -wins[name])[: len(LIGHT.categories)]
        return cls(
            tuple(name for name in algorithms if name in leaders),
            len(leaders) == len(algorithms),
            unavailable,
        )

    @property
    def label(self) -> str:
        return "Best algorithm"

    def read(self, point: MapPoint) -> PointColour | Absence:
        if isinstance(known := _needing_any(point), Absence):
            return known
        first, *tied = known.best
        band = 0 if tied or first not in self.named else len(self.named) - self.named.index(first)
        return PointColour(band, _winners_text(known))

    def axis(self, shades: Sequence[float], theme: Theme) -> ColourAxis:
        labels = (marked(name, self.unavailable) for name in shortened(self.named, 10))
        named = dict(zip(labels, theme.categories, strict=False))
        return _key(self.label, named, "Tie" if self.complete else "Tie, other", theme)


class ByFamily(NamedTuple):
    """By the family of the best algorithm. A user's own has none."""

    @property
    def label(self) -> str:
        return "Winning family"

    def read(self, point: MapPoint) -> PointColour | Absence:
        if isinstance(known := _needing_any(point), Absence):
            return known
        family, *tied = {FAMILY_OF.get(name) for name in known.best}
        band = 0 if tied or family is None else len(FAMILY_TITLES) - list(FAMILY_TITLES).index(family)
        return PointColour(band, _winners_text(known))

    def axis(self, shades: Sequence[float], theme: Theme) -> ColourAxis:
        named = {title: FAMILY_COLOURS[family] for family, title in FAMILY_TITLES.items()}
        return _key(self.label, named, "Tie, other", theme)


def _winners_text(known: Performance) -> str:
    names = ", ".join(marked(name, known.unavailable) for name in known.best)
    return f"Best at {result_text(known.errors[known.best[0]])}: {names}"


def _key(title: str, colours: Mapping[str, str], rest: str, theme: Theme) -> ColourAxis:
    """A band for each name from the top down, and at 0 a grey one for the rest."""
    names, scale = [rest, *reversed(list(colours))], bands([_NEUTRAL, *reversed(list(colours.values()))])
    ticks = {float(band): plain(name) for band, name in enumerate(names)}
    axis = colour_axis(title, scale, theme, limits=(-0.5, len(names) - 0.5), ticks=ticks)
    axis["colorbar"]["title"]["side"] = "top"  # At the side it would cross the longer names.
    return axis


def by_performance(
    key: str,
    pair: tuple[str, str],
    metric: str,
    algorithms: Sequence[str],
    points: Sequence[MapPoint],
    unavailable: Collection[str] = (),
) -> Colouring:
    match key:
        case "best":
            return ByBest.among(algorithms, points, unavailable)
        case "family":
            return ByFamily()
        case "good":
            return ByGoodCount(len(algorithms))
        case "difference":
            return ByDifference(*pair, metric, unavailable)
    # Generated datasets have no say in the scale, so that the others keep their colours when one arrives.
    known = (point.performance for point in points if point.origin != "generated")
    errors = [error for performance in known if performance for error in performance.errors.values()]
    if min(errors, default=0) < 0:
        return ByError(pair[0], metric, max(errors), min(errors), unavailable)
    return ByError(pair[0], metric, scale_end(errors, percentile=97), unavailable=unavailable)


def scale_end(values: Sequence[float], percentile: float) -> float:
    """A round number for the end of a scale from 0, which only a few of the values exceed."""
    usual = float(np.percentile(values, percentile)) if len(values) else 0.0
    return float(f"{usual:.1g}") or 0.1
