"""Look-alikes of corpus tables beside arfpy's, and how far they move: ``python -m benchmarks.lookalike``.

Each table's figures are appended to a file, from which an interrupted run resumes.
"""

import argparse
import json
import math
import subprocess
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import isgen
from benchmarks.runs import scores_on
from isgen.data import Dataset, complete
from isgen.data.corpus import catalogue, load_table, shipped_measurements
from isgen.data.tidy import tidy
from isgen.generator import warm_up
from isgen.learners import ALGORITHMS

MOST_ROWS, MOST_ATTRIBUTES, MOVE = 3000, 100, 0.5
"""Larger tables are left out only because ten algorithms on three versions of each would take hours."""


def some_tables(count: int, rng: np.random.Generator) -> list[str]:
    """At random, and no two from the same source."""
    small = {
        m.name for m in shipped_measurements() if m.rows <= MOST_ROWS and m.attributes <= MOST_ATTRIBUTES
    }
    entries = [entry for entry in catalogue() if entry.name in small and not entry.variant_of]
    by_source = {entries[index].source: entries[index].name for index in rng.permutation(len(entries))}
    return list(by_source.values())[:count]


def by_isgen(table: Dataset, seed: int) -> tuple[Dataset, float]:
    started = time.process_time()
    return isgen.generate(like=table, match="table", seed=seed).dataset, time.process_time() - started


def by_arfpy(table: Dataset, seed: int, python: str) -> tuple[Dataset, float]:
    """It takes no missing values, so it gets the table filled."""
    with TemporaryDirectory() as folder:
        file = Path(folder) / "table.npz"
        values = np.column_stack([complete(table).values, table.y])
        np.savez(file, values=values, is_categorical=np.append(table.label_counts > 0, True))
        script = Path(__file__).with_name("arfpy_peer.py")
        subprocess.run([python, "-P", "-W", "ignore", script, file, str(seed)], check=True)
        with np.load(file) as made:
            values, seconds = made["values"], float(made["seconds"])
    return tidy(replace(table, values=values[:, :-1], y=values[:, -1].astype(np.int64))), seconds


def errors_on(table: Dataset) -> np.ndarray:
    return np.array([(scores.error, scores.weighted_error) for scores in scores_on(table, ALGORITHMS)])


def copied(table: Dataset, original: Dataset) -> float:
    rows, own = (
        each.to_frame().iloc[:, :-1].astype(str).map(str).agg("|".join, axis=1) for each in (table, original)
    )
    return float(rows.isin(own).mean())


def likeness(table: Dataset, seed: int, peer: str) -> list[dict[str, object]]:
    errors, home, rows = errors_on(table), isgen.measure(table).z, []
    made_by = {"isgen": by_isgen(table, seed), "arfpy": by_arfpy(table, seed, peer)}
    for maker, (made, seconds) in made_by.items():
        plain, weighted = np.abs(errors_on(made) - errors).mean(axis=0)
        figures = {
            "error": plain,
            "weighted_error": weighted,
            "distance": math.dist(isgen.measure(made).z, home),
        }
        rows.append({"maker": maker, **figures, "copied": copied(made, table), "seconds": seconds})
    return rows


def moves(table: Dataset, seed: int) -> list[dict[str, object]]:
    """In four directions, a quarter turn apart, from a random first one."""
    home, turn, rows = isgen.measure(table).z, np.random.default_rng(seed).uniform(-45, 45), []
    for quarter, direction in enumerate(("right", "up", "left", "down")):
        angle = math.radians(90 * quarter + turn)
        target = (home[0] + MOVE * math.cos(angle), home[1] + MOVE * math.sin(angle))
        started = time.process_time()
        made = isgen.generate(target, like=table, match="table", seed=seed)
        has_size = sorted(made.dataset.class_counts) == sorted(table.class_counts)
        rows.append(
            {
                "direction": direction,
                "reached": made.reached,
                "and sound": made.reached and made.quality.sound,
                "at the same rows": made.reached and made.dataset.n_rows == table.n_rows,
                "and shares": made.reached and has_size,
                "seconds": time.process_time() - started,
            }
        )
    return rows


def report(part: str, rows: pd.DataFrame) -> None:
    print(f"{rows.table.nunique()} tables")
    if part == "likeness":
        by_maker = rows.drop(columns="table").groupby("maker")
        print(by_maker.median().round(3), by_maker.quantile(0.9).round(3), sep="\nThe 90th percentile:\n")
        print(
            "Tables with over 1% copied:", rows[rows.copied > 0.01].groupby("maker").table.agg(list).to_dict()
        )
    else:
        shares = rows.drop(columns=["table", "seconds"])
        print(shares.groupby("direction").mean().round(2), shares.mean(numeric_only=True).round(2), sep="\n")
        print(f"Tables that moved all four ways: {rows.groupby('table').reached.all().mean():.0%}")
        print(f"Median seconds: {rows.seconds.median():.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("likeness", "moves"))
    parser.add_argument("results", type=Path)
    parser.add_argument("--tables", type=int, default=36)
    parser.add_argument("--seed", type=int, default=0, help="It picks the tables too.")
    parser.add_argument("--peer", default=".venv-arfpy/bin/python", help="A Python that has arfpy.")
    arguments = parser.parse_args()
    arguments.results.touch()
    done = {json.loads(line)["table"] for line in arguments.results.read_text().splitlines()}
    warm_up()
    for place, name in enumerate(some_tables(arguments.tables, np.random.default_rng(arguments.seed))):
        if name not in done:
            table, seed = load_table(name), arguments.seed + place
            rows = moves(table, seed) if arguments.part == "moves" else likeness(table, seed, arguments.peer)
            with arguments.results.open("a") as file:
                file.writelines(json.dumps({"table": name, **row}) + "\n" for row in rows)
    report(arguments.part, pd.read_json(arguments.results, lines=True))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
