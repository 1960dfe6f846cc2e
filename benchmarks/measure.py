"""``isgen.measure`` beside pymfe and the processor's limit: ``python -m benchmarks.measure``."""

from functools import partial
from statistics import median

import numpy as np
from threadpoolctl import threadpool_limits

import isgen
from benchmarks.peer import median_seconds, pymfe_measure, random_table, seconds
from isgen._support.arrays import Floats
from isgen.features.distances import unit_scaled
from isgen.features.nonlinearity import stray_share

SHAPES = [(150, 4, 3), (768, 8, 2), (846, 18, 4)]
TABLES = 25
_SQUARE = np.ones((1024, 1024), dtype=np.float32)


def most_operations_a_second() -> float:
    """A matrix product in BLAS keeps the processor's vector units full, with a multiply-add in each place."""
    return _SQUARE.size * len(_SQUARE) / median_seconds(lambda: _SQUARE @ _SQUARE, 3)


def distance_operations_a_second(X: Floats) -> float:
    """N4's difference, square and sum for each attribute and pair. Fusing them would move near ties."""
    table = unit_scaled(np.ascontiguousarray(X.T))
    search = partial(stray_share, table, X.shape[1], np.arange(len(X)) % 2 == 0, 0)
    return 3 * 2 * len(table) * table.size / median_seconds(search, 21)


def main() -> None:
    print(f"{'table':<20}{'isgen ms':>10}{'pymfe ms':>10}{'times':>8}{'distances, of the limit':>26}")
    for warm_up in (isgen.measure, pymfe_measure):
        warm_up(*random_table(*SHAPES[0]))
    for shape in SHAPES:
        ours, theirs, shares = [], [], []
        for _ in range(TABLES):
            table = random_table(*shape)
            ours.append(median_seconds(partial(isgen.measure, *table), 21))
            theirs.append(seconds(partial(pymfe_measure, *table)))
            shares.append(distance_operations_a_second(table[0]) / most_operations_a_second())
        name = "{}×{}, {} classes".format(*shape)
        fast, slow = median(ours), median(theirs)
        print(f"{name:<20}{fast * 1e3:>10.2f}{slow * 1e3:>10.0f}{slow / fast:>8.0f}{median(shares):>26.0%}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
