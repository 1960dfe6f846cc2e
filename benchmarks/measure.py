"""``isgen.measure`` beside pymfe, on one thread: ``python -m benchmarks.measure``."""

from functools import partial
from statistics import median

from threadpoolctl import threadpool_limits

import isgen
from benchmarks.peer import median_seconds, pymfe_measure, random_table, seconds

SHAPES = [(150, 4, 3), (768, 8, 2), (846, 18, 4)]
TABLES = 25


def main() -> None:
    print(f"{'table':<20}{'isgen ms':>10}{'pymfe ms':>10}{'times':>8}")
    for warm_up in (isgen.measure, pymfe_measure):
        warm_up(*random_table(*SHAPES[0]))
    for shape in SHAPES:
        ours, theirs = [], []
        for _ in range(TABLES):
            table = random_table(*shape)
            ours.append(median_seconds(partial(isgen.measure, *table), 21))
            theirs.append(seconds(partial(pymfe_measure, *table)))
        name = "{}×{}, {} classes".format(*shape)
        fast, slow = median(ours), median(theirs)
        print(f"{name:<20}{fast * 1e3:>10.2f}{slow * 1e3:>10.0f}{slow / fast:>8.0f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
