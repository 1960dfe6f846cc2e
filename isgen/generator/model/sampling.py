"""Draw rows from a model. With the random numbers held fixed, the model alone decides them.

So a small change of the model changes the table little, which lets a search tune one table. Where the model
has rules, a row is drawn from its class's components again and again until the rules accept it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import kernel
from isgen.features.counts import place_of_most, zero_counts
from isgen.features.splitmix import uniform
from isgen.generator.model.mixture import Mixture, Size

MOST_ATTEMPTS = 64
"""At drawing one row again."""
_Stream = np.random.RandomState
"""Stored recipes depend on these very numbers, and numpy freezes only RandomState's streams."""

DECIMALS = 4
"""Values are rounded inside the search, so that the file is the table that was measured."""
_STEPS_PER_UNIT = 10**DECIMALS
ROUNDING_VARIANCE = 1 / (12 * _STEPS_PER_UNIT**2)
MOST_PROPOSALS = 256
"""For one row. If the rules accept none of them, the row is the one that they like best."""
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True, eq=False)
class Draws:
    order: Ints
    """The rows, shuffled. The classes take consecutive stretches of this."""
    component: Floats
    normal: Floats
    label: Floats
    seed: int
    attempts: Mapping[int, int] = field(default_factory=dict)
    """The rows that are drawn again, each with its attempt."""
    _kept: dict[tuple[int, ...], Any] = field(default_factory=dict)

    @classmethod
    def of(cls, size: Size, seed: int | np.random.Generator) -> Self:
        """From a seed, or from one that a generator gives."""
        if isinstance(seed, np.random.Generator):
            seed = int(seed.integers(2**32))
        rng = _Stream(seed)
        normal = rng.standard_normal((size.rows, size.continuous))
        label = rng.random_sample((size.categorical, size.rows))
        order = rng.permutation(size.rows).astype(np.int64)
        return cls(order, rng.random_sample(size.rows), normal, label, seed)

    @property
    def rows(self) -> int:
        return len(self.order)

    def with_residuals(self) -> Self:
        """With a second normal number for each attribute, which a mixture with ``residuals`` needs."""
        more = self._numbers(lambda rng: rng.standard_normal(self.normal.shape), 1)
        return replace(self, normal=np.hstack([self.normal, more]))

    def redrawn(self, attempts: Mapping[int, int]) -> Self:
        """With other numbers for these rows, which keep their classes. Each attempt has its own."""
        if not attempts:
            return self
        component, normal, label = self.component.copy(), self.normal.copy(), self.label.copy()
        rows, turns = np.array(list(attempts.items())).T
        chances = _spare_chances(self.seed, rows * MOST_ATTEMPTS + turns, 1 + len(label) + normal.shape[1])
        component[rows], label[:, rows] = chances[:, 0], chances[:, 1 : 1 + len(label)].T
        normal[rows] = scipy.special.ndtri(chances[:, 1 + len(label) :])
        return replace(self, component=component, normal=normal, label=label, attempts=attempts)

    def noise_order(self) -> Ints:
        """The rows in the order in which they lose their labels."""
        return self._numbers(lambda rng: rng.permutation(self.rows), 2)

    def shuffles(self, count: int) -> Ints:
        return self._numbers(
            lambda rng: np.array([rng.permutation(self.rows) for _ in range(count)]), 3, count
        )

    def cell_chances(self, attributes: int) -> Floats:
        return self._numbers(lambda rng: rng.random_sample((attributes, self.rows)), 4, attributes)

    def _numbers(self, draw: Callable[[_Stream], NDArray[Any]], *key: int) -> NDArray[Any]:
        """Each stage has a stream of its own, so that one stage's setting does not change another's luck."""
        if key not in self._kept:
            self._kept[key] = draw(_Stream([self.seed, key[0]]))
        return np.asarray(self._kept[key])


@kernel
def _spare_chances(seed: int, keys: Ints, width: int) -> Floats:
    """A row of uniform numbers for each key, without drawing those of the other keys."""
    chances = np.empty((len(keys), width))
    for row in range(len(keys)):
        for column in range(width):
            chances[row, column] = max(uniform((seed << 30) + keys[row] * width + column), 1e-12)
    return chances


