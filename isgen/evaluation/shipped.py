"""The shipped runs: which are planned for each table of the corpus, and the file that holds them.

A file whose name ends in ``.parquet`` has a row for each run. Any other is gzipped JSON.
"""

import gzip
import io
import json
import random
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from isgen._support.files import write_atomically
from isgen.data.corpus import ShippedMeasurement, catalogue, shipped_measurements
from isgen.errors import InputError
from isgen.evaluation.designs import Design, variations
from isgen.evaluation.folds import PLAIN, STANDARD_SEED, cost
from isgen.evaluation.machine import Machine
from isgen.evaluation.metrics import ALL_METRICS, Scores, scores_of
from isgen.evaluation.naming import learner_info
from isgen.evaluation.outcome import Failure, Outcome, Success
from isgen.evaluation.setups import LearnerInfo, Params
from isgen.features.registry import PAPER_FEATURES
from isgen.learners import LEARNERS, learner_named
from isgen.space import PAPER_SPACE

SHIPPED = Path(__file__).with_name("results.parquet")
SHOWCASE = "monk-2"
"""The table that the Experiments page opens on. A new home has its sweeps from the start."""
Fields = dict[str, Any]


class RunKey(NamedTuple):
    dataset: str
    learner: str
    params: str = "{}"
    """As JSON, those that differ from the defaults."""
    seed: int = STANDARD_SEED
    folds: str = PLAIN.description

    @property
    def is_default(self) -> bool:
        return self.params == "{}" and self.seed == STANDARD_SEED

    @property
    def sweep(self) -> str:
        """The table among whose sweeps the run is loaded later, or "" if a new home has it at once."""
        return "" if self.params == "{}" or self.dataset == SHOWCASE else self.dataset


@dataclass(frozen=True, kw_only=True)
class CorpusRun:
    content_hash: str
    version: str | None = None
    """The learner's, if the run is from an earlier one than the file describes."""
    machine: Machine
    time_limit: float
    outcome: Outcome


@dataclass
class CorpusResults:
    learners: dict[str, LearnerInfo] = field(default_factory=dict)
    runs: dict[RunKey, CorpusRun] = field(default_factory=dict)

    def defaults(self) -> dict[tuple[str, str], CorpusRun]:
        """By table and learner, the runs that the map can show."""
        folds = {table.name: table.folds for table in shipped_measurements()}
        shown = (key for key in self.runs if key.is_default and key.folds == folds[key.dataset])
        return {(key.dataset, key.learner): self.runs[key] for key in shown}


def read_results(path: Path) -> CorpusResults:
    import pyarrow.parquet as pq

    try:
        if path.suffix != ".parquet":
            content = json.loads(gzip.decompress(path.read_bytes()))
            return _results(content["learners"], content["runs"])
        table = pq.read_table(path)
        return _results(json.loads(table.schema.metadata[b"learners"]), table.to_pylist())
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is not a file of corpus results ({error}).") from None


def count_shipped_parts() -> int:
    import pyarrow.parquet as pq

    return int(pq.read_metadata(SHIPPED).num_row_groups)


def shipped_part(number: int) -> CorpusResults:
    """Part 0 has the runs that a new home has at once, and each later one a table's sweeps."""
    import pyarrow.parquet as pq

    with pq.ParquetFile(SHIPPED) as file:
        learners = json.loads(file.schema_arrow.metadata[b"learners"])
        return _results(learners, file.read_row_group(number, use_threads=False).to_pylist())


def write_results(results: CorpusResults, path: Path) -> None:
    learners = [asdict(learner) for learner in results.learners.values()]
    parts: dict[str, list[Fields]] = {"": []}
    for key in sorted(results.runs):
        parts.setdefault(key.sweep, []).append(key._asdict() | _fields(results.runs[key]))
    if path.suffix != ".parquet":
        content = {"learners": learners, "runs": [run for part in parts.values() for run in part]}
        write_atomically(path, gzip.compress(json.dumps(content).encode(), compresslevel=6, mtime=0))
    else:
        write_atomically(path, _parquet(learners, parts.values()))


