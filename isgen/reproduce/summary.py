"""The finished repeats, averaged and set beside the paper's figures."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import StatisticsError, correlation, fmean, median
from typing import Any, Self

from isgen._support.arrays import Point
from isgen.data.corpus import load_table
from isgen.data.write import Cell, write_csv
from isgen.generator.request import REACHED_MSE
from isgen.learners import ALGORITHMS
from isgen.reproduce.plan import Effort, Finished, Repeat, ReproductionPlan, weighted_errors
from isgen.reproduce.published import HEART, IRIS, TEMPLATES, TRIALS, PaperTrial, Template
from isgen.reproduce.questions import Reply

Errors = dict[str, float]
Done = Sequence[tuple[Repeat, Finished]]


@dataclass(frozen=True)
class TableRow:
    """A row of Table 1, ours or the paper's. A target's row has errors alone."""

    errors: Errors
    mse: float | None = None
    rho: float | None = None


@dataclass(frozen=True, kw_only=True)
class RowComparison:
    dataset: str
    trial: str
    size: str
    paper: TableRow
    isgen: TableRow | None
    """None for Heart itself, whose rows the paper does not give."""
    reached: int | None = None
    """How many repeats ended below the stopping MSE."""
    median_evaluations: float | None = None


@dataclass(frozen=True, kw_only=True)
class TargetLanding:
    target: Point
    z: Point
    mse: float


@dataclass(frozen=True, kw_only=True)
class Spread:
    """The hypercube experiment at one size."""

    dataset: str
    size: str
    mse: float
    paper_mse: float
    reached: int
    landings: list[TargetLanding]


@dataclass(frozen=True)
class Summary:
    """A reproduction's means. An unfinished part is left empty, so that no mean is over too few repeats."""

    plan: ReproductionPlan
    table: list[RowComparison]
    hypercube: list[Spread]
    cpu_seconds: float
    questions: Sequence[Reply] = ()
    """The second paper's."""

    @classmethod
    def of(cls, plan: ReproductionPlan, trials: Done, hypercube: Done) -> Self:
        spreads = [_spread(template, hypercube) for template in TEMPLATES] if hypercube else []
        seconds = sum(finished.cpu_seconds for _, finished in (*trials, *hypercube))
        return cls(plan, _table(trials) if trials else [], spreads, seconds)

    @property
    def description(self) -> str:
        trials = self.plan.trials if self.table else "not run"
        hypercube = self.plan.hypercube if self.hypercube else "not run"
        return f"{self.plan.title}. Table 1: {trials}. Latin hypercube: {hypercube}."

    def to_json(self) -> dict[str, Any]:
        plan, table, spreads = self.plan, [*map(asdict, self.table)], [*map(asdict, self.hypercube)]
        return {
            "run": plan.scale,
            "method": plan.method,
            "seed": plan.seed,
            "description": self.description,
            "cpu_seconds": self.cpu_seconds,
            "trials": plan.trials._asdict() | {"table": table} if table else None,
            "hypercube": plan.hypercube._asdict() | {"sizes": spreads} if spreads else None,
            "questions": [*map(asdict, self.questions)] or None,
        }


def rho(target: Mapping[str, float], errors: Mapping[str, float]) -> float | None:
    """Pearson's correlation over the algorithms. None if either side gives them all the same error."""
    try:
        return correlation([target[name] for name in ALGORITHMS], [errors[name] for name in ALGORITHMS])
    except StatisticsError:
        return None


def printed_errors(row: Template | PaperTrial) -> Errors:
    return {name: round(each / 100, 3) for name, each in zip(ALGORITHMS, row.percent_errors, strict=True)}


def _table(done: Done) -> list[RowComparison]:
    iris = weighted_errors(load_table("iris"))
    table = []
    for template, target, ours in ((IRIS, iris, TableRow(iris)), (HEART, printed_errors(HEART), None)):
        table += [_comparison(trial, done, target) for trial in TRIALS if trial.template is template]
        paper = TableRow(printed_errors(template))
        table.append(
            RowComparison(
                dataset=template.name, trial="Target", size=str(template.shape), paper=paper, isgen=ours
            )
        )
    return table


