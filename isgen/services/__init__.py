"""What a user does, each once. The commands, the callbacks and the workers all come through here."""

from isgen.experiments.metrics import METRICS, Metric, Scores
from isgen.services.datasets.datasets import Datasets
from isgen.services.errors import NotFoundError
from isgen.services.experiments.evaluator import Evaluator
from isgen.services.experiments.results import Results
from isgen.services.generation.gaps import Batch, FilledGaps, Gaps, Plan
from isgen.services.generation.generator import Generator
from isgen.services.generation.recipes import Recipes
from isgen.services.generation.searches import GenerateJob
from isgen.services.generation.series import SeriesJob, SeriesJobs
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.queue import Jobs
from isgen.services.services import Services, open_services
from isgen.store.experiments.records import AlgorithmResult, DatasetResults, ErrorTable
from isgen.store.records import DatasetRecord, Generation, JobRecord, MapPoints, ModelStudy, WorkerStatus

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
    "JobKind",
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
    "SeriesJob",
    "SeriesJobs",
    "Services",
    "WorkerStatus",
    "open_services",
]
