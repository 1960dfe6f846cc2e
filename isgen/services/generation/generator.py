"""Generating a dataset and keeping it, at once or as a job."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from sqlalchemy import Connection

from isgen.data import Dataset, content_hash
from isgen.generator import Generated, GeneratorSettings, Reach, Request, Search, reach
from isgen.generator.lookalike import LookalikeSearch
from isgen.generator.reachable import reach_of
from isgen.generator.request import Original, Position, aim_at
from isgen.generator.running import check_aim_suits
from isgen.services.datasets.datasets import Datasets
from isgen.services.generation.keeping import keep_once, keeper
from isgen.services.generation.searches import (
    GenerateJob,
    generate_job,
    job_search,
    new_search,
    ready_to_queue,
    run_reporting,
    warning_before,
    with_warning,
)
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.services.jobs.queue import Jobs
from isgen.services.spaces.space_records import measurable_space
from isgen.space import PAPER_SPACE
from isgen.store import Database, space_rows
from isgen.store.datasets import dataset_queries
from isgen.store.jobs import jobs
from isgen.store.jobs.claims import Keep
from isgen.store.records import JobRecord

REACHES_KEPT = 64


class Generator:
    """The service that generates single datasets, here or through a worker, and stores them."""

    like = staticmethod(aim_at)

    def __init__(self, database: Database, queue: Jobs) -> None:
        self.database = database
        self.queue = queue
        self._cached_reach = lru_cache(REACHES_KEPT)(self._reach)
        self._cached_moves = lru_cache(REACHES_KEPT)(self._moves)

    def search(self, request: Request, original: Dataset | None = None) -> Search:
        """``original`` is the table that the request of a look-alike names."""
        return new_search(self.database, request, original)

    def submit(self, request: Request, original: Dataset | None = None) -> int:
        """Queue a search. Its seed is fixed here, so that a second attempt gives the same table."""
        request = ready_to_queue(self.database, request, original)
        priority = Priority.HIGH if request.duel or request.original else Priority.IMMEDIATE
        return self.queue.submit(JobKind.GENERATE, request.to_json(), priority=priority, table=original)

    def jobs(self, finished: int = 20) -> list[GenerateJob]:
        """The active searches and the last few to finish, newest first, without those of batches."""
        with self.database.read() as connection:
            records = jobs.recent(connection, JobKind.GENERATE, finished)
        return [with_warning(self.database, self.described(record)) for record in reversed(records)]

    def warning(self, request: Request) -> str | None:
        """Says that the request's target is out of reach, without a search."""
        return warning_before(self.database, request)

    def unlisted(self) -> int:
        """How many more searches are queued than ``jobs`` gives."""
        with self.database.read() as connection:
            return max(jobs.count_queued(connection, JobKind.GENERATE) - jobs.LISTED_QUEUED, 0)

    def keep(self, generated: Generated, *, in_batch: bool = False) -> int:
        """Store the result of a search that ran here, and return its id."""
        keep = _gap_keeper(generated) if in_batch else keeper(generated, evaluation=Priority.NORMAL)
        return keep_once(self.database, [keep])[0]

    def stored(self, generated: Generated) -> int:
        """The id of this very table, which is stored first if need be."""
        with self.database.read() as connection:
            known = dataset_queries.generated_with_content(
                connection, content_hash(generated.dataset), PAPER_SPACE
            )
        return known.id if known else self.keep(generated)

    def reach(self, settings: GeneratorSettings) -> Reach:
        """The part of their space that the settings can get to."""
        settings.check_together()
        with self.database.read() as connection:
            spaces = space_rows.version(connection)  # A removed space's name may be used again.
        return self._cached_reach(replace(settings, seed=None, max_evals=None, sound=False), spaces)

    def reach_of_moves(self, dataset_id: int, settings: GeneratorSettings) -> Reach:
        """The part of their space that a look-alike of a stored dataset can be moved to."""
        return self._cached_moves(dataset_id, replace(settings, seed=0, max_evals=None, sound=False))

    def _moves(self, dataset_id: int, settings: GeneratorSettings) -> Reach:
        space = measurable_space(self.database, settings.space)
        datasets = Datasets(self.database, space)
        request = Request(Original(datasets.get(dataset_id).name, Position((0, 0))), settings)
        check_aim_suits(request, space)
        return reach_of(LookalikeSearch(request, space, datasets.table(dataset_id)).landings())

    def described(self, job: JobRecord) -> GenerateJob:
        return generate_job(self.database, job, Request.of(**job.payload))

    def _reach(self, settings: GeneratorSettings, _spaces: str) -> Reach:
        return reach(settings, measurable_space(self.database, settings.space))


def gap_name(request: Request) -> str:
    return f"gap-{request.settings.seed}"


def run_job(attempt: Attempt) -> Keep:
    return keeper(_searched(attempt), evaluation=Priority.NORMAL, job_id=attempt.claim.job_id)


def run_gap(attempt: Attempt) -> Keep:
    generated = _searched(attempt)
    # A batch is read whole at every poll, so its searches do not keep their histories.
    attempt.progress = {"z": generated.z, "reached": generated.reached}
    return _gap_keeper(generated, attempt.claim.job_id)


def _searched(attempt: Attempt) -> Generated:
    search = job_search(attempt, Request.of(**attempt.claim.payload))
    # This is no report, at which the job might give way and lose all of its work.
    generated, attempt.progress = run_reporting(attempt, search)
    return generated


def _gap_keeper(generated: Generated, job_id: int | None = None) -> Callable[[Connection], int]:
    return keeper(generated, evaluation=Priority.LOWER, name=gap_name(generated.request), job_id=job_id)
