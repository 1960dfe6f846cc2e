"""Tables of features and results from elsewhere, in the instance-space toolkits' metadata format."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, NoReturn, Self

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.text import counted, listed
from isgen.data.reader.cells import evident_decimal, is_gap, number
from isgen.data.reader.content import unpacked
from isgen.data.reader.limits import ON_DISK, FileLimits
from isgen.data.reader.options import SEPARATORS, ReadOptions
from isgen.data.reader.read import read_cells
from isgen.data.reader.reading import ReadingSoFar
from isgen.data.write import write_csv
from isgen.errors import Hinted, InputError
from isgen.features import FEATURE_KEYS
from isgen.features.registry import SIZES, FeatureSet, set_of
from isgen.space.ranks import rounding_of
from isgen.space.sources import are_sources, guessed_from, numbered

Unit = Literal["error", "percent", "cost"]
Better = Literal["lower", "higher"]


class StatedScale(NamedTuple):
    """What the user has said of a file's results. The rest is read off the numbers."""

    unit: Unit | None = None
    better: Better | None = None


class ResultScale(NamedTuple):
    """Accuracies are held as errors, and any other result where higher is better as its negative."""

    unit: Unit = "error"
    better: Better = "lower"

    @property
    def is_error(self) -> bool:
        return self.unit != "cost"

    @property
    def noun(self) -> str:
        return "error" if self.is_error else "cost" if self.better == "lower" else "negated score"

    @property
    def description(self) -> str:
        if not self.is_error:
            return "costs, where lower is better" if self.better == "lower" else "scores, shown negated"
        in_percent = " in percent" * (self.unit == "percent")
        if self.better == "lower":
            return f"error rates{in_percent}, where lower is better"
        return f"accuracies{in_percent}, shown as errors (1 − accuracy)"


UNSTATED, ERROR_RATES = StatedScale(), ResultScale()


LARGEST = 1e100


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, list[str]]
    lines: tuple[int, ...]
    names: tuple[str, ...]
    notes: list[str]
    decimal: str

    @classmethod
    def read(cls, content: bytes, name_column: str, expected: str, limits: FileLimits = ON_DISK) -> Self:
        """Read a sheet. ``expected`` tells the user which columns such a file has."""
        found = ReadingSoFar()
        table = read_cells(unpacked(content, limits), ReadOptions(header=True), found, limits)
        folded = [name.casefold() for name in table.names]
        for index, name in enumerate(folded):
            if name and name in folded[:index]:
                raise InputError(f"The column {table.names[index]!r} appears twice.")
        columns = [table.grid.column(index).texts.to_pylist() for index in range(len(folded))]
        lines = tuple(table.grid.lines.tolist())
        cells = columns[table.names.index(_spelling(name_column, table.names, expected))]
        names = tuple(cell or f"line {line}" for cell, line in zip(cells, lines, strict=True))
        unusual = (name for name, mark in SEPARATORS.items() if mark == found.reading.separator != ",")
        notes = [*found.reading.notes, *(f"Read the file as separated by {name}s." for name in unusual)]
        decimal = evident_decimal(table.sample) or ("," if "," in "".join(table.sample) else ".")
        return cls(dict(zip(table.names, columns, strict=True)), lines, names, notes, decimal)

    def column(self, name: str, expected: str) -> str:
        """Find a column's name as the file spells it."""
        return _spelling(name, self.columns, expected)

    def starting(self, prefix: str) -> list[str]:
        return [name for name in self.columns if name.casefold().startswith(prefix) and name[len(prefix) :]]

    def numbers(self, columns: list[str]) -> Floats:
        """Rows by these columns, with NaN for a missing value."""
        rows = range(len(self.lines))
        return np.array([[self._number(row, column) for column in columns] for row in rows])

    def has(self, sign: str, columns: list[str]) -> bool:
        return any(sign in cell for column in columns for cell in self.columns[column])

    def ending_with(self, sign: str, columns: list[str]) -> Bools:
        """Rows by these columns."""
        return np.array([[cell.endswith(sign) for cell in self.columns[column]] for column in columns]).T

    def place(self, row: int, column: str) -> str:
        return f"row {self.names[row]!r} (line {self.lines[row]}), column {column!r}"

    def refuse(self, row: int, column: str, complaint: str) -> NoReturn:
        raise InputError(f"In {self.place(row, column)}, {self.columns[column][row][:40]!r} {complaint}.")

    def refuse_first(self, columns: list[str], cells: Bools, complaint: str) -> None:
        if cells.any():
            row, column = np.argwhere(cells)[0]
            self.refuse(row, columns[column], complaint)

    def _number(self, row: int, column: str) -> float:
        cell = self.columns[column][row]
        if is_gap(cell):
            return np.nan
        value = number(cell, self.decimal)
        if value is None or np.isinf(value):
            self.refuse(row, column, "is not a finite number. Correct it, or leave the cell empty")
        if abs(value) > LARGEST:
            self.refuse(row, column, "is too large")
        return value


