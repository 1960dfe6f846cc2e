"""Look-alikes of corpus tables beside arfpy's, moved, and made harder: ``python -m benchmarks.lookalike``.

Each table's figures are appended to a file, from which an interrupted run resumes.
"""

import argparse
import json
import math
import subprocess
import time
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedGroupKFold, cross_val_score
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
HARDER, HELD_OUT = 0.1, ("LogReg", "MLP", "LightGBM", "QDA")
"""The search for a harder table uses none of these."""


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
        each.attribute_frame().astype(str).map(str).agg("|".join, axis=1) for each in (table, original)
    )
    return float(rows.isin(own).mean())


def told_apart(table: Dataset, original: Dataset) -> float:
    """The AUC of a forest that tells real rows from made ones. Equal rows share a fold."""
    both = pd.concat([complete(each).to_frame() for each in (original, table)])
    X, is_real = pd.get_dummies(both).to_numpy(float), np.arange(len(both)) < original.n_rows
    folds = StratifiedGroupKFold(4, shuffle=True, random_state=0)
    groups = np.unique(X, axis=0, return_inverse=True)[1]
    forest = RandomForestClassifier(60, min_samples_leaf=2, random_state=0)
    return float(cross_val_score(forest, X, is_real, groups=groups, cv=folds, scoring="roc_auc").mean())


def likeness(table: Dataset, seed: int, peer: str) -> list[dict[str, object]]:
    errors, home, rows = errors_on(table), isgen.measure(table).z, []
    made_by = {"isgen": by_isgen(table, seed), "arfpy": by_arfpy(table, seed, peer)}
    for maker, (made, seconds) in made_by.items():
        plain, weighted = np.abs(errors_on(made) - errors).mean(axis=0)
        figures = {
            "error": plain,
            "weighted_error": weighted,
            "told_apart": told_apart(made, table),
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
        rows.append(
            {
                "direction": direction,
                "reached": made.reached,
                "and sound": made.reached and made.quality.sound,
                "seconds": time.process_time() - started,
            }
        )
    return rows


def harder(table: Dataset, seed: int) -> list[dict[str, object]]:
    def best_error(each: Dataset) -> float:
        return min(scores.balanced_error for scores in scores_on(each, HELD_OUT))

    before, started = best_error(table), time.process_time()
    row = {"before": before, "has_room": before + HARDER <= 1 - 1 / table.n_classes}
    try:
        made = isgen.generate(like=table, match="table", harder=HARDER, seed=seed)
    except isgen.InputError:
        return [row]
    row |= {"seconds": time.process_time() - started, "reached": made.reached}
    same_sizes = sorted(made.dataset.class_counts) == sorted(table.class_counts)
    return [row | {"rise": best_error(made.dataset) - before, "same_sizes": same_sizes}]


def report(part: str, rows: pd.DataFrame) -> None:
    print(f"{rows.table.nunique()} tables")
    if part == "likeness":
        by_maker = rows.drop(columns="table").groupby("maker")
        print(by_maker.median().round(3), by_maker.quantile(0.9).round(3), sep="\nThe 90th percentile:\n")
        print(
            "Tables with over 1% copied:", rows[rows.copied > 0.01].groupby("maker").table.agg(list).to_dict()
        )
    elif part == "harder":
        roomy = rows[rows.has_room]
        hits = roomy.rise.between(HARDER / 2, 1.5 * HARDER) & roomy.same_sizes
        print(roomy.round(3).to_string(), f"Within half of the step: {hits.sum()} of {len(roomy)}", sep="\n")
        print(f"Median rise: {roomy.rise.median():.3f}, in {roomy.seconds.median():.0f} s")
    else:
        shares = rows.drop(columns=["table", "seconds"])
        print(shares.groupby("direction").mean().round(2), shares.mean(numeric_only=True).round(2), sep="\n")
        print(f"Tables that moved all four ways: {rows.groupby('table').reached.all().mean():.0%}")
        print(f"Median seconds: {rows.seconds.median():.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=("likeness", "moves", "harder"))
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
            parts = {"likeness": partial(likeness, peer=arguments.peer), "moves": moves, "harder": harder}
            rows = parts[arguments.part](table, seed)
            with arguments.results.open("a") as file:
                file.writelines(json.dumps({"table": name, **row}) + "\n" for row in rows)
    report(arguments.part, pd.read_json(arguments.results, lines=True))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
