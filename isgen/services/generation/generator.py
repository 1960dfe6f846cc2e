"""Generating a dataset and keeping it, at once or as a job."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import lru_cache

from sqlalchemy import Connection

from isgen.arrays import Point
from isgen.data import Dataset, pack
from isgen.errors import InputError
from isgen.generator import DuelReport, Generated, Progress, Reach, Request, Search, Series, reach
from isgen.generator.request import aim_at
from isgen.generator.search.objective import Objective
from isgen.services.datasets.figures import figures_of
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.queue import (
    BATCH,
    BATCH_FOLLOW_UP,
    DUEL,
    FOLLOW_UP,
    INTERACTIVE,
    Jobs,
    queue_evaluation,
)
from isgen.services.spaces.space_records import measurable_space
from isgen.space import PAPER_SPACE
from isgen.store import Database, space_rows
from isgen.store.datasets import dataset_changes, recipes
from isgen.store.jobs import jobs, uploads
from isgen.store.jobs.claims import Keep
from isgen.store.records import Generation, JobRecord, Json

KIND = "generate"
HISTORY_LENGTH = 60
REACHES_KEPT = 64


@dataclass(frozen=True, kw_only=True)
class GenerateJob(JobRecord):
    request: Request
    target: Point | None
    history: tuple[Progress, ...]
    """A sample of the search's improvements, oldest first, ending with where it stands."""
    reached: bool = False
    duel: DuelReport | None = None
    warning: str | None = None
    """What a running search could say from the start."""

    @property
    def best(self) -> Progress | None:
        return self.history[-1] if self.history else None


class Generator:
    like = staticmethod(aim_at)

    def __init__(self, database: Database, queue: Jobs) -> None:
        self.database = database
        self.queue = queue
        self._cached_reach = lru_cache(REACHES_KEPT)(self._reach)

    def search(self, request: Request, original: Dataset | None = None) -> Search:
        """``original`` is the table that the request of a look-alike names."""
        return _search(self.database, request, original)

    def submit(self, request: Request, original: Dataset | None = None) -> int:
        """Queue a search. Its seed is fixed here, so that a second attempt gives the same table."""
        seeded = self.search(request, original).request
        if original is None:
            return self.queue.submit(KIND, seeded.to_json(), priority=DUEL if request.favour else INTERACTIVE)
        return self.queue.submit_with_table(KIND, seeded.to_json(), original, priority=DUEL)

    def jobs(self, finished: int = 20) -> list[GenerateJob]:
        """The active searches and the last few to finish, newest first, without those of batches."""
        with self.database.read() as connection:
            records = jobs.recent(connection, KIND, finished)
        return [self.described(record) for record in reversed(records)]

    def unlisted(self) -> int:
        """How many more searches are queued than ``jobs`` gives."""
        with self.database.read() as connection:
            return max(jobs.count_queued(connection, KIND) - jobs.LISTED_QUEUED, 0)

    def keep(self, generated: Generated, *, in_batch: bool = False) -> int:
        """Store the result of a search that ran here, and return its id."""
        keep = _keeper(generated, None, gap_name(generated.request) if in_batch else None)
        with self.database.write() as connection:
            return keep(connection)

    def keep_series(self, series: Series, members: Sequence[Generated]) -> dict[int, str]:
        """Store all the members or none, and return their names in a suite by their ids."""
        names = [series.name(value) for value in series.values]
        keepers = [_keeper(member, None, name) for member, name in zip(members, names, strict=True)]
        with self.database.write() as connection:
            return {keep(connection): name for keep, name in zip(keepers, names, strict=True)}

    def reach(self, request: Request) -> Reach:
        """The part of its space that the request's sizes can get to, whatever it aims at."""
        with self.database.read() as connection:
            spaces = space_rows.version(connection)  # A removed space's name may be used again.
        return self._cached_reach(
            replace(aimed(request, (0, 0)), seed=None, max_evals=None, sound=False), spaces
        )

    def described(self, job: JobRecord) -> GenerateJob:
        request, progress = Request.from_json(job.payload), job.progress or {}
        steps = progress.get("history", ())
        return GenerateJob(
            **vars(job),
            request=request,
            target=self._target(request),
            history=tuple(Progress(count, mse, (z1, z2), gap) for count, mse, z1, z2, gap in steps),
            reached=progress.get("reached", False),
            duel=DuelReport(**progress["duel"]) if progress.get("duel") else None,
            warning=progress.get("warning"),
        )

    def _reach(self, request: Request, _spaces: str) -> Reach:
        return reach(request, measurable_space(self.database, request.space))

    def _target(self, request: Request) -> Point | None:
        if request.features is None:
            return request.target
        try:
            space = measurable_space(self.database, request.space)
        except InputError:  # The space has been removed, and the job is still listed.
            space = PAPER_SPACE
        return Objective.of(request, space).target


