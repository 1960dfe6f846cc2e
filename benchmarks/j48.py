"""J48 and OneR beside Weka's: are the models the same, and how long does J48's 10-fold run take?

Run as ``python -m benchmarks.j48 FILE.arff...``, with each file's class last. Needs a JDK and Weka 3.6.
"""

import argparse
import subprocess
import time
import warnings
from pathlib import Path

import numpy as np
from sklearn.model_selection import StratifiedKFold

from isgen.data.reader.read import read_table
from isgen.learners import J48, OneR, warm_up
from isgen.learners.columns import read_values

WEKA_JAR = Path("/usr/share/java/weka.jar")
SETTINGS = {
    ("J48", ""): J48(),
    ("J48", "-M 10"): J48(min_leaf=10),
    ("J48", "-M 1"): J48(min_leaf=1),
    ("J48", "-B"): J48(binary_splits=True),
    ("J48", "-U"): J48(unpruned=True),
    ("J48", "-S"): J48(subtree_raising=False),
    ("J48", "-C 0.05"): J48(confidence=0.05),
    ("J48", "-C 0.5"): J48(confidence=0.5),
    ("OneR", ""): OneR(),
    ("OneR", "-B 3"): OneR(min_bucket=3),
}
"""Our estimator for each of Weka's learners and options."""


def ask_weka(requests, jar=WEKA_JAR):
    """Leaves, nodes, training errors and seconds for each (file, learner, options, repeats), from one JVM."""
    lines = "".join("\t".join(map(str, request)) + "\n" for request in requests)
    command = ["java", "-cp", jar, Path(__file__).with_name("WekaPeer.java")]
    answer = subprocess.run(command, input=lines, stdout=subprocess.PIPE, text=True, check=True)
    return [tuple(map(float, line.split())) for line in answer.stdout.splitlines()]


def attributes_and_class(path):
    frame = read_table(path).frame
    return frame.iloc[:, :-1], frame.iloc[:, -1]


def summary(model, X, y):
    """Leaves, nodes and training errors. OneR has no leaves or nodes."""
    errors = int((model.fit(X, y).predict(X) != y).sum())
    return getattr(model, "n_leaves_", 0), getattr(model, "n_nodes_", 0), errors


def ten_fold_seconds(X, y):
    """CPU seconds through the estimator, and on rows that are coded beforehand, as Weka's are.

    The first includes slicing the frame with pandas, and checking and coding each fold.
    """
    codes = np.unique(y.cat.codes, return_inverse=True)[1]
    folds = list(StratifiedKFold(10, shuffle=True, random_state=1).split(X, codes))
    model = J48().fit(X, codes)
    values = read_values(model, X)
    start = time.process_time()
    for train, test in folds:
        J48().fit(X.iloc[train], codes[train]).predict(X.iloc[test])
    between = time.process_time()
    for train, test in folds:
        model._fit(values[train], codes[train])
        model._probabilities(values[test]).argmax(axis=1)
    return between - start, time.process_time() - between


def compare_models(tables, jar):
    cases = [(path, *setting) for path in tables for setting in SETTINGS]
    same = 0
    for (path, *setting), theirs in zip(cases, ask_weka([(*case, 0) for case in cases], jar), strict=True):
        ours = summary(SETTINGS[tuple(setting)], *tables[path])
        same += ours == theirs[:3]
        if ours != theirs[:3]:
            print(f"{path.name} {' '.join(setting)}: {ours} here, {theirs[:3]} in Weka")
    print(f"Same leaves, nodes and training errors in {same} of {len(cases)} runs\n")


def compare_times(tables, jar, repeats):
    # Weka goes through all the files twice and only the second pass counts, so that its code is compiled.
    answers = ask_weka([(path, "J48", "", repeats) for path in tables] * 2, jar)[len(tables) :]
    times = {
        path.name: (*np.min([ten_fold_seconds(*table) for _ in range(repeats)], axis=0), answer[3])
        for (path, table), answer in zip(tables.items(), answers, strict=True)
    }
    times["all"] = np.sum(list(times.values()), axis=0)
    print(f"{'10 folds, CPU ms':24}{'frames':>9}{'coded':>9}{'Weka':>9}")
    for name, seconds in times.items():
        print(f"{name:24}" + "".join(f"{1000 * each:9.1f}" for each in seconds))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--weka", type=Path, default=WEKA_JAR, help="Weka's jar")
    parser.add_argument("--repeats", type=int, default=3, help="the quickest of this many runs counts")
    parser.add_argument("--times-only", action="store_true")
    options = parser.parse_args()
    warnings.filterwarnings("ignore", "The least populated class")
    tables = {path: attributes_and_class(path) for path in options.files}
    warm_up()
    if not options.times_only:
        compare_models(tables, options.weka)
    compare_times(tables, options.weka, options.repeats)


if __name__ == "__main__":
    main()
