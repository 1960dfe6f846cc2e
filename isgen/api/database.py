"""Your database from Python, as pandas tables."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, cast

import pandas as pd
from numpy.typing import ArrayLike

from isgen._support.console import progress_bar
from isgen._support.files import check_writable, write_whole
from isgen._support.text import chosen
from isgen.api.sources import Source, added_name, as_dataset, own_services
from isgen.errors import InputError
from isgen.features.registry import ALL_FEATURES

if TYPE_CHECKING:
    from isgen.data import Dataset
    from isgen.evaluation.metrics import Metric
    from isgen.reporting import Report
    from isgen.services import Services
    from isgen.space.footprints import RuleKind

Names = str | Sequence[str] | None
SQL_SECONDS, SQL_ROWS, SQL_BYTES = 120, 2_000_000, 2**29


def datasets(*, space: str = "paper") -> pd.DataFrame:
    """List the stored datasets, with their sizes, positions and features.

    Parameters
    ----------
    space : str, default="paper"
        The space of the position, which is in the columns ``z1`` and ``z2``.

    Examples
    --------
    >>> import isgen
    >>> int(isgen.datasets().set_index("name").rows["iris"])
    150
    """
    with own_services() as services:
        return _datasets(services, space)


def load_dataset(name: str) -> Dataset:
    """Load a stored dataset's table.

    Parameters
    ----------
    name : str
        One of the names in ``datasets()``.

    Examples
    --------
    >>> import isgen
    >>> isgen.load_dataset("wine").to_frame().shape
    (178, 14)
    """
    if not isinstance(name, str):
        raise InputError("Pass a stored dataset's name.", "`isgen.read_dataset(path)` reads a file.")
    with own_services() as services:
        return services.datasets.table(services.datasets.named(name).id)


def algorithms() -> pd.DataFrame:
    """List the built-in algorithms and your own, with whether each is on the map and can run here.

    Examples
    --------
    >>> import isgen
    >>> "LDA" in isgen.algorithms().name.tolist()
    True
    """
    with own_services() as services:
        return pd.DataFrame(services.algorithms.listing()).drop(columns="parameters")


def results(algorithms: Names = None, datasets: Names = None, *, sweeps: bool = False) -> pd.DataFrame:
    """List the stored runs on the standard folds, with their scores. A failed run has a reason instead.

    ``can_run`` is false for an algorithm whose package is missing.

    Parameters
    ----------
    algorithms, datasets : str or sequence of str, optional
        Only the runs of these, and on these.
    sweeps : bool, default=False
        Also list the runs with other settings than the defaults, and give each one's ``settings`` as JSON.

    Examples
    --------
    >>> import isgen
    >>> runs = isgen.results(["J48", "LDA"], "iris")
    >>> runs[["dataset", "algorithm", "status"]].values.tolist()
    [['iris', 'J48', 'ok'], ['iris', 'LDA', 'ok']]
    """
    with own_services() as services:
        names = [services.algorithms.known(name) for name in _listed(algorithms)]
        runs = services.results.listed(names, _listed(datasets), sweeps=sweeps)
        return runs.assign(can_run=~runs.algorithm.isin(list(services.results.unavailable())))


def footprints(
    *,
    space: str = "paper",
    metric: Metric = "error",
    threshold: float = 0.2,
    rule: RuleKind | None = None,
    generated: bool = False,
    flawed: bool = False,
    on: str | None = None,
) -> pd.DataFrame:
    """Measure where on the map each algorithm is good, and where it is best. The keywords are the flags.

    Parameters
    ----------
    space : str, default="paper"
        The space to draw them in.
    metric : str, default="error"
        Or "weighted_error", "balanced_error", "log_loss", or "auc", which counts as 1 − AUC.
    threshold : float, default=0.2
        The highest error that is good.
    rule : {"baseline", "threshold", "relative", "noise"}, optional
        What else good means. See ``isgen footprints --help``.
    generated, flawed : bool, default=False
        Whether generated datasets count, and the corpus's flawed tables.
    on : str, optional
        Count only the datasets that this algorithm has run on. Use it for one that ran on so few
        that the column ``comparable`` is false.

    Examples
    --------
    >>> import isgen
    >>> found = isgen.footprints().set_index(["algorithm", "footprint"])
    >>> bool(found.area["RandF", "good"] > found.area["NB", "good"])
    True
    """
    from isgen.services.spaces.footprint_table import FootprintMeasures, footprint_table
    from isgen.services.spaces.spaces import Selection
    from isgen.space.footprints import GoodRule
    from isgen.space.study import KINDS

    with own_services() as services:
        record = services.spaces.get(services.spaces.known(space))
        ours = Selection(generated, flawed)
        study = services.analysis.study(record.name, ours if record.measurable else "table", metric)
    if on is not None:
        study = study.on_datasets_of(chosen(on, study.algorithms, "algorithm"))
    good = GoodRule(rule or study.usual_rule, threshold)
    rows = [
        (row.algorithm, kind, *measures, row.can_run, row.datasets, row.algorithm not in study.apart)
        for row in footprint_table(study, good)
        for kind, measures in zip(KINDS, row.measures, strict=True)
    ]
    columns = ["algorithm", "footprint", *FootprintMeasures._fields, "can_run", "datasets", "comparable"]
    frame = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(FootprintMeasures._fields, float))
    return frame.assign(**study.conditions(good))


def sql(query: str) -> pd.DataFrame:
    """Ask the experiment database, read-only. A result past two million rows is refused, never cut.

    Parameters
    ----------
    query : str
        One SELECT. ``isgen sql --schema`` lists the tables.

    Examples
    --------
    >>> import isgen
    >>> isgen.sql("SELECT name, nr_classes FROM dataset WHERE name = 'iris'")
       name  nr_classes
    0  iris           3
    """
    from isgen.services.experiments.shipped_loading import load_sweeps
    from isgen.store.console import QueryLimits

    with own_services() as services:
        load_sweeps(services.database)
        rows = services.questions.query(query, QueryLimits(SQL_SECONDS, SQL_ROWS, SQL_BYTES))
    if rows.cut:
        raise InputError(f"The result is too large, at over {len(rows.rows):,} rows. Narrow the query.")
    return rows.frame


def add_dataset(
    X: Source | ArrayLike,
    y: ArrayLike | None = None,
    *,
    name: str | None = None,
    class_column: str | None = None,
    evaluate: bool = False,
) -> pd.Series:
    """Store a table, and so put it on the map. Gives its row of ``datasets``, whose ``name`` may be new.

    A name that is taken gets a number, and a table that was added before keeps its first name.

    Parameters
    ----------
    X, y, class_column
        The table, as ``measure`` takes it.
    name : str, optional
        By default the file's name.
    evaluate : bool, default=False
        Run the map's algorithms on it now. Otherwise the dashboard's workers do so when they next run.

    Examples
    --------
    >>> import isgen
    >>> made = isgen.generate(label_noise=0.1, rows=120, seed=0, max_evals=5)
    >>> added = isgen.add_dataset(made.frame, name="noisy")
    >>> added.name, int(added.rows)
    ('noisy', 120)
    """

    if y is not None and isinstance(y, str):
        raise InputError(f"Give the dataset's name as name={y!r}, or its class as class_column={y!r}.")
    table = as_dataset(X if y is None else (X, y), class_column)
    with own_services() as services:
        (record,) = services.datasets.add([(added_name(X) if name is None else str(name), table)])
        if evaluate:
            algorithms = services.algorithms
            setups = [each for each in algorithms.map_setups() if algorithms.can_run(each.learner.name)]
            with progress_bar(len(setups), record.name) as advance:
                services.evaluator.evaluate(record.id, setups, on_run=advance)
        frame = _datasets(services, "paper")
    return frame[frame["name"] == record.name].iloc[0].rename(record.name)


def report(
    name: str,
    *,
    out: str | os.PathLike[str] | None = None,
    rivals: Names = None,
    metric: Metric = "error",
    threshold: float = 0.2,
    generated: bool = False,
    flawed: bool = False,
    datasets: Names = None,
    min_rows: int = 0,
) -> Report:
    """Compare an algorithm with its rivals. The keywords are the flags of ``isgen report``.

    Parameters
    ----------
    name : str
        Any algorithm that has runs.
    out : str or Path, optional
        Write the page to this HTML file.
    rivals : str or sequence of str, optional
        Those to compare it with. By default the map's algorithms and the five tuned ones.
    metric : str, default="error"
        Or "weighted_error", "balanced_error", "log_loss", or "auc", which counts as 1 − AUC.
    threshold : float, default=0.2
        The highest error that is good, for its footprint.
    generated, flawed : bool, default=False
        Whether generated datasets count, and the corpus's flawed tables.
    datasets : str or sequence of str, optional
        Count only these, whether or not they are generated or flawed.
    min_rows : int, default=0
        Count only the datasets that have so many rows.

    Examples
    --------
    >>> import isgen
    >>> isgen.report("RandF", rivals=["NB", "OneR"]).rivals.verdict.tolist()
    ['better', 'better']
    """
    from isgen.reporting import Findings, report_of
    from isgen.services.spaces.spaces import Selection

    if out is not None:
        check_writable(Path(out))
    with own_services() as services:
        selection = Selection(generated, flawed, tuple(_listed(datasets)), min_rows)
        made = report_of(Findings(services, name, metric, threshold, selection, _listed(rivals)))
    if out is not None:
        write_whole(Path(out), made.html.encode())
    return made


def _datasets(services: Services, space: str) -> pd.DataFrame:
    placed = services.spaces.measurable(services.spaces.known(space))
    points = services.datasets.points(placed)
    sizes = {"rows": points.rows, "attributes": points.attributes, "classes": points.classes}
    features = dict(zip(ALL_FEATURES.keys, points.profiles.T, strict=True))
    return pd.DataFrame(
        {"name": points.names, "origin": points.origins, **sizes, "z1": points.z[:, 0], "z2": points.z[:, 1]}
        | {key: values for key, values in features.items() if key not in sizes}
    )


def _listed(names: Names) -> list[str]:
    is_one = isinstance(names, str) or hasattr(names, "fit") or not isinstance(names, Iterable)
    return [] if names is None else [cast(str, names)] if is_one else list(names)