def _spelling(wanted: str, names: Iterable[str], expected: str) -> str:
    for name in names:
        if name.casefold() == wanted.casefold():
            return name
    raise InputError(f"The file has no column {wanted!r}. {expected}")


COMPARABLE_SHARE = 0.9
PUBLISHED_NAMES = (
    "Max_Normalized_Entropy_attributes",
    "Normalized_Entropy_Class_Attribute",
    "Mean_Mutual_Information_Attribute_Class",
    "ErrorRate_Decision_Node",
    "WeightedDist_StdDev",
    "Max_Feature_Efficiency_F3",
    "Collective_Feature_Efficiency_F4",
    "Training_Error_Linear_Classifier_L2",
    "Fraction_Points_Class_Boundary_N1",
    "Nonlinearity_Nearest_Neighbor_Classifier_N4",
)
"""What the paper's authors call the ten features, in the order of ``FEATURE_KEYS``."""


def feature_key(name: str) -> str:
    """Our key for one of the paper's features, under either name. Other names only lose their case."""
    keys = dict(zip(map(str.casefold, PUBLISHED_NAMES), FEATURE_KEYS, strict=True))
    return keys.get(name.casefold(), name.casefold())


class Export(NamedTuple):
    content: bytes
    instances: int
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Metadata:
    names: tuple[str, ...]
    feature_names: tuple[str, ...]
    features: Floats
    algorithms: tuple[str, ...]
    errors: Floats
    """Datasets by algorithms. NaN where a run failed or has not happened."""
    failed: Bools
    scale: ResultScale = ERROR_RATES
    sources: tuple[str, ...] | None = None
    ids: Ints | None = None
    """Only the database's own datasets have ids, baselines and sizes."""
    baselines: Floats | None = None
    sizes: Floats | None = None
    """The rows that decide how far chance moves an error."""
    profiles: Floats | None = None
    """The values of ``ALL_FEATURES``, which only the database's own datasets have."""
    notes: tuple[str, ...] = ()
    population: str = "imported"
    """Which datasets these are, for an export to say."""
    metric: str | None = None
    """None where a file brought the results."""
    in_corpus: Bools | None = None
    unavailable: Mapping[str, str] = field(default_factory=dict)
    """Why some algorithms cannot run, so that the runs which they lack will not come."""
    added: tuple[str, ...] = ()
    """The user's algorithms and the external ones, which workers may be unable to run on a new dataset."""
    external: tuple[str, ...] = ()
    """Those whose errors were imported, and may have been rounded."""

    @property
    def feature_set(self) -> FeatureSet | None:
        """None if isgen cannot measure its features."""
        return set_of(map(feature_key, self.feature_names))

    @property
    def measurable(self) -> bool:
        return self.feature_set is not None

    @property
    def tried(self) -> Bools:
        return self.failed | np.isfinite(self.errors)

    @cached_property
    def source_ids(self) -> Ints:
        """Number the datasets by source. Those with the same number share a weight of one."""
        return np.arange(len(self.names)) if self.sources is None else numbered(self.sources)

    @cached_property
    def relatives(self) -> Ints:
        """Number the datasets that must stay in one fold, by a guess if their sources are unknown."""
        return guessed_from(self.names) if self.sources is None else self.source_ids

    @cached_property
    def rounding(self) -> Floats:
        return rounding_of(self.errors, np.isin(self.algorithms, self.external))

    @cached_property
    def comparable(self) -> Bools:
        """Mark the algorithms that ran on nearly all datasets. Only their figures may stand side by side."""
        usual = self.tried_on(COMPARABLE_SHARE, np.ones(len(self.names), dtype=bool))
        return usual if usual.any() else ~usual

    def on_datasets_of(self, algorithm: str) -> Self:
        """With only the datasets that this algorithm has run on, where the others can be compared with it."""
        rows = np.flatnonzero(self.tried[:, self.algorithms.index(algorithm)])
        arrays = ("features", "errors", "failed", "ids", "baselines", "sizes", "profiles", "in_corpus")
        return replace(
            self,
            names=tuple(self.names[row] for row in rows),
            sources=self.sources and tuple(self.sources[row] for row in rows),
            population=f"{self.population}, where {algorithm} has run",
            **{name: values[rows] for name in arrays if (values := getattr(self, name)) is not None},
        )

    def without_rare_algorithms(self) -> Self:
        """Leave out algorithms that were tried on few datasets, which would cost the others their rows."""
        usual = self.tried_on(0.5, np.ones(len(self.names), dtype=bool))
        return self._with_only(usual, "as run on under half of the datasets")

    def tried_on(self, share: float, rows: Bools) -> Bools:
        """Mark the algorithms that were tried on this share of these datasets, or of the corpus's among them.

        So no number of new datasets makes an algorithm with shipped runs a rare one.
        """
        enough = self.tried[rows].sum(axis=0) >= share * rows.sum()
        if self.in_corpus is not None and (shipped := rows & self.in_corpus).any():
            enough |= self.tried[shipped].sum(axis=0) >= share * shipped.sum()
        return np.asarray(enough)

    @property
    def excused(self) -> Bools:
        """Mark the missing runs that no dataset waits for, datasets by algorithms."""
        own = np.zeros(len(self.names), dtype=bool) if self.in_corpus is None else ~self.in_corpus
        of_added = np.outer(own, np.isin(self.algorithms, self.added))
        return np.asarray(~self.tried & (np.isin(self.algorithms, list(self.unavailable)) | of_added))

    def without_stalled_algorithms(self) -> Self:
        """For a result that can have no gaps, and must have every dataset."""
        stalled = np.isin(self.algorithms, list(self.unavailable)) & ~self.tried.all(axis=0)
        return self._with_only(~stalled, "as not installed, and not run on every dataset")

    def _with_only(self, kept: Bools, reason: str) -> Self:
        if kept.all():
            return self
        others = [self.algorithms[column] for column in np.flatnonzero(~kept)]
        return replace(
            self,
            algorithms=tuple(name for name in self.algorithms if name not in others),
            errors=self.errors[:, kept],
            failed=self.failed[:, kept],
            notes=(*self.notes, f"Left out {listed(others)}, {reason}."),
        )

    def export(self, *, keep_failed: bool = False) -> Export:
        """Write a metadata.csv. A row with a missing result is left out, or else the result is NaN."""
        known = np.isfinite(self.errors)
        kept = known.any(axis=1) if keep_failed else known.all(axis=1)
        if not known[kept].any():
            raise InputError("No dataset has a result for every algorithm yet.", "See `isgen evaluate`.")
        header = [f"feature_{name}" for name in self.feature_names]
        header += [f"algo_{name}" for name in self.algorithms]
        numbers, sources = np.c_[self.features, self.errors].tolist(), self.sources or self.names
        rows = [(self.names[row], sources[row], *numbers[row]) for row in np.flatnonzero(kept)]
        notes = list(self.notes)
        if left := [self.names[row] for row in np.flatnonzero(~kept)]:
            notes.append(
                f"Left out {counted(len(left), 'dataset')} with a failed or missing run: {listed(left)}."
            )
        if gaps := int((~known[kept]).sum()):
            notes.append(f"Wrote NaN for {counted(gaps, 'failed or missing run')}.")
        return Export(write_csv([("Instances", "Source", *header), *rows]), len(rows), tuple(notes))


