"""What a user does, each once. The commands, the callbacks and the workers all come through here."""

from collections.abc import Callable
from typing import Self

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
from isgen.services.generation.gaps import Gaps
from isgen.services.generation.generator import Generator
from isgen.services.generation.recipes import Recipes
from isgen.services.generation.series import SeriesJobs
from isgen.services.generation.suites import Suites
from isgen.services.generation.weaknesses import Weaknesses
from isgen.services.jobs.queue import Jobs
from isgen.services.spaces.analysis import Analysis
from isgen.services.spaces.spaces import Spaces
from isgen.settings import Settings
from isgen.space import PAPER_SPACE
from isgen.store import Database


class Services:
    """All the services on one database, as ``open_services`` gives them."""

    def __init__(self, database: Database, wake: Callable[[], None]) -> None:
        self.database = database
        self.datasets = Datasets(database, PAPER_SPACE)
        self.jobs = Jobs(database, wake)
        self.remeasuring = Remeasuring(database, self.jobs)
        self.results = Results(database, self.datasets)
        self.uploads = Uploads(database, self.jobs)
        self.generator = Generator(database, self.jobs)
        self.recipes = Recipes(database, self.datasets)
        self.evaluator = Evaluator(database, self.datasets, self.jobs)
        self.algorithms = Algorithms(database)
        self.sweeps = Sweeps(database, self.datasets, self.algorithms, self.jobs)
        self.suites = Suites(database, self.datasets, self.recipes, self.results, self.evaluator, self.sweeps)
        self.gaps = Gaps(database, self.datasets, self.generator, self.suites, self.jobs)
        self.series = SeriesJobs(database, self.jobs, self.suites)
        self.weaknesses = Weaknesses(database, self.datasets, self.results, self.algorithms, self.jobs)
        self.map_choices = MapChoices(database, self.algorithms, self.results, self.sweeps)
        self.external = External(self.datasets, self.algorithms)
        self.questions = Questions(database, self.datasets)
        self.runs = StoredRuns(database, self.datasets, self.algorithms)
        self.run_jobs = RunJobs(database, self.runs, self.algorithms, self.jobs)
        self.spaces = Spaces(database, self.datasets, self.results)
        self.analysis = Analysis(self.spaces)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def open_services(settings: Settings, *, wake: Callable[[], None] = lambda: None) -> Services:
    """Open the database, migrated and with the corpus and its results in it.

    ``wake`` tells the workers of a new job. Without it they find the job at their next heartbeat.
    """
    opened = Services(Database(settings), wake)
    opened.datasets.seed_corpus()
    opened.remeasuring.start()
    opened.results.seed_corpus()
    return opened
