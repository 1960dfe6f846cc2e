import io
import json
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from isgen.cli.jobs import list_jobs
from isgen.data import to_csv
from isgen.generator import GeneratorSettings, Recipe, Request, Series
from isgen.services import open_services
from isgen.services.generation import generator
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.queue import close_parent
from isgen.services.jobs.runner import HANDLERS, Runner

pytestmark = pytest.mark.slow

SIZES = GeneratorSettings(rows=60, continuous=3, max_evals=150, seed=5)
EVALUATE = JobKind.EVALUATE


def run(services, search=generator.run_gap, started=None):
    def evaluate(attempt):
        if started is not None:
            started.append(EVALUATE)
        return lambda connection: attempt.claim.dataset_id

    handlers = {JobKind.GENERATE: search, JobKind.GAP: search, JobKind.GAPS: close_parent, EVALUATE: evaluate}
    Runner(services.database, "w", handlers).run_queued()


def test_a_batch_fills_its_spots_and_packs_them(services):
    plan = services.gaps.plan(SIZES, 3)
    batch = services.gaps.get(services.gaps.submit(SIZES, 3))
    assert (batch.state, batch.waiting, batch.coverage_after) == (
        "queued",
        plan.targets,
        plan.coverage_before,
    )
    assert not set(services.gaps.plan(SIZES, 3).targets) & set(plan.targets)

    run(services)
    (batch,) = services.gaps.batches()
    assert (batch.state, batch.ended, batch.made, services.generator.jobs()) == ("done", 3, 3, [])
    assert batch.coverage_after > batch.coverage_before
    files = ZipFile(io.BytesIO(services.gaps.archive(batch.dataset_ids)))
    manifest = pd.read_csv(files.open("manifest.csv"))
    np.testing.assert_allclose(manifest[["target_z1", "target_z2"]], plan.targets)
    assert (manifest.seed.tolist(), manifest.reached.sum()) == ([5, 6, 7], batch.reached)
    for entry in manifest.itertuples():
        assert to_csv(Recipe.from_text(files.read(entry.recipe)).rebuild()) == files.read(entry.file)

    services.datasets.remove(batch.dataset_ids[0])
    later = services.gaps.get(batch.id)
    assert later == replace(batch, dataset_ids=batch.dataset_ids[1:], deleted=1)
    assert (later.made, later.settings) == (3, plan.requests[0].settings)


def test_a_batch_shows_the_search_that_is_running(services):
    batch_id, seen = services.gaps.submit(SIZES, 2), []

    def watched(attempt):
        keep = generator.run_gap(attempt)
        seen.extend(services.gaps.get(batch_id).searching)
        return keep

    targets = services.gaps.get(batch_id).waiting
    run(services, watched)
    assert tuple(search.target for search in seen) == targets
    assert all(search.history for search in seen)
    assert services.gaps.get(batch_id).searching == ()


def test_the_shell_lists_a_batchs_searches_as_released(seeded_sqlite, capsys):
    with open_services(seeded_sqlite) as services:
        services.gaps.submit(SIZES, 1)
    list_jobs(as_json=True)
    assert [job["kind"] for job in json.loads(capsys.readouterr().out)] == ["gaps", "generate"]


def test_the_target_of_a_queued_series_counts_as_taken(services):
    (target,) = services.gaps.plan(SIZES, 1).targets
    services.series.submit(Series.of("label_noise", [0, 0.1], {"target": target}))
    assert services.gaps.plan(SIZES, 1).targets != (target,)


def test_a_cancelled_batch_keeps_what_it_made(services):
    batch_id = services.gaps.submit(SIZES, 3)

    def cancel_the_second(attempt):
        if services.gaps.get(batch_id).made:
            services.jobs.cancel(batch_id)
        return generator.run_gap(attempt)

    run(services, cancel_the_second)
    batch = services.gaps.get(batch_id)
    assert (batch.state, batch.made, batch.waiting) == ("cancelled", 1, ())


@pytest.mark.parametrize("slow", ["batch", "duel"])
def test_a_click_interrupts_slow_work_which_then_starts_again(services, slow):
    if slow == "batch":
        services.gaps.submit(SIZES, 1)
    else:
        services.generator.submit(Request.of(favour="NB", over="LDA", rows=60, max_evals=10, seed=5))
    started = []

    def click_meanwhile(attempt):
        if not started:
            services.generator.submit(Request.of(target=(0, 0), rows=40, max_evals=5, seed=1))
        started.append(attempt.claim.payload["seed"])
        return HANDLERS[attempt.claim.kind](attempt)

    run(services, click_meanwhile, started)
    assert started == [5, 1, 5, EVALUATE, EVALUATE]
    assert {(job.state, job.attempts) for job in services.jobs.every()} == {("done", 1)}
    if slow == "duel":
        job = services.generator.jobs()[-1]
        made = services.datasets.get(job.dataset_id).generation
        assert (made.target, made.mse, job.target) == (None, None, None)
        assert (job.duel, job.best.gap, job.reached) == (made.duel, made.duel.gap, made.reached)
