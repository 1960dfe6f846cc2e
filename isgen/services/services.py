"""Opening the services on one database."""

from collections.abc import Callable
from dataclasses import dataclass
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
from isgen.services.jobs.queue import Jobs
from isgen.services.spaces.analysis import Analysis
from isgen.services.spaces.spaces import Spaces
from isgen.settings import Settings
from isgen.space import PAPER_SPACE
from isgen.store import Database


@dataclass(frozen=True)
class Services:
    """All the services on one database, as ``open_services`` gives them."""

    database: Database
    datasets: Datasets
    jobs: Jobs
    uploads: Uploads
    generator: Generator
    recipes: Recipes
    gaps: Gaps
    suites: Suites
    results: Results
    evaluator: Evaluator
    algorithms: Algorithms
    external: External
    questions: Questions
    sweeps: Sweeps
    runs: StoredRuns
    run_jobs: RunJobs
    spaces: Spaces
    analysis: Analysis
    series: SeriesJobs
    remeasuring: Remeasuring
    map_choices: MapChoices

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
    database = Database(settings)
    datasets = Datasets(database, PAPER_SPACE)
    datasets.seed_corpus()
    jobs = Jobs(database, wake)
    remeasuring = Remeasuring(database, jobs)
    remeasuring.start()
    results = Results(database, datasets)
    results.seed_corpus()
    spaces = Spaces(database, datasets, results)
    generator = Generator(database, jobs)
    recipes = Recipes(database, datasets)
    evaluator = Evaluator(database, datasets, jobs)
    suites = Suites(database, datasets, recipes, results, evaluator)
    algorithms = Algorithms(database)
    runs = StoredRuns(database, datasets, algorithms)
    sweeps = Sweeps(database, datasets, algorithms, jobs)
    return Services(
        database=database,
        datasets=datasets,
        jobs=jobs,
        uploads=Uploads(database, jobs),
        generator=generator,
        recipes=recipes,
        gaps=Gaps(database, datasets, generator, suites, jobs),
        suites=suites,
        results=results,
        evaluator=evaluator,
        algorithms=algorithms,
        external=External(datasets, algorithms),
        questions=Questions(database, datasets),
        sweeps=sweeps,
        runs=runs,
        run_jobs=RunJobs(database, runs, algorithms, jobs),
        spaces=spaces,
        analysis=Analysis(spaces),
        series=SeriesJobs(database, jobs, suites),
        remeasuring=remeasuring,
        map_choices=MapChoices(database, algorithms, results, sweeps),
    )