def read_results(
    sheet: Sheet, columns: list[str], values: Floats, stated: StatedScale, *, of_classifiers: bool
) -> tuple[Floats, ResultScale]:
    """The results as isgen holds them, and their scale. Whatever had to be assumed gets a note."""
    signed = sheet.ending_with("%", columns)
    as_shares = np.where(signed, values, values / 100)
    # A spreadsheet may have formatted only some of the percentages as such.
    partly_signed = stated.unit != "error" and bool(signed.any() and (values[~signed] > 1).any())
    if partly_signed:
        likeliest: Unit = "cost" if _outside(as_shares).any() else "percent"
    else:
        likeliest = _likeliest_unit(values, of_classifiers=of_classifiers)
    scale = ResultScale(stated.unit or likeliest, stated.better or "lower")
    if scale.unit == "percent" or partly_signed:
        values = as_shares
    if scale.is_error:
        highest = 100 if scale.unit == "percent" else 1
        complaint = f"is not a rate from 0 to {highest}. Correct it, or give the results another unit"
        sheet.refuse_first(columns, _outside(values), complaint)
    is_usual = of_classifiers and scale == ResultScale() and np.nanmedian(values) <= 0.5
    if None in stated and not is_usual:
        sheet.notes.append(
            Hinted(f"Took the results as {scale.description}.", "If they are not, give --unit and --better.")
        )
    if scale.better == "higher":
        values = 1 - values if scale.is_error else -values
    return values, scale


