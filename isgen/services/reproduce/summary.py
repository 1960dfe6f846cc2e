"""The finished repeats, averaged and set beside the paper's figures."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from statistics import StatisticsError, correlation, fmean, median
from typing import Any, Self

from isgen.arrays import Point
from isgen.data.corpus import load_table
from isgen.generator.request import REACHED_MSE
from isgen.learners import ALGORITHMS
from isgen.services.reproduce.plan import Repeat, ReproductionPlan
from isgen.services.reproduce.published import HEART, IRIS, TEMPLATES, TRIALS, PaperTrial, Template
from isgen.services.reproduce.questions import Reply
from isgen.services.reproduce.repeat import Finished, weighted_errors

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
