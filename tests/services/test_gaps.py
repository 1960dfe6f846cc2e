import io
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

from isgen.data import to_csv
from isgen.generator import Recipe, Request
from isgen.services.generation import gaps, generator
from isgen.services.jobs.queue import EVALUATE, close_batch
from isgen.services.jobs.runner import Runner

SIZES = Request(target=(0, 0), rows=60, continuous=3, max_evals=150, seed=5)


def run(services, search=generator.run_job, started=None):
    def evaluate(attempt):
        if started is not None:
            started.append(EVALUATE)
        return lambda connection: attempt.claim.dataset_id

    handlers = {generator.KIND: search, gaps.KIND: close_batch, EVALUATE: evaluate}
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
    assert services.gaps.get(batch.id).dataset_ids == batch.dataset_ids[1:]


def test_a_cancelled_batch_keeps_what_it_made(services):
    batch_id = services.gaps.submit(SIZES, 3)

    def cancel_the_second(attempt):
        if services.gaps.get(batch_id).made:
            services.jobs.cancel(batch_id)
        return generator.run_job(attempt)

    run(services, cancel_the_second)
    batch = services.gaps.get(batch_id)
    assert (batch.state, batch.made, batch.waiting) == ("cancelled", 1, ())


@pytest.mark.parametrize("slow", ["batch", "duel"])
def test_a_click_interrupts_slow_work_which_then_starts_again(services, slow):
    if slow == "batch":
        services.gaps.submit(SIZES, 1)
    else:
        services.generator.submit(Request(favour="NB", over="LDA", rows=60, max_evals=10, seed=5))
    started = []

    def click_meanwhile(attempt):
        if not started:
            services.generator.submit(Request(target=(0, 0), rows=40, max_evals=5, seed=1))
        started.append(attempt.claim.payload["seed"])
        return generator.run_job(attempt)

    run(services, click_meanwhile, started)
    assert started == ([5, 1, EVALUATE, 5, EVALUATE] if slow == "batch" else [5, 1, 5, EVALUATE, EVALUATE])
    assert {(job.state, job.attempts) for job in services.jobs.every()} == {("done", 1)}
    if slow == "duel":
        job = services.generator.jobs()[-1]
        made = services.datasets.get(job.dataset_id).generation
        assert (made.target, made.mse, job.target) == (None, None, None)
        assert (job.duel, job.best.gap, job.reached) == (made.duel, made.duel.gap, made.reached)