def _likeliest_unit(values: Floats, *, of_classifiers: bool) -> Unit:
    """Seconds and percentages look alike, so only a table of the paper's features is taken as percent."""
    outside = _outside(values)
    if not of_classifiers:
        return "cost" if outside.any() else "error"
    often_outside = 4 * outside.sum(axis=0) > (np.abs(values) > 0).sum(axis=0)
    if not often_outside.any():
        return "error"  # A stray value is a slip, which is refused.
    return "percent" if often_outside.mean() > 0.5 and not _outside(values / 100).any() else "cost"


def _outside(shares: Floats) -> Bools:
    return (shares < 0) | (shares > 1)


FEATURE, ALGORITHM = "feature_", "algo_"
FEWEST_FEATURES = 3
EXPECTED = (
    "A metadata.csv has that column of names, three or more feature_<name> and one or more algo_<name>."
)
UNBOUNDED_FEATURES = ("mi", "sd_v")
ROUNDING = 1e-6
"""The published table itself has shares of 1.000000119."""


def read_metadata(content: bytes, stated: StatedScale = UNSTATED, limits: FileLimits = ON_DISK) -> Metadata:
    sheet = Sheet.read(content, "Instances", EXPECTED, limits)
    features, algorithms = sheet.starting(FEATURE), sheet.starting(ALGORITHM)
    if not algorithms:
        raise InputError("The file has no column algo_<name> with an algorithm's errors.")
    _require_enough(features)
    _note_layout(sheet, features + algorithms)
    column_of = {feature_key(column[len(FEATURE) :]): column for column in features}
    if measured := set_of(feature_key(column[len(FEATURE) :]) for column in features):
        features = [column_of[key] for key in measured.keys]
    features, values = _features(sheet, features, measured)
    algorithms, results = _results(sheet, algorithms)
    errors, scale = read_results(sheet, algorithms, results, stated, of_classifiers=measured is not None)
    sources = _sources(sheet)
    return Metadata(
        names=sheet.names,
        sources=sources,
        feature_names=tuple(column[len(FEATURE) :] for column in features),
        features=values,
        algorithms=tuple(column[len(ALGORITHM) :] for column in algorithms),
        errors=errors,
        failed=np.isnan(errors),
        scale=scale,
        notes=tuple(sheet.notes),
    )