def _comparison(trial: PaperTrial, done: Done, target: Errors) -> RowComparison:
    repeats = [finished for repeat, finished in done if repeat.group == trial.name]
    errors = {name: fmean(each.errors[name] for each in repeats) for name in ALGORITHMS}
    return RowComparison(
        dataset=trial.template.name,
        trial=trial.title,
        size=str(trial.shape),
        paper=TableRow(printed_errors(trial), trial.mse, trial.rho),
        isgen=TableRow(errors, fmean(each.mse for each in repeats), rho(target, errors)),
        reached=sum(each.mse < REACHED_MSE for each in repeats),
        median_evaluations=median(each.evaluations for each in repeats),
    )


def _spread(template: Template, done: Done) -> Spread:
    landings = [
        TargetLanding(target=repeat.request.target, z=finished.z, mse=finished.mse)
        for repeat, finished in done
        if repeat.group == template.name and repeat.request.target is not None
    ]
    return Spread(
        dataset=template.name,
        size=str(template.shape),
        mse=fmean(each.mse for each in landings),
        paper_mse=template.hypercube_mse,
        reached=sum(each.mse < REACHED_MSE for each in landings),
        landings=landings,
    )


Row = dict[str, str]


def table_1_csv(summary: Summary) -> bytes:
    rows: list[dict[str, Cell]] = []
    for comparison in summary.table:
        for source, entry in _entries(comparison):
            row = {"dataset": comparison.dataset, "trial": comparison.trial, "size": comparison.size}
            figures = {"source": source, "mse": entry.mse, "rho": entry.rho, **entry.errors}
            is_ours = source == "isgen" and entry.mse is not None
            rows.append(row | figures | (_run(summary.plan, summary.plan.trials) if is_ours else {}))
    return _csv(rows)


def hypercube_csv(summary: Summary) -> bytes:
    """Write the hypercube experiment as CSV, with a row for each search."""
    rows: list[dict[str, Cell]] = []
    for spread in summary.hypercube:
        means = {"mean_mse": spread.mse, "paper_mean_mse": spread.paper_mse}
        for landing in spread.landings:
            row = {"dataset": spread.dataset, "size": spread.size}
            places = dict(
                zip(("target_z1", "target_z2", "z1", "z2"), landing.target + landing.z, strict=True)
            )
            rows.append(
                row | places | {"mse": landing.mse} | means | _run(summary.plan, summary.plan.hypercube)
            )
    return _csv(rows)


def questions_csv(summary: Summary) -> bytes:
    rows = ((each.question, each.paper, each.isgen, each.differences) for each in summary.questions)
    return write_csv([("question", "paper", "isgen", "differences"), *rows])


def shown_trial(comparison: RowComparison) -> list[Row]:
    """Our row, then the paper's. Errors are in per cent."""
    return [
        {"source": source, "MSE": _rounded(entry.mse, 4), "ρ": _rounded(entry.rho, 3)}
        | {name: _rounded(100 * entry.errors[name], 1) for name in ALGORITHMS}
        for source, entry in _entries(comparison)
    ]


def shown_hypercube(summary: Summary) -> list[Row]:
    return [
        {
            "size": f"{spread.dataset}-sized: {spread.size}",
            "reached": f"{spread.reached} of {len(spread.landings)}",
            "mean MSE": _rounded(spread.mse, 4),
            "paper": _rounded(spread.paper_mse, 4),
        }
        for spread in summary.hypercube
    ]


def _entries(comparison: RowComparison) -> Iterator[tuple[str, TableRow]]:
    if comparison.isgen is not None:
        yield "isgen", comparison.isgen
    yield "paper", comparison.paper


def _run(plan: ReproductionPlan, effort: Effort) -> dict[str, Cell]:
    return {"run": plan.scale, "method": plan.method, "seed": plan.seed, **effort._asdict()}


def _csv(rows: list[dict[str, Cell]]) -> bytes:
    """Write every column that any row has. The paper's rows lack those that describe our run."""
    columns = list(dict.fromkeys(column for row in rows for column in row))
    return write_csv([columns, *(map(row.get, columns) for row in rows)])


def _rounded(value: float | None, places: int) -> str:
    return "" if value is None else f"{value:.{places}f}"
