"""What a user does, each once. The commands, the callbacks and the workers all come through here."""

from typing import TYPE_CHECKING

from isgen._support.lazy import lazy_names
from isgen.evaluation.metrics import METRICS, Metric, Scores
from isgen.services.errors import NotFoundError
from isgen.services.jobs.kinds import JobKind
from isgen.services.services import Services, open_services
from isgen.store.experiments.records import AlgorithmResult, DatasetResults, ErrorTable
from isgen.store.records import DatasetRecord, Generation, JobRecord, MapPoints, ModelStudy, WorkerStatus

if TYPE_CHECKING:
    from isgen.services.datasets.datasets import Datasets
    from isgen.services.datasets.remeasuring import Remeasuring
    from isgen.services.datasets.uploads import Uploads
    from isgen.services.experiments.algorithms import Algorithms
    from isgen.services.experiments.evaluator import Evaluator
    from isgen.services.experiments.external import External
    from isgen.services.experiments.map_choices import MapChoices
    from isgen.services.experiments.questions import Questions
    from isgen.services.experiments.results import Results
    from isgen.services.experiments.stored_runs import RunJobs, StoredRuns
    from isgen.services.experiments.sweeps import Sweeps
    from isgen.services.generation.gaps import Batch, FilledGaps, Gaps, Plan
    from isgen.services.generation.generator import Generator
    from isgen.services.generation.recipes import Recipes
    from isgen.services.generation.searches import GenerateJob
    from isgen.services.generation.series import SeriesJob, SeriesJobs
    from isgen.services.generation.suites import Suites
    from isgen.services.generation.weaknesses import Weaknesses
    from isgen.services.jobs.queue import Jobs
    from isgen.services.spaces.analysis import Analysis
    from isgen.services.spaces.spaces import Spaces
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "datasets.datasets": "Datasets",
            "datasets.remeasuring": "Remeasuring",
            "datasets.uploads": "Uploads",
            "experiments.algorithms": "Algorithms",
            "experiments.evaluator": "Evaluator",
            "experiments.external": "External",
            "experiments.map_choices": "MapChoices",
            "experiments.questions": "Questions",
            "experiments.results": "Results",
            "experiments.stored_runs": "RunJobs StoredRuns",
            "experiments.sweeps": "Sweeps",
            "generation.gaps": "Batch FilledGaps Gaps Plan",
            "generation.generator": "Generator",
            "generation.recipes": "Recipes",
            "generation.searches": "GenerateJob",
            "generation.series": "SeriesJob SeriesJobs",
            "generation.suites": "Suites",
            "generation.weaknesses": "Weaknesses",
            "jobs.queue": "Jobs",
            "spaces.analysis": "Analysis",
            "spaces.spaces": "Spaces",
        },
    )

__all__ = [
    "METRICS",
    "AlgorithmResult",
    "Algorithms",
    "Analysis",
    "Batch",
    "DatasetRecord",
    "DatasetResults",
    "Datasets",
    "ErrorTable",
    "Evaluator",
    "External",
    "FilledGaps",
    "Gaps",
    "GenerateJob",
    "Generation",
    "Generator",
    "JobKind",
    "JobRecord",
    "Jobs",
    "MapChoices",
    "MapPoints",
    "Metric",
    "ModelStudy",
    "NotFoundError",
    "Plan",
    "Questions",
    "Recipes",
    "Remeasuring",
    "Results",
    "RunJobs",
    "Scores",
    "SeriesJob",
    "SeriesJobs",
    "Services",
    "Spaces",
    "StoredRuns",
    "Suites",
    "Sweeps",
    "Uploads",
    "Weaknesses",
    "WorkerStatus",
    "open_services",
]