def _parquet(learners: list[Fields], parts: Iterable[list[Fields]]) -> bytes:
    """Each part is a row group."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    text, number = pa.string(), pa.float64()
    columns = {
        **dict.fromkeys(("dataset", "learner", "params", "folds", "content_hash", "version"), text),
        "confusion": text,
        "seed": pa.int64(),
        "machine": pa.struct({"description": text, "speed_factor": number}),
        "failure": pa.struct({"status": text, "reason": text}),
        **dict.fromkeys(("time_limit", "mean_absolute_error", "auc", "pooled_auc", "log_loss"), number),
        "spread": pa.struct(dict.fromkeys(ALL_METRICS, number)),
        "fold_sizes": pa.list_(pa.int32()),
        "seconds": pa.list_(number),
    }
    schema, content = pa.schema(columns, {"learners": json.dumps(learners)}), io.BytesIO()
    with pq.ParquetWriter(content, schema, compression="zstd", write_statistics=False) as writer:
        for part in parts:
            # As text, the many equal matrices are stored once.
            rows = [
                run | {"confusion": json.dumps(run.get("confusion"), separators=(",", ":"))} for run in part
            ]
            writer.write_table(pa.Table.from_pylist(rows, schema))
    return content.getvalue()


def _results(learners: list[Fields], runs: list[Fields]) -> CorpusResults:
    return CorpusResults(
        {each["name"]: LearnerInfo(**each) for each in learners},
        {RunKey(**{name: run[name] for name in RunKey._fields if name in run}): _run(run) for run in runs},
    )


def _fields(run: CorpusRun) -> Fields:
    fields: Fields = {
        "content_hash": run.content_hash,
        "machine": vars(run.machine),
        "time_limit": run.time_limit,
    }
    fields["version"] = run.version
    if isinstance(run.outcome, Failure):
        return fields | {"failure": vars(run.outcome)}
    scores = run.outcome.scores
    return fields | {
        "confusion": scores.confusion,
        "mean_absolute_error": round(scores.mean_absolute_error, 8),
        "auc": scores.auc and round(scores.auc, 8),
        "pooled_auc": scores.pooled_auc,
        "spread": {name: round(value, 5) for name, value in scores.spread.items()} or None,
        "fold_sizes": run.outcome.fold_sizes or None,
        "log_loss": run.outcome.log_loss and round(run.outcome.log_loss, 8),
        "seconds": (round(run.outcome.train_seconds, 4), round(run.outcome.test_seconds, 4)),
    }


@lru_cache(maxsize=4096)  # Many of a sweep's settings grow the same trees.
def _scores(confusion: str, mean_absolute_error: float, auc: float | None, pooled: float | None) -> Scores:
    return replace(scores_of(json.loads(confusion), mean_absolute_error, auc), pooled_auc=pooled)


def _run(fields: Fields) -> CorpusRun:
    outcome: Outcome
    if fields.get("failure"):
        outcome = Failure(**fields["failure"])
    else:
        # A file without the pooled AUC's own field has it in the other.
        aucs = (fields["auc"], fields["pooled_auc"]) if "pooled_auc" in fields else (None, fields["auc"])
        scores = _scores(str(fields["confusion"]), fields["mean_absolute_error"], *aucs)
        if spread := fields.get("spread"):
            scores = replace(scores, spread={name: each for name, each in spread.items() if each is not None})
        outcome = Success(
            scores=scores,
            train_seconds=fields["seconds"][0],
            test_seconds=fields["seconds"][1],
            log_loss=fields.get("log_loss"),
            fold_sizes=tuple(fields.get("fold_sizes") or ()),
        )
    return CorpusRun(
        content_hash=fields["content_hash"],
        version=fields.get("version"),
        machine=Machine(**fields["machine"]),
        time_limit=fields["time_limit"],
        outcome=outcome,
    )


SWEPT_TABLES = 87
"""Besides the showcase."""
VARIED = ("J48", "OneR", "L_SVM", "poly_SVM", "RBF_SVM", "MLP", "RandF", "LightGBM")
"""One parameter at a time."""
SLOW = ("GP", "GradBoost", "EBM")
"""These run on the swept tables alone."""
J48_SETTINGS = 2_720
SHOWCASE_SEEDS = 3
SHOWCASE_SETTINGS = {"J48": 500, "poly_SVM": 100, "RBF_SVM": 30, "MLP": 15}
"""How many random combinations of suggested values the showcase has too."""


def planned(measured: ShippedMeasurement) -> Iterator[RunKey]:
    """The sweeps, each with its own run at the defaults, are on one plain split, which saves hours."""
    table = measured.name
    is_small = table in (SHOWCASE, *swept_tables())
    usual = (each.name for each in LEARNERS if is_small or each.name not in SLOW)
    yield from (RunKey(table, name, folds=measured.folds) for name in usual)
    if table == SHOWCASE:
        for learner in LEARNERS:
            yield from _sweep(table, learner.name, "defaults", SHOWCASE_SEEDS)
        for name in VARIED:
            yield from _sweep(table, name, "one-at-a-time", SHOWCASE_SEEDS)
            yield from _sweep(table, name, "random", SHOWCASE_SEEDS)
    elif is_small:
        for name in VARIED:
            yield from _sweep(table, name, "one-at-a-time", seeds=1)
        yield from (RunKey(table, "J48", params) for params in _j48_settings())


@cache
def swept_tables() -> tuple[str, ...]:
    """Small tables without a known flaw, each of another source, and each as far as can be from the rest."""
    entries = {entry.name: entry for entry in catalogue()}
    small = [
        each
        for each in sorted(shipped_measurements(), key=cost)
        if 50 <= each.rows <= 1000 and each.attributes <= 40 and each.classes <= 12
        if not entries[each.name].flaw and entries[each.name].source != entries[SHOWCASE].source
    ]
    z = PAPER_SPACE.project(np.array([[each.features[key] for key in PAPER_FEATURES.keys] for each in small]))
    sources = np.array([entries[each.name].source for each in small])
    distances, chosen = np.full(len(small), np.inf), []
    for _ in range(SWEPT_TABLES):
        chosen.append(farthest := int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(z - z[farthest], axis=1))
        distances[sources == sources[farthest]] = -np.inf
    return tuple(small[row].name for row in chosen)


def _sweep(table: str, name: str, design: Design, seeds: int) -> Iterator[RunKey]:
    info, count = learner_info(learner_named(name)), SHOWCASE_SETTINGS.get(name, 0)
    for params, seed in variations(info, design, count=count, repeats=seeds, seed=0):
        yield RunKey(table, name, json.dumps(params, sort_keys=True), seed)


@cache
def _j48_settings() -> list[str]:
    """Random settings from a finer grid than the suggested values. None differs by an unused parameter."""
    confidences = (0.001, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, *(step / 20 for step in range(2, 11)))
    prunings: list[Params] = [
        *(
            {"confidence": each, "subtree_raising": raising}
            for each in confidences
            for raising in (True, False)
        ),
        *({"reduced_error_pruning": True, "folds": folds} for folds in range(2, 11)),
        {"unpruned": True},
    ]
    leaves, defaults = (*range(1, 33), 40, 50, 64, 100), learner_named("J48").defaults
    grid = [
        {**pruning, "min_leaf": leaf, "binary_splits": binary}
        for pruning, leaf, binary in product(prunings, leaves, (False, True))
    ]
    random.Random(0).shuffle(grid)
    changes = ({name: value for name, value in each.items() if value != defaults[name]} for each in grid)
    return [json.dumps(each, sort_keys=True) for each in changes][:J48_SETTINGS]
