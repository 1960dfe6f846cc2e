"""How often all ten features of a table are matched, on fresh seeds: ``python -m benchmarks.features``."""

import argparse
from statistics import median

from threadpoolctl import threadpool_limits

import isgen
from isgen.data.corpus import load_table
from isgen.generator import warm_up


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", default="iris")
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    table = load_table(arguments.table)
    warm_up()
    runs = [isgen.generate(like=table, match="features") for _ in range(arguments.seeds)]
    print(
        f"{sum(run.reached for run in runs)} of {len(runs)} reached, "
        f"{sum(run.quality.sound for run in runs)} sound, "
        f"in a median of {median(run.seconds for run in runs):.1f} s"
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