def sample(model: Mixture, draws: Draws, class_counts: Ints) -> tuple[Floats, Ints]:
    """The values, with one attribute per row and the continuous ones first, and each row's component."""
    components = _assign_rows(class_counts, model.owners, model.weights, draws.order, draws.component)
    columns = np.empty((model.continuous + model.categorical, draws.rows))
    numbers, labels = columns[: model.continuous], columns[model.continuous :]
    if model.continuous:
        _fill_continuous(numbers, components, model.means, model.factors, draws.normal)
    if model.residuals is not None:
        numbers += (model.residuals[components] * draws.normal[:, model.continuous :]).T
    if model.categorical:
        _fill_labels(labels, components, model.label_probabilities, model.label_counts, draws.label)
    return columns, components


@kernel
def _assign_rows(class_counts: Ints, owners: Ints, weights: Floats, order: Ints, chances: Floats) -> Ints:
    components, own = np.empty(len(order), dtype=np.int64), np.empty(len(owners), dtype=np.int64)
    start = 0
    for label in range(len(class_counts)):
        n_own = 0
        for component in range(len(owners)):
            own[n_own] = component
            n_own += owners[component] == label
        for row in order[start : start + class_counts[label]]:
            pick, rest = 0, chances[row] - weights[own[0]]
            while rest >= 0 and pick < n_own - 1:
                pick += 1
                rest -= weights[own[pick]]
            components[row] = own[pick]
        start += class_counts[label]
    return components


@kernel
def _fill_continuous(
    columns: Floats, components: Ints, means: Floats, factors: Floats, normal: Floats
) -> None:
    n_sources, n_continuous = factors.shape[1:]
    point = np.empty(n_continuous)
    for row in range(len(normal)):
        component = components[row]
        for attribute in range(n_continuous):
            point[attribute] = means[component, attribute]
        for source in range(n_sources):
            noise = normal[row, source]
            for attribute in range(n_continuous):
                point[attribute] += noise * factors[component, source, attribute]
        for attribute in range(n_continuous):
            # Adding zero turns -0.0 into 0.0.
            columns[attribute, row] = np.rint(point[attribute] * _STEPS_PER_UNIT) / _STEPS_PER_UNIT + 0.0


@kernel
def _fill_labels(
    columns: Floats, components: Ints, probabilities: Floats, label_counts: Ints, chances: Floats
) -> None:
    for attribute in range(len(label_counts)):
        counts = zero_counts(label_counts[attribute])
        for row in range(len(components)):
            label, rest = 0, chances[attribute, row] - probabilities[components[row], attribute, 0]
            while rest >= 0 and label < len(counts) - 1:
                label += 1
                rest -= probabilities[components[row], attribute, label]
            columns[attribute, row] = label
            counts[label] += 1
        # A label that was never drawn takes one row from the commonest, so that none is missing.
        for label in range(len(counts)):
            if counts[label] == 0:
                commonest, luckiest, best_chance = place_of_most(counts), 0, -1.0
                for row in range(len(components)):
                    if columns[attribute, row] == commonest and chances[attribute, row] > best_chance:
                        luckiest, best_chance = row, chances[attribute, row]
                columns[attribute, luckiest] = label
                counts[commonest] -= 1
                counts[label] = 1


def sample_by_rules(model: Mixture, draws: Draws, class_counts: Ints) -> tuple[Floats, Ints]:
    """The values, with one attribute per row, and each row's class."""
    classes = np.empty(draws.rows, dtype=np.int64)
    classes[draws.order] = np.repeat(np.arange(len(class_counts)), class_counts)
    streams = np.arange(draws.rows) * MOST_ATTEMPTS
    streams[list(draws.attempts)] += np.array(list(draws.attempts.values()), dtype=np.int64)
    columns = np.ascontiguousarray(accepted_rows(model, classes, streams, draws.seed).T)
    _vary_every_column(model, columns)
    return columns, classes


