"""Draw rows from a mixture."""

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.features.counts import place_of_most, zero_counts
from isgen.generator.model.draws import Draws
from isgen.generator.model.mixture import Mixture
from isgen.jit import kernel

DECIMALS = 4
"""Values are rounded inside the search, so that the file is the table that was measured."""
_STEPS_PER_UNIT = 10**DECIMALS
ROUNDING_VARIANCE = 1 / (12 * _STEPS_PER_UNIT**2)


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
