"""Run a query in a process of its own, since one slow SQL function can outlast any timeout inside it."""

from __future__ import annotations

import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from isgen.data.latex_writer import write_latex
from isgen.data.write import write_csv
from isgen.errors import InputError
from isgen.store.database import Database

MAX_LENGTH = 20_000
_CHILD = Path(__file__).with_name("child.py")
_START_SECONDS = 1.0


class QueryLimits(NamedTuple):
    seconds: float = 10.0
    rows: int = 100_000
    size: int = 20 * 2**20
    """Of the result, in bytes."""


class Rows(NamedTuple):
    columns: list[str]
    """All different: a repeated name gets a number."""
    rows: list[list[Any]]
    cut: bool
    """Whether there were more than the limits allow."""

    @property
    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(self.rows, columns=self.columns)

    @property
    def warning(self) -> str | None:
        advice = "Narrow the query, or page through it with LIMIT and OFFSET."
        return (
            f"The result is cut off at the limit, after {len(self.rows):,} rows. {advice}"
            if self.cut
            else None
        )

    def to_csv(self) -> bytes:
        return write_csv([self.columns, *self.rows])

    def to_latex(self) -> bytes:
        return write_latex([self.columns, *self.rows])


def run_query(database: Database, sql: object, limits: QueryLimits, *, reads_most_runs: bool = False) -> Rows:
    """Without ``reads_most_runs``, PostgreSQL may take a wide query for a small one and look up each run."""
    if not isinstance(sql, str) or not sql.strip("; \t\r\n"):
        raise InputError("Type a query, such as SELECT name FROM learner.")
    if len(sql) > MAX_LENGTH or "\0" in sql:
        raise InputError(f"A query must be plain text of at most {MAX_LENGTH:,} characters.")
    request = {
        "place": database.address,
        "sqlite": database.is_sqlite,
        "sql": sql.strip(),
        "reads_most_runs": reads_most_runs,
        **limits._asdict(),
    }
    answer: dict[str, Any]
    try:
        child = subprocess.run(
            [sys.executable, "-P", _CHILD],
            input=json.dumps(request).encode(),
            capture_output=True,
            timeout=limits.seconds + _START_SECONDS,
        )
        answer = json.loads(child.stdout) if child.returncode == 0 else {"error": "memory"}
    except subprocess.TimeoutExpired:
        answer = {"error": "time"}
    if "error" in answer:
        database.ping()  # An outage is not the query's fault.
        raise InputError(_explained(answer["error"], limits))
    return Rows(_distinct(answer["columns"]), answer["rows"], answer["cut"])


def _explained(error: str, limits: QueryLimits) -> str:
    known = {
        "time": f"The query was stopped at the limit of {limits.seconds:g} seconds.",
        "memory": "The query was stopped, since it needs too much memory.",
        "write": "The console is read-only: it runs a single SELECT, and changes nothing.",
    }
    hint = ' The word is reserved: write li."default".' if 'near "default"' in error.lower() else ""
    return known.get(error) or f"The query was refused: {error.rstrip('.')}.{hint}"


def _distinct(names: list[str]) -> list[str]:
    distinct: list[str] = []
    for name in names:
        numbered = (f"{name}_{number}" for number in range(2, len(names) + 2))
        distinct.append(next(each for each in (name, *numbered) if each not in distinct))
    return distinct