def accepted_rows(model: Mixture, classes: Ints, streams: Ints, seed: int) -> Floats:
    """A row of each of these classes, from the random numbers of these streams."""
    assert model.rules is not None
    width = model.continuous + model.categorical
    rows, liking = np.empty((len(classes), width)), np.full(len(classes), -1.0)
    waiting, made = np.arange(len(classes)), 0
    while len(waiting) and made < MOST_PROPOSALS:
        count = min(max(made, 1), MOST_PROPOSALS - made)
        cells = len(waiting) * count * (width + len(model.class_shares))
        for part in np.array_split(waiting, min(1 + cells // _CELLS_AT_ONCE, len(waiting))):
            wanted = np.repeat(classes[part], count)
            keys = (streams[part, None] * MOST_PROPOSALS + made + np.arange(count)).ravel()
            proposed, luck = proposals(model, wanted, keys, seed)
            chances = model.rules.acceptance(proposed)[np.arange(len(wanted)), wanted]
            likings = np.where(luck <= chances, 2, chances).reshape(-1, count)
            best = likings.argmax(axis=1) + count * np.arange(len(part))
            is_better = likings.flat[best] > liking[part]
            rows[part[is_better]] = proposed[best[is_better]]
            liking[part[is_better]] = likings.flat[best[is_better]]
        waiting, made = waiting[liking[waiting] < 2], made + count
    return rows


def proposals(model: Mixture, classes: Ints, keys: Ints, seed: int) -> tuple[Floats, Floats]:
    """Recorded rows from the components of these classes, and a uniform number for each that is left over."""
    assert model.recording is not None
    assert model.residuals is not None
    sources, continuous = model.factors.shape[1:]
    chances = _chances(seed, keys, 2 + sources + continuous + model.categorical)
    normal = scipy.special.ndtri(chances[:, 2 : 2 + sources + continuous])

    # Each class's components divide the stretch from its number to the next.
    by_class = np.argsort(model.owners, kind="stable")
    ends = np.cumsum(model.weights[by_class])
    places = np.searchsorted(ends, classes + chances[:, 1])
    owners = model.owners[by_class]
    places = np.clip(places, np.searchsorted(owners, classes), np.searchsorted(owners, classes, "right") - 1)
    components = by_class[places]

    gaussian = model.means[components] + model.residuals[components] * normal[:, sources:]
    for source in range(sources):
        gaussian += normal[:, source, None] * model.factors[components, source]
    bounds = np.cumsum(model.label_probabilities, axis=2)[components]
    codes = (chances[:, 2 + sources + continuous :, None] > bounds).sum(axis=2)
    rows = np.hstack([model.recording.numbers(gaussian), np.minimum(codes, model.label_counts - 1)])
    return rows, chances[:, 0]


def _vary_every_column(model: Mixture, columns: Floats) -> None:
    """A reader would drop a constant column, and all samples of a model must declare the same labels."""
    assert model.recording is not None
    numbers, labels = columns[: model.continuous], columns[model.continuous :]
    for index in np.flatnonzero(np.ptp(numbers, axis=1) == 0).tolist():
        scale = 10.0 ** model.recording.decimals[index]
        units = np.rint(numbers[index, 0] * scale)
        units += 1 if units < model.recording.ceilings[index] else -1
        numbers[index, index % columns.shape[1]] = units / scale
    for index, (column, count) in enumerate(zip(labels, model.label_counts.tolist(), strict=True)):
        for absent in np.flatnonzero(np.bincount(column.astype(np.int64), minlength=count) == 0):
            commonest = np.flatnonzero(column == np.bincount(column.astype(np.int64)).argmax())
            column[commonest[index % len(commonest)]] = absent


@kernel
def _chances(seed: int, keys: Ints, width: int) -> Floats:
    """A row of uniform numbers for each key, from a place in the stream that the seed and the key decide."""
    chances = np.empty((len(keys), width))
    start = int(uniform(seed) * 2.0**52)
    for row in range(len(keys)):
        place = int(uniform(start + keys[row]) * 2.0**52)
        for column in range(width):
            chances[row, column] = max(uniform(place + column), 1e-12)
    return chances
