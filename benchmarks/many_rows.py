"""Searches with many rows: ``python -m benchmarks.many_rows corpus|ROWS``.

``corpus`` aims at the position of each of the corpus's large, sound tables, one for each source, with that
table's rows. A number aims that many rows at four spots. Times are by the clock, on all cores.
"""

import argparse
import resource
import time

import numpy as np

from isgen._support.arrays import Point
from isgen.data.corpus import catalogue, load_table, shipped_measurements
from isgen.generator import Request, search_for, warm_up
from isgen.generator.quality import judge
from isgen.generator.surrogate import shipped_surrogate
from isgen.space import PAPER_SPACE

FEWEST_ROWS, MOST_ROWS = 2000, 20_000
SPOTS = ((0.5, -1.5), (-0.5, -1.0), (1.5, -0.8), (0.5, 0.5))


def search(target: Point, rows: int, hidden: str = "") -> tuple[bool, float]:
    """The source ``hidden`` cannot be the search's example."""
    started = time.perf_counter()
    searching = search_for(
        Request.of(target=target, rows=rows), surrogate=shipped_surrogate().without(hidden)
    )
    made, seconds = searching.run(), time.perf_counter() - started
    print(
        f"{hidden:28} ({target[0]:5.2f}, {target[1]:5.2f}) {rows:7,} rows: reached {made.reached!s:5}, "
        f"sound {made.quality.sound!s:5}, MSE {made.mse:.4f}, {seconds:5.1f} s",
        searching.warning or "",
        flush=True,
    )
    return made.reached and made.quality.sound, seconds


def at_corpus_tables() -> list[tuple[bool, float]]:
    figures, runs = {each.name: each for each in shipped_measurements()}, {}
    for entry in catalogue():
        table = figures[entry.name]
        is_new = table.rows >= FEWEST_ROWS and entry.source not in runs
        if is_new and judge(load_table(entry.name)).quality.sound:
            runs[entry.source] = search(
                PAPER_SPACE.locate(table.values), min(table.rows, MOST_ROWS), entry.source
            )
    return list(runs.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", help="A number, or 'corpus'.")
    rows = parser.parse_args().rows
    warm_up()
    runs = at_corpus_tables() if rows == "corpus" else [search(spot, int(rows)) for spot in SPOTS]
    reached, seconds = np.array(runs).T
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{reached.sum():.0f} of {len(runs)} reached and sound, in a median of {np.median(seconds):.1f} s",
        end="",
    )
    print(f" and at most {seconds.max():.1f} s. Peak memory: {peak:.0f} MB.")


if __name__ == "__main__":
    main()
