"""What a user does, each once. The commands, the callbacks and the workers all come through here."""

from isgen.experiments.metrics import METRICS, Metric, Scores
from isgen.services.datasets import Datasets
from isgen.services.errors import NotFoundError
from isgen.services.evaluator import Evaluator
from isgen.services.gaps import Batch, FilledGaps, Gaps, Plan
from isgen.services.generator import GenerateJob, Generator
from isgen.services.jobs import Jobs
from isgen.services.recipes import Recipes
from isgen.services.results import Results
from isgen.services.services import Services, open_services
from isgen.store.records import DatasetRecord, Generation, JobRecord, MapPoints, ModelStudy, WorkerStatus
from isgen.store.result_records import AlgorithmResult, DatasetResults, ErrorTable

__all__ = [
    "METRICS",
    "AlgorithmResult",
    "Batch",
    "DatasetRecord",
    "DatasetResults",
    "Datasets",
    "ErrorTable",
    "Evaluator",
    "FilledGaps",
    "Gaps",
    "GenerateJob",
    "Generation",
    "Generator",
    "JobRecord",
    "Jobs",
    "MapPoints",
    "Metric",
    "ModelStudy",
    "NotFoundError",
    "Plan",
    "Recipes",
    "Results",
    "Scores",
    "Services",
    "WorkerStatus",
    "open_services",
]
