"""The file of results on the corpus: gzipped JSON, without predictions or any score that can be derived."""

import gzip
import json
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from isgen.atomic import write_atomically
from isgen.errors import InputError
from isgen.experiments.folds import STANDARD_SEED
from isgen.experiments.machine import Machine
from isgen.experiments.metrics import scores_of
from isgen.experiments.outcome import Failure, Outcome, Success
from isgen.experiments.setups import LearnerInfo

SHIPPED = Path(__file__).with_name("results.json.gz")


class RunKey(NamedTuple):
    dataset: str
    learner: str
    params: str = "{}"
    """As JSON, those that differ from the defaults."""
    seed: int = STANDARD_SEED


@dataclass(frozen=True, kw_only=True)
class CorpusRun:
    """A run on the standard folds."""

    content_hash: str
    machine: Machine
    time_limit: float
    outcome: Outcome


@dataclass
class CorpusResults:
    learners: dict[str, LearnerInfo] = field(default_factory=dict)
    runs: dict[RunKey, CorpusRun] = field(default_factory=dict)


def read_results(path: Path) -> CorpusResults:
    try:
        content = json.loads(gzip.decompress(path.read_bytes()))
        learners = {each["name"]: LearnerInfo(**each) for each in content["learners"]}
        return CorpusResults(
            learners,
            {
                RunKey(**{name: run[name] for name in RunKey._fields if name in run}): _run(run)
                for run in content["runs"]
            },
        )
    except (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{path} is not a file of corpus results ({error}).") from None


def write_results(results: CorpusResults, path: Path) -> None:
    content = {
        "learners": [asdict(learner) for learner in results.learners.values()],
        "runs": [key._asdict() | _fields(results.runs[key]) for key in sorted(results.runs)],
    }
    write_atomically(path, gzip.compress(json.dumps(content).encode(), compresslevel=6, mtime=0))


def _fields(run: CorpusRun) -> dict[str, object]:
    fields = {"content_hash": run.content_hash, "machine": vars(run.machine), "time_limit": run.time_limit}
    if isinstance(run.outcome, Failure):
        return fields | {"failure": vars(run.outcome)}
    scores = run.outcome.scores
    return fields | {
        "confusion": scores.confusion,
        "mean_absolute_error": round(scores.mean_absolute_error, 8),
        "auc": None if scores.auc is None else round(scores.auc, 8),
        "log_loss": run.outcome.log_loss and round(run.outcome.log_loss, 8),
        "seconds": (round(run.outcome.train_seconds, 4), round(run.outcome.test_seconds, 4)),
    }


def _run(fields: dict[str, Any]) -> CorpusRun:
    outcome: Outcome
    if "failure" in fields:
        outcome = Failure(**fields["failure"])
    else:
        scores = scores_of(fields["confusion"], fields["mean_absolute_error"], fields["auc"])
        train, test = fields["seconds"]
        outcome = Success(
            scores=scores, train_seconds=train, test_seconds=test, log_loss=fields.get("log_loss")
        )
    return CorpusRun(
        content_hash=fields["content_hash"],
        machine=Machine(**fields["machine"]),
        time_limit=fields["time_limit"],
        outcome=outcome,
    )
