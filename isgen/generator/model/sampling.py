"""Draw a table from a mixture, exactly as it will be written."""

from string import ascii_lowercase
from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.data import Attribute, Dataset
from isgen.features import OnProgress, measure_columns
from isgen.generator.model.mixture import Mixture, apportion
from isgen.generator.model.size import Size
from isgen.jit import kernel

_STEPS_PER_UNIT = 10_000
"""Values are rounded to four decimals inside the search, so that the file is the table that was measured."""
ROUNDING_VARIANCE = 1 / (12 * _STEPS_PER_UNIT**2)


class Draws(NamedTuple):
    """The random numbers behind a table. With them held fixed, the model alone decides it."""

    order: Ints
    """The rows, shuffled. The classes take consecutive stretches of this."""
    component: Floats
    normal: Floats
    label: Floats
    seed: int

    @classmethod
    def of(cls, size: Size, seed: int | np.random.Generator) -> Self:
        """From a seed, or from one that a generator gives."""
        if isinstance(seed, np.random.Generator):
            seed = int(seed.integers(2**32))
        # Stored recipes depend on these very numbers, and numpy freezes only RandomState's streams.
        rng = np.random.RandomState(seed)
        normal = rng.standard_normal((size.rows, size.continuous))
        label = rng.random_sample((size.categorical, size.rows))
        order = rng.permutation(size.rows).astype(np.int64)
        return cls(order, rng.random_sample(size.rows), normal, label, seed)


class Sample(NamedTuple):
    columns: Floats
    """One attribute per row, the continuous ones first."""
    label_counts: Ints
    y: Ints
    """Classes coded by first appearance, as a reader of the file will code them."""
    class_order: Ints
    """The model's class for each code."""

    def features(self, on_progress: OnProgress | None = None) -> Floats:
        return measure_columns(self.columns, self.label_counts, self.y, on_progress)

    @property
    def has_constant_column(self) -> bool:
        return bool((self.columns.min(axis=1) == self.columns.max(axis=1)).any())

    def to_dataset(self) -> Dataset:
        counts = self.label_counts.tolist()
        n_continuous = counts.count(0)
        attributes = [Attribute(f"x{index + 1}") for index in range(n_continuous)]
        attributes += [Attribute(f"c{index + 1}", _names(n)) for index, n in enumerate(counts[n_continuous:])]
        names = _names(len(self.class_order))
        classes = tuple(names[label].upper() for label in self.class_order)
        return Dataset(np.ascontiguousarray(self.columns.T), tuple(attributes), self.y, classes)


def sample(model: Mixture, draws: Draws) -> Sample:
    n_rows, n_continuous = draws.normal.shape
    class_counts = apportion(model.class_shares, n_rows, 0)
    if not class_counts.all():
        class_counts = apportion(model.class_shares, n_rows, 1)
    components, y, class_order = _assign_rows(class_counts, model.owners, model.weights, *draws[:2])
    label_counts = np.zeros(n_continuous + len(model.label_counts), dtype=np.int64)
    label_counts[n_continuous:] = model.label_counts
    columns = np.empty((len(label_counts), n_rows))
    _fill_continuous(columns, components, model.means, model.factors, draws.normal)
    _fill_labels(
        columns[n_continuous:], components, model.label_probabilities, model.label_counts, draws.label
    )
    return Sample(columns, label_counts, y, class_order)


def _names(count: int) -> tuple[str, ...]:
    """Text whose sorted order is the order of the codes."""
    if count <= len(ascii_lowercase):
        return tuple(ascii_lowercase[:count])
    return tuple(f"v{number:03}" for number in range(1, count + 1))


@kernel
def _assign_rows(
    class_counts: Ints, owners: Ints, weights: Floats, order: Ints, chances: Floats
) -> tuple[Ints, Ints, Ints]:
    components = np.empty(len(order), dtype=np.int64)
    start = 0
    for label in range(len(class_counts)):
        own = np.flatnonzero(owners == label)
        for row in order[start : start + class_counts[label]]:
            pick, rest = 0, chances[row] - weights[own[0]]
            while rest >= 0 and pick < len(own) - 1:
                pick += 1
                rest -= weights[own[pick]]
            components[row] = own[pick]
        start += class_counts[label]

    y = np.empty(len(order), dtype=np.int64)
    codes, class_order = np.full(len(class_counts), -1), np.empty(len(class_counts), dtype=np.int64)
    n_seen = 0
    for row in range(len(order)):
        label = owners[components[row]]
        if codes[label] < 0:
            codes[label], class_order[n_seen] = n_seen, label
            n_seen += 1
        y[row] = codes[label]
    return components, y, class_order


@kernel
def _fill_continuous(
    columns: Floats, components: Ints, means: Floats, factors: Floats, normal: Floats
) -> None:
    n_rows, n_continuous = normal.shape
    point = np.empty(n_continuous)
    for row in range(n_rows):
        component = components[row]
        for attribute in range(n_continuous):
            point[attribute] = means[component, attribute]
        for source in range(n_continuous):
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
        counts = np.zeros(label_counts[attribute], dtype=np.int64)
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
                commonest, luckiest, best_chance = counts.argmax(), 0, -1.0
                for row in range(len(components)):
                    if columns[attribute, row] == commonest and chances[attribute, row] > best_chance:
                        luckiest, best_chance = row, chances[attribute, row]
                columns[attribute, luckiest] = label
                counts[commonest] -= 1
                counts[label] = 1
