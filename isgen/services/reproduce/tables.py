"""A summary as rows: exact ones for CSV, and rounded ones for people."""

from collections.abc import Iterator

from isgen.data.csv_writer import Cell, write_csv
from isgen.learners import ALGORITHMS
from isgen.services.reproduce.plan import Effort, ReproductionPlan
from isgen.services.reproduce.summary import RowComparison, Summary, TableRow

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
