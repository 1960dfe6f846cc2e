"""What a user waits for goes first, and a job that waits says what for."""

from contextlib import closing

import numpy as np
import pytest

from isgen.data import from_arrays
from isgen.generator import Request
from isgen.services.experiments.sweeps import SweepPlan
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import HANDLERS, Runner
from isgen.store.clock import Now
from isgen.store.jobs import claims, workers
from isgen.store.schema import job

SMALL = Request.of(target=(0, 0), rows=60, continuous=3, max_evals=20, seed=1)
THREE = ["iris", "wine", "tae"]


def add(services, *names):
    rng, y = np.random.default_rng(services.datasets.count()), np.arange(30) % 2
    return [
        each.id
        for each in services.datasets.add(
            [(name, from_arrays(rng.normal(size=(30, 2)), y)) for name in names]
        )
    ]


def sweep(services, algorithm="NB", datasets=("iris",), **options):
    return services.sweeps.submit([algorithm], datasets, SweepPlan(), **options)


def claim(services):
    with services.database.write() as connection:
        return claims.claim_next(connection, "worker")


def worked_through(services, during=lambda attempt: None):
    """The order in which jobs end, with a dataset for an evaluation and a parent for a part."""
    ended = []

    def handler(attempt):
        during(attempt)
        attempt.report({})
        record = services.jobs.get(attempt.claim.job_id)
        ended.append(
            record.dataset_name if record.kind == JobKind.EVALUATE else record.parent_id or record.id
        )
        return lambda connection: None

    parents = {kind: HANDLERS[kind] for kind in (JobKind.SWEEP, JobKind.GAPS)}
    with closing(Runner(services.database, "worker", dict.fromkeys(JobKind, handler) | parents)) as runner:
        runner.run_queued()
    return ended


def has_run_for(attempt, seconds):
    with attempt.database.write() as connection:
        connection.execute(
            job.update().where(job.c.jid == attempt.claim.job_id).values(started_at=Now() - seconds)
        )


@pytest.mark.parametrize("watched", [[], ["KNN"]])
def test_what_was_asked_for_goes_before_evaluations_and_the_maps_sweeps(services, watched):
    services.evaluator.watch(watched)
    background = sweep(services, "OneR", for_map=True)
    add(services, "one", "two")
    asked, batch, metric = (
        sweep(services),
        services.gaps.submit(SMALL.settings, 2),
        services.run_jobs.score("brier"),
    )
    assert worked_through(services) == [asked, batch, batch, metric, "two", "one", background]


def test_short_work_interrupts_a_long_sweep_which_then_goes_on(services):
    long, short = sweep(services, "KNN", THREE), []

    def during(attempt):
        if not short:
            has_run_for(attempt, 100)
            short.extend([sweep(services, "NB", THREE[:2]), services.gaps.submit(SMALL.settings, 1)])

    assert worked_through(services, during) == [short[0], short[0], short[1], long, long, long]
    assert {(each.state, each.attempts) for each in services.jobs.every()} == {("done", 1)}


def test_a_long_batch_gives_way_to_a_later_sweep(services):
    batch, later = services.gaps.submit(SMALL.settings, 2), sweep(services)
    assert worked_through(
        services, lambda attempt: attempt.claim.kind == JobKind.GAP and has_run_for(attempt, 30)
    ) == [later, batch, batch]


def test_a_long_sweep_yields_to_new_datasets_but_never_to_a_backlog(services):
    services.evaluator.watch(["KNN"])
    add(services, "old", "older", "last")
    long = sweep(services, "KNN", THREE[:2])
    add(services, "new")

    def during(attempt):
        if attempt.claim.kind == JobKind.SWEEP_PART:
            has_run_for(attempt, 10**6)

    assert worked_through(services, during) == ["last", "new", long, long, "old", "older"]


def test_two_long_sweeps_do_not_take_the_worker_from_each_other_for_ever(services):
    first, second = sweep(services, "NB", THREE[:2]), sweep(services, "KNN", THREE[:2])
    ended = worked_through(services, lambda attempt: has_run_for(attempt, 10**6))
    assert ended == [second, first, first, second]  # At the last level nobody gives way.


def test_waiting_on_the_maps_sweep_brings_it_forward(services):
    background = sweep(services, "OneR", for_map=True)
    add(services, "one")
    assert services.sweeps.resume(background) == background
    assert worked_through(services) == [background, "one"]


def test_a_sweep_between_two_of_its_parts_is_not_waiting(services):
    swept = sweep(services, "NB", THREE)
    first = claim(services)
    with services.database.write() as connection:
        workers.beat(connection, "worker", "ready")
        claims.finish(connection, first, {"done": 1}, lambda connection: None)
    assert services.sweeps.get(swept).waits_for is None
    services.generator.submit(SMALL)
    assert services.sweeps.get(swept).waits_for == "Waiting behind 1 search."


def test_a_waiting_job_of_any_kind_says_what_it_waits_for(services):
    def beat(state):
        with services.database.write() as connection:
            workers.beat(connection, "worker", state)

    _, dataset_id = add(services, "one", "two")
    swept, batch = sweep(services, "NB", THREE), services.gaps.submit(SMALL.settings, 2)
    click = services.generator.submit(SMALL)
    assert services.sweeps.get(swept).waits_for == "Waiting for a worker, since none is running."
    beat("compiling")
    assert services.gaps.get(batch).waits_for == "Waiting for the workers to start."
    beat("ready")
    assert services.generator.jobs()[0].waits_for == "Waiting for the next free worker."

    assert claim(services).job_id == click
    assert services.generator.jobs()[0].waits_for is None
    assert services.sweeps.get(swept).waits_for == "Waiting behind 1 search."
    assert services.gaps.get(batch).waits_for == "Waiting behind 1 search and 1 sweep."
    assert services.evaluator.waits_for(dataset_id) == "Waiting behind 1 search, 1 sweep and 1 batch."

    claim(services)
    assert (services.sweeps.get(swept).state, services.sweeps.get(swept).waits_for) == ("running", None)
    singly = {
        each.id: services.jobs.waits_for(each.id) for each in services.jobs.every() if not each.parent_id
    }
    assert services.jobs.waits() == {job_id: said for job_id, said in singly.items() if said}
    assert singly[1] == "Waiting behind 1 search, 1 sweep, 1 batch and 1 dataset's evaluation."