def _require_enough(features: list[str]) -> None:
    if len(features) < FEWEST_FEATURES:
        raise InputError(
            f"A space needs at least {FEWEST_FEATURES} columns feature_<name> whose values vary, "
            f"and the file has {len(features)}."
        )


def _note_layout(sheet: Sheet, used: list[str]) -> None:
    if sheet.has(",", used):
        sheet.notes.append("Read the commas in numbers as decimal points.")
    if sheet.has("%", used):
        sheet.notes.append("Divided the numbers with a percent sign by 100.")
    others = [name for name in sheet.columns if name.casefold() not in ("instances", "source", "")]
    if ignored := [name for name in others if name not in used]:
        sheet.notes.append(f"Ignored {listed(ignored)}: only feature_ and algo_ columns are used.")


def _features(sheet: Sheet, columns: list[str], measured: FeatureSet | None) -> tuple[list[str], Floats]:
    values = sheet.numbers(columns)
    constant = ~(np.fmax.reduce(values) > np.fmin.reduce(values))
    if measured and not np.isnan(values).all(axis=0).any():
        is_size = np.isin(measured.keys, [each.key for each in SIZES])
        highest = np.where(is_size | np.isin(measured.keys, UNBOUNDED_FEATURES), np.inf, 1)
        outside = (values < is_size - ROUNDING) | (values > highest + ROUNDING)
        sheet.refuse_first(columns, outside, "is outside the range of that feature")
        # The paper scales F4 into its range rather than clipping it, and atanh feels the difference.
        values = values.clip(min=0) / np.maximum(1, np.nanmax(values, axis=0) / highest)
    else:
        columns, values = _without(sheet, columns, values, constant, "constant or empty")
        _require_enough(columns)
    gaps = np.isnan(values)
    _note_cells(sheet, columns, gaps, "Filled {} with the column's median", "missing feature value")
    return columns, np.where(gaps, np.nanmedian(values, axis=0), values)


def _results(sheet: Sheet, columns: list[str]) -> tuple[list[str], Floats]:
    errors = sheet.numbers(columns)
    columns, errors = _without(sheet, columns, errors, np.isnan(np.fmax.reduce(errors)), "empty")
    if not columns:
        raise InputError("Every algo_ column is empty.")
    _note_cells(sheet, columns, np.isnan(errors), "Counted {} as failed", "missing result")
    return columns, errors


def _sources(sheet: Sheet) -> tuple[str, ...] | None:
    cells = next((cells for name, cells in sheet.columns.items() if name.casefold() == "source"), None)
    if cells is None:
        return None
    sources = tuple(cell or name for cell, name in zip(cells, sheet.names, strict=True))
    if are_sources(numbered(sources)):
        return sources
    sheet.notes.append("'Source' seems to name whole collections, so its rows do not share a weight.")
    return None


def _chosen(columns: list[str], chosen: Bools) -> list[str]:
    return [columns[index] for index in np.flatnonzero(chosen)]


def _without(
    sheet: Sheet, columns: list[str], values: Floats, useless: Bools, reason: str
) -> tuple[list[str], Floats]:
    if useless.any():
        sheet.notes.append(f"Left out {listed(_chosen(columns, useless))} as {reason}.")
    return _chosen(columns, ~useless), values[:, ~useless]


def _note_cells(sheet: Sheet, columns: list[str], cells: Bools, action: str, noun: str) -> None:
    if cells.any():
        row, column = np.argwhere(cells)[0]
        done = action.format(counted(int(cells.sum()), noun))
        sheet.notes.append(f"{done}. The first is in {sheet.place(row, columns[column])}.")