def aimed(request: Request, target: Point) -> Request:
    """The same sizes and settings, aimed at a position and nothing else."""
    return replace(request, target=target, features=None, favour=None, over=None, original=None)


def gap_name(request: Request) -> str:
    return f"gap-{request.seed}"


def _search(database: Database, request: Request, original: Dataset | None) -> Search:
    space = measurable_space(database, request.space)
    if not (request.favour and request.over):
        return Search(request, space, original=original)
    (favour, first), (over, second) = map(Algorithms(database).contestant, (request.favour, request.over))
    return Search(replace(request, favour=favour, over=over), space, (first, second))


def run_job(attempt: Attempt) -> Keep:
    request, job_id = Request.from_json(attempt.claim.payload), attempt.claim.job_id
    search = _search(attempt.database, request, None if request.original is None else attempt.table())
    history: list[Progress] = []
    warning = {"warning": search.warning} if search.warning else {}
    if warning:
        attempt.report(warning)
    for progress in search.steps():
        if attempt.report_is_due or not history or _standing(progress) != _standing(history[-1]):
            attempt.report(warning | _record(history, progress))
    generated = search.result()
    duel = generated.duel
    last = Progress(generated.evaluations, generated.mse, generated.z, duel.gap if duel else None)
    in_batch = attempt.claim.priority == BATCH
    outcome = {"z": generated.z, "reached": generated.reached, "duel": duel and asdict(duel)}
    # This is no report, at which the job might give way and lose all of its work. A batch is read whole at
    # every poll, so its searches do not keep their histories.
    attempt.progress = outcome if in_batch else outcome | _record(history, last)
    return _keeper(generated, job_id, gap_name(request) if in_batch else None)


def _standing(progress: Progress) -> tuple[float | None, float | None]:
    return progress.mse, progress.gap


def _record(history: list[Progress], progress: Progress) -> Json:
    """Add a step to the history, which stays short and evenly spread, and return that as JSON."""
    if len(history) > 1 and _standing(history[-1]) == _standing(history[-2]):
        history.pop()  # It only showed that the search was still going.
    if all(figure is None or math.isfinite(figure) for figure in _standing(progress)):
        history.append(progress)
    if len(history) > HISTORY_LENGTH:
        inner = range(1, len(history) - 1)
        del history[min(inner, key=lambda i: history[i + 1].evaluations - history[i - 1].evaluations)]
    return {"history": [(step.evaluations, step.mse, *step.z, step.gap) for step in history]}


def _keeper(generated: Generated, job_id: int | None, suite_name: str | None) -> Callable[[Connection], int]:
    """Pack the table and its recipe now, so that the write lock is held only for the inserts."""
    details = Generation(
        request=generated.request,
        target=generated.target,
        mse=generated.mse,
        evaluations=generated.evaluations,
        seconds=generated.seconds,
        duel=generated.duel,
        quality=generated.quality,
    )
    figures = replace(figures_of(generated.dataset, generated.measurement), notes=generated.notes)
    table, recipe = pack(generated.dataset), recipes.pack(generated.recipe.to_text())

    def keep(connection: Connection) -> int:
        dataset_id = dataset_changes.add_generated(connection, figures, table, details, suite_name)
        recipes.add(connection, dataset_id, recipe)
        queue_evaluation(connection, dataset_id, job_id, BATCH_FOLLOW_UP if suite_name else FOLLOW_UP)
        if job_id is not None:
            uploads.remove(connection, job_id)
        return dataset_id

    return keep
