"""For classifiers that run elsewhere: the datasets go out with their folds, and the errors come back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from isgen._support.text import counted, file_stem
from isgen.data import Format
from isgen.data.write import write_csv
from isgen.errors import InputError
from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.metrics import METRICS, Metric
from isgen.evaluation.setups import Instantiation, LearnerInfo
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.algorithms import Algorithms, check_name
from isgen.space.metadata import Sheet
from isgen.store.experiments import algorithms
from isgen.store.records import DatasetRecord
from isgen.suites.writing import folds_csv

EXPECTED = "A file of results has the columns dataset, algorithm and error."
Errors = dict[Metric, float]


class Imported(NamedTuple):
    results: dict[str, int]
    """How many there were for each algorithm."""
    notes: list[str]


@dataclass(frozen=True)
class External:
    datasets: Datasets
    algorithms: Algorithms

    def files(self, records: Sequence[DatasetRecord], form: Format) -> Iterator[tuple[str, bytes]]:
        """Each table and its folds, and last a list of them all. Rows and folds are counted from 1."""
        listed: list[Sequence[str | float]] = [
            ("dataset", "file", "folds", "rows", "attributes", "classes", "credit")
        ]
        for record in records:
            table, stem = self.datasets.table(record.id), f"{record.id}-{file_stem(record.name)}"
            names = stem + form.suffix, f"{stem}.folds.csv"
            yield names[0], form.write(replace(table, groups=None))  # Another tool would learn from the ids.
            yield names[1], folds_csv(table, record.folding)
            listed.append(
                (record.name, *names, record.rows, record.attributes, record.classes, record.credit or "")
            )
        yield "datasets.csv", write_csv(listed)

    def import_results(self, content: bytes, metric: Metric = "error") -> Imported:
        """All rows or none. ``metric`` says which error the column ``error`` holds."""
        sheet = Sheet.read(content, "dataset", EXPECTED)
        found, notes = self._errors(sheet, metric), list(sheet.notes)
        names = {name: self._free_name(name, notes) for name in found}
        with self.datasets.database.write() as connection:
            for name, errors in found.items():
                algorithms.put_external(connection, _instantiation(names[name]), errors)
        partial = {did for errors in found.values() for did, given in errors.items() if len(given) == 1}
        if partial and metric == "weighted_error":
            notes.append(
                f"On {counted(len(partial), 'dataset')} with over two classes, a weighted error is not the "
                "plain one. Choose that metric to see those results."
            )
        return Imported({names[name]: len(errors) for name, errors in found.items()}, notes)

    def _errors(self, sheet: Sheet, metric: Metric) -> dict[str, dict[int, Errors]]:
        """By algorithm and dataset. A column named after another metric is taken too."""
        dataset, algorithm, error = (
            sheet.column(name, EXPECTED) for name in ("dataset", "algorithm", "error")
        )
        columns: dict[Metric, str] = {
            other: other for other in METRICS if other in sheet.columns and other != "error"
        }
        columns["error" if metric in columns else metric] = error
        points, values = self.datasets.points(), sheet.numbers(list(columns.values()))
        known = dict(zip(points.names, zip(points.ids.tolist(), points.classes, strict=True), strict=True))
        found: dict[str, dict[int, Errors]] = defaultdict(dict)
        for row, name in enumerate(sheet.columns[algorithm]):
            if sheet.names[row] not in known:
                sheet.refuse(row, dataset, "is not a stored dataset. See `isgen datasets list`")
            did, classes = known[sheet.names[row]]
            if not name or did in found[name]:
                sheet.refuse(row, algorithm, "has a second result on this dataset" if name else "is no name")
            for column, value in zip(columns.values(), values[row], strict=True):
                if value < 0 or value > 1:
                    sheet.refuse(row, column, "is not between 0 and 1. Write a percentage with its % sign")
            given = {
                key: value for key, value in zip(columns, values[row].tolist(), strict=True) if value >= 0
            }
            found[name][did] = _completed(given) if classes == 2 else given
        return found

    def _free_name(self, name: str, notes: list[str]) -> str:
        check_name(name)
        if rival := self.algorithms.rival_of(name, "external"):
            name = f"{name} (external)"
            if self.algorithms.rival_of(name, "external"):
                raise InputError(f"The name {name!r} is taken. Choose another.")
            notes.append(f"Named it {name!r}, to tell it from {rival}.")
        return name


def _completed(given: Errors) -> Errors:
    """Add the weighted or the plain error from the other, since with two classes they are equal."""
    either = given.get("error", given.get("weighted_error"))
    return given if either is None else {"error": either, "weighted_error": either, **given}


def _instantiation(name: str) -> Instantiation:
    info = LearnerInfo(
        name=name,
        version="external",
        title=name,
        origin="external",
        randomised=False,
        defaults={},
        suggested={},
    )
    return Instantiation(learner=info, settings={}, seed=STANDARD_SEED)
