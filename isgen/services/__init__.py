"""What a user does, each once. The commands, the callbacks and the workers all come through here."""

from isgen.services.datasets import Datasets
from isgen.services.errors import NotFoundError
from isgen.services.generator import GenerateJob, Generator
from isgen.services.jobs import Jobs
from isgen.services.services import Services, open_services
from isgen.store.records import DatasetRecord, Generation, JobRecord, MapPoints, WorkerStatus

__all__ = [
    "DatasetRecord",
    "Datasets",
    "GenerateJob",
    "Generation",
    "Generator",
    "JobRecord",
    "Jobs",
    "MapPoints",
    "NotFoundError",
    "Services",
    "WorkerStatus",
    "open_services",
]
