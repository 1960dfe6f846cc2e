"""Opening the services on one database."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Self

from isgen import services
from isgen.settings import Settings
from isgen.space import PAPER_SPACE
from isgen.store import Database


class Services:
    """All the services on one database, as ``open_services`` gives them.

    Those that opening does not need are imported and made at their first use.
    """

    def __init__(self, database: Database, wake: Callable[[], None]) -> None:
        self.database = database
        self.datasets = services.Datasets(database, PAPER_SPACE)
        self.jobs = services.Jobs(database, wake)
        self.remeasuring = services.Remeasuring(database, self.jobs)
        self.results = services.Results(database, self.datasets)

    @cached_property
    def uploads(self) -> services.Uploads:
        return services.Uploads(self.database, self.jobs)

    @cached_property
    def generator(self) -> services.Generator:
        return services.Generator(self.database, self.jobs)

    @cached_property
    def recipes(self) -> services.Recipes:
        return services.Recipes(self.database, self.datasets)

    @cached_property
    def gaps(self) -> services.Gaps:
        return services.Gaps(self.database, self.datasets, self.generator, self.suites, self.jobs)

    @cached_property
    def series(self) -> services.SeriesJobs:
        return services.SeriesJobs(self.database, self.jobs, self.suites)

    @cached_property
    def suites(self) -> services.Suites:
        return services.Suites(
            self.database, self.datasets, self.recipes, self.results, self.evaluator, self.sweeps
        )

    @cached_property
    def weaknesses(self) -> services.Weaknesses:
        return services.Weaknesses(self.database, self.datasets, self.results, self.algorithms, self.jobs)

    @cached_property
    def evaluator(self) -> services.Evaluator:
        return services.Evaluator(self.database, self.datasets, self.jobs)

    @cached_property
    def algorithms(self) -> services.Algorithms:
        return services.Algorithms(self.database)

    @cached_property
    def map_choices(self) -> services.MapChoices:
        return services.MapChoices(self.database, self.algorithms, self.results, self.sweeps)

    @cached_property
    def external(self) -> services.External:
        return services.External(self.datasets, self.algorithms)

    @cached_property
    def questions(self) -> services.Questions:
        return services.Questions(self.database, self.datasets)

    @cached_property
    def sweeps(self) -> services.Sweeps:
        return services.Sweeps(self.database, self.datasets, self.algorithms, self.jobs)

    @cached_property
    def runs(self) -> services.StoredRuns:
        return services.StoredRuns(self.database, self.datasets, self.algorithms)

    @cached_property
    def run_jobs(self) -> services.RunJobs:
        return services.RunJobs(self.database, self.runs, self.algorithms, self.jobs)

    @cached_property
    def spaces(self) -> services.Spaces:
        return services.Spaces(self.database, self.datasets, self.results)

    @cached_property
    def analysis(self) -> services.Analysis:
        return services.Analysis(self.spaces)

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
